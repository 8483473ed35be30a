//! Times commands, and compares the results with their targets.

use crate::support::{PSKIT, Sandbox};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Prints one row for each measurement, and counts the targets that were missed.
#[derive(Default)]
pub struct Table {
    pub misses: usize,
}

impl Table {
    pub fn row(&mut self, name: &str, figures: &str, value: f64, target: f64) {
        let mut verdict = "";
        if value > target {
            verdict = "  MISSED";
            self.misses += 1;
        }
        println!("{name:56} {figures:>26} {value:8.2} (at most {target}){verdict}");
    }

    pub fn ratio(&mut self, name: &str, target: f64, [ours, baseline]: [Duration; 2]) {
        let figures = format!("{ours:.2?} / {baseline:.2?}");
        self.row(name, &figures, ours.div_duration_f64(baseline), target);
    }

    /// Prints and returns a ratio that counts only as part of a mean.
    pub fn ratio_without_target(&self, name: &str, [ours, baseline]: [Duration; 2]) -> f64 {
        let figures = format!("{ours:.2?} / {baseline:.2?}");
        let ratio = ours.div_duration_f64(baseline);
        println!("{name:56} {figures:>26} {ratio:8.2}");
        ratio
    }
}

/// Returns the wall time of a command, which must succeed.
pub fn time(command: &mut Command) -> Duration {
    // Cargo's library path would slow every program's start.
    command.stdout(Stdio::null()).env_remove("LD_LIBRARY_PATH");
    let started = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    started.elapsed()
}

/// Runs the two in turns, and returns the median of each. A first round warms up and does not count.
pub fn side_by_side(
    rounds: usize,
    ours: impl Fn() -> Duration,
    baseline: impl Fn() -> Duration,
) -> [Duration; 2] {
    ours();
    baseline();
    let mut our_times = Vec::new();
    let mut baseline_times = Vec::new();
    for _ in 0..rounds {
        our_times.push(ours());
        baseline_times.push(baseline());
    }
    [median(our_times), median(baseline_times)]
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

pub fn pskit(sandbox: &Sandbox, args: &[&str]) -> Duration {
    time(&mut sandbox.command(PSKIT, args))
}

/// Adds a line of code at the start of `main`. That changes the binary, and moves all later lines.
pub fn edit(sandbox: &Sandbox, problem: &str) {
    let file = format!("{problem}/src/main.rs");
    let new_number = sandbox.read(&file).len();
    // Without the name, two copies of one solution would share their cached binaries.
    let start = format!("fn main() {{\n    std::hint::black_box(\"{problem} {new_number}\");");
    sandbox.replace(&file, "fn main() {", &start);
}

/// Edits the solution, and then times one of the tool's commands on it.
pub fn after_edit(sandbox: &Sandbox, command: &str, problem: &str) -> Duration {
    edit(sandbox, problem);
    pskit(sandbox, &[command, problem])
}

/// Edits the solution, and then times `cargo ps test` on it. The workspace must hold the tool.
pub fn alias_after_edit(sandbox: &Sandbox, problem: &str) -> Duration {
    edit(sandbox, problem);
    time(sandbox.command("cargo", &["ps", "test", problem]).stderr(Stdio::null()))
}

/// Compares `command` after an edit with `rustc -O` on the bundle.
pub fn against_rustc(sandbox: &Sandbox, command: &str, problem: &str) -> [Duration; 2] {
    sandbox.pskit(&["bundle", problem, "-o", "target/Main.rs"]).exits(0);
    let rustc = ["--edition=2021", "-O", "--out-dir=target", "target/Main.rs"];
    side_by_side(
        21,
        || after_edit(sandbox, command, problem),
        || time(&mut sandbox.command("rustc", &rustc)),
    )
}

/// Returns the highest peak of memory, in MB, when `problem` passes the cases in that folder.
pub fn peak_memory(sandbox: &Sandbox, problem: &str, cases: &str) -> f64 {
    let report = sandbox.pskit(&["test", problem, "--cases", cases]).exits(0).stdout;
    let peak = |line: &str| line.strip_suffix(" MB")?.rsplit(' ').next()?.parse().ok();
    report.lines().filter_map(peak).reduce(f64::max).unwrap()
}

/// Returns a command's user and system time, which is what a judge counts.
#[cfg(unix)]
pub fn cpu_time(command: &mut Command) -> Duration {
    let before = cpu_time_of_children();
    time(command);
    cpu_time_of_children() - before
}

#[cfg(unix)]
fn cpu_time_of_children() -> Duration {
    // SAFETY: `rusage` is plain integers, and the call writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
        usage
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

#[cfg(not(unix))]
pub fn cpu_time(_: &mut Command) -> Duration {
    panic!("the benchmark needs Unix")
}
