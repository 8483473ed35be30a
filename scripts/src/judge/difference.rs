//! Cuts the lines around the first mismatch out of an answer and an output, for the report.

use super::compare::{self, Leniency, LinePair};
use crate::site::Spacing;

const LINES_ABOVE: usize = 2;
const LINES_BELOW: usize = 3;
/// A longer line is cut down to this many bytes.
const BYTES_SHOWN: usize = 100;
/// A line that is cut keeps this many bytes before the mismatch.
const BYTES_BEFORE: usize = 40;

pub struct Difference {
    /// The line and the column count from 1. The column counts the output's characters.
    pub line: usize,
    pub column: usize,
    pub rows: Vec<Row>,
    /// No tolerance is set, and the usual one would make the output right.
    pub is_rounding: bool,
}

pub enum Row {
    Same {
        line: usize,
        text: Excerpt,
    },
    /// A side is `None` if its text has ended.
    Differs {
        line: usize,
        expected: Option<Excerpt>,
        output: Option<Excerpt>,
    },
}

/// An excerpt is a part of one line, split where the mismatch begins.
pub struct Excerpt {
    pub same: Vec<u8>,
    pub rest: Vec<u8>,
    pub is_cut_left: bool,
    pub is_cut_right: bool,
}

impl Difference {
    /// Returns `None` if every line matches.
    pub fn find(answer: &[u8], output: &[u8], leniency: Leniency) -> Option<Self> {
        let first = compare::first_mismatch(answer, output, leniency)?;
        let mut rows = Vec::new();
        for pair in compare::line_pairs(answer, output).take(first.line + LINES_BELOW) {
            if pair.number + LINES_ABOVE >= first.line {
                rows.push(Row::of(&pair, leniency));
            }
        }
        let is_rounding = compare::differs_only_by_rounding(answer, output, leniency);
        Some(Difference { line: first.line, column: first.column, rows, is_rounding })
    }

    /// Returns `None` unless a line of the output ends with more spaces than Baekjoon forgives.
    pub fn find_extra_spaces(answer: &[u8], output: &[u8]) -> Option<Self> {
        let exact = Leniency::with_spacing(Spacing::Exact);
        let pair = compare::line_with_extra_spaces(answer, output)?;
        let first = pair.position(&pair.mismatch(exact)?);
        let rows = vec![Row::of(&pair, exact)];
        Some(Difference { line: first.line, column: first.column, rows, is_rounding: false })
    }
}

impl Row {
    fn of(pair: &LinePair, leniency: Leniency) -> Self {
        let line = pair.number;
        match pair.mismatch(leniency) {
            None => Row::Same { line, text: Excerpt::around(pair.output.unwrap_or_default(), 0) },
            Some(offsets) => Row::Differs {
                line,
                expected: pair.expected.map(|text| Excerpt::around(text, offsets.expected)),
                output: pair.output.map(|text| Excerpt::around(text, offsets.output)),
            },
        }
    }
}

impl Excerpt {
    fn around(line: &[u8], mismatch: usize) -> Self {
        let mut start = 0;
        if line.len() > BYTES_SHOWN && mismatch > BYTES_BEFORE {
            start = next_character_start(line, mismatch - BYTES_BEFORE);
        }
        let end = next_character_start(line, line.len().min(start + BYTES_SHOWN));
        Excerpt {
            same: line[start..mismatch].to_vec(),
            rest: line[mismatch..end].to_vec(),
            is_cut_left: start > 0,
            is_cut_right: end < line.len(),
        }
    }
}

/// Moves an offset forward by up to three bytes, so that a cut there splits no character.
fn next_character_start(line: &[u8], offset: usize) -> usize {
    let following = line[offset..].iter().take(3);
    offset + following.take_while(|&&byte| compare::is_continuation(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(answer: &str, output: &str) -> Difference {
        Difference::find(
            answer.as_bytes(),
            output.as_bytes(),
            Leniency::with_spacing(Spacing::Exact),
        )
        .unwrap()
    }

    #[test]
    fn a_long_line_is_cut_between_characters() {
        let side = "가".repeat(200);
        let difference = find(&format!("{side}1{side}"), &format!("{side}2{side}"));
        let [Row::Differs { output: Some(output), .. }] = &difference.rows[..] else { panic!() };
        assert!(output.is_cut_left && output.is_cut_right);
        assert_eq!(str::from_utf8(&output.same).unwrap(), "가".repeat(13));
        assert_eq!(str::from_utf8(&output.rest).unwrap(), format!("2{}", "가".repeat(20)));
    }

    #[test]
    fn rounding_is_suspected_only_of_real_numbers() {
        assert!(find("3.0", "3.0000001").is_rounding);
        assert!(!find("3", "3.0000001").is_rounding);
        assert!(!find("3.0", "3.1").is_rounding);
        assert!(!find("3.0 1", "3.0  1").is_rounding);
    }

    #[test]
    fn any_bytes_give_excerpts_of_bounded_size() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let len = random.usize(1..200);
            let mut answer: Vec<u8> = (0..len).map(|_| b" 1\xea\x80"[random.usize(..4)]).collect();
            let mut output = answer.clone();
            answer.insert(random.usize(..len), b'a');
            output.insert(random.usize(..len), b'b');
            let difference =
                Difference::find(&answer, &output, Leniency::with_spacing(Spacing::Exact)).unwrap();
            let Row::Differs { output: Some(output), .. } = &difference.rows[0] else { panic!() };
            assert!(output.same.len() + output.rest.len() <= BYTES_SHOWN + 3);
        }
    }
}
