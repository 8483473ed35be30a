//! What passes here and is known to fail on the judge, so that `submit` stops at it.

use crate::judge::actor::{Actor, RIGHT};
use crate::support::{Sandbox, lacks_tool, run, wine_lacks};

const CODEFORCES: &str = "url = \"https://codeforces.com/contest/1/problem/A\"";

/// A test can use only what the installed Rust has.
fn lacks_rust(minor_version: u32) -> bool {
    let version = run(std::process::Command::new("rustc").arg("-V"), "").stdout;
    version.split('.').nth(1).unwrap().parse::<u32>().unwrap() < minor_version
}

#[test]
fn code_for_a_newer_rust_is_an_error_where_the_judges_version_is_known() {
    if lacks_rust(91) || lacks_tool("clippy-driver", "--version") {
        return;
    }
    let sandbox = Sandbox::new();
    let body = "let sum = 1_u32.strict_add(2);\nif let 3 = sum && sum.is_multiple_of(3) { println!(\"3\") }";
    let set = |settings: &str| {
        sandbox.package("boj-1", "2024", &format!("[package.metadata.ps]\n{settings}\n"));
    };
    sandbox.problem("boj-1", "", body);
    set("");
    sandbox
        .pskit(&["submit", "1"])
        .exits(0)
        .says("main.rs:3:4: a `let` that is joined by `&&` needs Rust 1.88")
        .says("`is_multiple_of(3)` needs Rust 1.87, and Baekjoon may have only 1.85");

    set(CODEFORCES);
    let refused = sandbox.pskit(&["submit", "1"]).exits(1).says("CE ").omits("wrote");
    let refused = refused.omits("1.88").omits("1.87");
    refused
        .says("boj-1/src/main.rs:2:17: `strict_add(2)` needs Rust 1.91, and Codeforces has 1.89");
    sandbox.pskit(&["submit", "1", "--force"]).exits(0).says("wrote");

    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let rustc = sandbox.root.join("target/without-clippy/rustc");
        sandbox.write("target/without-clippy/rustc", "#!/bin/sh\nexec rustc \"$@\"\n");
        std::fs::set_permissions(&rustc, PermissionsExt::from_mode(0o755)).unwrap();
        let mut submit = sandbox.command(crate::support::PSKIT, &["submit", "1"]);
        run(submit.env("RUSTC", rustc), "").exits(0).says("that needs Clippy").omits("warning");
    }
}

#[cfg(unix)]
#[test]
fn code_for_another_system_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        "boj-1",
        CODEFORCES,
        &format!("_ = std::os::unix::process::parent_id(); {RIGHT}"),
    );
    let refused = sandbox.pskit(&["submit", "1"]).exits(1).says("CE ").omits("warning");
    refused.says("this line will not compile on Codeforces");
}

#[test]
fn the_cases_must_pass_with_the_line_ends_and_the_stack_of_codeforces() {
    let read = "let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();";
    let actor = Actor::new(
        &format!("{CODEFORCES}\ntime-limit-ms = 20000\nmemory-limit-mb = 512"),
        &[
            ("pop", &format!("{read} line.pop(); println!(\"{{}}\", line.len());")),
            ("trim", &format!("{read} println!(\"{{}}\", line.trim_end().len());")),
            ("deep", &format!("dive(300_000); {RIGHT}")),
        ],
    );
    let submit = |role| actor.pskit(role, &["submit", "1"]);
    submit("trim").exits(0).omits("warning").omits("not checked");
    submit("pop").exits(1).says("WA  1 with CR LF").says("trim_end()").omits("wrote");
    if !wine_lacks("an exit code for a stack overflow") {
        submit("deep").exits(1).says("more than 256 MB of the main thread's stack");
    }
}
