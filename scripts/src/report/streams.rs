//! What a program wrote, with positions in the bundle turned into positions in the user's files.

use super::{FAINT, Text, paint};
use crate::bundle::{Bundle, Location};
use crate::files;
use crate::terminal::visible;
use crate::toolchain::compile::SOURCE_NAME;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

const TAIL_LINES: usize = 10;
const MOST_CALLERS: usize = 20;
/// The most that is held in memory of a stream.
const CHUNK: usize = 64 << 10;
const PANIC_MARK: &str = "panicked at";
/// It does not hold here, where the variable is not passed on.
const BACKTRACE_ADVICE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace";

/// The last lines of standard error, or those from a panic on.
pub fn stderr_tail(stderr: &str, bundle: &Bundle) -> String {
    let relocated = bundle.relocate(stderr, SOURCE_NAME);
    let is_useful = |line: &&str| !line.is_empty() && *line != BACKTRACE_ADVICE;
    let lines: Vec<_> = relocated.lines().filter(is_useful).collect();
    let panic = lines.iter().position(|line| line.contains(PANIC_MARK)).unwrap_or(usize::MAX);
    let shown =
        lines.iter().skip(lines.len().saturating_sub(TAIL_LINES).min(panic)).take(TAIL_LINES);
    shown.map(|line| format!("{line:.300}")).collect::<Vec<_>>().join("\n")
}

/// Whether there is a panic that does not name a line of the user's own.
pub fn panicked_elsewhere(stderr: &str, bundle: &Bundle) -> bool {
    let panic = stderr.lines().find(|line| line.contains(PANIC_MARK));
    panic.is_some_and(|line| own_location(line, bundle).is_none())
}

/// Of a line that ends with `Main.rs:LINE:COLUMN`. Windows' debug information has no columns.
fn own_location<'a>(text: &str, bundle: &'a Bundle) -> Option<Location<'a>> {
    let position = text.rsplit_once(SOURCE_NAME)?.1.strip_prefix(':')?;
    let mut numbers = position.trim_end().split(':').map(str::parse);
    bundle.locate_own(numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1))
}

/// A line that is longer than [`CHUNK`] comes in parts.
fn for_each_line(file: &Path, mut visit: impl FnMut(&[u8])) -> Result<()> {
    let mut read = || -> io::Result<()> {
        let (mut reader, mut line) = (BufReader::new(File::open(file)?), Vec::new());
        while reader.by_ref().take(CHUNK as u64).read_until(b'\n', &mut line)? > 0 {
            let is_mid_character = |next: &[u8]| next.first().is_some_and(|byte| byte >> 6 == 2);
            while (CHUNK..CHUNK + 3).contains(&line.len()) && is_mid_character(reader.fill_buf()?) {
                reader.by_ref().take(1).read_to_end(&mut line)?;
            }
            visit(line.strip_suffix(b"\n").unwrap_or(&line));
            line.clear();
        }
        Ok(())
    };
    read().with_context(|| format!("cannot read {}", files::display_from_cwd(file)))
}

fn relocated(text: &[u8], bundle: &Bundle) -> Vec<u8> {
    match str::from_utf8(text) {
        Ok(text) => bundle
            .relocate(text, SOURCE_NAME)
            .replace(BACKTRACE_ADVICE, "note: `test --verbose` shows a backtrace")
            .into_bytes(),
        Err(_) => text.to_owned(),
    }
}

/// Prints all of a file under a label, in bounded memory.
pub fn whole(label: &str, file: &Path, bundle: &Bundle, print: &mut dyn FnMut(Text)) -> Result<()> {
    let mut text = Text::default();
    text.label(label);
    for_each_line(file, |line| {
        if line != BACKTRACE_ADVICE.as_bytes() {
            text.line(format!("      {}", visible::bytes(&relocated(line, bundle))));
        }
        if text.0.len() > CHUNK {
            print(std::mem::take(&mut text));
        }
    })?;
    print(text);
    Ok(())
}

/// The user's own lines in the first backtrace of a file, innermost first.
pub fn backtrace(file: &Path, bundle: &Bundle) -> Result<Text> {
    let (mut backtraces, mut function, mut callers) = (0, String::new(), Vec::new());
    for_each_line(file, |line| {
        let line = String::from_utf8_lossy(line);
        let line = line.trim();
        backtraces += usize::from(line == "stack backtrace:");
        if backtraces != 1 {
            return;
        }
        if !line.starts_with("at ") {
            let name = line.split_once(": ").map_or(line, |(_, name)| name);
            function = visible::bytes(name.strip_prefix("Main::").unwrap_or(name).as_bytes());
        } else if let Some(Location { file, line, .. }) = own_location(line, bundle) {
            let file = visible::bytes(file.as_bytes());
            callers.push(format!("{file}:{line} {}", paint(FAINT, format!("in {function}"))));
            callers.dedup();
            callers.truncate(MOST_CALLERS);
        }
    })?;
    let mut text = Text::default();
    match (backtraces, &callers[..]) {
        (0, _) => text.line("    there is no backtrace, as a second run did not panic"),
        (_, []) => text.line("    the backtrace holds none of your own lines"),
        _ => text.label("backtrace, your own lines only"),
    }
    callers.iter().for_each(|caller| text.line(format!("      {caller}")));
    Ok(text)
}

/// Copies a running program's stream to standard error, as it comes.
pub fn pass_on(mut stream: impl Read, bundle: &Bundle) {
    let (mut chunk, mut stderr) = (vec![0; CHUNK], io::stderr());
    while let Ok(len @ 1..) = stream.read(&mut chunk) {
        let text = relocated(&chunk[..len], bundle);
        let written = stderr.write_all(&text).or_else(|error| match error.kind() {
            // A Windows console takes nothing but UTF-8.
            io::ErrorKind::InvalidData => write!(stderr, "{}", String::from_utf8_lossy(&text)),
            _ => Err(error),
        });
        // Closing the stream tells the program that its reader has gone.
        if written.is_err() {
            break;
        }
    }
}
