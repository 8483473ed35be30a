//! Finds the user's own lines in a panic and in its backtrace.

use super::streams;
use super::text::{FAINT, Text, paint};
use crate::bundle::{Bundle, Location};
use crate::judge::protocol::PANIC_MARK;
use crate::terminal::visible;
use crate::toolchain::compile::SOURCE_NAME;
use anyhow::Result;
use std::path::Path;

const MOST_CALLERS: usize = 20;

/// Says whether there is a panic that does not name one of the user's own lines.
pub fn panicked_outside_own_code(stderr: &str, bundle: &Bundle) -> bool {
    stderr.contains(PANIC_MARK) && own_panic_location(stderr, bundle).is_none()
}

/// Returns the place of the first panic, if that is in the user's own code.
pub fn own_panic_location<'a>(stderr: &str, bundle: &'a Bundle) -> Option<Location<'a>> {
    own_location(stderr.lines().find(|line| line.contains(PANIC_MARK))?, bundle)
}

/// Shows the user's own lines of the first backtrace in a file, innermost first.
pub fn own_callers(stderr_file: &Path, bundle: &Bundle) -> Result<Text> {
    let mut backtraces = 0;
    let mut function = String::new();
    let mut callers = Vec::new();
    // A frame has two lines: `3: Main::solve`, and then `at ./Main.rs:7:5`.
    streams::for_each_line(stderr_file, |line| {
        let line = String::from_utf8_lossy(line);
        let line = line.trim();
        if line == "stack backtrace:" {
            backtraces += 1;
        }
        if backtraces != 1 || callers.len() == MOST_CALLERS {
            return;
        }
        if !line.starts_with("at ") {
            function = function_name(line);
        } else if let Some(location) = own_location(line, bundle) {
            callers.push(caller(&location, &function));
            callers.dedup();
        }
    })?;
    let mut text = Text::default();
    if backtraces == 0 {
        text.detail("there is no backtrace, as a second run did not panic");
    } else if callers.is_empty() {
        text.detail("the backtrace holds none of your own lines");
    } else {
        text.label("backtrace, your own lines only");
    }
    for caller in callers {
        text.quote(caller);
    }
    Ok(text)
}

fn caller(location: &Location, function: &str) -> String {
    let function = paint(FAINT, format!("in {}", visible::line(function)));
    format!("{}:{} {function}", visible::line(location.file), location.line)
}

/// Takes the frame's number and the bundle's crate name off a frame's first line.
fn function_name(frame: &str) -> String {
    let name = frame.split_once(": ").map_or(frame, |(_, name)| name);
    // The crate's name starts each path, also in `<Main::Tree as Main::Walk>::go`. A `Main` further
    // along a path, or at the end of a longer name, is the user's own.
    let is_path_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let mut shown = String::new();
    for piece in name.split_inclusive(|letter| !is_path_letter(letter)) {
        shown += piece.strip_prefix("Main::").unwrap_or(piece);
    }
    shown
}

fn own_location<'a>(text: &str, bundle: &'a Bundle) -> Option<Location<'a>> {
    let (line, column) = position_in_bundle(text)?;
    bundle.locate_own(line, column)
}

/// Reads the line and the column from a text that ends with `Main.rs:LINE:COLUMN`.
fn position_in_bundle(text: &str) -> Option<(u32, u32)> {
    let (_, position) = text.rsplit_once(SOURCE_NAME)?;
    let mut numbers = position.strip_prefix(':')?.trim_end().split(':');
    let line = numbers.next()?.parse().ok()?;
    // Windows' debug information has no columns.
    let column = numbers.next().and_then(|number| number.parse().ok()).unwrap_or(1);
    Some((line, column))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_read_from_a_panic_and_from_a_frame() {
        assert_eq!(position_in_bundle("thread 'main' panicked at Main.rs:3:14:"), Some((3, 14)));
        assert_eq!(position_in_bundle(r"at C:\내 문제\Main.rs:7"), Some((7, 1)));
        assert_eq!(position_in_bundle("at library/core/src/option.rs:3:14"), None);
    }

    #[test]
    fn a_function_is_named_without_the_bundle() {
        assert_eq!(function_name("3: Main::part::go"), "part::go");
        assert_eq!(function_name("3: <Main::S>::go"), "<S>::go");
        assert_eq!(function_name("3: <&Main::S as Main::Walk>::go"), "<&S as Walk>::go");
        assert_eq!(function_name("3: Main::Main::go::<Main::MyMain::S>"), "Main::go::<MyMain::S>");
        assert_eq!(function_name("3: core::panicking::panic"), "core::panicking::panic");
    }
}
