//! Sorts names as people expect, with `2` before `10`.

/// A run of digits, or a run of other characters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum NamePart {
    /// A number stays text, because it can be too long for any integer type.
    Number {
        length: usize,
        digits: Vec<u8>,
    },
    Text(Vec<u8>),
}

pub fn natural_key(name: &str) -> Vec<NamePart> {
    let mut parts = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            parts.push(NamePart::Number { length: digits.len(), digits });
        } else {
            parts.push(NamePart::Text(run.to_ascii_lowercase()));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::natural_key;

    #[test]
    fn numbers_sort_by_value_and_letters_without_case() {
        let sorted =
            ["2", "010", "11", "99999999999999999999999", "a-9", "A-10", "a-10b", "b", "예제"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| natural_key(name));
        assert_eq!(names, sorted);
    }
}
