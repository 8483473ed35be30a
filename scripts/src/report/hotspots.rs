//! Shows the lines that take the time, or that hold the memory.

use super::text::{FAINT, STRONG, Text, paint};
use crate::terminal::visible;
use std::cmp::Reverse;
use unicode_width::UnicodeWidthStr;

const MOST_LINES: usize = 4;
/// A line with a smaller share is not worth the user's attention.
const LEAST_PERCENT: u64 = 5;
/// Fewer ticks say nothing. A program that only sleeps or waits has so few.
const LEAST_TICKS: u64 = 5;
const MOST_LETTERS_OF_CODE: usize = 80;

/// One of the user's lines, with the time or the memory that was found there.
pub struct Hotspot<'a> {
    pub file: &'a str,
    pub line: u32,
    pub code: &'a str,
    /// This counts ticks of a timer, or bytes.
    pub amount: u64,
    pub samples: usize,
}

pub struct Hotspots<'a> {
    pub lines: Vec<Hotspot<'a>>,
    /// This also holds the amount for which no line was found.
    pub total: u64,
}

impl Hotspots<'_> {
    fn percent(&self, hotspot: &Hotspot) -> u64 {
        (100.0 * hotspot.amount as f64 / self.total as f64).round() as u64
    }

    fn largest(&self) -> Vec<&Hotspot<'_>> {
        let mut lines = Vec::from_iter(&self.lines);
        lines.retain(|hotspot| self.percent(hotspot) >= LEAST_PERCENT);
        // The return from a function counts for its closing brace, which tells the user nothing.
        lines.retain(|hotspot| hotspot.code.trim() != "}");
        lines.sort_by_key(|hotspot| Reverse(hotspot.amount));
        lines.truncate(MOST_LINES);
        lines
    }
}

pub fn of_time(hotspots: &Hotspots) -> Text {
    if hotspots.total < LEAST_TICKS {
        return Text::default();
    }
    let share = |hotspot: &Hotspot| format!("{}%", hotspots.percent(hotspot));
    table("the lines that take the time", &hotspots.largest(), share)
}

/// `limit` is the problem's memory limit, in bytes.
pub fn of_memory(hotspots: &Hotspots, limit: u64) -> Text {
    let mut text = Text::default();
    if hotspots.total < limit / 4 {
        text.detail(
            "most of the memory is in no collection; look for a large array or a deep recursion",
        );
        return text;
    }
    let largest = hotspots.largest();
    let size = |hotspot: &Hotspot| format!("{} MB", megabytes(hotspot.amount));
    text.append(table("the lines that ask for the memory", &largest, size));
    if let Some(first) = largest.first()
        && first.samples == 1
        && first.amount > limit
    {
        text.detail(format!(
            "line {} asks for {} at once, and the limit is {} MB",
            first.line,
            size(first),
            megabytes(limit)
        ));
    }
    text
}

fn megabytes(bytes: u64) -> u64 {
    (bytes as f64 / f64::from(1 << 20)).round() as u64
}

fn table(label: &str, lines: &[&Hotspot], amount: impl Fn(&Hotspot) -> String) -> Text {
    let place = |hotspot: &Hotspot| format!("{}:{}", visible::line(hotspot.file), hotspot.line);
    let mut text = Text::default();
    let Some(first) = lines.first() else { return text };
    let amount_width = amount(first).len();
    let place_width = lines.iter().map(|hotspot| place(hotspot).width()).max().unwrap_or(0);
    text.label(label);
    for hotspot in lines {
        let amount = paint(STRONG, format!("{:>amount_width$}", amount(hotspot)));
        let padding = " ".repeat(place_width - place(hotspot).width());
        text.quote(format!("{amount}  {}{padding}  {}", place(hotspot), code(hotspot)));
    }
    text
}

fn code(hotspot: &Hotspot) -> String {
    let code = hotspot.code.trim();
    let shown = visible::line(&format!("{code:.MOST_LETTERS_OF_CODE$}"));
    if code.chars().count() > MOST_LETTERS_OF_CODE { shown + &paint(FAINT, "…") } else { shown }
}
