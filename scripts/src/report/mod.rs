//! This module does all the printing. Results go to standard output; warnings, errors and progress to standard error.

pub mod backtrace;
mod diff;
pub mod front_page;
pub mod hints;
pub mod hotspots;
pub mod problem_list;
pub mod streams;
mod text;
pub mod totals;
pub mod verdicts;

pub use text::Text;

use crate::builder::Program;
use crate::terminal::{progress, visible};
use anyhow::{Context, Result};
use std::io::Write;
use text::{BAD, CAUTION, paint};

/// Errors are ignored, because a reader such as `head` may stop reading at any time.
fn write(mut stream: impl Write, text: &str) {
    let _hidden = progress::hide();
    let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
}

pub fn print(text: &Text) {
    write(anstream::stdout(), text.with_colours());
}

/// Prints to standard error, for use while standard output belongs to a program.
pub fn print_aside(text: &Text) {
    write(anstream::stderr(), text.with_colours());
}

/// Prints one result to standard output.
pub fn say(message: &str) {
    write(anstream::stdout(), &format!("{}\n", visible::message(message)));
}

/// Prints to standard error, so that the user sees the message and a pipe does not get it.
pub fn prompt(message: &str) {
    write(anstream::stderr(), &format!("{}\n", visible::message(message)));
}

pub fn warn(message: &str) {
    let label = paint(CAUTION.bold(), "warning:");
    write(anstream::stderr(), &format!("{label} {}\n", visible::message(message)));
}

pub fn warn_all(messages: &[String]) {
    for message in messages {
        warn(message);
    }
}

/// Prints the compiler's and the bundler's warnings about a program.
pub fn warn_about(program: &Program) {
    warn_all(&program.warnings);
}

pub fn error(error: &anyhow::Error) {
    let message = visible::message(&format!("{error:#}"));
    // A compiler's messages come with their own label.
    let label =
        if message.starts_with("error") { String::new() } else { paint(BAD.bold(), "error: ") };
    write(anstream::stderr(), &format!("{label}{message}\n"));
}

/// Writes a file's content to standard output, untouched.
pub fn emit(content: &[u8]) -> Result<()> {
    let _hidden = progress::hide();
    let mut stdout = std::io::stdout();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
