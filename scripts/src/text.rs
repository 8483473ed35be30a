//! Turns text as people save it into text as a judge holds it.

use crate::files;
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// Reads the input or the answer of a case.
pub fn read(path: &Path) -> Result<String> {
    let bytes = files::read(path)?;
    case_text(&bytes).with_context(|| files::display_from_cwd(path))
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, which Windows PowerShell writes.
pub fn decode(bytes: impl AsRef<[u8]>) -> Result<String> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes.as_ref());
    ensure!(!had_errors, "the text is neither UTF-8 nor UTF-16; save it as UTF-8");
    Ok(text.into_owned())
}

/// Makes the input or the answer of a case out of bytes.
pub fn case_text(bytes: &[u8]) -> Result<String> {
    let text = decode(bytes)?;
    ensure!(!text.contains('\0'), "a case cannot hold a NUL byte; save the text as UTF-8");
    Ok(with_plain_lines(text))
}

/// Ends every line with one LF.
pub fn with_plain_lines(mut text: String) -> String {
    if text.contains('\r') {
        // Windows makes CR CR LF when it converts a file twice.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Makes a title fit for one line, by replacing line breaks and control characters with spaces.
pub fn single_line(text: &str) -> String {
    // These characters change the direction of the text. rustc rejects them even in a comment.
    let changes_direction =
        |letter: char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = |letter: char| matches!(letter, '\u{2028}' | '\u{2029}');
    text.replace(
        |letter: char| letter.is_control() || breaks_line(letter) || changes_direction(letter),
        " ",
    )
}

/// Lists the first `most` names for a message, as in `a, b and 7 more`.
pub fn list_first(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::case_text;

    #[test]
    fn every_usual_way_to_save_a_case_gives_the_same_text() {
        let units = || "\u{feff}가 1\r\n2".encode_utf16();
        let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let utf8 = ["가 1\n2\n", "\u{feff}가 1\r\n2", "가 1\r\r\n2\r"].map(str::as_bytes);
        for bytes in utf8.into_iter().chain([&little_endian[..], &big_endian[..]]) {
            assert_eq!(case_text(bytes).unwrap(), "가 1\n2\n");
        }
    }

    #[test]
    fn other_encodings_are_refused_and_not_misread() {
        for bytes in [&b"\xb0\xa1"[..], b"1\0\n\0", b"\xff\xfe1"] {
            assert!(case_text(bytes).unwrap_err().to_string().contains("as UTF-8"));
        }
    }
}
