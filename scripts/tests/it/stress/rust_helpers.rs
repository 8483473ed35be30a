//! `stress` with a generator and a reference in Rust.

use crate::support::{Background, PSKIT, Sandbox, wine_lacks};

const SOLUTION: &str = "src/main.rs";
const REFERENCE: &str = "stress/naive.rs";

/// Makes a new problem, outside this repository, whose programs get `n` numbers in `list`.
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
        sandbox.write(&format!("boj-1/{file}"), format!("fn main() {{\n{READ_LIST}\n{body}\n}}"));
    }
    sandbox
}

const READ_LIST: &str = "let list: Vec<u8> = std::io::read_to_string(std::io::stdin()).unwrap()
    .split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect();";
const SUM: &str = "println!(\"{}\", list.iter().map(|&x| u32::from(x)).sum::<u32>());";

#[test]
fn an_overflow_is_caught_and_shrunk() {
    let sandbox = with_list("println!(\"{}\", u32::from(list.iter().sum::<u8>()));", SUM);
    let stress = sandbox.pskit(&["stress", "1", "--seed", "5"]);
    stress.exits(1).says("RE  counterexample").says("overflow").omits("cannot be shrunk");
    assert_eq!(sandbox.list("boj-1/samples"), ["stress.in", "stress.out"]);
    let input = sandbox.read("boj-1/samples/stress.in");
    assert!(input.lines().count() <= 6 || wine_lacks("the speed to shrink fully"), "{input}");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_generator_gives_the_largest_inputs_in_several_shapes() {
    let wrong_on_a_rise = "assert!(list.len() < 60_000 || list[..3] != [1, 2, 3]);";
    let sandbox = with_list(&format!("{wrong_on_a_rise}\n{SUM}"), SUM);
    sandbox.write("boj-1/samples/1.in", "1\n7\n");
    sandbox.write("boj-1/samples/1.out", "7\n");
    let submit = || sandbox.pskit(&["submit", "1", "--no-open"]);
    submit().exits(0).says("size went untested");

    sandbox.replace("boj-1/stress/generate.rs", "1..=100", "1..=99");
    // This loop would never end if every value stayed the highest.
    let until_different = "let first = random.int(1..=9); while random.int(1..=9) == first {}\n}\n";
    let generator = sandbox.read("boj-1/stress/generate.rs");
    sandbox.write(
        "boj-1/stress/generate.rs",
        generator.trim_end().strip_suffix('}').unwrap().to_owned() + until_different,
    );
    submit().exits(1).says("the generator's rising input fails").says("RE  counterexample");
    assert!(sandbox.read("boj-1/samples/large-1.in").starts_with("100000\n1\n2\n3\n"));
}

/// Makes a problem whose generator always prints the same, so that nothing shrinks.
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
#[ignore = "slow; .ci/run runs it"]
fn a_failure_is_shown_and_saved_at_once_and_shrinking_gives_up() {
    let sandbox = with_list("println!(\"{}\", [0; 100_000][list.len()]);", "println!(\"0\");");
    sandbox.replace("boj-1/Cargo.toml", "= 300", "= 5000");
    // Each try then takes a second, and the whole budget would take minutes.
    let nap = "if std::env::args().any(|arg| arg == \"replay\") { std::thread::sleep(std::time::Duration::from_secs(1)); }";
    sandbox.replace("boj-1/stress/generate.rs", "fn main() {", &format!("fn main() {{ {nap}"));
    let stress =
        Background::start(sandbox.command(PSKIT, &["stress", "1", "--runs", "1", "--seed", "1"]));
    stress.wait_for("shrinking", 1);
    let so_far = stress.output();
    assert!(so_far.contains("out of bounds") && !so_far.contains("input:"), "{so_far}");
    assert!(sandbox.read("boj-1/samples/large-1.in").starts_with("100000\n"));
    stress.wait_for("saved as", 2);
    assert_eq!(sandbox.read("boj-1/samples/large-1.out"), "0\n");
}

#[test]
fn a_faulty_generator_or_reference_is_named_and_nothing_is_saved() {
    let sandbox = with_fixed_input("println!(\"3\")", "\n\npanic!(\"bug\");", "");
    let stress = || sandbox.pskit(&["stress", "1", "--seed", "1"]).exits(2);
    stress().says("the reference stress/naive.rs exited").says("boj-1/stress/naive.rs:3:1");
    sandbox.write("boj-1/stress/generate.rs", "fn main() { std::process::exit(7) }");
    stress().says("the generator stress/generate.rs exited with code 7");
    sandbox.write("boj-1/stress/generate.rs", "fn main() { broken }");
    stress().says("cannot build the generator");
    std::fs::remove_file(sandbox.root.join("boj-1/stress/generate.rs")).unwrap();
    stress().says("the generator boj-1/stress/generate.rs is missing");
    assert_eq!(sandbox.list("boj-1/samples"), [""; 0]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_reference_that_never_ends_is_named() {
    let sandbox = with_fixed_input("println!(\"3\")", "std::thread::park()", "");
    sandbox.pskit(&["stress", "1"]).exits(2).says("the reference stress/naive.rs ran out of time");
}
