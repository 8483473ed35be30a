//! Shows inputs, conversations, and the place where an output goes wrong.

use super::text::{BAD, FAINT, GOOD, Text, paint};
use crate::judge::difference::{Difference, Excerpt, Row};
use crate::judge::transcript::{Speaker, SpokenLine, Transcript};
use crate::terminal::visible;
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

const MOST_BYTES_A_LINE: usize = 100;
const CONVERSATION_LINES: usize = 12;

/// Shows the start of `content` under a label.
pub fn block(label: &str, content: &[u8], most_lines: usize) -> Text {
    let mut text = Text::default();
    if content.is_empty() {
        text.empty_label(label);
        return text;
    }
    text.label(label);
    let mut lines = content.strip_suffix(b"\n").unwrap_or(content).split(|&byte| byte == b'\n');
    for line in lines.by_ref().take(most_lines) {
        text.quote(shortened(line));
    }
    let remaining = lines.count();
    if remaining > 0 {
        text.quote(paint(FAINT, format!("… {remaining} more lines")));
    }
    text
}

fn shortened(line: &[u8]) -> String {
    if line.len() <= MOST_BYTES_A_LINE {
        return visible::bytes(line);
    }
    visible::bytes(&line[..MOST_BYTES_A_LINE]) + "…"
}

fn ellipsis_if(is_cut: bool) -> &'static str {
    if is_cut { "…" } else { "" }
}

/// Shows the last lines of a conversation, each after its speaker's name.
pub fn conversation(transcript: &Transcript) -> Text {
    let lines = transcript.last_lines(CONVERSATION_LINES);
    let shown_bytes: usize = lines.iter().map(|line| line.text.len()).sum();
    let mut text = Text::default();
    if lines.is_empty() {
        text.empty_label("conversation");
    } else if transcript.total_bytes() == shown_bytes as u64 {
        text.label("conversation");
    } else {
        text.label("end of the conversation");
    }
    for line in &lines {
        text.quote(spoken_line(line));
    }
    text
}

fn spoken_line(line: &SpokenLine) -> String {
    let speaker = match line.speaker {
        Speaker::Solution => "solution   |",
        Speaker::Interactor => "interactor |",
    };
    let words = match line.text.strip_suffix(b"\n") {
        Some(whole_line) => shortened(whole_line),
        None => shortened(line.text) + &paint(FAINT, " (no line break)"),
    };
    format!("{} {}{words}", paint(FAINT, speaker), ellipsis_if(line.lacks_start))
}

/// Shows the lines around the first difference, with a `^` under it.
pub fn difference(difference: &Difference) -> Text {
    let Difference { line: first_line, column, rows, .. } = difference;
    let legend = format!("({} expected, {} output)", paint(GOOD, "-"), paint(BAD, "+"));
    let mut text = Text::default();
    text.detail(format!("first difference at line {first_line}, column {column} {legend}"));
    let width = (first_line + rows.len()).to_string().len();
    for row in rows {
        match row {
            Row::Same { line, text: excerpt } => {
                text.quote(paint(FAINT, format!("{line:width$} | {}", matching_line(excerpt))));
            }
            Row::Differs { line, expected, output } => {
                text.detail(differing_line(&format!("- {line:width$}"), expected.as_ref(), GOOD));
                text.detail(differing_line(&format!("+ {line:width$}"), output.as_ref(), BAD));
                if line == first_line
                    && let Some(output) = output
                {
                    let indent = " ".repeat(before_mismatch(output).width());
                    text.quote(format!("{:width$} | {indent}{}", "", paint(BAD.bold(), "^")));
                }
            }
        }
    }
    text
}

fn before_mismatch(excerpt: &Excerpt) -> String {
    format!("{}{}", ellipsis_if(excerpt.is_cut_left), visible::bytes(&excerpt.same))
}

fn matching_line(excerpt: &Excerpt) -> String {
    let rest = visible::bytes(&excerpt.rest);
    format!("{}{rest}{}", before_mismatch(excerpt), ellipsis_if(excerpt.is_cut_right))
}

/// From the mismatch on, the line is bold and its spaces are shown as dots.
fn differing_line(margin: &str, excerpt: Option<&Excerpt>, style: Style) -> String {
    let Some(excerpt) = excerpt else {
        return paint(style, format!("{margin} | (no such line)"));
    };
    let start = before_mismatch(excerpt);
    let rest = paint(style.bold(), visible::bytes(&excerpt.rest).replace(' ', "·"));
    paint(style, format!("{margin} | {start}{rest}{}", ellipsis_if(excerpt.is_cut_right)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::compare::Leniency;
    use crate::site::Spacing;

    fn difference_lines(answer: &str, output: &str) -> Vec<String> {
        let first = Difference::find(
            answer.as_bytes(),
            output.as_bytes(),
            Leniency::with_spacing(Spacing::Exact),
        );
        difference(&first.unwrap()).without_colours().lines().map(str::to_owned).collect()
    }

    #[test]
    fn the_caret_stands_under_the_difference_also_after_wide_letters() {
        assert_eq!(
            difference_lines("1\n가나 3\n", "1\n가나  3\n4\n"),
            [
                "    first difference at line 2, column 4 (- expected, + output)",
                "      1 | 1",
                "    - 2 | 가나 3",
                "    + 2 | 가나 ·3",
                "        |      ^",
                "    - 3 | (no such line)",
                "    + 3 | 4",
            ]
        );
    }

    #[test]
    fn a_block_is_cut_in_both_directions_and_escaped() {
        let content = format!("\x1b[2J\n{}\n3\n4\n", "x".repeat(101));
        assert_eq!(
            block("input", content.as_bytes(), 2).without_colours(),
            format!(
                "    input:\n      \\u{{1b}}[2J\n      {}…\n      … 2 more lines\n",
                "x".repeat(100)
            )
        );
        assert_eq!(block("input", b"", 2).without_colours(), "    input: (empty)\n");
    }

    #[test]
    fn a_conversation_says_whether_it_is_whole() {
        let mut transcript = Transcript::default();
        assert_eq!(conversation(&transcript).without_colours(), "    conversation: (empty)\n");
        transcript.record(Speaker::Interactor, b"1\n");
        transcript.record(Speaker::Solution, b"2");
        assert_eq!(
            conversation(&transcript).without_colours(),
            "    conversation:\n      interactor | 1\n      solution   | 2 (no line break)\n"
        );
        transcript.record(Speaker::Solution, "3\n".repeat(50).as_bytes());
        let shown = conversation(&transcript).without_colours();
        assert!(shown.starts_with("    end of the conversation:\n"));
        assert_eq!(shown.lines().count(), 1 + CONVERSATION_LINES);
    }
}
