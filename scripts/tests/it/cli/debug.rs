//! Tests `debug` with the real debuggers. Each reads its commands from a pipe.

use crate::support::{PSKIT, Ran, Sandbox, lacks_tool, run};
use std::process::Command;

/// The sum is known on line 5. The recursion needs more stack than a program gets by default.
const SOLUTION: &str = "\
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let sum: u32 = numbers.iter().sum();
    println!(\"the sum is {sum}, at depth {}\", depth(300_000));
}
fn depth(n: u32) -> u32 {
    let padding = [n; 8];
    if n == 0 { 0 } else { depth(padding[0] - 1) + 1 }
}
";

/// Returns a workspace whose problem 1 has the cases `1` and `big one`.
fn sum_problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/src/main.rs", SOLUTION);
    sandbox.write("boj-1/samples/big one.in", "\u{feff}400 21\r\n");
    sandbox
}

fn debug(sandbox: &Sandbox, debugger: &str, args: &[&str], commands: &str) -> Ran {
    let mut command = sandbox.command(PSKIT, &["debug"]);
    // A debugger with this variable would download symbols.
    command.args(args).env("PSKIT_DEBUGGER", debugger).env_remove("DEBUGINFOD_URLS");
    run(&mut command, commands)
}

/// Elsewhere an installed debugger may still need a permission, or another linker.
fn cannot_use(debugger: &str) -> bool {
    if !cfg!(target_os = "linux") {
        eprintln!("skipped, because {debugger} is tried only on Linux");
        return true;
    }
    lacks_tool(debugger, "--version")
}

#[test]
fn gdb_stops_in_the_users_file_even_if_the_profile_is_optimised() {
    if cannot_use("gdb") {
        return;
    }
    let sandbox = sum_problem();
    let profile = "[profile.dev]\nopt-level = 3\ndebug = false\nstrip = true\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    let commands = "break main.rs:5\nrun\nprint sum\ndelete\ncontinue\n";
    debug(&sandbox, "gdb", &["1", "--case", "big one"], commands)
        .exits(0)
        .says("boj-1/src/main.rs:5")
        .says("$1 = 421")
        .says("the sum is 421, at depth 300000");
}

#[test]
fn gdb_takes_a_loose_file_with_its_first_case() {
    if cannot_use("gdb") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\n");
    sandbox.write("연습 문제/1000.rs", SOLUTION);
    sandbox.write("연습 문제/samples/1000/1.in", "5 6\n");
    debug(&sandbox, "gdb", &["연습 문제/1000.rs"], "break 1000.rs:5\nrun\nprint sum\n")
        .exits(0)
        .says("$1 = 11");
}

#[test]
fn lldb_stops_in_the_users_file() {
    if cannot_use("lldb") {
        return;
    }
    let commands = "break main.rs:5\nrun\nframe variable sum\nquit\n";
    debug(&sum_problem(), "lldb", &["1", "--case", "big one"], commands)
        .exits(0)
        .says("stop reason = breakpoint")
        .says("sum = 421");
}

#[test]
fn a_missing_debugger_or_case_is_named() {
    let sandbox = sum_problem();
    debug(&sandbox, "no-such-debugger", &["1"], "")
        .exits(2)
        .says("cannot run no-such-debugger, which PSKIT_DEBUGGER names");
    sandbox.pskit(&["debug", "1", "--case", "9"]).exits(2).says("the cases are 1, big one");

    // Under Wine the tool cannot start without the PATH, which leads to a library that Wine lacks.
    if crate::support::wine_lacks("bcryptprimitives.dll") {
        return;
    }
    let mut without_programs = sandbox.command(PSKIT, &["debug", "1"]);
    without_programs.env("PATH", &sandbox.root).env_remove("PSKIT_DEBUGGER");
    run(&mut without_programs, "").exits(2).says("needs gdb or lldb");
}

#[test]
#[cfg(unix)]
fn a_debugger_that_is_there_but_does_not_start_is_not_called_missing() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = sum_problem();
    sandbox.write("tools/lldb", "#!/bin/sh\necho \"unable to find 'python311.dll'\" >&2\nexit 1\n");
    let tools = sandbox.root.join("tools");
    std::fs::set_permissions(tools.join("lldb"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = sandbox.command(PSKIT, &["debug", "1"]);
    command.env("PATH", tools).env_remove("PSKIT_DEBUGGER");
    run(&mut command, "").exits(2).says("lldb is installed, but does not start: unable to find");
}

#[test]
fn an_editor_gets_the_program_and_its_input() {
    let sandbox = sum_problem();
    let args = ["debug", "boj-1/src/main.rs", "--case=", "--out-dir=target/editor"];
    sandbox.write("boj-1/src/main.rs", "fn main() { missing() }");
    sandbox.pskit(&args).exits(1).says("cannot find function `missing`");

    // The program sees the judge's `--cfg`, as it does under `test`.
    let settings = "url = \"https://codeforces.com/contest/1/problem/A\"";
    sandbox.problem("boj-1", settings, "print!(\"{}\", cfg!(ONLINE_JUDGE));");
    sandbox.pskit(&args).exits(0);
    assert_eq!(sandbox.read("target/editor/pskit-debug.in"), "1 2\n");
    let program = sandbox.root.join("target/editor/pskit-debug");
    assert_eq!(run(&mut Command::new(program), "").exits(0).stdout, "true");
}
