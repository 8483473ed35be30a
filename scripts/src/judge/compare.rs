//! Decides whether an output matches an answer by the judge's rules, without copying either.

use crate::site::Spacing;

/// Most statements with real numbers allow this error.
pub const USUAL_TOLERANCE: f64 = 1e-6;

/// This says what may differ, besides trailing spaces and trailing blank lines.
#[derive(Clone, Copy)]
pub struct Leniency {
    /// A real number may have this absolute or relative error.
    pub tolerance: Option<f64>,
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
/// line of the answer. Lines count from 1.
pub fn line_with_extra_spaces(answer: &[u8], output: &[u8]) -> Option<usize> {
    let trailing_spaces = |line: &[u8]| line.len() - trim_end(line).len();
    let mut answer_lines = answer.split(|&byte| byte == b'\n');
    for (line, number) in output.split(|&byte| byte == b'\n').zip(1..) {
        let in_answer = answer_lines.next().map_or(0, trailing_spaces);
        if trailing_spaces(line) > in_answer.max(1) {
            return Some(number);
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
    all_tokens(answer, output, |expected, printed| {
        token_matches(expected, printed, leniency)
            || (expected.contains(&b'.') && is_close(expected, printed, USUAL_TOLERANCE))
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
            let before = &pair.output.unwrap_or_default()[..offsets.output];
            let characters = before.iter().filter(|&&byte| !is_continuation(byte)).count();
            return Some(OutputPosition { line: pair.number, column: characters + 1 });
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
fn is_close(expected: &[u8], printed: &[u8], tolerance: f64) -> bool {
    if is_integer(expected) && is_integer(printed) {
        // Rust prints a negative zero with its sign.
        return matches!(expected, b"0" | b"-0") && matches!(printed, b"0" | b"-0");
    }
    let (Some(expected), Some(printed)) = (finite_number(expected), finite_number(printed)) else {
        return false;
    };
    let error = (expected - printed).abs() / expected.abs().max(1.0);
    // Parsing rounds a decimal, and that rounding must not push an error past the tolerance.
    let rounding = tolerance.min(4.0 * f64::EPSILON);
    error <= tolerance + rounding
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| b"+-0123456789".contains(byte))
}

fn finite_number(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact() -> Leniency {
        Leniency::with_spacing(Spacing::Exact)
    }

    fn verdict(answer: &str, output: &str, leniency: Leniency) -> String {
        let answer = answer.as_bytes();
        let output = output.as_bytes();
        let code = match compare(answer, output, leniency) {
            Comparison::Same => return "AC".to_owned(),
            Comparison::OtherLayout => "PE",
            Comparison::OtherTokens => "WA",
        };
        let first = first_mismatch(answer, output, leniency).unwrap();
        format!("{code} {}:{}", first.line, first.column)
    }

    #[test]
    fn only_trailing_spaces_and_blank_lines_are_forgiven() {
        for (answer, output, expected) in [
            ("1 2\n3\n", "1 2  \n3 \n\n \n", "AC"),
            ("", "\n", "AC"),
            ("1 2\n", "1  2\n", "PE 1:3"),
            ("1 2\n", "1\n2\n", "PE 1:2"),
            ("1\n", "\n1\n", "PE 1:1"),
            ("1\n", "1\t\n", "PE 1:2"),
            ("1\n", "1\r\n", "PE 1:2"),
            ("1\n2\n", "1\n", "WA 2:1"),
            ("1\n", "1\n2\n", "WA 2:1"),
            ("1\n", "\u{feff}1\n", "WA 1:1"),
            ("가나다\n", "가나라\n", "WA 1:3"),
            ("0.5\n", "0.50\n", "WA 1:4"),
        ] {
            assert_eq!(verdict(answer, output, exact()), expected, "{answer:?} {output:?}");
        }
    }

    #[test]
    fn a_space_may_stand_for_a_line_break_but_not_for_more_or_less_white_space() {
        let leniency = Leniency::with_spacing(Spacing::SpaceOrLineBreak);
        for (answer, output, expected) in [
            ("2\n3 5\n", "2 3\n5\n", "AC"),
            ("2\n3 5\n", "2 3 5 ", "AC"),
            ("2 3 \n5\n", "2 \n3 5\n\n", "AC"),
            ("2\n3 5\n", " 2\n3 5\n", "PE"),
            ("2\n3 5\n", "\n2\n3 5\n", "PE"),
            ("2\n3 5\n", "2\n\n3 5\n", "PE"),
            ("2\n3 5\n", "2\n3  5\n", "PE"),
            ("2\n3 5\n", "2\n3\t5\n", "PE"),
            ("2\n3 5\n", "2\r\n3 5\r\n", "PE"),
            ("2\n\n3\n", "2\n3\n", "PE"),
            ("*\n *\n", "* \n*\n", "PE"),
            ("2\n3 5\n", "2 35\n", "WA"),
        ] {
            assert_eq!(&verdict(answer, output, leniency)[..2], expected, "{answer:?} {output:?}");
        }
        let with_tolerance = Leniency { tolerance: Some(1e-6), ..leniency };
        assert_eq!(verdict("0.5 1\n", "0.5000001\n1\n", with_tolerance), "AC");
    }

    #[test]
    fn several_trailing_spaces_are_noticed_unless_the_answer_has_them_too() {
        assert_eq!(line_with_extra_spaces(b"1\n2\n", b"1 \n2 \n"), None);
        assert_eq!(line_with_extra_spaces(b"1\n2\n", b"1 \n2  "), Some(2));
        assert_eq!(line_with_extra_spaces(b"*   \n****\n", b"*   \n****\n"), None);
        assert_eq!(line_with_extra_spaces(b"*   \n****\n", b"*    \n****\n"), Some(1));
    }

    fn within(tolerance: f64) -> Leniency {
        Leniency { tolerance: Some(tolerance), ..exact() }
    }

    #[test]
    fn case_and_layout_are_forgiven_only_when_asked() {
        let case = Leniency { case: true, ..exact() };
        let layout = Leniency::with_spacing(Spacing::Any);
        assert_eq!(verdict("YES 1\n", "Yes 1\n", case), "AC");
        assert_eq!(verdict("YES 1\n", "Yes\n1\n", case), "PE 1:4");
        assert_eq!(verdict("YES 1\n", "YES\n1\n", layout), "AC");
        assert_eq!(verdict("YES 1\n", "Yes 1\n", layout), "WA 1:2");
        assert_eq!(verdict("1 2\n", "12\n", layout), "WA 1:2");
    }

    #[test]
    fn an_error_of_exactly_the_tolerance_passes_and_a_hair_more_does_not() {
        const ONE: u128 = 10_u128.pow(24);
        let decimal = |value: u128| format!("{}.{:024}", value / ONE, value % ONE);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let digits = random.u32(1..=12);
            let leniency = within(format!("1e-{digits}").parse().unwrap());
            let answer = ONE / 10 + random.u128(..1_000_000) * 10_u128.pow(random.u32(15..=27));
            let most = answer.max(ONE) / 10_u128.pow(digits);
            let passes = |output| verdict(&decimal(answer), &decimal(output), leniency) == "AC";
            assert!(passes(answer + most) && passes(answer - most), "{answer} {digits}");
            assert!(!passes(answer + most + most / 100), "{answer} {digits}");
        }
        assert_eq!(verdict("1.0", "1.0000000000000002", within(0.0)), "WA 1:4");
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_only_for_finite_numbers() {
        for (answer, output, expected) in [
            ("x 0\n", "x 0.0000009\n", "AC"),
            ("1e9\n", "1000000900\n", "AC"),
            ("0\n", "0.000002\n", "WA 1:2"),
            ("1000000000 0.5\n", "1000000001 0.5\n", "WA 1:10"),
            ("9007199254740992\n", "9007199254740993\n", "WA 1:16"),
            ("3 2.0000001 0\n", "3.0000001 2 -0\n", "AC"),
            ("1\n", "NaN\n", "WA 1:1"),
            ("NaN\n", "nan\n", "WA 1:1"),
            ("inf\n", "1\n", "WA 1:1"),
            ("1 2\n", "1.0\n2.0\n", "PE 1:4"),
        ] {
            assert_eq!(verdict(answer, output, within(1e-6)), expected, "{answer:?} {output:?}");
        }
    }

    fn random_text(random: &mut fastrand::Rng, alphabet: &[u8], most: usize) -> Vec<u8> {
        let len = random.usize(..most);
        (0..len).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
    }

    fn trimmed(text: &[u8]) -> String {
        let text: String = text.iter().copied().map(char::from).collect();
        let lines: Vec<&str> = text.split('\n').map(|line| line.trim_end_matches(' ')).collect();
        lines.join("\n").trim_end_matches('\n').to_owned()
    }

    #[test]
    fn any_bytes_are_accepted_exactly_when_their_trimmed_lines_are_equal() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut answer = random_text(&mut random, b" 1\xea\x80", 160);
            let mut output = answer.clone();
            answer.extend(random_text(&mut random, b" \n1\xea\x80", 4));
            output.extend(random_text(&mut random, b" \n1\xea\x80", 4));
            let is_same = compare(&answer, &output, exact()) == Comparison::Same;
            assert_eq!(is_same, trimmed(&answer) == trimmed(&output));
        }
    }
}
