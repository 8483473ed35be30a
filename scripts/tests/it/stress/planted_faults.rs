//! `stress`, on the three problems with their typical faults planted.

use crate::support::{Background, Binary, PSKIT, Sandbox, frozen_workspace};

fn is_too_slow_to_shrink() -> bool {
    crate::support::wine_lacks("the speed to shrink fully")
}

/// Plants a fault by editing `file`, and checks that it is found, shrunk and saved.
fn plant(problem: &str, file: &str, edits: &[(&str, &str)], most_cells: usize) {
    let sandbox = Sandbox::first_release(&[problem]);
    let source = format!("{problem}/src/main.rs");
    sandbox.write(&source, sandbox.read(&format!("{problem}/{file}")));
    edits.iter().for_each(|(old, new)| sandbox.replace(&source, old, new));
    let samples = format!("{problem}/samples");
    let before = sandbox.list(&samples).len();
    let seed = std::env::var("PSKIT_SEED").unwrap_or("1".to_owned());
    sandbox
        .pskit(&["stress", problem, "--runs", "3000", "--seed", &seed])
        .exits(1)
        .says("reference:")
        .says("solution");
    assert_eq!(sandbox.list(&samples).len(), before + 2);
    let input = sandbox.read(&format!("{samples}/stress.in"));
    let cells: usize =
        input.split_whitespace().take(2).map(|side| side.parse::<usize>().unwrap()).product();
    assert!(cells <= most_cells || is_too_slow_to_shrink(), "{input}");
    sandbox.pskit(&["test", problem, "--checked"]).exits(1).omits("AC  stress");
    // The true solution is strict about its input, so this also shows that the case is valid.
    sandbox.write(&source, std::fs::read(frozen_workspace().join(&source)).unwrap());
    sandbox.pskit(&["test", problem]).exits(0).says("AC  stress");
}

const SOLUTION: &str = "src/main.rs";
const REFERENCE: &str = "stress/naive.rs";

#[test]
fn four_directions_instead_of_eight() {
    plant("boj-17086", SOLUTION, &[("neighbours8", "neighbours4")], 6);
}

#[test]
fn sharks_with_rows_and_columns_swapped() {
    plant("boj-17086", REFERENCE, &[("[[u8; cols]; rows]", "[[u8; rows]; cols]")], 6);
}

#[test]
fn sinking_in_place() {
    let edits = [
        ("let survives = Grid", "let mut land = land.clone(); let survives = Grid"),
        (
            "land[pos] && land.neighbours4(pos).filter(|&next| land[next]).count() >= 2",
            "land[pos] &= land.neighbours4(pos).filter(|&next| land[next]).count() >= 2; land[pos]",
        ),
    ];
    plant("boj-5212", SOLUTION, &edits, 6);
}

#[test]
fn border_as_land() {
    plant("boj-5212", SOLUTION, &[("land[next]).count() >= 2", "!land[next]).count() < 3")], 6);
}

#[test]
fn map_with_rows_and_columns_swapped() {
    plant("boj-5212", SOLUTION, &[("(land.rows(), land.cols(),", "(land.cols(), land.rows(),")], 6);
}

#[test]
fn target_removed_before_all_have_aimed() {
    plant(
        "boj-17135",
        REFERENCE,
        &[("if distance <= range", "if distance <= range && !targets.contains(&enemy)")],
        16,
    );
}

#[test]
fn tie_broken_by_row() {
    plant(
        "boj-17135",
        REFERENCE,
        &[("col: usize,\n    row: usize,", "row: usize,\n    col: usize,")],
        16,
    );
}

#[test]
fn board_reused_between_placements() {
    let edits = [
        ("let enemies: Fx", "let mut enemies: Fx"),
        ("enemies.clone()", "std::mem::take(&mut enemies)"),
    ];
    plant("boj-17135", REFERENCE, &edits, 16);
}

#[test]
fn board_with_rows_and_columns_swapped() {
    plant("boj-17135", REFERENCE, &[("combinations(cols)", "combinations(rows)")], 16);
}

#[test]
fn generators_make_only_valid_inputs_from_smallest_to_largest() {
    if crate::support::wine_lacks("the speed to start four thousand programs") {
        return;
    }
    for (problem, smallest, largest, header_len) in
        [("boj-17086", 4, 2500, 2), ("boj-5212", 3, 100, 2), ("boj-17135", 9, 225, 3)]
    {
        let sandbox = Sandbox::first_release(&[problem]);
        sandbox
            .pskit(&["stress", problem, "--runs", "202"])
            .exits(0)
            .says("202 inputs agree")
            .says("largest inputs are within the limits")
            .omits("AC");
        let solution = Binary::compile(&sandbox.pskit(&["bundle", problem]).stdout, "2021");
        sandbox.write(
            &format!("{problem}/{SOLUTION}"),
            sandbox.read(&format!("{problem}/stress/generate.rs")),
        );
        let generator = Binary::compile(&sandbox.pskit(&["bundle", problem]).stdout, "2021");
        let mut sizes = Vec::new();
        for seed in 0..306 {
            let (seed, scale) = (seed.to_string(), (seed % 102).to_string());
            let input = crate::support::run(
                std::process::Command::new(&generator.path).args([seed, scale]),
                "",
            )
            .exits(0)
            .stdout;
            let header: Vec<usize> = input
                .split_whitespace()
                .take(header_len)
                .map(|word| word.parse().unwrap())
                .collect();
            let answer = solution.run(&input).exits(0).stdout;
            // Some land survives, and some cell has no shark.
            assert!(!answer.is_empty() && (problem != "boj-17086" || answer != "0\n"), "{input}");
            sizes.push(header[0] * header[1]);
        }
        assert_eq!((sizes.iter().min(), sizes.iter().max()), (Some(&smallest), Some(&largest)));
    }
}

/// A new problem, outside this repository, whose programs get `n` numbers in `list`.
fn with_list(solution: &str, reference: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pskit(&["new", "1", "--stress"]).exits(0);
    sandbox.replace("boj-1/Cargo.toml", "\n[dependencies]", "time-limit-ms = 300\n[dependencies]");
    // A hundred thousand `println!` calls would be most of these tests' time.
    let buffered =
        "fn main() { let mut out = std::io::BufWriter::new(std::io::stdout()); use std::io::Write;
    macro_rules! println { ($($all:tt)*) => { writeln!(out, $($all)*).unwrap() } }";
    sandbox.replace("boj-1/stress/generate.rs", "fn main() {", buffered);
    for (file, body) in [(SOLUTION, solution), (REFERENCE, reference)] {
        sandbox.write(
            &format!("boj-1/{file}"),
            format!("fn main() {{\nproconio::input! {{ list: [u8] }}\n{body}\n}}"),
        );
    }
    sandbox
}

const SUM: &str = "println!(\"{}\", list.iter().map(|&x| u32::from(x)).sum::<u32>());";

#[test]
fn overflow_is_caught_and_a_seed_repeats_its_result() {
    let sandbox = with_list("println!(\"{}\", u32::from(list.iter().sum::<u8>()));", SUM);
    let result = || {
        let ran = sandbox
            .pskit(&["stress", "1", "--seed", "5"])
            .exits(1)
            .says("RE  counterexample")
            .says("overflow");
        let is_finding = |line: &&str| line.contains("fails") || line.contains("shrunk");
        ran.stdout.lines().filter(is_finding).collect::<String>()
    };
    let first = result();
    if is_too_slow_to_shrink() {
        return;
    }
    assert_eq!(first, result());
    assert_eq!(sandbox.list("boj-1/samples"), ["stress.in", "stress.out"]);
    assert!(sandbox.read("boj-1/samples/stress.in").starts_with("3\n"));
    assert_eq!(sandbox.read("boj-1/samples/stress.out"), "256\n");
}

#[test]
fn the_largest_inputs_are_held_to_the_limits() {
    let sandbox =
        with_list(&format!("while list.len() > 60_000 {{ std::hint::black_box(0); }}\n{SUM}"), SUM);
    sandbox
        .pskit(&["stress", "1", "--runs", "20"])
        .exits(1)
        .says("largest size")
        .says("TLE counterexample");
    assert_eq!(sandbox.list("boj-1/samples").len(), 2);
}

/// A problem whose generator always prints the same, so that nothing shrinks.
fn with_fixed_input(generator: &str, reference: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("boj-1", "2021", "");
    for (file, body) in
        [("stress/generate.rs", generator), (REFERENCE, reference), (SOLUTION, solution)]
    {
        sandbox.write(&format!("boj-1/{file}"), format!("fn main() {{ {body} }}"));
    }
    sandbox
}

#[test]
fn the_build_that_is_submitted_is_judged_and_a_saved_case_fails_test() {
    let solution = "let mut seen = std::collections::HashSet::new();
    debug_assert!(seen.insert(3)); println!(\"{}\", seen.len());";
    let sandbox = with_fixed_input("println!(\"3\")", "println!(\"1\")", solution);
    let stress = || sandbox.pskit(&["stress", "1", "--runs", "2"]);
    stress().exits(1).says("WA  counterexample").omits("--checked");
    sandbox.pskit(&["test", "1"]).exits(1).says("WA  stress");

    let solution =
        |body: &str| sandbox.write("boj-1/src/main.rs", format!("fn main() {{ {body} }}"));
    solution("println!(\"{}\", std::hint::black_box(255u8) + 2)");
    stress().exits(1).says("RE  counterexample").says("it needs `test --checked`");
    sandbox.pskit(&["test", "1", "--checked"]).exits(1).says("RE  stress");
    solution("if cfg!(debug_assertions) { println!(\"debug\") } println!(\"1\")");
    stress().exits(0);
}

#[test]
fn input_and_answer_are_normalised_as_for_test() {
    let solution = "println!(\"{:?}\", std::io::read_to_string(std::io::stdin()).unwrap())";
    let reference = r#"print!("\"1\\n2\\n\"\r\n")"#;
    let sandbox = with_fixed_input(r#"print!("\u{feff}1\r\n2")"#, reference, solution);
    sandbox.pskit(&["stress", "1", "--runs", "2"]).exits(0);
    sandbox.write("boj-1/stress/generate.rs", r#"fn main() { print!("\0") }"#);
    sandbox.pskit(&["stress", "1"]).exits(2).says("generate.rs printed what no case can hold");
}

#[test]
fn a_failure_is_shown_and_saved_at_once_and_shrinking_gives_up() {
    let sandbox = with_list("println!(\"{}\", [0; 100_000][list.len()]);", "println!(\"0\");");
    sandbox.replace("boj-1/Cargo.toml", "= 300", "= 5000");
    // Each try then takes a second, and the whole budget would take minutes.
    let nap = "if std::env::args().any(|arg| arg == \"replay\") { std::thread::sleep(std::time::Duration::from_secs(1)); }";
    sandbox.replace("boj-1/stress/generate.rs", "fn main() {", &format!("fn main() {{ {nap}"));
    let stress = Background::start(sandbox.command(PSKIT, &["stress", "1", "--runs", "1"]));
    stress.wait_for("shrinking", 1);
    let so_far = stress.output();
    assert!(so_far.contains("out of bounds") && !so_far.contains("input:"), "{so_far}");
    assert!(sandbox.read("boj-1/samples/stress.in").starts_with("100000\n"));
    stress.wait_for("saved as", 2);
    assert_eq!(sandbox.read("boj-1/samples/stress.out"), "0\n");
}

#[test]
fn a_faulty_generator_or_reference_is_named_and_nothing_is_saved() {
    let sandbox = with_list(SUM, "panic!(\"bug\");");
    let stress = || sandbox.pskit(&["stress", "1"]).exits(2);
    stress().says("the reference stress/naive.rs exited").says("boj-1/stress/naive.rs:3:1");
    sandbox.write("boj-1/stress/naive.rs", "fn main() { std::thread::park() }");
    stress().says("the reference stress/naive.rs ran out of time");
    sandbox.write("boj-1/stress/generate.rs", "fn main() { std::process::exit(7) }");
    stress().says("the generator stress/generate.rs exited with code 7");
    sandbox.write("boj-1/stress/generate.rs", "fn main() { broken }");
    stress().says("cannot build the generator");
    std::fs::remove_file(sandbox.root.join("boj-1/stress/generate.rs")).unwrap();
    stress().says("the generator boj-1/stress/generate.rs is missing");
    assert_eq!(sandbox.list("boj-1/samples"), [""; 0]);
}
