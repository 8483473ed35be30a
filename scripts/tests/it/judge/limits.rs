//! The limits on time, memory and output.

use super::actor::{Actor, megabytes, milliseconds};
use crate::support::wine_lacks;

#[test]
fn time_and_output_are_limited() {
    let actor = Actor::new(
        "time-limit-ms = 200",
        &[
            ("spin", "spin();"),
            ("sleep", "nap(2000); println!(\"3\");"),
            ("flood", "let line = \"x\".repeat(1 << 16); loop { println!(\"{line}\"); }"),
        ],
    );
    let spinner = actor.test("spin").exits(1).says("TLE 1");
    assert!(milliseconds(&spinner) > 0.0 || wine_lacks("CPU time"));
    let sleeper = actor.test("sleep").exits(1).says("TLE 1").says("sleeping");
    assert!(milliseconds(&sleeper) < 200.0);
    actor.set("time-limit-ms = 20000");
    actor.test("flood").exits(1).says("OLE 1");
}

#[test]
fn memory_counts_what_is_resident_and_the_stack_may_grow_to_the_limit() {
    let actor = Actor::new(
        "time-limit-ms = 20000",
        &[
            // Under Wine the peak comes out too low if the program exits right after reaching it.
            ("touch", "touch(40); nap(200); println!(\"3\");"),
            ("dive", "dive(100_000); println!(\"3\");"),
            ("reserve", "black_box(Vec::<u8>::with_capacity(1 << 30)); println!(\"3\");"),
            ("free", "for mb in 10..16 { black_box(vec![1u8; mb << 20]); } println!(\"3\");"),
            ("runaway", "for _ in 0..4000 { touch(1); }"),
        ],
    );
    // Systems add different amounts of their own, so the upper bound only rules out counting twice.
    assert!((40.0..80.0).contains(&megabytes(&actor.test("touch").exits(0))));
    assert!(megabytes(&actor.test("dive").exits(0)) > 90.0);

    actor.set("time-limit-ms = 20000\nmemory-limit-mb = 32");
    actor.test("touch").exits(1).says("MLE 1");
    actor.test("reserve").exits(0);
    // Freed blocks do not count, although macOS leaves their pages resident.
    actor.test("free").exits(0);
    assert!(megabytes(&actor.test("runaway").exits(1).says("MLE 1")) < 4000.0);
}

#[test]
fn endless_recursion_is_called_a_stack_overflow() {
    if wine_lacks("an exit code for a stack overflow") {
        return;
    }
    let on_a_thread = "std::thread::Builder::new().stack_size(30 << 20).spawn(|| dive(u32::MAX))";
    let actor = Actor::new(
        "time-limit-ms = 20000\nmemory-limit-mb = 32",
        &[
            ("alone", "dive(u32::MAX);"),
            ("after the heap", "touch(24); dive(20_000); nap(200); dive(u32::MAX);"),
            ("on a thread", &format!("touch(16); {on_a_thread}.unwrap().join();")),
            ("heap only", "dive(1000); touch(40);"),
        ],
    );
    let named = "the program had a stack overflow";
    actor.test("alone").exits(1).says(named);
    actor.pskit("alone", &["run", "1"]).exits(1).says("overflowed its stack");
    actor.test("after the heap").exits(1).says("MLE 1").says(named);
    actor.test("on a thread").exits(1).says("MLE 1").says(named);
    actor.test("heap only").exits(1).says("MLE 1").says("too much memory").omits("stack");
}

/// The compiler here makes a slow program when it builds incrementally, and a quick one otherwise.
#[test]
#[cfg(unix)]
fn near_the_time_limit_the_judges_build_decides() {
    use std::os::unix::fs::PermissionsExt;
    let body = "if cfg!(incremental) { spin(); } println!(\"3\");";
    let actor = Actor::new("time-limit-ms = 200", &[("_", body)]);
    let script = "#!/bin/sh\ncase \"$*\" in *-Cincremental*) set -- \"$@\" --cfg=incremental;; esac\n\
                  exec rustc \"$@\"\n";
    actor.sandbox.write("uneven-rustc", script);
    let rustc = actor.sandbox.root.join("uneven-rustc");
    std::fs::set_permissions(&rustc, PermissionsExt::from_mode(0o755)).unwrap();
    let ran = crate::support::run(actor.command("", &["test", "1"]).env("RUSTC", rustc), "");
    assert!(milliseconds(&ran.exits(0).omits("TLE")) < 100.0);
    // One binary is the incremental build, and one is the judge's.
    assert_eq!(actor.sandbox.list("target/pskit/bin").len(), 2);
}
