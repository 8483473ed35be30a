//! Text as people save it, turned into text as a judge holds it.

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

pub fn read(path: &Path) -> Result<String> {
    let text = decode(files::read(path)?).with_context(|| path.display().to_string())?;
    Ok(with_plain_lines(text))
}

/// UTF-8, or UTF-16 with a BOM as Windows PowerShell writes it. Drops the BOM.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes)
            .context("the text is neither UTF-8 nor UTF-16; save it as UTF-8")?,
    };
    ensure!(
        !text.contains('\0'),
        "the text holds a NUL byte, as UTF-16 without a BOM does; save it as UTF-8"
    );
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, []) = bytes.as_chunks() else { bail!("the UTF-16 text is cut short") };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .context("the UTF-16 text is damaged")
}

/// Every line ends with one LF.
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
