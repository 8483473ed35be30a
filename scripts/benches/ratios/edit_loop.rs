//! Measures the time from an edit to the verdict, through `cargo ps`, which is what people type.

use crate::measure::{Table, alias_after_edit, edit, side_by_side, time};
use crate::support::Sandbox;
use crate::workspaces::{PROBLEMS, checkout, copy_problem};
use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

const TARGET_FOR_MEAN: f64 = 1.6;
/// Every new problem depends on ac-library, and most do not use it.
const UNUSED_LIBRARY_TARGET: f64 = 1.05;
/// Cargo compiles rand once, while a bundle holds its code and is compiled with it each time.
const RAND_TARGET: f64 = 4.0;
const ROUNDS: usize = 15;

const RAND_DEPENDENCIES: &str = "[dependencies]\nrand = \"=0.8.5\"\nrand_pcg = \"=0.3.1\"";
const RAND_SOLUTION: &str =
    "println!(\"{}\", rand::Rng::gen_range(&mut rand_pcg::Pcg64Mcg::new(1), 3..4));";

pub fn against_cargo_run(table: &mut Table) {
    let sandbox = checkout();
    let mut product = 1.0;
    for problem in PROBLEMS {
        let name = format!("cargo ps test {problem} / cargo run --release");
        product *= table.ratio_without_target(&name, edit_and_compare(&sandbox, problem));
    }
    table.row("geometric mean of the three", "", product.cbrt(), TARGET_FOR_MEAN);

    let name = "cargo ps test with ac-library unused / without it";
    table.ratio(name, UNUSED_LIBRARY_TARGET, with_and_without_ac_library(&sandbox));

    sandbox.problem("boj-1", RAND_DEPENDENCIES, RAND_SOLUTION);
    let times = edit_and_compare(&sandbox, "boj-1");
    table.ratio("cargo ps test with rand 0.8 / cargo run --release", RAND_TARGET, times);
}

/// Compares two new copies of one solution, so that both have had the same number of edits.
fn with_and_without_ac_library(sandbox: &Sandbox) -> [Duration; 2] {
    copy_problem(sandbox, 2);
    copy_problem(sandbox, 3);
    sandbox.replace("boj-3/Cargo.toml", "ac-library-rs.workspace = true", "");
    side_by_side(
        2 * ROUNDS + 1,
        || alias_after_edit(sandbox, "boj-2"),
        || alias_after_edit(sandbox, "boj-3"),
    )
}

/// Each command follows an edit of its own. `cargo ps test` runs every case, and `cargo run` only one.
fn edit_and_compare(sandbox: &Sandbox, problem: &str) -> [Duration; 2] {
    let cargo_run = || {
        edit(sandbox, problem);
        time(&mut cargo_run_on_one_case(sandbox, problem))
    };
    side_by_side(ROUNDS, || alias_after_edit(sandbox, problem), cargo_run)
}

fn cargo_run_on_one_case(sandbox: &Sandbox, problem: &str) -> Command {
    let samples = fs::read_dir(sandbox.root.join(problem).join("samples")).unwrap();
    let mut files = samples.map(|entry| entry.unwrap().path());
    let input = files.find(|file| file.extension() == Some("in".as_ref())).unwrap();
    let mut command = sandbox.command("cargo", &["run", "--quiet", "--release", "-p", problem]);
    command.stdin(File::open(input).unwrap());
    command
}
