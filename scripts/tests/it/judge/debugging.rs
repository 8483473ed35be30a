//! Finding a bug: `run`, inputs without answers, chosen cases, standard error and warnings.

use crate::support::{Background, PSKIT, Sandbox, run};
use std::io::Write;
use std::process::Stdio;

const ECHO: &str = "print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap());";
const SUM: &str = "let input = std::io::read_to_string(std::io::stdin()).unwrap();
println!(\"{}\", input.split_whitespace().map(|word| word.parse::<u8>().unwrap()).fold(0, |a, b| a + b));";

fn with_solution(settings: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", settings, body);
    sandbox
}

#[test]
fn run_takes_a_pipe_or_a_file_and_has_no_limits() {
    let body = format!(
        "dbg!(7); {ECHO} std::hint::black_box(vec![1u8; 40 << 20]).leak();
        std::thread::sleep(std::time::Duration::from_millis(200));"
    );
    let sandbox = with_solution("time-limit-ms = 1\nmemory-limit-mb = 16", &body);
    let ran = run(&mut sandbox.command(PSKIT, &["run", "1"]), "가\x1b[1m").exits(0);
    assert_eq!(ran.stdout, "가\x1b[1m");
    let lines: Vec<_> = ran.stderr.lines().collect();
    assert_eq!(lines[0], "[boj-1/src/main.rs:2:1] 7 = 7");
    let megabytes = lines[1].split_once(" ms, ").unwrap().1.strip_suffix(" MB").unwrap();
    assert!((40.0..56.0).contains(&megabytes.parse::<f64>().unwrap()), "{megabytes}");

    sandbox.write("입력.txt", "\u{feff}1\r\n2");
    assert_eq!(sandbox.pskit(&["run", "1", "--input", "입력.txt"]).exits(0).stdout, "1\n2\n");
    sandbox.pskit(&["run", "1", "--input", "nowhere"]).exits(2).says("nowhere");
    assert_eq!(sandbox.list("target/pskit/tmp"), [""; 0]);
}

#[test]
fn run_fails_with_the_program() {
    let sandbox = with_solution("", SUM);
    let run_with =
        |args: &[&str]| run(sandbox.command(PSKIT, args).env("RUST_BACKTRACE", "1"), "255 2");
    assert_eq!(run_with(&["run", "1"]).exits(0).stdout, "1\n");
    let ran = run_with(&["run", "1", "--checked"]).exits(1).says("exited with code 101");
    ran.says("overflow").says("panicked at boj-1/src/main.rs:3:").omits("stack backtrace");
    sandbox.write("boj-1/src/main.rs", "fn main() { broken }");
    assert_eq!(run_with(&["run", "1"]).exits(1).says("broken").stdout, "");
}

#[test]
fn run_passes_both_streams_on_as_they_come_and_ends_with_the_tool() {
    // Each line is one write, so the other stream cannot cut into it.
    let body = "let held = std::fs::File::create(\"held\").unwrap(); held.lock().unwrap();
    for line in std::io::stdin().lines().map(Result::unwrap) { eprint!(\"{}\", format!(\"<{line}\\n\")); println!(\">{line}\"); }
    loop { std::thread::park(); }";
    let sandbox = with_solution("", body);
    let mut command = sandbox.command(PSKIT, &["run", "1"]);
    command.stdin(Stdio::piped());
    let tool = Background::start(command);
    for line in ["a", "b"] {
        writeln!(tool.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        tool.wait_for(&format!(">{line}"), 1);
        tool.wait_for(&format!("<{line}"), 1);
    }
    // Windows cannot tell that two handles lead to one file.
    assert!(cfg!(windows) || tool.output() == "<a\n>a\n<b\n>b\n", "{}", tool.output());
    let held = std::fs::File::open(sandbox.root.join("held")).unwrap();
    assert!(held.try_lock().is_err());
    drop(tool);
    crate::support::wait_until("the program to end", || held.try_lock().is_ok());
}

#[test]
fn an_input_without_an_answer_is_shown_and_never_accepted() {
    let sandbox = with_solution("", SUM);
    sandbox.write("boj-1/samples/mine.in", "40 2");
    sandbox
        .pskit(&["test", "1"])
        .exits(0)
        .says("AC  1")
        .says("RAN mine")
        .says("output:\n      42")
        .says("1 of 1 case passed, 1 input without an answer");
    let alone = sandbox.pskit(&["test", "1", "--case", "mine"]);
    alone.exits(2).says("42").says("no answer was checked").omits("AC").omits("passed");
    sandbox.write("boj-1/samples/mine.in", "x");
    sandbox.pskit(&["test", "1"]).exits(1).says("RE  mine");
}

#[test]
fn cases_are_chosen_by_name_or_by_path() {
    let sandbox = with_solution("", SUM);
    for (file, text) in [("boj-1/samples/2", "5"), ("boj-1/samples/3", "6"), ("boj-1/x/far", "7")] {
        sandbox.write(&format!("{file}.in"), text);
        sandbox.write(&format!("{file}.ans"), text);
    }
    let test = |one, other| sandbox.pskit(&["test", "1", "--case", one, "--case", other]);
    test("2", "boj-1/x/far.in").exits(0).says("AC  2").says("AC  far").says("2 of 2");
    test("3.in", "boj-1/samples/3.in").exits(0).says("AC  3").says("1 of 1");
    test("2", "4").exits(2).says("`4` is no case").says("1, 2, 3");
}

#[test]
fn a_problem_without_cases_can_be_compiled_only() {
    let sandbox = with_solution("", SUM);
    sandbox.problem("boj-2", "", SUM);
    std::fs::remove_dir_all(sandbox.root.join("boj-2/samples")).unwrap();
    sandbox.pskit(&["test"]).exits(2).says("no cases in");
    let test = || sandbox.pskit(&["test", "--allow-no-cases"]);
    test().exits(0).says("1 of 2 problems passed; compiled only: boj-2");
    sandbox.pskit(&["test", "2", "--allow-no-cases", "--cases", "typo"]).exits(2);
    sandbox.write("boj-2/src/main.rs", "fn main() { broken }");
    test().exits(1).says("CE ");
}

#[test]
fn standard_error_is_mentioned_and_verbose_shows_all_of_it() {
    let body = "for n in 0..20_000 { eprintln!(\"step {n}\"); } eprint!(\"{}\\x1b\", \"가\".repeat(50_000)); println!(\"3\");";
    let sandbox = with_solution("time-limit-ms = 60000", body);
    sandbox.pskit(&["test", "1"]).exits(0).says("wrote to standard error").omits("step");
    let shown = sandbox.pskit(&["test", "1", "--verbose"]).exits(0).omits("\x1b").stdout;
    assert_eq!((shown.matches("step ").count(), shown.matches('가').count()), (20_000, 50_000));
}

#[test]
fn verbose_names_the_line_that_called_a_library() {
    let sandbox = Sandbox::first_release(&["boj-5212"]);
    let source = "fn second() -> u8 {\n    proconio::input! { x: u8 }\n    x\n}\n\
        fn main() {\n    proconio::input! { x: u8 }\n    println!(\"{}\", x + second());\n}\n";
    sandbox.write("boj-5212/src/main.rs", source);
    sandbox.write("boj-5212/samples/bad.in", "1 x");
    let test = |more: &[&str]| sandbox.pskit(&[&["test", "5212", "--case", "bad"], more].concat());
    test(&[]).exits(1).says("RE  bad").says("`test --verbose`");
    if crate::support::wine_lacks("lines in backtraces") {
        return;
    }
    let ran = test(&["--verbose"]).exits(1).says("boj-5212/src/main.rs:2 in second");
    let shown = ran.says("boj-5212/src/main.rs:7 in main").stdout;
    let megabytes = shown.lines().nth(1).unwrap().split_whitespace().nth(4).unwrap();
    assert!(megabytes.parse::<f64>().unwrap() < 20.0, "{shown}");
}

#[test]
fn the_compilers_warnings_are_shown_for_the_users_own_code_only() {
    let dependency = "[dependencies]\ncommon = { path = \"../common\" }";
    let sandbox = with_solution(dependency, "let mine = 1;\nprintln!(\"{}\", common::three());");
    sandbox.package("common", "2021", "");
    sandbox.write("common/src/lib.rs", "pub fn three() -> u8 { let theirs = 1; 3 }");
    for verb in ["test", "test", "run"] {
        let ran = sandbox.pskit(&[verb, "1"]).exits(0).says("warning: unused variable: `mine`");
        ran.says("boj-1/src/main.rs:2:5").omits("theirs");
    }
}
