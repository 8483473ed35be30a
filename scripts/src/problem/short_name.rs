//! Makes a package's name from a problem's address, such as `kattis-twostones` from
//! `open.kattis.com/problems/twostones`.

/// A name must be short enough to type, and to stay within Windows' limit on paths.
const MAX_LENGTH: usize = 32;

pub fn of_text(text: &str) -> String {
    join(&words(text))
}

/// Makes a name for an address of an unknown form, from its host and the parts that follow.
pub fn guess(host: &str, parts: &[&str]) -> String {
    let mut name = words(judge_name(host));
    name.extend(last_words(parts));
    join(&name)
}

/// Returns the `kattis` of `open.kattis.com`.
pub fn judge_name(host: &str) -> &str {
    const SUFFIXES: &[&str] = &["ac", "co", "com", "edu", "github", "net", "org"];
    for label in host.rsplit('.').skip(1) {
        let is_word = label.starts_with(|letter: char| letter.is_ascii_alphabetic());
        if is_word && !SUFFIXES.contains(&label) {
            return label;
        }
    }
    "oj"
}

/// Takes parts from the end of an address until they are long enough to tell problems apart.
fn last_words(parts: &[&str]) -> Vec<String> {
    const ENOUGH_LETTERS: usize = 3;
    let mut taken = Vec::new();
    for part in parts.iter().rev() {
        taken = [words_of_part(part), taken].concat();
        if taken.concat().len() >= ENOUGH_LETTERS {
            break;
        }
    }
    taken
}

/// Returns the words of one segment or parameter, without those that every address has.
fn words_of_part(part: &str) -> Vec<String> {
    const FILLER: &[&str] = &["problem", "task", "contest", "statement", "index", "p"];
    let value = part.rsplit('=').next().unwrap_or(part);
    let without_extension = value.split('.').next().unwrap_or(value);
    let mut part_words = words(&without_escapes(without_extension));
    // A part of one letter, such as `P`, is a problem's index.
    if part.len() > 1 {
        part_words.retain(|word| !FILLER.contains(&word.trim_end_matches('s')));
    }
    part_words
}

/// Replaces each escape such as `%20` with a space, so that its digits stay out of the name.
fn without_escapes(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.push(' ');
        plain += piece.get(2..).unwrap_or_default();
    }
    plain
}

fn words(text: &str) -> Vec<String> {
    let runs = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    runs.filter(|run| !run.is_empty()).map(str::to_ascii_lowercase).collect()
}

fn join(words: &[String]) -> String {
    let mut name = words.join("-");
    name.truncate(MAX_LENGTH);
    // A lone word could be a name that Cargo or Windows reserves.
    if words.len() == 1 {
        name += "-problem";
    }
    name.trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::guess;

    #[test]
    fn a_name_is_the_judge_and_the_end_of_the_address() {
        assert_eq!(guess("open.kattis.com", &["problems", "twostones"]), "kattis-twostones");
        assert_eq!(guess("oj.example.ac.kr", &["contest", "77", "problem", "P"]), "example-77-p");
        assert_eq!(guess("usaco.org", &["index.php", "cpid=1011"]), "usaco-1011");
        assert_eq!(guess("a.org", &["two%20sums.html"]), "a-two-sums");
        assert_eq!(guess("localhost", &[]), "oj-problem");
        assert_eq!(guess("a.org", &[&"x".repeat(99)]).len(), 32);
    }
}
