//! All printing. Results go to standard output; warnings, errors and progress to standard error.

mod diff;
pub mod streams;
pub mod verdicts;

use crate::builder::Program;
use crate::terminal::{progress, visible};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use std::io::Write;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Lines that are ready to print: coloured, and with nothing in them that a terminal would obey.
#[derive(Default)]
pub struct Text(String);

impl Text {
    fn line(&mut self, line: impl AsRef<str>) {
        self.0 += line.as_ref();
        self.0.push('\n');
    }

    fn label(&mut self, label: &str) {
        self.line(format!("    {}", paint(FAINT, format!("{label}:"))));
    }

    pub fn append(&mut self, other: Text) {
        self.0 += &other.0;
    }
}

/// A reader that has gone away, as `head` does, is no reason to fail, so errors are ignored.
fn write(mut stream: impl Write, text: &str) {
    let _hidden = progress::hide();
    let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
}

pub fn print(text: &Text) {
    write(anstream::stdout(), &text.0);
}

/// To standard error, when standard output is a program's.
pub fn print_aside(text: &Text) {
    write(anstream::stderr(), &text.0);
}

pub fn say(message: &str) {
    write(anstream::stdout(), &format!("{}\n", visible::message(message)));
}

/// Talks to the person at the terminal, and stays out of a pipe.
pub fn prompt(message: &str) {
    write(anstream::stderr(), &format!("{}\n", visible::message(message)));
}

pub fn warn(message: &str) {
    write(
        anstream::stderr(),
        &format!("{} {}\n", paint(CAUTION.bold(), "warning:"), visible::message(message)),
    );
}

/// What the compiler and the bundler have against a program.
pub fn warn_about(program: &Program) {
    for warning in &program.compiler_warnings {
        warn(warning.strip_prefix("warning: ").unwrap_or(warning).trim_end());
    }
    program.bundle.warnings.iter().for_each(|warning| warn(warning));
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
        written => written.context("cannot write to standard output"),
    }
}
