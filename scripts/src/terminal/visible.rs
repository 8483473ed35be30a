//! Makes every character visible, and harmless to a terminal.

/// The Hangul fillers count as letters, but look like nothing.
const BLANK_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

/// The BaekjoonHub extension writes this in place of a space in each path. A message must keep it, or
/// the user could not paste a path from there.
const SPACE_IN_SAVED_PATHS: char = '\u{2005}';

fn push_escaped(letter: char, shown: &mut String) {
    match letter {
        ' '..='~' => shown.push(letter),
        _ if BLANK_LETTERS.contains(&letter) => shown.extend(letter.escape_unicode()),
        _ => shown.extend(letter.escape_debug()),
    }
}

/// Escapes a text of several lines. Line breaks and tabs stay as they are.
pub fn message(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.replace("\r\n", "\n").chars() {
        if matches!(letter, '\n' | '\t' | SPACE_IN_SAVED_PATHS) {
            shown.push(letter);
        } else {
            push_escaped(letter, &mut shown);
        }
    }
    shown
}

/// Escapes a text that must stay on one line, such as a name.
pub fn line(text: &str) -> String {
    bytes(text.as_bytes())
}

/// Escapes one line of a program's input or output, which need not be UTF-8.
pub fn bytes(line: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in line.utf8_chunks() {
        for letter in chunk.valid().chars() {
            push_escaped(letter, &mut shown);
        }
        for byte in chunk.invalid() {
            shown += &format!("\\x{byte:02x}");
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_terminal_would_obey_or_hide_is_escaped() {
        assert_eq!(line("가 'a' \\\t\x1b\u{feff}\u{3164}"), r"가 'a' \\t\u{1b}\u{feff}\u{3164}");
        assert_eq!(bytes(b"a\xb0\xa1"), r"a\xb0\xa1");
        assert_eq!(message("a\u{2005}b"), "a\u{2005}b");
        assert_eq!(line("a\u{2005}b"), r"a\u{2005}b");
        assert_eq!(message("a\r\n\tb\r"), "a\n\tb\\r");
    }
}
