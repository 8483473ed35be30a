//! `test`, with one deliberately wrong program for each verdict.

use crate::support::{Background, PSKIT, Ran, Sandbox, run};

const RIGHT: &str = "println!(\"3\");";
const ECHO: &str = "print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap());";

fn judge(settings: &str, body: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", settings, body);
    sandbox.pskit(&["test", "1"])
}

/// The time and the memory on the first case's line.
fn usage(ran: &Ran) -> (f64, f64) {
    let words: Vec<_> = ran.stdout.lines().nth(1).unwrap().split_whitespace().collect();
    (words[2].parse().unwrap(), words[4].parse().unwrap())
}

#[test]
fn accepted() {
    let ran = judge(
        "time-limit-ms = 60000",
        "for _ in 0..200 { eprintln!(\"{}\", \"x\".repeat(1 << 20)); } print!(\"3  \\n\\n\");",
    );
    ran.exits(0).says("(60000 ms, 256 MB)").says("AC  1").says("1 of 1 case passed");
}

#[test]
fn wrong_answer_and_presentation_error() {
    judge("", "println!(\"4\");")
        .exits(1)
        .says("(2000 ms, 256 MB)")
        .says("WA  1")
        .says("1 2")
        .says("line 1, column 1")
        .says("- 1 | 3")
        .says("+ 1 | 4");
    judge("", "").exits(1).says("WA  1").says("(no such line)");
    judge("", "println!(\" 3\");").exits(1).says("PE  1").says("+ 1 | ·3");
}

#[test]
fn time_limit() {
    let ran =
        judge("time-limit-ms = 200", "loop { std::hint::black_box(0); }").exits(1).says("TLE 1");
    assert!(usage(&ran).0 > 0.0 || crate::support::wine_lacks("CPU time"));
    let sleeper = judge(
        "time-limit-ms = 200",
        "std::thread::sleep(std::time::Duration::from_secs(2)); println!(\"3\");",
    );
    assert!(usage(&sleeper.exits(1).says("TLE 1").says("sleeping")).0 < 200.0);
}

#[test]
fn memory_limit_counts_what_is_resident() {
    let touch = |mb| format!("std::hint::black_box(vec![1u8; {mb} << 20]); {RIGHT}");
    assert!((40.0..56.0).contains(&usage(&judge("memory-limit-mb = 64", &touch(40)).exits(0)).1));
    judge("memory-limit-mb = 32", &touch(40)).exits(1).says("MLE 1");
    let reserve = format!("std::hint::black_box(Vec::<u8>::with_capacity(1 << 30)); {RIGHT}");
    assert!(usage(&judge("memory-limit-mb = 32", &reserve).exits(0)).1 < 10.0);
    let runaway = "for _ in 0..4000 { std::hint::black_box(vec![1u8; 1 << 20]).leak(); }";
    assert!(usage(&judge("memory-limit-mb = 32", runaway).exits(1).says("MLE 1")).1 < 2000.0);
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    let dive = "fn dive(n: u32) -> u8 { let pad = [1u8; 1000]; if n > 0 { dive(n - 1); } std::hint::black_box(&pad)[0] }";
    assert!(usage(&judge("", &format!("{dive} dive(100_000); {RIGHT}")).exits(0)).1 > 90.0);
}

#[test]
fn output_limit() {
    judge(
        "time-limit-ms = 20000",
        "let line = \"x\".repeat(1 << 16); loop { println!(\"{line}\"); }",
    )
    .exits(1)
    .says("OLE 1");
}

#[test]
fn runtime_error() {
    judge("", &format!("{RIGHT} std::process::exit(3);"))
        .exits(1)
        .says("RE  1")
        .says("exited with code 3");
    judge("", "std::process::abort();").exits(1).says("RE  1").says("abort");
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/src/main.rs", "mod part;\nfn main() { part::go() }");
    sandbox.write("boj-1/src/part.rs", "pub fn go() {\n\n    panic!(\"oops\");\n}");
    let ran = run(sandbox.command(PSKIT, &["test"]).env("RUST_BACKTRACE", "1"), "");
    ran.exits(1).says("panicked at boj-1/src/part.rs:3:5").says("oops").omits("backtrace");
}

#[test]
fn compile_error() {
    judge("", "let x: u8 = \"\";").exits(1).says("CE ").says("main.rs:2:13");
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
fn runs_at_once_do_not_disturb_each_other() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", RIGHT);
    let runs: Vec<_> =
        (0..4).map(|_| Background::start(sandbox.command(PSKIT, &["test", "1"]))).collect();
    for mut run in runs {
        assert!(run.child.wait().unwrap().success(), "{}", run.output());
    }
    assert_eq!(sandbox.list("target/pskit/tmp"), [""; 0]);
}

#[test]
fn float_tolerance() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3.0000001\");");
    sandbox.pskit(&["test", "1"]).exits(1).omits("float-tolerance");
    sandbox.write("boj-1/samples/1.out", "3.0\n");
    sandbox
        .pskit(&["test", "1"])
        .exits(1)
        .says("WA")
        .says("set `float-tolerance = 1e-6` in [package.metadata.ps] of boj-1/Cargo.toml");

    judge("float-tolerance = 1e-6", "println!(\"3.000001\");").exits(0);
    judge("float-tolerance = 1e-6", "println!(\"{}\", f64::NAN);").exits(1).says("WA");
}

#[test]
fn a_checker_decides_and_its_crash_is_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "checker = \"checker.rs\"", "println!(\"-3\");");
    sandbox.pskit(&["test", "1"]).exits(2).says("the checker boj-1/checker.rs is missing");
    let checker = |ending: &str| {
        let read = "let files: Vec<_> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();";
        sandbox.write("boj-1/checker.rs", format!("fn main() {{\n{read}\n{ending}\n}}"));
        sandbox.pskit(&["test", "1"])
    };
    checker("assert_eq!(files, [\"1 2\\n\", \"-3\\n\", \"3\\n\"]);").exits(0).says("AC  1");
    checker("eprintln!(\"negative\"); std::process::exit(1);")
        .exits(1)
        .says("WA  1")
        .says("negative");
    checker("std::process::exit(2);").exits(1).says("PE  1");
    checker("std::process::exit(3);").exits(2).says("the checker exited with code 3");
    checker("panic!(\"bug\");").exits(2).says("boj-1/checker.rs:3:1").omits("RE ");
    checker("broken").exits(2).says("cannot build the checker").omits("CE ");
}

#[test]
fn case_files_work_as_people_save_them() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", ECHO);
    let text = "가 1\n2\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        "\u{feff}가 1\r\n2\r\n".encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let variants = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into(),
        text.trim().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, variant) in variants.iter().enumerate() {
        sandbox.write(&format!("boj-1/내 예제/예제 {}.in", index + 8), variant);
        sandbox.write(&format!("boj-1/내 예제/예제 {}.out", index + 8), text);
        sandbox.write(&format!("boj-1/내 예제/답 {index}.IN"), text);
        sandbox.write(&format!("boj-1/내 예제/답 {index}.ans"), variant);
    }
    let ran = sandbox.pskit(&["test", "1", "--cases", "boj-1/내 예제"]).exits(0).says("10 of 10");
    assert!(ran.stdout.find("예제 9").unwrap() < ran.stdout.find("예제 10").unwrap());
    sandbox.write("boj-1/samples/1.out", b"\xb0\xa1\n");
    sandbox.pskit(&["test", "1"]).exits(2).says("1.out").says("save it as UTF-8");
}

#[test]
fn no_case_is_never_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", RIGHT);
    sandbox.pskit(&["test", "1", "--cases", "nowhere"]).exits(2).says("no cases in nowhere");
    sandbox.write("boj-1/samples/inner/1.in", "");
    sandbox.pskit(&["test", "1"]).exits(0).omits("inner");
    sandbox.write("archive/inner/1.in", "");
    sandbox.pskit(&["test", "1", "--cases", "archive"]).exits(2).says("inner is not part");
}

#[test]
fn case_and_layout_count_unless_the_problem_or_its_judge_says_otherwise() {
    let sandbox = Sandbox::new();
    let codeforces = "url = \"https://codeforces.com/contest/1/problem/A\"";
    for (settings, verdict) in [
        ("", "WA  1"),
        ("ignore-case = true", "PE  1"),
        (&format!("ignore-case = true\n{codeforces}"), "AC  1"),
    ] {
        sandbox.problem("problem", settings, "println!(\"Yes 1\");");
        sandbox.write("problem/samples/1.out", "YES\n1\n");
        sandbox.pskit(&["test", "problem"]).says(verdict);
    }
}

#[test]
fn a_program_finds_no_files_around_it_not_even_its_own() {
    let sandbox = Sandbox::new();
    let body = "let found = std::fs::read_dir(\".\").unwrap().count();
    let near = [\"../input\", \"../../../../boj-1\"].map(|path| std::path::Path::new(path).exists());
    std::fs::write(\"output\", \"3\").unwrap();
    println!(\"{found} {near:?}\");";
    sandbox.problem("boj-1", "", body);
    sandbox.write("boj-1/samples/2.in", "");
    sandbox.write("boj-1/samples/2.out", "0 [false, false]");
    sandbox.pskit(&["test", "1"]).exits(1).says("WA  1").says("AC  2");
}

#[test]
fn a_first_launch_that_is_held_up_is_no_time_limit() {
    let sandbox = Sandbox::new();
    // Plays a scanner that needs a second, and starts over if the program is killed.
    let body = "let mark = std::env::var(\"MARK\").unwrap();
    if std::fs::metadata(&mark).is_err() {
        std::thread::sleep(std::time::Duration::from_secs(1));
        std::fs::write(mark, \"\").unwrap();
    }";
    sandbox.problem("boj-1", "time-limit-ms = 500", &format!("{body} {RIGHT}"));
    run(sandbox.command(PSKIT, &["test", "1"]).env("MARK", sandbox.root.join("mark")), "").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_is_starved_of_a_core_is_not_asleep() {
    let sandbox = Sandbox::new();
    // It yields to a busy loop on its own core, and so gets about a seventieth of the time.
    let body = "extern \"C\" { fn nice(by: i32) -> i32; fn clock() -> i64; }
    unsafe { nice(19); while clock() < 30_000 {} }";
    sandbox.problem("boj-1", "time-limit-ms = 100", &format!("{body} {RIGHT}"));
    sandbox.pskit(&["test", "1"]).exits(0);
    // SAFETY: takes no arguments.
    let core = unsafe { libc::sched_getcpu() }.to_string();
    let pinned = |args: &[&str]| sandbox.command("taskset", &[&["-c", &core], args].concat());
    let _busy = Background::start(pinned(&["sh", "-c", "while :; do :; done"]));
    run(&mut pinned(&[PSKIT, "test", "1"]), "").exits(0);
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_no_more_is_no_verdict() {
    let sandbox = Sandbox::new();
    // It hides that it could not print, as a `BufWriter` does when it is dropped.
    let body = "let _ = std::io::Write::write_all(&mut std::io::stdout(), &[b'3'; 200_000]);";
    sandbox.problem("boj-1", "", body);
    sandbox.write("boj-1/samples/1.out", "3".repeat(200_000));
    sandbox.pskit(&["test", "1"]).exits(0);
    // A limit on a file's size stands in for the disk. It sends a signal, or else fails the write.
    for trap in ["", "trap '' XFSZ;"] {
        let script = format!("{trap} ulimit -f 64; exec \"$0\" test 1");
        let ran = run(&mut sandbox.command("sh", &["-c", &script, PSKIT]), "");
        ran.exits(2).says("too large").omits("WA ").omits("RE ");
    }
}

#[test]
fn a_difference_deep_in_a_long_output_is_shown_safely() {
    let sandbox = Sandbox::new();
    let body = "for n in 1..=100_000 { if n == 50_001 { println!(\"500\\x1b[2J\\u{feff}01\") } else { println!(\"{n}\") } } eprint!(\"\\x1b]0;x\\x07\");";
    sandbox.problem("boj-1", "time-limit-ms = 20000", body);
    let numbers: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    sandbox.write("boj-1/samples/1.in", &numbers);
    sandbox.write("boj-1/samples/1.out", &numbers);
    let ran = sandbox
        .pskit(&["test", "1"])
        .exits(1)
        .says("line 50001, column 4")
        .says("50000 | 50000")
        .says("99988 more lines");
    assert!(ran.says(r"500\u{1b}[2J\u{feff}01").omits("\x1b").omits("\x07").stdout.len() < 2000);
    let coloured = run(
        sandbox.command(PSKIT, &["test", "1"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"),
        "",
    );
    coloured.says("\x1b[31m").omits("\x1b[2J");
}

#[cfg(unix)]
mod leftovers {
    use super::*;
    use crate::support::wait_until;
    use std::os::unix::process::CommandExt;

    /// A problem whose program starts a `sleep`, records both process numbers, and spins.
    fn with_grandchild(time_limit_ms: u32) -> Sandbox {
        let sandbox = Sandbox::new();
        // Only Linux can follow a process that leaves the group.
        let escape = if cfg!(target_os = "linux") { ".process_group(0)" } else { "" };
        let body = format!(
            "use std::os::unix::process::CommandExt;
            let child = std::process::Command::new(\"sleep\").arg(\"300\"){escape}.spawn().unwrap();
            std::fs::write(std::env::var(\"PIDS\").unwrap(), format!(\"{{}} {{}}\\n\", std::process::id(), child.id())).unwrap();
            loop {{ std::hint::black_box(0); }}"
        );
        sandbox.problem("boj-1", &format!("time-limit-ms = {time_limit_ms}"), &body);
        sandbox.write("pids", "");
        sandbox
    }

    fn signal(sandbox: &Sandbox, signal: &str, target: &str) -> bool {
        run(&mut sandbox.command("sh", &["-c", &format!("kill -s {signal} -- {target}")]), "").code
            == Some(0)
    }

    fn all_are_gone(sandbox: &Sandbox) -> bool {
        let pids = sandbox.read("pids");
        assert_eq!(pids.split_whitespace().count(), 2);
        !pids.split_whitespace().any(|pid| signal(sandbox, "0", pid))
    }

    #[test]
    fn none_after_a_time_out() {
        let sandbox = with_grandchild(300);
        run(sandbox.command(PSKIT, &["test", "1"]).env("PIDS", sandbox.root.join("pids")), "")
            .exits(1)
            .says("TLE");
        wait_until("the processes to end", || all_are_gone(&sandbox));
    }

    #[test]
    fn none_after_ctrl_c() {
        let sandbox = with_grandchild(600_000);
        let mut command = sandbox.command(PSKIT, &["test", "1"]);
        command.env("PIDS", sandbox.root.join("pids")).process_group(0);
        // SAFETY: one system call between fork and exec. A shell's background job inherits an ignored SIGINT.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut tool = Background::start(command);
        wait_until("the program to start", || sandbox.read("pids").ends_with('\n'));
        assert!(!all_are_gone(&sandbox));
        assert!(signal(&sandbox, "INT", &format!("-{}", tool.child.id())));
        wait_until("the tool to end", || tool.child.try_wait().unwrap().is_some());
        wait_until("the processes to end", || all_are_gone(&sandbox));
        wait_until("the scratch folder to go", || sandbox.list("target/pskit/tmp").is_empty());
    }
}
