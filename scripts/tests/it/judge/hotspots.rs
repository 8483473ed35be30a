//! The lines that are shown after a TLE or an MLE.

use super::actor::Actor;
use crate::support::{Ran, Sandbox, wine_lacks};

/// Returns the first row under a label, with single spaces.
#[track_caller]
fn first_row(ran: &Ran, label: &str) -> String {
    let (_, rows) = ran.stdout.split_once(label).unwrap_or_else(|| panic!("{}", ran.all()));
    rows.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_slow_line_is_shown_once_wherever_the_time_goes() {
    let sandbox = Sandbox::new();
    // Without CPU time, the limit also runs out while the program waits for a core.
    let limit = if wine_lacks("CPU time") { 2000 } else { 150 };
    let dependency = "[dependencies]\ncommon = { path = \"../common\" }";
    sandbox.problem("boj-1", &format!("time-limit-ms = {limit}\n{dependency}"), "");
    sandbox.package("common", "2021", "");
    // Without `black_box` the loop is one jump to itself, on which Wine's unwinder hangs.
    sandbox.write(
        "common/src/lib.rs",
        "pub fn crawl(mut n: u64) -> u64 {\nwhile n != 0 { n = std::hint::black_box(n | 3); }\nn\n}",
    );
    sandbox.write(
        "boj-1/src/deep.rs",
        "pub fn dive(n: u32) -> u64 {
            if n == 0 {
                return common::crawl(std::hint::black_box(5));
            }
            std::hint::black_box(dive(n - 1))
        }",
    );
    sandbox.write(
        "boj-1/src/main.rs",
        "#![forbid(unsafe_code)]
        mod deep;
        fn main() {
            if std::io::read_to_string(std::io::stdin()).unwrap() == \"thread\\n\" {
                let thread = std::thread::Builder::new().stack_size(64 << 20);
                thread.spawn(|| deep::dive(100_000)).unwrap().join().unwrap();
            }
            let mut queue: Vec<u64> = (0..500_000).collect();
            loop {
                let first = queue.remove(0);
                queue.push(first);
            }
        }",
    );
    sandbox.write("boj-1/samples/2.in", "thread\n");
    let label = "the lines that take the time:";
    let both = sandbox.pskit(&["test", "1"]).exits(1).says("TLE 1").says("TLE 2");
    assert_eq!(both.stdout.matches(label).count(), 1, "{}", both.all());
    let row = first_row(&both, label);
    assert!(row.ends_with("% boj-1/src/main.rs:10 let first = queue.remove(0);"), "{row}");

    let on_a_thread = sandbox.pskit(&["test", "1", "--case", "2"]).exits(1);
    let row = first_row(&on_a_thread, label);
    let (percent, place) = row.split_once("% ").unwrap();
    assert!(place.starts_with("boj-1/src/deep.rs:3 return common::crawl("), "{row}");
    assert!(percent.parse::<u32>().unwrap() > 75, "{row}");
}

#[test]
fn the_line_that_holds_the_memory_is_shown() {
    let actor = Actor::new(
        "time-limit-ms = 20000\nmemory-limit-mb = 32",
        &[
            ("huge", "black_box(vec![1u8; 900 << 20]);"),
            ("refused", "black_box(vec![1u8; 1 << 60]);"),
            (
                "small blocks",
                "for _ in 0..50 { black_box(vec![1u8; 4 << 20]); }
                loop { Box::leak(black_box(Box::new([1u8; 40]))); }",
            ),
            ("array", "let mut all = [1u8; 26 << 20]; black_box(&mut all); touch(7); nap(200);"),
        ],
    );
    let label = "the lines that ask for the memory:";
    let huge = actor.test("huge").exits(1).says("MLE 1").says("line 3 asks for 900 MB at once");
    assert!(first_row(&huge, label).starts_with("900 MB boj-1/src/main.rs:3 black_box(vec!["));
    actor
        .test("refused")
        .exits(1)
        .says("memory allocation of")
        .says("line 4 asks for 1099511627776 MB");
    let small = actor.test("small blocks").exits(1).omits("at once").omits("main.rs:5");
    assert!(first_row(&small, label).contains(" MB boj-1/src/main.rs:6 loop {"));
    actor.test("array").exits(1).says("look for a large array").omits(label);
}

#[test]
fn the_verdict_stands_if_the_second_build_fails() {
    let sandbox = Sandbox::new();
    let allocator = "#[global_allocator] static OWN: std::alloc::System = std::alloc::System;";
    let body = format!("{allocator} std::hint::black_box(vec![1u8; 900 << 20]);");
    sandbox.problem("boj-1", "time-limit-ms = 20000\nmemory-limit-mb = 32", &body);
    sandbox.pskit(&["test", "1"]).exits(1).says("MLE 1").omits("error").omits("the lines that");
}
