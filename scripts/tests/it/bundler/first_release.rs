//! The three solutions' bundles, on untidy, bad and oversized input.

use crate::support::{Binary, Sandbox};

fn bundled(problem: &str) -> Binary {
    let binary = Binary::compile(
        &Sandbox::first_release(&[problem]).pskit(&["bundle", problem]).exits(0).stdout,
        "2021",
    );
    assert_eq!(binary.warnings, "");
    binary
}

fn check_untidy(binary: &Binary, clean: &str, answer: &str) {
    let variants = [
        clean.to_owned(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "  \n"),
        format!("\n{}", clean.replace('\n', "\n\n")),
        clean.trim_end().to_owned(),
    ];
    for input in variants {
        assert_eq!(binary.run(&input).exits(0).stdout, answer, "{input:?}");
    }
    for end in 0..clean.trim_end().len() {
        assert_eq!(
            binary.run(&clean[..end]).exits(1).says("bad input: ").stdout,
            "",
            "{:?}",
            &clean[..end]
        );
    }
    binary.run(format!("{clean}1\n")).exits(1).says("more input than the header announces");
    binary.run(b"\xff\xfe2\x00").exits(1).says("UTF-8");
}

fn check_rejected(binary: &Binary, inputs: &[(&str, &str)]) {
    for (input, cause) in inputs {
        assert_eq!(binary.run(input).exits(1).says(cause).stdout, "");
    }
}

#[test]
fn baby_shark() {
    let binary = bundled("boj-17086");
    check_untidy(&binary, "2 3\n1 0 0\n0 0 0\n", "2\n");
    check_rejected(
        &binary,
        &[
            ("", "ends before the number of rows"),
            ("2 2\n1 0\n", "ends after 1 of 2 rows"),
            ("2 2\n1 0 0\n0\n", "line 2: the row has 3 cells, not 2"),
            ("2 2\n1 0\n0 2\n", "line 3: cell '2'"),
            ("2 2\n0 0\n0 0\n", "no shark"),
            ("1001 2\n", "rows must be 1 to 1000"),
            ("2 99999999999999999999999\n", "columns must be 1 to 1000"),
        ],
    );
    let row = "0 ".repeat(1000) + "\n";
    assert_eq!(binary.run(format!("1000 1000\n1{}", &row.repeat(1000)[1..])).stdout, "999\n");
}

#[test]
fn global_warming() {
    let binary = bundled("boj-5212");
    check_untidy(&binary, "2 3\nXX.\nXXX\n", "XX\nXX\n");
    check_rejected(
        &binary,
        &[
            ("2 2\nX\nXXX\n", "the row has 1 cells"),
            ("1 2\nXx\n", "cell 'x'"),
            ("-1 2\n", "must be 1 to 1000"),
        ],
    );
    assert_eq!(binary.run("1 2\nXX\n").exits(0).stdout, "");
    let map = ("X".repeat(1000) + "\n").repeat(1000);
    assert!(binary.run(format!("1000 1000\n{map}")).stdout == map);
}

#[test]
fn castle_defense() {
    let binary = bundled("boj-17135");
    check_untidy(&binary, "2 4 1\n1 1 1 1\n0 1 1 0\n", "5\n");
    check_rejected(
        &binary,
        &[
            ("2 2 1\n1 1\n1 1\n", "three archers must be 3 to 50"),
            ("51 3 1\n", "rows must be 1 to 50"),
            ("1 3\n1 1 1\n", "a line of its own"),
        ],
    );
    let board = ("1 ".repeat(50) + "\n").repeat(50);
    assert_eq!(binary.run(format!("50 50 1\n{board}")).stdout, "150\n");
}
