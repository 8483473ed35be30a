//! What passes here and may fail on the judge, so that `submit` warns of it.

use crate::judge::actor::{Actor, RIGHT};
use crate::support::{Ran, Sandbox, wine_lacks};

const LIMITS: &str = "time-limit-ms = 20000\nmemory-limit-mb = 128";
const RESERVES: &str = "reserves more than the limit of 128 MB";

fn submit(actor: &Actor, role: &str) -> Ran {
    actor.pskit(role, &["submit", "1", "--no-open"]).exits(0).says("press the button")
}

fn can_limit_reserved_memory() -> bool {
    !cfg!(target_os = "macos") && !wine_lacks("a job's memory limit")
}

#[test]
fn what_a_case_does_is_pointed_out() {
    let on_a_thread = "let thread = std::thread::Builder::new().stack_size(64 << 20);
        thread.spawn(|| { touch(40); dive(20_000) }).unwrap().join().unwrap();";
    let actor = Actor::new(
        LIMITS,
        &[
            ("dbg", &format!("dbg!(1); {RIGHT}")),
            ("overflow", &format!("black_box(black_box(i32::MAX) * 2); {RIGHT}")),
            (
                "sum",
                &format!(
                    "debug_assert!(false); black_box(black_box([200u8; 2]).iter().sum::<u8>()); {RIGHT}"
                ),
            ),
            ("wrapping", &format!("black_box(black_box(i32::MAX).wrapping_mul(2)); {RIGHT}")),
            ("deep", &format!("dive(20_000); {RIGHT}")),
            ("reserve", &format!("black_box(vec![0u8; 200 << 20]); {RIGHT}")),
            ("follows the advice", &format!("{on_a_thread} {RIGHT}")),
        ],
    );
    submit(&actor, "follows the advice").omits("warning");
    let noisy = submit(&actor, "dbg").says("warning: case 1 wrote to standard error");
    noisy.says("boj-1/src/main.rs:3:1");
    submit(&actor, "overflow").says("case 1 overflows an integer at boj-1/src/main.rs:4:11");
    submit(&actor, "sum").says("case 1 overflows an integer in library code");
    submit(&actor, "wrapping").omits("warning");
    if can_limit_reserved_memory() {
        submit(&actor, "reserve").says(RESERVES).omits("stack");
    }
    if !wine_lacks("an exit code for a stack overflow") {
        submit(&actor, "deep").says("more than 8 MB of the main thread's stack").omits("reserve");
    }
    actor.set(&format!("{LIMITS}\nurl = \"https://codeforces.com/contest/1/problem/A\""));
    submit(&actor, "deep").omits("stack").says("pick the language Rust 1.89.0 (2021),");
}

#[test]
fn a_large_static_and_text_that_the_firewall_rejects_are_pointed_out() {
    let body = "// 한글\n// a --> b, Document.Cookie, digit < base + 1
        static mut TABLE: [u8; 200 << 20] = [0; 200 << 20];
        std::hint::black_box(&raw mut TABLE);";
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", LIMITS, &format!("{body} {RIGHT}"));
    let ran = sandbox.pskit(&["submit", "1"]).exits(0).says("`Document.Cookie`").says("`< base`");
    let ran = ran.says("line 3 of the bundle (boj-1/src/main.rs:3) holds `-->`");
    if can_limit_reserved_memory() {
        ran.says(RESERVES).omits("stack");
    }
}
