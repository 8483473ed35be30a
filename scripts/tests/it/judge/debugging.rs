//! What `test` shows to help find a bug: standard error, backtraces and warnings.

use super::actor::{Actor, megabytes};
use crate::support::Sandbox;

fn with_solution(settings: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", settings, body);
    sandbox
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
    let brief = test(&[]).exits(1).says("RE  bad").says("`test --verbose`");
    if crate::support::wine_lacks("lines in backtraces") {
        return;
    }
    let ran = test(&["--verbose"]).exits(1).says("boj-5212/src/main.rs:2 in second");
    // A backtrace takes tens of megabytes, which must not count for the case.
    assert!(megabytes(&ran.says("boj-5212/src/main.rs:7 in main")) < megabytes(&brief) + 10.0);
}

#[test]
fn the_compilers_warnings_are_shown_for_the_users_own_code_only() {
    let dependency = "[dependencies]\ncommon = { path = \"../common\" }";
    let sandbox = with_solution(dependency, "let mine = 1;\nprintln!(\"{}\", common::three());");
    sandbox.package("common", "2021", "");
    sandbox.write("common/src/lib.rs", "pub fn three() -> u8 { let theirs = 1; 3 }");
    for verb in ["test", "test", "run", "submit"] {
        let ran = sandbox.pskit(&[verb, "1"]).exits(0).says("warning: unused variable: `mine`");
        ran.says("boj-1/src/main.rs:2:5").omits("theirs");
    }
}

#[test]
fn verbose_shows_a_failure_whole_and_says_how_the_bundle_was_made() {
    let actor = Actor::new(
        "time-limit-ms = 20000",
        &[
            ("wrong", "for n in 0..100 { println!(\"out{n}\"); }"),
            ("exit", "for n in 0..100 { println!(\"out{n}\"); } std::process::exit(3);"),
            ("flood", "let line = \"x\".repeat(1 << 16); loop { println!(\"{line}\"); }"),
        ],
    );
    let numbered = |word: &str| (0..100).map(|n| format!("{word}{n}\n")).collect::<String>();
    let long_line = "7".repeat(500);
    actor.sandbox.write("boj-1/samples/1.in", numbered("in") + &long_line);
    actor.sandbox.write("boj-1/samples/1.out", numbered("ans"));
    let verbose = |role| actor.pskit(role, &["test", "1", "--verbose"]).exits(1);
    actor.test("wrong").exits(1).omits("in99").omits("out99").omits("the bundle has");
    for role in ["wrong", "exit"] {
        verbose(role).says("in99").says(&long_line).says("out99").says("ans99");
    }
    assert!(verbose("flood").says("OLE").says("it holds no library").stdout.len() < 10_000);

    actor.sandbox.write("boj-1/samples/1.in", "1 ".repeat(512 << 10));
    actor.sandbox.write("boj-1/samples/1.out", "2\n".repeat(100_000));
    assert!(actor.test("wrong").exits(1).stdout.len() < 2_000);
    assert!(verbose("wrong").says("input (1024 KB, so only its start)").stdout.len() < 4_000);
}
