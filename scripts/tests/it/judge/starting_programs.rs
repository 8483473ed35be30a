//! Tests that the tool can start its programs under bad conditions, which Linux can imitate.
#![cfg(target_os = "linux")]

use crate::support::{Background, PSKIT, Sandbox, run};
use std::fs;

/// This library makes pipes in two steps, as macOS does, and pauses between the steps.
const SLOW_PIPES: &str = r#"
extern "C" {
    fn pipe(ends: *mut i32) -> i32;
    fn fcntl(descriptor: i32, command: i32, ...) -> i32;
}
static IS_BETWEEN_STEPS: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

#[no_mangle]
pub unsafe extern "C" fn pipe2(ends: *mut i32, _flags: i32) -> i32 {
    use std::sync::atomic::Ordering::SeqCst;
    const F_SETFD: i32 = 2;
    const FD_CLOEXEC: i32 = 1;
    if pipe(ends) != 0 {
        return -1;
    }
    if std::env::args().nth(1).as_deref() == Some("test") {
        let overlaps = IS_BETWEEN_STEPS.swap(true, SeqCst);
        eprintln!("{}", if overlaps { "two threads make pipes" } else { "one thread makes a pipe" });
        std::thread::sleep(std::time::Duration::from_millis(30));
        IS_BETWEEN_STEPS.store(false, SeqCst);
    }
    fcntl(*ends, F_SETFD, FD_CLOEXEC);
    fcntl(*ends.add(1), F_SETFD, FD_CLOEXEC);
    0
}
"#;

/// If two threads start programs at once, one program can inherit the other's unfinished pipe.
#[test]
fn threads_take_turns_to_make_pipes_and_start_programs() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    sandbox.problem("boj-2", "", "println!(\"3\");");
    // `LD_PRELOAD` cannot hold a path with a space, so the library is not in the sandbox.
    let dir = tempfile::TempDir::new().unwrap();
    fs::write(dir.path().join("slow_pipes.rs"), SLOW_PIPES).unwrap();
    let args = ["--edition=2021", "--crate-type=cdylib", "slow_pipes.rs"];
    run(sandbox.command("rustc", &args).current_dir(&dir), "").exits(0);

    let mut command = sandbox.command(PSKIT, &["test"]);
    command.env("LD_PRELOAD", dir.path().join("libslow_pipes.so"));
    let test = Background::start(command);
    test.wait_for("2 of 2 problems", 1);
    let output = test.output();
    assert!(output.contains("one thread makes a pipe"), "{output}");
    assert!(!output.contains("two threads make pipes"), "{output}");
}

#[test]
fn watching_goes_on_after_cargo_has_replaced_the_tool() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    // A hard link must be on the same file system as the tool.
    let dir = tempfile::TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let tool = dir.path().join("pskit");
    fs::hard_link(PSKIT, &tool).unwrap();

    let watch =
        Background::start(sandbox.command(tool.to_str().unwrap(), &["test", "1", "--watch"]));
    watch.wait_for("watching for changes", 1);
    fs::remove_file(&tool).unwrap();
    sandbox.write("boj-1/samples/1.out", "44\n");
    watch.wait_for("WA  1", 1);
}
