//! Measures how large bundles are, and how long they take to make.

use crate::measure::{Table, after_edit, against_rustc, pskit, side_by_side};
use crate::support::Sandbox;
use crate::workspaces::{PROBLEMS, shipped, with_a_plus_b};

pub fn sizes(table: &mut Table) {
    let sandbox = with_a_plus_b();
    let mut row = |name: &str, args: &[&str], most| {
        let bytes = sandbox.pskit(&[&["bundle"], args].concat()).exits(0).stdout.len();
        table.row(&format!("{name}, bytes"), "", bytes as f64, most);
    };
    row("A+B on proconio", &["1000"], 9_500.0);
    row("A+B on proconio, minified", &["1000", "--minify"], 8_500.0);
    for problem in PROBLEMS {
        row(problem, &[problem], 21_000.0);
    }
}

pub fn after_an_edit(table: &mut Table) {
    let sandbox = with_a_plus_b();
    for (name, problem) in [("A+B", "boj-1000"), ("boj-17135", "boj-17135")] {
        let times = against_rustc(&sandbox, "bundle", problem);
        table.ratio(&format!("bundle {name} after an edit / rustc -O"), 1.2, times);
    }
}

/// The time of a bundle may grow as fast as its input, and no faster.
pub fn growth(table: &mut Table) {
    larger_library(table);
    more_crates(table);
    longer_line(table);
}

fn larger_library(table: &mut Table) {
    let large = with_unused_library_lines(80_000);
    let small = with_unused_library_lines(20_000);
    let times = side_by_side(
        7,
        || after_edit(&large, "bundle", "boj-5212"),
        || after_edit(&small, "bundle", "boj-5212"),
    );
    table.ratio("bundle with 80,000 more library lines / with 20,000", 4.0, times);
}

fn with_unused_library_lines(lines: usize) -> Sandbox {
    const LINES_PER_FUNCTION: usize = 5;
    let sandbox = shipped();
    let mut library = sandbox.read("common/src/lib.rs");
    for n in 0..lines / LINES_PER_FUNCTION {
        library +=
            &format!("/// Unused.\n#[inline]\npub fn idle{n}(x: u32) -> u32 {{\n    x + {n}\n}}\n");
    }
    sandbox.write("common/src/lib.rs", library);
    sandbox
}

fn more_crates(table: &mut Table) {
    let first_bundle = |sandbox: &Sandbox| {
        let _ = std::fs::remove_dir_all(sandbox.root.join("target"));
        pskit(sandbox, &["bundle", "app"])
    };
    for edition in ["2021", "2018"] {
        let long = chain(32, edition);
        let short = chain(8, edition);
        let times = side_by_side(5, || first_bundle(&long), || first_bundle(&short));
        table.ratio(&format!("first bundle of 32 crates on edition {edition} / of 8"), 4.0, times);
    }
}

fn longer_line(table: &mut Table) {
    let long = one_line_table(5_000);
    let short = one_line_table(500);
    let times = side_by_side(
        7,
        || after_edit(&long, "bundle", "app"),
        || after_edit(&short, "bundle", "app"),
    );
    table.ratio("bundle a one-line table of 5,000 entries / of 500", 10.0, times);
}

/// Makes a solution whose table names a library's type in each entry, all on one line.
fn one_line_table(entries: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("shapes", "2021", "");
    sandbox.write("shapes/src/lib.rs", "pub struct Pos { pub row: usize, pub col: usize }");
    let mut body = format!("use shapes::Pos; static TABLE: [Pos; {entries}] = [");
    for entry in 0..entries {
        body += &format!("Pos {{ row: {}, col: {} }}, ", entry % 97, entry % 89);
    }
    body += "]; println!(\"{}\", TABLE[1].row + TABLE[2].col);";
    sandbox.problem("app", "[dependencies]\nshapes.path = \"../shapes\"\n", &body);
    sandbox
}

/// Makes a solution on edition 2021, and libraries that each call the next.
fn chain(crates: usize, edition: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let uses = |n: usize| format!("[dependencies]\nlink{n}.path = \"../link{n}\"\n");
    for n in 1..=crates {
        let mut dependencies = String::new();
        let mut below = "0".to_owned();
        if n > 1 {
            dependencies = uses(n - 1);
            below = format!("link{}::sum()", n - 1);
        }
        sandbox.package(&format!("link{n}"), edition, &dependencies);
        // On an array, `into_iter` changed its meaning in 2021.
        let source = format!("pub fn sum() -> u32 {{ [1, 2].into_iter().sum::<u32>() + {below} }}");
        sandbox.write(&format!("link{n}/src/lib.rs"), source);
    }
    sandbox.problem("app", &uses(crates), &format!("println!(\"{{}}\", link{crates}::sum());"));
    sandbox
}
