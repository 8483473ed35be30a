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
    let with_tolerance = Leniency { spacing: leniency.spacing, ..within(1e-6) };
    assert_eq!(verdict("0.5 1\n", "0.5000001\n1\n", with_tolerance), "AC");
}

#[test]
fn several_trailing_spaces_are_noticed_unless_the_answer_has_them_too() {
    let line = |answer: &str, output: &str| {
        Some(line_with_extra_spaces(answer.as_bytes(), output.as_bytes())?.number)
    };
    assert_eq!(line("1\n2\n", "1 \n2 \n"), None);
    assert_eq!(line("1\n2\n", "1 \n2  "), Some(2));
    assert_eq!(line("*   \n****\n", "*   \n****\n"), None);
    assert_eq!(line("*   \n****\n", "*    \n****\n"), Some(1));
}

fn within(error: f64) -> Leniency {
    Leniency { tolerance: Some(Tolerance::absolute_or_relative(error)), ..exact() }
}

#[test]
fn a_tolerance_of_one_kind_allows_no_error_of_the_other() {
    let absolute = Tolerance { absolute: 1e-2, relative: 0.0 };
    let relative = Tolerance { absolute: 0.0, relative: 1e-2 };
    for (tolerance, answer, output, expected) in [
        (absolute, "31415.93", "31415.92", "AC"),
        (absolute, "31415.93", "31415.91", "WA"),
        (absolute, "0.001", "0.011", "AC"),
        (relative, "31415.93", "31400.00", "AC"),
        (relative, "0.001", "0.00101", "AC"),
        (relative, "0.001", "0.00102", "WA"),
        (relative, "1e-30", "1.015e-30", "WA"),
        (relative, "0.0", "0.00", "AC"),
    ] {
        let leniency = Leniency { tolerance: Some(tolerance), ..exact() };
        assert_eq!(&verdict(answer, output, leniency)[..2], expected, "{answer} {output}");
    }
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
