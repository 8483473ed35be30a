//! Shows what a program wrote. Positions in the bundle become positions in the user's files.

use super::text::Text;
use crate::bundle::Bundle;
use crate::files;
use crate::helper::Helper;
use crate::judge::compare::is_continuation;
use crate::judge::protocol::PANIC_MARK;
use crate::terminal::visible;
use crate::toolchain::compile::SOURCE_NAME;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

const TAIL_LINES: usize = 10;
/// About this many bytes of a stream are held in memory at once.
const CHUNK: usize = 64 << 10;
/// Rust's advice is wrong here, because the variable is not passed on to the program.
const BACKTRACE_ADVICE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace";

/// Returns the [`last_lines`] of the standard error of a program that was built from `bundle`.
pub fn stderr_tail(stderr: &str, bundle: &Bundle) -> String {
    last_lines(&bundle.relocate(stderr, SOURCE_NAME))
}

/// Returns the [`last_lines`] of a helper's standard error. Only a Rust helper has a bundle.
pub fn helper_stderr_tail(stderr: &str, helper: &Helper) -> String {
    match &helper.bundle {
        Some(bundle) => stderr_tail(stderr, bundle),
        None => last_lines(stderr),
    }
}

/// Returns the last lines of standard error. If a panic begins above them, it starts there instead.
pub fn last_lines(stderr: &str) -> String {
    let lines: Vec<&str> =
        stderr.lines().filter(|&line| !line.is_empty() && line != BACKTRACE_ADVICE).collect();
    let mut start = lines.len().saturating_sub(TAIL_LINES);
    if let Some(panic) = lines.iter().position(|line| line.contains(PANIC_MARK)) {
        start = start.min(panic);
    }
    let shown: Vec<String> =
        lines[start..].iter().take(TAIL_LINES).map(|line| format!("{line:.300}")).collect();
    shown.join("\n")
}

/// Prints all of a file under a label, in bounded memory.
pub fn whole(label: &str, file: &Path, bundle: &Bundle, print: &mut dyn FnMut(Text)) -> Result<()> {
    let mut text = Text::default();
    if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        text.empty_label(label);
    } else {
        text.label(label);
    }
    for_each_line(file, |line| {
        if line != BACKTRACE_ADVICE.as_bytes() {
            text.quote(visible::bytes(&relocated(line, bundle)));
        }
        if text.with_colours().len() > CHUNK {
            print(std::mem::take(&mut text));
        }
    })?;
    print(text);
    Ok(())
}

/// Visits each line without its line break. A line that is longer than [`CHUNK`] comes in parts.
pub(super) fn for_each_line(file: &Path, mut visit: impl FnMut(&[u8])) -> Result<()> {
    let cannot_read = || format!("cannot read {}", files::display_from_cwd(file));
    let mut reader = BufReader::new(File::open(file).with_context(cannot_read)?);
    loop {
        let line = read_line_or_chunk(&mut reader).with_context(cannot_read)?;
        if line.is_empty() {
            return Ok(());
        }
        visit(line.strip_suffix(b"\n").unwrap_or(&line));
    }
}

fn read_line_or_chunk(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(CHUNK as u64).read_until(b'\n', &mut line)?;
    // A chunk takes up to three more bytes, so that it does not end inside a character.
    while (CHUNK..CHUNK + 3).contains(&line.len())
        && let Some(&byte) = reader.fill_buf()?.first()
        && is_continuation(byte)
    {
        line.push(byte);
        reader.consume(1);
    }
    Ok(line)
}

fn relocated(bytes: &[u8], bundle: &Bundle) -> Vec<u8> {
    let Ok(text) = str::from_utf8(bytes) else { return bytes.to_owned() };
    let text = bundle.relocate(text, SOURCE_NAME);
    text.replace(BACKTRACE_ADVICE, "note: `test --verbose` shows a backtrace").into_bytes()
}

/// Copies a running program's stream to standard error, as it comes.
pub fn pass_on(mut stream: impl Read, bundle: &Bundle) {
    let mut chunk = vec![0; CHUNK];
    while let Ok(len @ 1..) = stream.read(&mut chunk) {
        // Returning closes the stream, which tells the program that its reader has gone.
        if write_to_stderr(&relocated(&chunk[..len], bundle)).is_err() {
            return;
        }
    }
}

fn write_to_stderr(bytes: &[u8]) -> io::Result<()> {
    match io::stderr().write_all(bytes) {
        // A Windows console takes nothing but UTF-8.
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            write!(io::stderr(), "{}", String::from_utf8_lossy(bytes))
        }
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered_lines(numbers: std::ops::RangeInclusive<u32>) -> String {
        numbers.map(|number| format!("{number}\n")).collect()
    }

    #[test]
    fn the_tail_is_ten_lines_without_blank_ones_or_rusts_advice() {
        let stderr = format!("{}\n{BACKTRACE_ADVICE}\n", numbered_lines(1..=30));
        assert_eq!(last_lines(&stderr), numbered_lines(21..=30).trim_end());
        assert_eq!(last_lines(&"가".repeat(400)), "가".repeat(300));
    }

    #[test]
    fn a_long_panic_is_shown_from_its_start() {
        let stderr = format!("debug\nthread panicked at a.rs\n{}", numbered_lines(1..=30));
        let expected = format!("thread panicked at a.rs\n{}", numbered_lines(1..=9));
        assert_eq!(last_lines(&stderr), expected.trim_end());
    }

    #[test]
    fn a_chunk_ends_between_characters() {
        let line = "가".repeat(CHUNK);
        let chunk = read_line_or_chunk(&mut line.as_bytes()).unwrap();
        assert_eq!(String::from_utf8(chunk).unwrap(), "가".repeat(CHUNK.div_ceil(3)));
    }
}
