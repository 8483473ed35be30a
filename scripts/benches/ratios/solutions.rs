//! Measures how fast programs on `common` run.

use crate::measure::{Table, cpu_time, peak_memory, side_by_side, time};
use crate::support::{Binary, Sandbox, run};
use crate::workspaces::{add_problem, bundled, shipped};
use std::fmt::Write;
use std::fs::{self, File};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const START_UP_TARGET: f64 = 1.5;
const IO_TARGET_FOR_EACH: f64 = 1.4;
const IO_TARGET_FOR_MEAN: f64 = 0.9;
const IO_TARGET_FOR_PRINTLN: f64 = 3.5;

/// The largest input of one of the three solutions, which is a square grid.
struct LargestGrid {
    problem: &'static str,
    header: &'static str,
    side: usize,
    empty: &'static str,
    full: &'static str,
}

const LARGEST_GRIDS: [LargestGrid; 3] = [
    LargestGrid { problem: "boj-17086", header: "50 50", side: 50, empty: "0 ", full: "1 " },
    LargestGrid { problem: "boj-5212", header: "10 10", side: 10, empty: ".", full: "X" },
    LargestGrid { problem: "boj-17135", header: "15 15 10", side: 15, empty: "0 ", full: "1 " },
];

impl LargestGrid {
    /// Fills about `percent` of the cells. The first is always full, because 17086 needs a shark.
    fn input(&self, percent: u32, random: &mut fastrand::Rng) -> String {
        let mut text = format!("{}\n", self.header);
        for row in 0..self.side {
            for col in 0..self.side {
                let is_full = row + col == 0 || random.u32(..100) < percent;
                text += if is_full { self.full } else { self.empty };
            }
            text.push('\n');
        }
        text
    }
}

/// Compares each solution with an empty program. Each has its own worst case, so this reports the
/// slowest of several densities.
pub fn start_up(table: &mut Table) {
    let sandbox = shipped();
    let empty = Binary::compile("fn main() {}", "2021");
    for grid in LARGEST_GRIDS {
        let problem = grid.problem;
        let solution = bundled(&sandbox, problem);
        let cases = format!("target/{problem}");
        let mut random = fastrand::Rng::with_seed(1);
        let mut measured = Vec::new();
        for percent in [0, 3, 10, 30, 50, 70, 100] {
            let input = grid.input(percent, &mut random);
            sandbox.write(&format!("{cases}/{percent}.out"), solution.run(&input).exits(0).stdout);
            sandbox.write(&format!("{cases}/{percent}.in"), input);
            let file = sandbox.root.join(format!("{cases}/{percent}.in"));
            let time_of = |binary: &Binary| time(&mut on_input(&binary.path, &file));
            measured.push(side_by_side(1000, || time_of(&solution), || time_of(&empty)));
        }
        let worst = measured.into_iter().max_by(|a, b| ratio(*a).total_cmp(&ratio(*b))).unwrap();
        table.ratio(&format!("{problem}, largest input / empty program"), START_UP_TARGET, worst);
        let peak = peak_memory(&sandbox, problem, &cases);
        table.row(&format!("{problem}, peak memory in MB"), "", peak, 4.0);
    }
}

/// Compares four problems that are nearly all reading and writing with C++ on `fread` and `fwrite`.
pub fn io(table: &mut Table) {
    let sandbox = shipped();
    let mut product = 1.0;
    for number in ["2751", "15552", "10989", "11003"] {
        let problem = add_problem(&sandbox, number, &program_text(number));
        let times = beside_cpp(&sandbox, &problem, number);
        table.ratio(&format!("{number} with Output / tuned C++"), IO_TARGET_FOR_EACH, times);
        product *= ratio(times);
        // This problem allows only 8 MB, which is far less than its input.
        if number == "10989" {
            let peak = peak_memory(&sandbox, &problem, "target/io");
            table.row("10989, peak memory in MB", "", peak, 8.0);
        }
    }
    table.row("geometric mean of the four", "", product.powf(0.25), IO_TARGET_FOR_MEAN);

    sandbox.write("boj-15552/src/main.rs", program_text("15552-println"));
    let times = beside_cpp(&sandbox, "boj-15552", "15552");
    table.ratio("15552 with println! / tuned C++", IO_TARGET_FOR_PRINTLN, times);
}

/// Returns the CPU times of the problem's solution and of C++ on the largest input, after checking
/// that they agree. That case stays in `target/io`.
fn beside_cpp(sandbox: &Sandbox, problem: &str, number: &str) -> [Duration; 2] {
    let ours = bundled(sandbox, problem);
    let theirs = compile_cpp(sandbox, number);
    sandbox.write("target/io/1.in", largest_input(number));
    let input = sandbox.root.join("target/io/1.in");
    let answer = on_input(&theirs, &input).output().unwrap().stdout;
    let output = on_input(&ours.path, &input).output().unwrap().stdout;
    assert!(output == answer, "{number} is wrong");
    sandbox.write("target/io/1.out", answer);
    least_cpu_times([&ours.path, &theirs], &input)
}

fn program_text(name: &str) -> String {
    fs::read_to_string(program_file(&format!("{name}.rs"))).unwrap()
}

fn ratio([ours, baseline]: [Duration; 2]) -> f64 {
    ours.div_duration_f64(baseline)
}

fn program_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/ratios/programs").join(name)
}

fn compile_cpp(sandbox: &Sandbox, number: &str) -> PathBuf {
    let flags = ["-O2", "-static", &format!("-DPROBLEM={number}"), "-o", "target/cpp"];
    run(sandbox.command("g++", &flags).arg(program_file("baseline.cpp")), "").exits(0);
    sandbox.root.join("target/cpp")
}

fn on_input(program: &Path, input: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdin(File::open(input).unwrap());
    command
}

/// Runs the two programs in turns, seven times, and returns the least CPU time of each.
fn least_cpu_times(programs: [&Path; 2], input: &Path) -> [Duration; 2] {
    let mut least = [Duration::MAX; 2];
    for _ in 0..7 {
        for (side, program) in programs.iter().enumerate() {
            least[side] = least[side].min(cpu_time(&mut on_input(program, input)));
        }
    }
    least
}

fn largest_input(number: &str) -> String {
    match number {
        "2751" => {
            let mut distinct: Vec<_> = (-1_000_000..1_000_000).collect();
            fastrand::Rng::with_seed(1).shuffle(&mut distinct);
            format_input("1000000", &distinct[..1_000_000], 1)
        }
        "15552" => format_input("1000000", &draw(2_000_000, 1..=1000), 2),
        "10989" => format_input("10000000", &draw(10_000_000, 1..=10_000), 1),
        "11003" => {
            let values = draw(5_000_000, -1_000_000_000..=1_000_000_000);
            format_input("5000000 1000", &values, values.len())
        }
        _ => unreachable!("there is no input for {number}"),
    }
}

fn draw(count: usize, range: RangeInclusive<i32>) -> Vec<i32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| random.i32(range.clone())).collect()
}

fn format_input(header: &str, values: &[i32], per_line: usize) -> String {
    let mut text = format!("{header}\n");
    for line in values.chunks(per_line) {
        let numbers: Vec<_> = line.iter().map(i32::to_string).collect();
        writeln!(text, "{}", numbers.join(" ")).unwrap();
    }
    text
}
