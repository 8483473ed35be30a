//! A solution is compiled as its judge would: on the judge's edition, and for the judge's system.

use crate::support::Sandbox;

const ATCODER: &str = "url = \"https://atcoder.jp/contests/abc400/tasks/abc400_a\"";
const CODEFORCES: &str = "url = \"https://codeforces.com/contest/1/problem/A\"";

#[test]
fn an_atcoder_problem_on_2021_is_judged_on_2024() {
    let sandbox = Sandbox::new();
    // This prints the size of a `u8` on 2024, and that of a reference before.
    let tells_edition = "let list: Box<[u8]> = Box::new([0; 3]);
        println!(\"{}\", list.into_iter().map(|item| size_of_val(&item)).sum::<usize>());";
    sandbox.problem("task", ATCODER, tells_edition);
    sandbox.pskit(&["test", "task"]).exits(0).omits("warning:");

    sandbox.problem("task", ATCODER, "let gen = 3; println!(\"{}\", gen);");
    let explanation = "on edition 2021, but AtCoder compiles it on 2024";
    sandbox.pskit(&["bundle", "task"]).exits(1).says("reserved keyword").says(explanation);
}

#[cfg(unix)]
#[test]
fn code_that_needs_unix_gets_a_warning_on_codeforces() {
    let sandbox = Sandbox::new();
    let raw_output = "use std::{fs::File, os::unix::io::FromRawFd};
        drop(unsafe { File::from_raw_fd(1) });";
    let only_on_unix = "#[cfg(unix)] fn answer() {}\nanswer();";
    let c_function =
        "extern \"C\" { fn getchar_unlocked() -> i32; }\nunsafe { getchar_unlocked() };";
    for (body, line) in [(raw_output, 2), (only_on_unix, 3), (c_function, 3)] {
        sandbox.problem("task", CODEFORCES, body);
        let bundled = sandbox.pskit(&["bundle", "task"]).exits(0);
        bundled.says(&format!("main.rs:{line}:")).says("on Codeforces, which runs Windows");
    }

    sandbox.problem("task", CODEFORCES, &format!("#[cfg(unix)] {{ {raw_output} }}"));
    sandbox.pskit(&["bundle", "task"]).exits(0).omits("warning:");
    sandbox.problem("task", "", raw_output);
    sandbox.pskit(&["bundle", "task"]).exits(0).omits("warning:");
}

#[cfg(windows)]
#[test]
fn code_that_needs_windows_gets_a_warning_on_atcoder() {
    let sandbox = Sandbox::new();
    let body = "use std::os::windows::io::AsRawHandle; std::io::stdout().as_raw_handle();";
    sandbox.problem("task", ATCODER, body);
    sandbox.pskit(&["bundle", "task"]).exits(0).says("on AtCoder, which runs Linux");
}

#[test]
fn a_dependency_for_windows_is_bundled_for_codeforces() {
    let sandbox = Sandbox::new();
    sandbox.package("only-windows", "2021", "");
    sandbox.write("only-windows/src/lib.rs", "pub fn value() -> u32 { 987654 }");
    let dependency =
        "[target.'cfg(windows)'.dependencies]\nonly-windows.path = \"../only-windows\"";
    let body = "#[cfg(windows)] use only_windows::value;
        #[cfg(not(windows))] fn value() -> u32 { 1 }
        println!(\"{}\", value());";
    sandbox.problem("task", &format!("{CODEFORCES}\n{dependency}"), body);
    sandbox.pskit(&["bundle", "task"]).exits(0).says("987654").omits("warning:");
}
