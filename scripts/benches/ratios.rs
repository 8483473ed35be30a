//! Every speed target, as a ratio of two commands that take turns in one run.
//! `docs/benchmarks.md` has the results. Arguments pick groups by name.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fs::File;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use support::{Binary, PSKIT, Sandbox};

const PROBLEMS: [&str; 3] = ["boj-17086", "boj-5212", "boj-17135"];
const A_PLUS_B: &str =
    "fn main() {\n    proconio::input! { a: i64, b: i64 }\n    println!(\"{}\", a + b);\n}\n";

#[derive(Default)]
struct Table {
    misses: usize,
}

impl Table {
    fn row(&mut self, name: &str, figures: &str, value: f64, target: f64) {
        let verdict = if value <= target { "" } else { "  MISSED" };
        println!("{name:52} {figures:>26} {value:6.2} (at most {target}){verdict}");
        self.misses += usize::from(value > target);
    }

    fn ratio(&mut self, name: &str, target: f64, [ours, baseline]: [Duration; 2]) {
        self.row(
            name,
            &format!("{ours:.2?} / {baseline:.2?}"),
            ours.div_duration_f64(baseline),
            target,
        );
    }
}

fn time(command: &mut Command) -> Duration {
    // Cargo's library path would slow every program's start.
    command.stdout(Stdio::null()).env_remove("LD_LIBRARY_PATH");
    let started = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    started.elapsed()
}

/// The medians, after one round to warm up.
fn side_by_side(
    rounds: usize,
    ours: impl Fn() -> Duration,
    baseline: impl Fn() -> Duration,
) -> [Duration; 2] {
    let pairs: Vec<_> = (0..=rounds).map(|_| [ours(), baseline()]).skip(1).collect();
    [0, 1].map(|side| {
        let mut times: Vec<_> = pairs.iter().map(|pair| pair[side]).collect();
        times.sort();
        times[rounds / 2]
    })
}

fn pskit(sandbox: &Sandbox, args: &[&str]) -> Duration {
    time(&mut sandbox.command(PSKIT, args))
}

fn after_edit(sandbox: &Sandbox, command: &str, problem: &str) -> Duration {
    let file = format!("{problem}/src/main.rs");
    sandbox.write(&file, sandbox.read(&file) + "// An edit.\n");
    pskit(sandbox, &[command, problem])
}

fn bundled(sandbox: &Sandbox, problem: &str) -> Binary {
    Binary::compile(&sandbox.pskit(&["bundle", problem]).exits(0).stdout, "2021")
}

fn with_a_plus_b() -> Sandbox {
    let sandbox = Sandbox::like_repository(&PROBLEMS);
    sandbox.pskit(&["new", "1000"]).exits(0);
    sandbox.write("boj-1000/src/main.rs", A_PLUS_B);
    for n in 0..100 {
        sandbox.write(&format!("boj-1000/samples/{n}.in"), format!("{n} 1\n"));
        sandbox.write(&format!("boj-1000/samples/{n}.out"), format!("{}\n", n + 1));
    }
    sandbox
}

/// The slowest of several densities, since each solution has its own worst case.
fn solutions(table: &mut Table) {
    let (sandbox, empty) =
        (Sandbox::like_repository(&PROBLEMS), Binary::compile("fn main() {}", "2021"));
    let shapes =
        [("50 50", 50, ["0 ", "1 "]), ("10 10", 10, [".", "X"]), ("15 15 10", 15, ["0 ", "1 "])];
    for (problem, (header, side, cells)) in PROBLEMS.into_iter().zip(shapes) {
        let (binary, mut random) = (bundled(&sandbox, problem), fastrand::Rng::with_seed(1));
        let measured = [0, 3, 10, 30, 50, 70, 100].map(|percent| {
            let mut cell = |at: usize| cells[usize::from(at == 0 || random.u32(..100) < percent)];
            let rows: String = (0..side)
                .map(|row| (0..side).map(|col| cell(row + col)).collect::<String>() + "\n")
                .collect();
            let (input, case) =
                (format!("{header}\n{rows}"), format!("target/{problem}/{percent}"));
            sandbox.write(&format!("{case}.out"), binary.run(&input).exits(0).stdout);
            sandbox.write(&format!("{case}.in"), input);
            let run = |binary: &Binary| {
                time(
                    Command::new(&binary.path)
                        .stdin(File::open(sandbox.root.join(format!("{case}.in"))).unwrap()),
                )
            };
            side_by_side(1000, || run(&binary), || run(&empty))
        });
        let ratio = |pair: &[Duration; 2]| pair[0].div_duration_f64(pair[1]);
        let worst = measured.into_iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
        table.ratio(&format!("{problem}, largest input / empty program"), 1.25, worst);
        let report = sandbox
            .pskit(&["test", problem, "--cases", &format!("target/{problem}")])
            .exits(0)
            .stdout;
        let peaks = report
            .lines()
            .filter_map(|line| line.strip_suffix(" MB")?.rsplit(' ').next()?.parse().ok());
        table.row(
            &format!("{problem}, peak memory in MB"),
            "",
            peaks.reduce(f64::max).unwrap(),
            4.0,
        );
    }
}

fn against_rustc(sandbox: &Sandbox, command: &str, problem: &str, flag: &str) -> [Duration; 2] {
    sandbox.pskit(&["bundle", problem, "-o", "target/Main.rs"]).exits(0);
    let rustc = ["--edition=2021", flag, "--out-dir=target", "target/Main.rs"];
    side_by_side(
        41,
        || after_edit(sandbox, command, problem),
        || time(&mut sandbox.command("rustc", &rustc)),
    )
}

fn bundle(table: &mut Table) {
    let sandbox = with_a_plus_b();
    for (name, problem) in [("A+B", "boj-1000"), ("boj-17135", "boj-17135")] {
        let times = against_rustc(&sandbox, "bundle", problem, "--emit=metadata");
        table.ratio(&format!("bundle {name} after an edit / rustc --emit=metadata"), 1.8, times);
    }
    let [large, small] = [80_000, 20_000].map(|lines| {
        let sandbox = Sandbox::like_repository(&["boj-5212"]);
        let function = |n| {
            format!("/// Unused.\n#[inline]\npub fn idle{n}(x: u32) -> u32 {{\n    x + {n}\n}}\n")
        };
        sandbox.write(
            "common/src/grid.rs",
            sandbox.read("common/src/grid.rs") + &(0..lines / 5).map(function).collect::<String>(),
        );
        sandbox
    });
    let times = side_by_side(
        7,
        || after_edit(&large, "bundle", "boj-5212"),
        || after_edit(&small, "bundle", "boj-5212"),
    );
    table.ratio("bundle with 80,000 more library lines / with 20,000", 4.0, times);
}

fn test(table: &mut Table) {
    let sandbox = with_a_plus_b();
    let binary = bundled(&sandbox, "boj-1000");
    let script = [
        "-c",
        "for case in boj-1000/samples/*.in; do \"$0\" < $case; done",
        binary.path.to_str().unwrap(),
    ];
    let times = side_by_side(
        21,
        || pskit(&sandbox, &["test", "1000"]),
        || time(&mut sandbox.command("sh", &script)),
    );
    table.ratio("test, 100 cases / shell loop", 3.0, times);
    table.ratio(
        "test boj-17135 after an edit / rustc -O",
        1.3,
        against_rustc(&sandbox, "test", "boj-17135", "-O"),
    );
}

fn stress(table: &mut Table) {
    let sandbox = Sandbox::like_repository(&["boj-5212"]);
    let programs = ["stress/generate.rs", "stress/naive.rs", "src/main.rs"]
        .map(|file| sandbox.read(&format!("boj-5212/{file}")));
    let binaries = programs.map(|source| {
        sandbox.write("boj-5212/src/main.rs", source);
        bundled(&sandbox, "boj-5212")
    });
    let body = "\"$0\" $n $((n % 101)) > in; a=$(\"$1\" < in); b=$(\"$2\" < in); [ \"$a\" = \"$b\" ] || exit 1";
    let script = format!("cd target; for n in $(seq 1000); do {body}; done");
    let shell = || {
        time(
            sandbox
                .command("sh", &["-c", &script])
                .args(binaries.iter().map(|binary| &binary.path)),
        )
    };
    let times = side_by_side(
        3,
        || pskit(&sandbox, &["stress", "5212", "--runs", "1000", "--seed", "1"]),
        shell,
    );
    table.ratio("stress, 1,000 runs / shell loop", 1.0, times);
}

fn scale(table: &mut Table) {
    let (many, few) = (Sandbox::like_repository(&PROBLEMS), Sandbox::like_repository(&PROBLEMS));
    for number in 1..=997 {
        let manifest = many.read("boj-5212/Cargo.toml").replace("5212", &number.to_string());
        support::copy_tree(&many.root.join("boj-5212"), &many.root.join(format!("boj-{number}")));
        many.write(&format!("boj-{number}/Cargo.toml"), manifest);
    }
    let times = side_by_side(
        15,
        || after_edit(&many, "test", "boj-17135"),
        || after_edit(&few, "test", "boj-17135"),
    );
    table.ratio("test after an edit, 1,000 problems / 3", 1.25, times);
}

fn main() -> ExitCode {
    let picked: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let mut table = Table::default();
    let groups = [solutions, bundle, test, stress, scale];
    for (name, group) in ["solutions", "bundle", "test", "stress", "scale"].into_iter().zip(groups)
    {
        if picked.is_empty() || picked.iter().any(|wanted| wanted == name) {
            group(&mut table);
        }
    }
    ExitCode::from(u8::from(table.misses > 0))
}
