//! Trouble with the machine is not the solution's fault, and a solution leaves nothing behind.

use super::actor::{Actor, RIGHT};
use crate::support::{Background, PSKIT, Sandbox, run};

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
fn a_program_finds_no_files_around_it_not_even_its_own() {
    let sandbox = Sandbox::new();
    let body = "let files = std::fs::read_dir(\".\").unwrap().count();
    let near = [\"../input\", \"../../../../boj-1\"].map(|path| std::path::Path::new(path).exists());
    std::fs::write(\"output\", \"3\").unwrap();
    println!(\"{files} {near:?}\");";
    sandbox.problem("boj-1", "", body);
    sandbox.write("boj-1/samples/2.in", "");
    sandbox.write("boj-1/samples/2.out", "0 [false, false]");
    sandbox.pskit(&["test", "1"]).exits(1).says("WA  1").says("AC  2");
}

#[test]
fn a_first_launch_that_is_held_up_is_no_time_limit() {
    // This plays a scanner that needs a second, and starts over if the program is killed.
    let scanned = "let mark = std::env::var(\"MARK\").unwrap();
    if std::fs::metadata(&mark).is_err() {
        nap(1000);
        std::fs::write(mark, \"\").unwrap();
    }
    println!(\"3\");";
    let actor = Actor::new("time-limit-ms = 500", &[("scanned", scanned)]);
    let mark = actor.sandbox.root.join("mark");
    run(actor.command("scanned", &["test", "1"]).env("MARK", mark), "").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_waits_for_a_core_is_not_asleep() {
    // It runs for twice its limit by the clock, on a core that it shares with seven busy loops.
    let wait =
        "let started = std::time::Instant::now(); while started.elapsed().as_millis() < 200 {}";
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "time-limit-ms = 100", &format!("{wait} {RIGHT}"));
    // This compiles it before the core gets busy.
    sandbox.pskit(&["run", "1"]).exits(0);
    // SAFETY: the call takes no arguments.
    let core = unsafe { libc::sched_getcpu() }.to_string();
    let pinned = |args: &[&str]| sandbox.command("taskset", &[&["-c", &core], args].concat());
    let _busy: Vec<_> =
        (0..7).map(|_| Background::start(pinned(&["sh", "-c", "while :; do :; done"]))).collect();
    run(&mut pinned(&[PSKIT, "test", "1"]), "").exits(0);
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_no_more_is_no_verdict() {
    let sandbox = Sandbox::new();
    // It hides that it could not print, as a `BufWriter` does when it is dropped.
    let body = "let _ = std::io::Write::write_all(&mut std::io::stdout(), &vec![b'3'; 200_000]);";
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

#[cfg(unix)]
mod leftovers {
    use super::*;
    use crate::support::wait_until;
    use std::os::unix::process::CommandExt;

    /// This role starts a `sleep`, records both process numbers, and spins. Only Linux can follow
    /// a process that leaves its group.
    const PARENT: &str = "let mut sleep = std::process::Command::new(\"sleep\");
    if cfg!(target_os = \"linux\") { std::os::unix::process::CommandExt::process_group(&mut sleep, 0); }
    let child = sleep.arg(\"300\").spawn().unwrap();
    let pids = format!(\"{} {}\\n\", std::process::id(), child.id());
    std::fs::write(std::env::var(\"PIDS\").unwrap(), pids).unwrap();
    spin();";

    fn signal(sandbox: &Sandbox, signal: &str, target: &str) -> bool {
        let script = format!("kill -s {signal} -- {target}");
        run(&mut sandbox.command("sh", &["-c", &script]), "").code == Some(0)
    }

    fn all_are_gone(sandbox: &Sandbox) -> bool {
        let pids = sandbox.read("pids");
        assert_eq!(pids.split_whitespace().count(), 2);
        !pids.split_whitespace().any(|pid| signal(sandbox, "0", pid))
    }

    #[test]
    fn none_after_a_time_out_or_ctrl_c() {
        let actor = Actor::new("time-limit-ms = 300", &[("parent", PARENT)]);
        let sandbox = &actor.sandbox;
        let mut command = actor.command("parent", &["test", "1"]);
        command.env("PIDS", sandbox.root.join("pids")).process_group(0);
        run(&mut command, "").exits(1).says("TLE");
        wait_until("the processes to end", || all_are_gone(sandbox));

        actor.set("time-limit-ms = 600000");
        sandbox.write("pids", "");
        // A shell's background job inherits an ignored SIGINT, so the default is restored.
        // SAFETY: this makes one system call between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut tool = Background::start(command);
        wait_until("the program to start", || sandbox.read("pids").ends_with('\n'));
        assert!(!all_are_gone(sandbox));
        assert!(signal(sandbox, "INT", &format!("-{}", tool.child.id())));
        wait_until("the tool to end", || tool.child.try_wait().unwrap().is_some());
        wait_until("the processes to end", || all_are_gone(sandbox));
        wait_until("the scratch folder to go", || sandbox.list("target/pskit/tmp").is_empty());
    }
}
