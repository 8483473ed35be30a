//! Shows inputs, and the place where an output goes wrong.

use super::{BAD, FAINT, GOOD, Text, paint, visible};
use crate::judge::compare::{Difference, Excerpt, Row, USUAL_TOLERANCE};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

const MOST_LINES: usize = 12;
const MOST_BYTES_A_LINE: usize = 100;

/// The start of `content` under a label, cut short if it is long.
pub fn block(text: &mut Text, label: &str, content: &[u8]) {
    if content.is_empty() {
        return text.line(format!("    {}", paint(FAINT, format!("{label}: (empty)"))));
    }
    text.line(format!("    {}", paint(FAINT, format!("{label}:"))));
    let mut lines = content.strip_suffix(b"\n").unwrap_or(content).split(|&byte| byte == b'\n');
    for line in lines.by_ref().take(MOST_LINES) {
        let cut = if line.len() > MOST_BYTES_A_LINE { "…" } else { "" };
        text.line(format!(
            "      {}{cut}",
            visible::bytes(&line[..line.len().min(MOST_BYTES_A_LINE)])
        ));
    }
    match lines.count() {
        0 => {}
        more => text.line(format!("      {}", paint(FAINT, format!("… {more} more lines")))),
    }
}

pub fn difference(text: &mut Text, difference: &Difference) {
    let Difference { line: first, column, rows, is_rounding } = difference;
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
    if *is_rounding {
        text.line(format!("    if the statement allows an error, set `float-tolerance = {USUAL_TOLERANCE:e}` in [package.metadata.ps]"));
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
