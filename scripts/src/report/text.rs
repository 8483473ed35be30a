//! Coloured lines that are collected first and printed later.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// These lines are ready to print. Whoever adds a program's text escapes it first, so colours are
/// the only control codes in them.
#[derive(Default)]
pub struct Text(String);

impl Text {
    pub(super) fn from_line(line: impl Display) -> Self {
        Text(format!("{line}\n"))
    }

    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        self.0 += line.as_ref();
        self.0.push('\n');
    }

    /// Adds a line that belongs to the case above it.
    pub(super) fn detail(&mut self, line: impl Display) {
        self.line(format!("    {line}"));
    }

    pub(super) fn label(&mut self, label: &str) {
        self.detail(paint(FAINT, format!("{label}:")));
    }

    /// Adds a label under which there is nothing to show.
    pub(super) fn empty_label(&mut self, label: &str) {
        self.detail(paint(FAINT, format!("{label}: (empty)")));
    }

    /// Adds a line that belongs to the label above it.
    pub(super) fn quote(&mut self, line: impl Display) {
        self.line(format!("      {line}"));
    }

    pub fn append(&mut self, other: Text) {
        self.0 += &other.0;
    }

    pub(super) fn with_colours(&self) -> &str {
        &self.0
    }

    pub fn without_colours(&self) -> String {
        anstream::adapter::strip_str(&self.0).to_string()
    }
}
