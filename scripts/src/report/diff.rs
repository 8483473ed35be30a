//! Shows inputs, conversations, and the place where an output goes wrong.

use super::{BAD, FAINT, GOOD, Text, paint};
use crate::judge::compare::{Difference, Excerpt, Row};
use crate::judge::transcript::{Line, Speaker, Transcript};
use crate::terminal::visible;
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

const MOST_BYTES_A_LINE: usize = 100;
const CONVERSATION_LINES: usize = 12;

/// The start of `content` under a label, cut short if it is long.
pub fn block(text: &mut Text, label: &str, content: &[u8], most_lines: usize) {
    if content.is_empty() {
        return text.line(format!("    {}", paint(FAINT, format!("{label}: (empty)"))));
    }
    text.label(label);
    let mut lines = content.strip_suffix(b"\n").unwrap_or(content).split(|&byte| byte == b'\n');
    for line in lines.by_ref().take(most_lines) {
        text.line(format!("      {}", shortened(line)));
    }
    match lines.count() {
        0 => {}
        more => text.line(format!("      {}", paint(FAINT, format!("… {more} more lines")))),
    }
}

fn shortened(line: &[u8]) -> String {
    let cut = if line.len() > MOST_BYTES_A_LINE { "…" } else { "" };
    visible::bytes(&line[..line.len().min(MOST_BYTES_A_LINE)]) + cut
}

/// The end of it, each line after its speaker's name.
pub fn conversation(text: &mut Text, transcript: &Transcript) {
    let lines = transcript.last_lines(CONVERSATION_LINES);
    let shown_bytes: usize = lines.iter().map(|line| line.text.len()).sum();
    match transcript.total_bytes() {
        0 => text.line(format!("    {}", paint(FAINT, "conversation: (empty)"))),
        all if all == shown_bytes as u64 => text.label("conversation"),
        _ => text.label("end of the conversation"),
    }
    for Line { speaker, text: said, lacks_start } in lines {
        let name = match speaker {
            Speaker::Solution => "solution  ",
            Speaker::Interactor => "interactor",
        };
        let (said, end) = match said.strip_suffix(b"\n") {
            Some(line) => (line, String::new()),
            None => (said, paint(FAINT, " (no line break)")),
        };
        let start = if lacks_start { "…" } else { "" };
        text.line(format!(
            "      {} {start}{}{end}",
            paint(FAINT, format!("{name} |")),
            shortened(said)
        ));
    }
}

pub fn difference(text: &mut Text, difference: &Difference) {
    let Difference { line: first, column, rows, .. } = difference;
    let legend = format!("({} expected, {} output)", paint(GOOD, "-"), paint(BAD, "+"));
    text.line(format!("    first difference at line {first}, column {column} {legend}"));
    let width = (first + rows.len()).to_string().len();
    for row in rows {
        match row {
            Row::Same { line, text: same } => {
                text.line(format!(
                    "      {}",
                    paint(FAINT, format!("{line:width$} | {}", join(same, Style::new())))
                ));
            }
            Row::Differs { line, expected, output } => {
                for (sign, style, side) in [('-', GOOD, expected), ('+', BAD, output)] {
                    let shown = side
                        .as_ref()
                        .map_or("(no such line)".to_owned(), |side| join(side, style.bold()));
                    text.line(format!(
                        "    {}",
                        paint(style, format!("{sign} {line:width$} | {shown}"))
                    ));
                }
                if let Some(output) = output.as_ref().filter(|_| line == first) {
                    let indent =
                        usize::from(output.is_cut_left) + visible::bytes(&output.same).width();
                    text.line(format!(
                        "      {:width$} | {:indent$}{}",
                        "",
                        "",
                        paint(BAD.bold(), "^")
                    ));
                }
            }
        }
    }
}

/// From the difference on, spaces show as dots.
fn join(excerpt: &Excerpt, emphasis: Style) -> String {
    let cut = |is_cut| if is_cut { "…" } else { "" };
    let mut rest = visible::bytes(&excerpt.rest);
    if emphasis != Style::new() {
        rest = paint(emphasis, rest.replace(' ', "·"));
    }
    format!(
        "{}{}{rest}{}",
        cut(excerpt.is_cut_left),
        visible::bytes(&excerpt.same),
        cut(excerpt.is_cut_right)
    )
}
