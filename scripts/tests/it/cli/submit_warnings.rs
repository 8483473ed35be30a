//! What `submit` refuses, and what it warns of.

use crate::support::{Ran, Sandbox};

const RIGHT: &str = "println!(\"3\");";
const DIVE: &str = "fn dive(n: u32) -> u8 { let pad = [1u8; 1000]; if n > 0 { dive(n - 1); } std::hint::black_box(&pad)[0] }";

fn submit(body: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "memory-limit-mb = 128", &format!("{body} {RIGHT}"));
    sandbox.pskit(&["submit", "1", "--no-open"]).exits(0).says("press the button")
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn force_goes_past_failed_or_missing_cases_but_not_a_compile_error() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"4\");");
    let check = |code, reason: &str| {
        let _ = std::fs::remove_dir_all(sandbox.root.join("target/pskit/submit"));
        sandbox.pskit(&["submit", "1", "--no-open"]).exits(code).says("--force");
        assert_eq!(sandbox.list("target/pskit/submit"), [""; 0]);
        sandbox.pskit(&["submit", "1", "--no-open", "--force"]).exits(0).says(reason);
        assert!(sandbox.read("target/pskit/submit/boj-1.rs").contains("println!(\"4\")"));
    };
    check(1, "the tests fail");
    for file in ["1.out", "1.in"] {
        std::fs::remove_file(sandbox.root.join("boj-1/samples").join(file)).unwrap();
        check(2, "no answer was checked");
    }
    sandbox.write("boj-1/src/main.rs", "fn main() { broken }");
    sandbox.pskit(&["submit", "1", "--no-open", "--force"]).exits(1).says("CE ").omits("wrote");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn a_leftover_dbg_is_pointed_out() {
    submit("dbg!(1);")
        .says("warning: case 1 wrote to standard error")
        .says("boj-1/src/main.rs:2:1");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn the_compilers_warnings_are_shown() {
    submit("let mine = 1;").says("unused variable: `mine`").says("boj-1/src/main.rs:2:5");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn a_deep_main_stack_is_pointed_out() {
    if crate::support::wine_lacks("an exit code for a stack overflow") {
        return;
    }
    let ran = submit(&format!("{DIVE} dive(20_000);"));
    ran.says("more than 8 MB of the main thread's stack").omits("reserve");
}

#[test]
#[cfg(not(target_os = "macos"))]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn reserving_past_the_limit_is_pointed_out() {
    if crate::support::wine_lacks("a job's memory limit") {
        return;
    }
    for reserve in [
        "std::hint::black_box(vec![0u8; 200 << 20]);",
        "static mut TABLE: [u8; 200 << 20] = [0; 200 << 20]; std::hint::black_box(&raw mut TABLE);",
    ] {
        submit(reserve).says("reserves more than the limit of 128 MB").omits("stack");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "overwrites the clipboard")]
fn a_solution_that_follows_the_advice_gets_no_warning() {
    let work = "std::hint::black_box(vec![1u8; 40 << 20]); dive(20_000)";
    let thread = format!("std::thread::Builder::new().stack_size(64 << 20).spawn(|| {{ {work} }})");
    submit(&format!("{DIVE} {thread}.unwrap().join().unwrap();")).omits("warning");
}
