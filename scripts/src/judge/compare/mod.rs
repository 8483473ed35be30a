//! Decides whether an output matches an answer by the judge's rules, without copying either.

use crate::site::Spacing;

/// Most statements with real numbers allow this error.
pub const USUAL_TOLERANCE: f64 = 1e-6;

/// A real number is right if its error is within either of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This is a fraction of the answer.
    pub relative: f64,
}

impl Tolerance {
    pub fn absolute_or_relative(error: f64) -> Self {
        Tolerance { absolute: error, relative: error }
    }

    /// Returns the setting that stores this tolerance, or one of the two that do.
    pub fn key(self) -> &'static str {
        if self.absolute == self.relative {
            "float-tolerance"
        } else if self.absolute > self.relative {
            "absolute-tolerance"
        } else {
            "relative-tolerance"
        }
    }
}

/// This says what may differ, besides trailing spaces and trailing blank lines.
#[derive(Clone, Copy)]
pub struct Leniency {
    pub tolerance: Option<Tolerance>,
    /// The case of ASCII letters may differ.
    pub case: bool,
    pub spacing: Spacing,
}

impl Leniency {
    /// Nothing may differ but the white space that `spacing` allows.
    pub fn with_spacing(spacing: Spacing) -> Self {
        Leniency { tolerance: None, case: false, spacing }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Same,
    /// The tokens match, but the white space between them does not.
    OtherLayout,
    OtherTokens,
}

pub fn compare(answer: &[u8], output: &[u8], leniency: Leniency) -> Comparison {
    if first_mismatch(answer, output, leniency).is_none() {
        return Comparison::Same;
    }
    if !all_tokens(answer, output, |expected, printed| token_matches(expected, printed, leniency)) {
        return Comparison::OtherTokens;
    }
    match leniency.spacing {
        Spacing::Any => Comparison::Same,
        Spacing::SpaceOrLineBreak if outline(answer).eq(outline(output)) => Comparison::Same,
        Spacing::SpaceOrLineBreak | Spacing::Exact => Comparison::OtherLayout,
    }
}

/// Reduces a text to its white space, with a space for each line break and an `x` for each token.
fn outline(text: &[u8]) -> impl Iterator<Item = u8> {
    let pieces = lines(text).flat_map(|line| tokens_and_gaps(line).chain([&b" "[..]]));
    pieces.flat_map(|piece| if piece[0].is_ascii_whitespace() { piece } else { b"x" }).copied()
}

/// Finds the first line of the output that ends with several spaces, and with more than the same
/// line of the answer. Both lines keep their spaces.
pub fn line_with_extra_spaces<'a>(answer: &'a [u8], output: &'a [u8]) -> Option<LinePair<'a>> {
    let trailing_spaces = |line: &[u8]| line.len() - trim_end(line).len();
    let mut answer_lines = answer.split(|&byte| byte == b'\n');
    for (line, number) in output.split(|&byte| byte == b'\n').zip(1..) {
        let expected = answer_lines.next();
        if trailing_spaces(line) > expected.map_or(0, trailing_spaces).max(1) {
            return Some(LinePair { number, expected, output: Some(line) });
        }
    }
    None
}

/// Says whether the output is wrong now, and would be right with [`USUAL_TOLERANCE`].
pub fn differs_only_by_rounding(answer: &[u8], output: &[u8], leniency: Leniency) -> bool {
    if leniency.tolerance.is_some() || compare(answer, output, leniency) != Comparison::OtherTokens
    {
        return false;
    }
    let usual = Tolerance::absolute_or_relative(USUAL_TOLERANCE);
    all_tokens(answer, output, |expected, printed| {
        token_matches(expected, printed, leniency)
            || (expected.contains(&b'.') && is_close(expected, printed, usual))
    })
}

/// Says whether both texts have the same number of tokens, and `accepts` holds for each pair.
fn all_tokens(answer: &[u8], output: &[u8], accepts: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let mut printed_tokens = tokens(output);
    for expected in tokens(answer) {
        match printed_tokens.next() {
            Some(printed) if accepts(expected, printed) => {}
            _ => return false,
        }
    }
    printed_tokens.next().is_none()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// This is a place in the output. Both numbers count from 1, and the column counts characters.
pub struct OutputPosition {
    pub line: usize,
    pub column: usize,
}

/// Compares line by line, and finds the first place where the output differs.
pub fn first_mismatch(answer: &[u8], output: &[u8], leniency: Leniency) -> Option<OutputPosition> {
    for pair in line_pairs(answer, output) {
        if let Some(offsets) = pair.mismatch(leniency) {
            return Some(pair.position(&offsets));
        }
    }
    None
}

/// This holds the lines of one number in both texts. A side is `None` if its text has ended.
pub struct LinePair<'a> {
    pub number: usize,
    pub expected: Option<&'a [u8]>,
    pub output: Option<&'a [u8]>,
}

/// Pairs the lines of both texts, until the longer text ends.
pub fn line_pairs<'a>(answer: &'a [u8], output: &'a [u8]) -> impl Iterator<Item = LinePair<'a>> {
    let mut answer_lines = lines(answer);
    let mut output_lines = lines(output);
    let pairs = (1..).map(move |number| LinePair {
        number,
        expected: answer_lines.next(),
        output: output_lines.next(),
    });
    pairs.take_while(|pair| pair.expected.is_some() || pair.output.is_some())
}

/// Splits a text into lines, and leaves out trailing spaces and trailing blank lines.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trim_end(text).split_inclusive(|&byte| byte == b'\n').map(trim_end)
}

fn trim_end(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b' ' | b'\n'] = text {
        text = rest;
    }
    text
}

/// This holds one byte offset into each line of a [`LinePair`].
#[derive(Default)]
pub struct Offsets {
    pub expected: usize,
    pub output: usize,
}

impl LinePair<'_> {
    pub fn position(&self, offsets: &Offsets) -> OutputPosition {
        let before = &self.output.unwrap_or_default()[..offsets.output];
        let characters = before.iter().filter(|&&byte| !is_continuation(byte)).count();
        OutputPosition { line: self.number, column: characters + 1 }
    }

    /// Finds where the two lines begin to differ.
    pub fn mismatch(&self, leniency: Leniency) -> Option<Offsets> {
        let (Some(expected), Some(output)) = (self.expected, self.output) else {
            return Some(Offsets::default());
        };
        if expected == output {
            return None;
        }
        let mut offsets = Offsets::default();
        for (wanted, printed) in tokens_and_gaps(expected).zip(tokens_and_gaps(output)) {
            if !token_matches(wanted, printed, leniency) {
                let shared = shared_prefix_len(wanted, printed);
                offsets.expected += shared;
                offsets.output += shared;
                return Some(offsets);
            }
            offsets.expected += wanted.len();
            offsets.output += printed.len();
        }
        if offsets.expected == expected.len() && offsets.output == output.len() {
            return None;
        }
        Some(offsets)
    }
}

/// Splits a text into tokens and the runs of white space between them.
fn tokens_and_gaps(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace())
}

/// Counts the bytes of the whole characters with which both tokens start.
fn shared_prefix_len(expected: &[u8], printed: &[u8]) -> usize {
    let mut len = expected.iter().zip(printed).take_while(|(left, right)| left == right).count();
    while len > 0 && len < printed.len() && is_continuation(printed[len]) {
        len -= 1;
    }
    len
}

/// Says whether a byte of UTF-8 belongs to a character that began earlier.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

fn token_matches(expected: &[u8], printed: &[u8], leniency: Leniency) -> bool {
    expected == printed
        || (leniency.case && expected.eq_ignore_ascii_case(printed))
        || leniency.tolerance.is_some_and(|tolerance| is_close(expected, printed, tolerance))
}

/// Says whether both tokens are finite numbers within the tolerance. Two integers get no tolerance.
fn is_close(expected: &[u8], printed: &[u8], tolerance: Tolerance) -> bool {
    if is_integer(expected) && is_integer(printed) {
        // Rust prints a negative zero with its sign.
        return matches!(expected, b"0" | b"-0") && matches!(printed, b"0" | b"-0");
    }
    let (Some(expected), Some(printed)) = (finite_number(expected), finite_number(printed)) else {
        return false;
    };
    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
    // Parsing rounds a decimal, and that rounding must not push an error past the tolerance.
    let rounding = allowed.min(4.0 * f64::EPSILON * expected.abs().max(printed.abs()));
    (expected - printed).abs() <= allowed + rounding
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| b"+-0123456789".contains(byte))
}

fn finite_number(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

#[cfg(test)]
mod tests;
