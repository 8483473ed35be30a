//! The verdicts that follow from a solution's output and its exit code.

use super::actor::{Actor, ECHO, RIGHT};
use crate::support::{PSKIT, Sandbox, run};

#[test]
fn the_output_and_the_exit_decide_the_verdict() {
    let actor = Actor::new(
        "",
        &[
            ("wrong", "println!(\"4\");"),
            ("silent", ""),
            ("indented", "println!(\" 3\");"),
            ("exit", "println!(\"3\"); std::process::exit(3);"),
            ("abort", "std::process::abort();"),
            (
                "noisy",
                "for _ in 0..80 { eprintln!(\"{}\", \"x\".repeat(1 << 20)); } print!(\"3 \\n\\n\");",
            ),
        ],
    );
    let wrong = actor.test("wrong").exits(1).says("(2000 ms, 256 MB)").says("WA  1").says("1 2");
    wrong.says("line 1, column 1").says("- 1 | 3").says("+ 1 | 4");
    actor.test("silent").exits(1).says("WA  1").says("(no such line)");
    actor.test("indented").exits(1).says("PE  1").says("+ 1 | ·3");
    actor.test("exit").exits(1).says("RE  1").says("exited with code 3");
    actor.test("abort").exits(1).says("RE  1").says("abort");
    // Standard error may be larger than the limit on output.
    actor.set("time-limit-ms = 60000");
    let noisy = actor.test("noisy").exits(0).says("(60000 ms, 256 MB)");
    noisy.says("AC  1").says("1 of 1 case passed");
}

#[test]
fn a_panic_names_its_own_file() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/src/main.rs", "mod part;\nfn main() { part::go() }");
    sandbox.write("boj-1/src/part.rs", "pub fn go() {\n\n    panic!(\"oops\");\n}");
    let ran = run(sandbox.command(PSKIT, &["test"]).env("RUST_BACKTRACE", "1"), "");
    ran.exits(1).says("panicked at boj-1/src/part.rs:3:5").says("oops").omits("backtrace");
}

#[test]
fn a_compile_error_names_its_line() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "let x: u8 = \"\";");
    sandbox.pskit(&["test", "1"]).exits(1).says("CE ").says("main.rs:2:13");
}

#[test]
fn checked_catches_overflow_and_shares_no_cache_entry() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"{}\", std::hint::black_box(255u8) + 4);");
    sandbox.pskit(&["test", "1"]).exits(0);
    sandbox.pskit(&["test", "1", "--checked"]).exits(1).says("overflow");
    sandbox.replace("boj-1/src/main.rs", "+ 4", "+ 5");
    sandbox.pskit(&["test", "1"]).exits(1).says("WA");
}

#[test]
fn the_settings_and_the_judge_decide_what_may_differ() {
    let actor = Actor::new("", &[("echo", ECHO)]);
    let test = |answer: &str, output: &str| {
        actor.sandbox.write("boj-1/samples/1.out", answer);
        actor.sandbox.write("boj-1/samples/1.in", output);
        actor.test("echo")
    };
    test("3", "3.0000001").exits(1).omits("float-tolerance");
    let hint = "set `float-tolerance = 1e-6` in [package.metadata.ps] of boj-1/Cargo.toml";
    test("3.0", "3.0000001").exits(1).says("WA  1").says(hint);
    test("YES 1", "Yes  1").exits(1).says("WA  1");

    test("2\n3 5", "2 3\n5 ").exits(0).omits("warning");
    test("*\n****", "*   \n****").exits(1).says("PE  1").says("+ 1 | *···");
    test("1 2", "2 1").exits(1).omits("special judge");
    actor.set("special-judge = true");
    test("1 2", "2 1").exits(1).says("has a special judge").says("`new 1 --checker`");
    test("1 2", "1 2").exits(0).omits("special judge");

    actor.set("float-tolerance = 1e-6");
    test("3", "3.000001").exits(0).says("AC  1");
    test("3", "NaN").exits(1).says("WA  1");
    test("3000.0", "3000.001").exits(0);
    actor.set("absolute-tolerance = 1e-6");
    test("3000.0", "3000.001").exits(1).says("WA  1");

    actor.set("ignore-case = true");
    test("YES 1", "Yes  1").exits(1).says("PE  1");
    actor.set("ignore-case = true\nurl = \"https://codeforces.com/contest/1/problem/A\"");
    test("YES 1", "Yes  1  ").exits(0).says("AC  1").omits("warning");
    actor.set("url = \"https://judge.example/1\"");
    test("2\n3", "2 3").exits(1).says("PE  1");
}

#[test]
fn a_difference_deep_in_a_long_output_is_shown_safely() {
    let body = "for n in 1..=100_000 {
        if n == 50_001 { println!(\"500\\x1b[2J\\u{feff}01\") } else { println!(\"{n}\") }
    }
    eprint!(\"\\x1b]0;x\\x07\");";
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "time-limit-ms = 20000", body);
    let numbers: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    sandbox.write("boj-1/samples/1.in", &numbers);
    sandbox.write("boj-1/samples/1.out", &numbers);
    let ran = sandbox.pskit(&["test", "1"]).exits(1).says("line 50001, column 4");
    let ran = ran.says("50000 | 50000").says("99988 more lines").says(r"500\u{1b}[2J\u{feff}01");
    assert!(ran.omits("\x1b").omits("\x07").stdout.len() < 2000);

    let mut coloured = sandbox.command(PSKIT, &["test", "1"]);
    coloured.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    run(&mut coloured, "").exits(1).says("\x1b[31m").omits("\x1b[2J");
}

#[test]
fn codeforces_has_its_own_cfg_and_source_limit() {
    let sandbox = Sandbox::new();
    let limit = "[workspace.metadata.ps]\nsource-limit-kb = 512\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + limit);
    let codeforces = "url = \"https://codeforces.com/contest/1/problem/A\"";
    let right_on_codeforces = format!("if cfg!(ONLINE_JUDGE) {{ {RIGHT} }}");
    for (settings, test_code, bundle_code) in [(codeforces, 0, 2), ("", 1, 0)] {
        sandbox.problem("boj-1", settings, &right_on_codeforces);
        sandbox.pskit(&["test", "1"]).exits(test_code).omits("warning");
        sandbox.problem("boj-1", settings, &"// a long comment\n".repeat(4000));
        sandbox.pskit(&["bundle", "1"]).exits(bundle_code);
    }
}
