//! Measures the time from an edit to the verdict, through `cargo ps`, which is what people type.

use crate::measure::{Table, edit, side_by_side, time};
use crate::support::{Sandbox, copy_tree, repository};
use crate::workspaces::{PROBLEMS, shipped};
use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

const TARGET: f64 = 1.4;
/// Cargo compiles rand once, while a bundle holds its code and is compiled with it each time.
const RAND_TARGET: f64 = 4.0;
const ROUNDS: usize = 15;

const RAND_DEPENDENCIES: &str = "[dependencies]\nrand = \"=0.8.5\"\nrand_pcg = \"=0.3.1\"";
const RAND_SOLUTION: &str =
    "println!(\"{}\", rand::Rng::gen_range(&mut rand_pcg::Pcg64Mcg::new(1), 3..4));";

pub fn against_cargo_run(table: &mut Table) {
    let sandbox = checkout();
    for problem in PROBLEMS {
        let name = format!("cargo ps test {problem} / cargo run --release");
        table.ratio(&name, TARGET, edit_and_compare(&sandbox, problem));
    }
    sandbox.problem("boj-1", RAND_DEPENDENCIES, RAND_SOLUTION);
    let times = edit_and_compare(&sandbox, "boj-1");
    table.ratio("cargo ps test with rand 0.8 / cargo run --release", RAND_TARGET, times);
}

/// Copies the repository with the tool and its alias. The first `cargo ps` there builds the tool.
fn checkout() -> Sandbox {
    let sandbox = shipped();
    for name in ["Cargo.toml", ".cargo", "scripts"] {
        copy_tree(&repository().join(name), &sandbox.root.join(name));
    }
    sandbox
}

/// Each command follows an edit of its own. `cargo ps test` runs every case, and `cargo run` only one.
fn edit_and_compare(sandbox: &Sandbox, problem: &str) -> [Duration; 2] {
    let cargo_ps = || {
        edit(sandbox, problem);
        time(&mut sandbox.command("cargo", &["ps", "test", problem]))
    };
    let cargo_run = || {
        edit(sandbox, problem);
        time(&mut cargo_run_on_one_case(sandbox, problem))
    };
    side_by_side(ROUNDS, cargo_ps, cargo_run)
}

fn cargo_run_on_one_case(sandbox: &Sandbox, problem: &str) -> Command {
    let samples = fs::read_dir(sandbox.root.join(problem).join("samples")).unwrap();
    let mut files = samples.map(|entry| entry.unwrap().path());
    let input = files.find(|file| file.extension() == Some("in".as_ref())).unwrap();
    let mut command = sandbox.command("cargo", &["run", "--quiet", "--release", "-p", problem]);
    command.stdin(File::open(input).unwrap());
    command
}
