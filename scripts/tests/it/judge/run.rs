//! `run`, which has no limits and no verdict.

use super::actor::ECHO;
use crate::support::{Background, PSKIT, Sandbox, run};
use std::io::Write;
use std::process::Stdio;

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
    // Systems add different amounts of their own, so the upper bound only rules out counting twice.
    assert!((40.0..80.0).contains(&megabytes.parse::<f64>().unwrap()), "{megabytes}");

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
