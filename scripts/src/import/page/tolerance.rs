//! Finds the error that a statement allows in real numbers.

use crate::judge::compare::Tolerance;

const WORDS_FOR_ERROR: [&str; 2] = ["오차", "error"];
const WORDS_FOR_ABSOLUTE: [&str; 2] = ["절대", "absolute"];
const WORDS_FOR_RELATIVE: [&str; 2] = ["상대", "relative"];

/// Reads the sentences that speak of an error, such as `절대/상대 오차는 10^-6 까지 허용한다.`
///
/// If they name several values, the smallest is taken, because that one cannot give a false AC.
/// If they name just one kind of error, the other kind is not allowed.
pub fn stated_in(text: &str) -> Option<Tolerance> {
    let mut values = Vec::new();
    let mut names_absolute = false;
    let mut names_relative = false;
    for line in text.to_lowercase().lines() {
        for sentence in line.split(". ") {
            let has_any = |words: [&str; 2]| words.iter().any(|word| sentence.contains(word));
            if has_any(WORDS_FOR_ERROR) {
                values.extend(negative_powers_of_ten(sentence));
                names_absolute |= has_any(WORDS_FOR_ABSOLUTE);
                names_relative |= has_any(WORDS_FOR_RELATIVE);
            }
        }
    }
    let error = values.into_iter().reduce(f64::min)?;
    Some(match (names_absolute, names_relative) {
        (true, false) => Tolerance { absolute: error, relative: 0.0 },
        (false, true) => Tolerance { absolute: 0.0, relative: error },
        _ => Tolerance::absolute_or_relative(error),
    })
}

/// Returns each value that is written like `10^-6` or `$10^{-6}$`.
fn negative_powers_of_ten(sentence: &str) -> Vec<f64> {
    let plain = sentence.replace([' ', '\u{a0}', '{', '('], "").replace(['−', '–'], "-");
    let mut values = Vec::new();
    for after in plain.split("10^-").skip(1) {
        let exponent: String = after.chars().take_while(char::is_ascii_digit).collect();
        if let Ok(value) = format!("1e-{exponent}").parse::<f64>()
            && 0.0 < value
            && value < 1.0
        {
            values.push(value);
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_negative_power_in_a_sentence_about_the_error_counts() {
        for (text, tolerance) in [
            ("절대/상대 오차는 10^-6 까지 허용한다.", Some(1e-6)),
            ("오차가 $10^{-9}$ 이하이면 정답이다.", Some(1e-9)),
            ("답은 10^9 이하이고, 오차는 \\(10^{−4}\\)까지 허용한다.", Some(1e-4)),
            ("답은 10^-12 이상이다. 오차는 10^-2까지 허용한다.", Some(1e-2)),
            ("절대 오차 10^-3 또는 상대 오차 10^-6", Some(1e-6)),
            ("An error of 10^-5 is accepted.", Some(1e-5)),
            ("답은 10^-12 이상이다.\n오차에 주의한다.", None),
            ("오차의 합은 10^6 이하이다.", None),
            ("오차는 10^-0, 10^-999 또는 10^-k이다.", None),
        ] {
            assert_eq!(stated_in(text), tolerance.map(Tolerance::absolute_or_relative), "{text}");
        }
    }

    #[test]
    fn only_the_kinds_of_error_that_are_named_are_allowed() {
        for (text, absolute, relative) in [
            ("정답과의 절대 오차가 10^-2 이하이면 정답이다.", 1e-2, 0.0),
            ("Absolute error up to 10^-2 is accepted.", 1e-2, 0.0),
            ("상대오차는 10^-2까지 허용한다.", 0.0, 1e-2),
            ("상대가 이길 확률을 출력한다. 절대 오차는 10^-2까지 허용한다.", 1e-2, 0.0),
            ("An absolute or relative error of 10^-2 is accepted.", 1e-2, 1e-2),
        ] {
            assert_eq!(stated_in(text), Some(Tolerance { absolute, relative }), "{text}");
        }
    }
}
