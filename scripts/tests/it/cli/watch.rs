//! `test --watch`, also on files that lie outside the problem's folder.

use crate::support::{Background, PSKIT, Sandbox};

const IDLE: &str = "watching for changes";

/// Makes a change once the last run is over, and waits for a run that shows `result`.
fn after(watch: &Background, change: impl FnOnce(), result: &str) {
    crate::support::wait_until("the run to end", || {
        watch.output().trim_end().ends_with("Ctrl-C stops")
    });
    let seen = watch.output().matches(result).count();
    change();
    watch.wait_for(result, seen + 1);
}

#[test]
fn a_solution_is_followed_with_its_cases_and_its_libraries() {
    let sandbox = Sandbox::new();
    sandbox.package("common", "2021", "");
    sandbox.write("common/src/lib.rs", "pub const SUM: u8 = 3;");
    sandbox.problem(
        "boj-1",
        "[dependencies]\ncommon = { path = \"../common\" }",
        "println!(\"{}\", common::SUM);",
    );
    let watch = Background::start(sandbox.command(PSKIT, &["test", "1", "--watch"]));
    watch.wait_for("AC  1", 1);
    sandbox.write("common/src/lib.rs", "pub const SUM: u8 = 44;");
    watch.wait_for("WA  1", 1);
    sandbox.write("boj-1/samples/1.out", "44\n");
    watch.wait_for("AC  1", 2);
    sandbox.write("boj-1/src/main.rs", "fn main() {");
    watch.wait_for("CE ", 1);
}

#[test]
fn a_shared_module_is_followed_after_a_compile_error_and_for_several_problems() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-*\"]\n");
    let body = "#[path = \"../../shared/x.rs\"] mod x;\nprintln!(\"{}\", x::N);";
    sandbox.problem("boj-1", "", body);
    sandbox.problem("boj-2", "", "println!(\"3\");");
    sandbox.write("shared/other.rs", "");
    let watch = Background::start(sandbox.command(PSKIT, &["test", "--watch"]));
    watch.wait_for(IDLE, 1);
    after(&watch, || sandbox.write("shared/x.rs", "pub const N: u8 = ;"), "CE");
    after(&watch, || sandbox.write("shared/x.rs", "pub const N: u8 = 3;"), "AC  1");
    after(&watch, || sandbox.write("shared/x.rs", "pub const N: u8 = 44;"), "WA  1");
    assert_eq!(watch.output().matches("boj-2").count(), 1, "{}", watch.output());
}

#[test]
fn a_librarys_module_runs_only_the_problems_that_use_it() {
    let sandbox = Sandbox::new();
    sandbox.package("common", "2021", "");
    sandbox.write("common/src/lib.rs", "pub mod sum;");
    sandbox.write("common/src/sum.rs", "pub const SUM: u8 = 3;");
    let dependency = "[dependencies]\ncommon = { path = \"../common\" }";
    sandbox.problem("boj-1", dependency, "println!(\"{}\", common::sum::SUM);");
    sandbox.problem("boj-2", dependency, "println!(\"3\");");
    let watch = Background::start(sandbox.command(PSKIT, &["test", "--watch"]));
    after(&watch, || sandbox.replace("common/src/sum.rs", "3", "44"), "0 of 1 problem passed");
}

#[test]
fn a_loose_file_is_followed_with_its_cases_settings_and_libraries() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\n[workspace.dependencies]\nlib.path = \"lib\"\n");
    sandbox.write("lib/Cargo.toml", "half written");
    sandbox.write("lib/src/lib.rs", "pub const WORD: &str = \"Yes\";");
    sandbox.write("old/1000.rs", "fn main() { println!(\"{}\", lib::WORD); }");
    let watch = Background::start(sandbox.command(PSKIT, &["test", "old/1000.rs", "--watch"]));
    watch.wait_for(IDLE, 1);
    let add_case = || {
        sandbox.write("old/samples/1000/1.out", "YES");
        sandbox.write("old/samples/1000/1.in", "");
    };
    after(&watch, add_case, "cargo metadata");
    after(&watch, || sandbox.package("lib", "2021", ""), "WA  1");
    after(&watch, || sandbox.write("old/1000.ps.toml", "ignore-case = true"), "AC  1");
}

#[test]
fn a_problem_that_is_added_later_is_taken_in_and_each_run_is_marked() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-*\"]\n");
    sandbox.problem("boj-1", "", "println!(\"3\");");
    let watch = Background::start(sandbox.command(PSKIT, &["test", "--watch"]));
    watch.wait_for(IDLE, 1);
    assert!(watch.output().starts_with("======== run 1 ========"), "{}", watch.output());
    // Neither of these belongs to a problem, so the next run is still the second.
    sandbox.write("notes.md", "");
    sandbox.write("old/1000.rs", sandbox.read("boj-1/src/main.rs"));
    std::thread::sleep(std::time::Duration::from_millis(500));
    let banner = "\n\n======== run 2: boj-1/samples/1.out changed ========";
    after(&watch, || sandbox.write("boj-1/samples/1.out", "3"), banner);

    after(&watch, || sandbox.problem("boj-2", "", "println!(\"3\");"), "boj-2");
    after(&watch, || sandbox.write("boj-2/samples/1.out", "44"), "WA  1");
    after(&watch, || sandbox.write("old/samples/1000/1.in", ""), "RAN 1");
    let later_runs = watch.output().split_once("run 3").unwrap().1.to_owned();
    assert!(!later_runs.contains("boj-1"), "{later_runs}");
    let edit_root = || sandbox.replace("Cargo.toml", "]\nmembers", "]\n\nmembers");
    after(&watch, edit_root, "of 3 problems");
}
