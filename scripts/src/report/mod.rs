//! All printing. Results go to standard output; warnings, errors and progress to standard error.

mod diff;
pub mod verdicts;
mod visible;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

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

    pub fn append(&mut self, other: Text) {
        self.0 += &other.0;
    }
}

/// When the progress line on the screen was drawn, if there is one.
static PROGRESS: Mutex<Option<Instant>> = Mutex::new(None);

/// A reader that has gone away, as `head` does, is no reason to fail, so errors are ignored.
fn write(mut stream: impl Write, text: &str) {
    let mut progress = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    if progress.take().is_some() {
        draw_progress("");
    }
    let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
}

fn draw_progress(text: &str) {
    // Spaces instead of an escape sequence, which old Windows consoles would print.
    let _ = write!(std::io::stderr(), "\r{text:60.60}\r");
}

pub fn print(text: &Text) {
    write(anstream::stdout(), &text.0);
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

pub fn error(error: &anyhow::Error) {
    let message = visible::message(&format!("{error:#}"));
    // A compiler's messages come with their own label.
    let label =
        if message.starts_with("error") { String::new() } else { paint(BAD.bold(), "error: ") };
    write(anstream::stderr(), &format!("{label}{message}\n"));
}

/// Shows what is going on, on a terminal only, until the next line is printed.
pub fn progress(message: &str) {
    let mut drawn = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    if drawn.is_none_or(|at| at.elapsed() > Duration::from_millis(50))
        && std::io::stderr().is_terminal()
    {
        draw_progress(&visible::message(message));
        *drawn = Some(Instant::now());
    }
}

/// Writes a file's content to standard output, untouched.
pub fn emit(content: &[u8]) -> Result<()> {
    write(std::io::sink(), "");
    let mut stdout = std::io::stdout();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
