//! Makes every character visible, and harmless to a terminal.

use std::fmt::Write;

/// The Hangul fillers count as letters, but look like nothing.
const BLANK_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

fn push(letter: char, shown: &mut String) {
    match letter {
        ' '..='~' => shown.push(letter),
        _ if BLANK_LETTERS.contains(&letter) => shown.extend(letter.escape_unicode()),
        _ => shown.extend(letter.escape_debug()),
    }
}

/// Text of several lines. Line breaks and tabs stay.
pub fn message(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.replace("\r\n", "\n").chars() {
        if matches!(letter, '\n' | '\t') { shown.push(letter) } else { push(letter, &mut shown) }
    }
    shown
}

/// Part of one line of a program's input or output.
pub fn bytes(line: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in line.utf8_chunks() {
        chunk.valid().chars().for_each(|letter| push(letter, &mut shown));
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}
