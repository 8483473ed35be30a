//! Measures what `test` and `stress` add to the programs that they run.

use crate::measure::{
    Table, after_edit, against_rustc, alias_after_edit, pskit, side_by_side, time,
};
use crate::support::{Binary, Sandbox};
use crate::workspaces::{bundled, checkout, copy_problem, shipped, with_a_plus_b};
use std::cell::Cell;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn test(table: &mut Table) {
    let sandbox = with_a_plus_b();
    let binary = bundled(&sandbox, "boj-1000");
    let script = [
        "-c",
        "for case in boj-1000/samples/*.in; do \"$0\" < $case; done",
        binary.path.to_str().unwrap(),
    ];
    let times = side_by_side(
        21,
        || pskit(&sandbox, &["test", "1000"]),
        || time(&mut sandbox.command("sh", &script)),
    );
    table.ratio("test, 100 cases / shell loop", 3.0, times);
    table.ratio(
        "test boj-17135 after an edit / rustc -O",
        1.3,
        against_rustc(&sandbox, "test", "boj-17135"),
    );
}

pub fn stress(table: &mut Table) {
    let sandbox = shipped();
    let solution_source = sandbox.read("boj-5212/src/main.rs");
    // Only a solution can be bundled, so each program takes the solution's place in turn.
    let build = |source: String| {
        sandbox.write("boj-5212/src/main.rs", source);
        bundled(&sandbox, "boj-5212")
    };
    let generator = build(sandbox.read("boj-5212/stress/generate.rs"));
    let reference = build(sandbox.read("boj-5212/stress/naive.rs"));
    let solution = build(solution_source);

    // Like `stress`, the loop runs the solution twice: once for the output, and once for overflow.
    let body = "\"$0\" $n $((n % 101)) > in; a=$(\"$1\" < in); b=$(\"$2\" < in); \
                [ \"$a\" = \"$b\" ] && \"$2\" < in > /dev/null || exit 1";
    let script = format!("cd target; for n in $(seq 1000); do {body}; done");
    let programs = [&generator.path, &reference.path, &solution.path];
    let times = side_by_side(
        3,
        || pskit(&sandbox, &["stress", "5212", "--runs", "1000", "--seed", "1"]),
        || time(sandbox.command("sh", &["-c", &script]).args(programs)),
    );
    table.ratio("stress, 1,000 runs / shell loop", 1.0, times);
}

/// The installed tool's time for one problem must not depend on how many others there are. The alias
/// is slower among many, because Cargo reads every member's manifest before it starts the tool.
pub fn scale(table: &mut Table) {
    let few = checkout();
    let many = checkout();
    for number in 1..=997 {
        copy_problem(&many, number);
    }
    let times = side_by_side(
        15,
        || after_edit(&many, "test", "boj-17135"),
        || after_edit(&few, "test", "boj-17135"),
    );
    table.ratio("pskit test after an edit, 1,000 problems / 3", 1.25, times);
    let times = side_by_side(
        15,
        || alias_after_edit(&many, "boj-17135"),
        || alias_after_edit(&few, "boj-17135"),
    );
    table.ratio("cargo ps test after an edit, 1,000 problems / 3", 2.0, times);

    let next_number = Cell::new(1000);
    let after_new_problem = |sandbox: &Sandbox| {
        let number = next_number.replace(next_number.get() + 1);
        copy_problem(sandbox, number);
        // Testing the new problem adds it to Cargo.lock.
        pskit(sandbox, &["test", &number.to_string()]);
        after_edit(sandbox, "test", "boj-17135")
    };
    let times = side_by_side(5, || after_new_problem(&many), || after_new_problem(&few));
    table.ratio("pskit test after a new problem, 1,000 problems / 3", 1.25, times);
}

const INTERACTOR: &str = r#"
fn main() {
    let mut replies = std::io::stdin().lines();
    for question in 0..100_000 {
        println!("{question}");
        assert_eq!(replies.next().unwrap().unwrap(), question.to_string());
    }
}"#;

const ECHO: &str =
    r#"std::io::stdin().lines().take(100_000).for_each(|line| println!("{}", line.unwrap()));"#;

pub fn interactive(table: &mut Table) {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", "interactor = 'interactor.rs'\ntime-limit-ms = 60000", ECHO);
    sandbox.write("echo/interactor.rs", INTERACTOR);
    let solution = bundled(&sandbox, "echo");
    let interactor = Binary::compile(INTERACTOR, "2021");
    let times = side_by_side(
        5,
        || pskit(&sandbox, &["test", "echo"]),
        || time_on_bare_pipes(&solution, &interactor),
    );
    table.ratio("test, 100,000 exchanges / a bare pair of pipes", 3.0, times);
}

fn time_on_bare_pipes(solution: &Binary, interactor: &Binary) -> Duration {
    let started = Instant::now();
    let mut command = Command::new(&interactor.path);
    let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let questions = judge.stdout.take().unwrap();
    let replies = judge.stdin.take().unwrap();
    let status = Command::new(&solution.path).stdin(questions).stdout(replies).status().unwrap();
    assert!(judge.wait().unwrap().success() && status.success());
    started.elapsed()
}
