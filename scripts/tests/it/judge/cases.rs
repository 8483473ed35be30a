//! Which problems and cases `test` runs, and how it reads the cases.

use super::actor::{ECHO, RIGHT};
use crate::support::Sandbox;

#[test]
fn case_files_work_as_people_save_them() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", ECHO);
    let text = "가 1\n2\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        "\u{feff}가 1\r\n2\r\n".encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let variants = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into(),
        text.trim().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, variant) in variants.iter().enumerate() {
        sandbox.write(&format!("boj-1/내 예제/예제 {}.in", index + 8), variant);
        sandbox.write(&format!("boj-1/내 예제/예제 {}.out", index + 8), text);
        sandbox.write(&format!("boj-1/내 예제/답 {index}.IN"), text);
        sandbox.write(&format!("boj-1/내 예제/답 {index}.ans"), variant);
    }
    let ran = sandbox.pskit(&["test", "1", "--cases", "boj-1/내 예제"]).exits(0).says("10 of 10");
    assert!(ran.stdout.find("예제 9").unwrap() < ran.stdout.find("예제 10").unwrap());
    sandbox.write("boj-1/samples/1.out", b"\xb0\xa1\n");
    sandbox.pskit(&["test", "1"]).exits(2).says("1.out").says("save it as UTF-8");
}

#[test]
fn no_case_is_never_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", RIGHT);
    sandbox.pskit(&["test", "1", "--cases", "nowhere"]).exits(2).says("no cases in nowhere");
    sandbox.write("boj-1/samples/inner/1.in", "");
    sandbox.pskit(&["test", "1"]).exits(0).says("1 of 1 case passed\n");
    sandbox.write("archive/inner/1.in", "");
    sandbox.pskit(&["test", "1", "--cases", "archive"]).exits(2).says("archive/inner is a folder");

    sandbox.problem("boj-2", "", RIGHT);
    std::fs::remove_dir_all(sandbox.root.join("boj-2/samples")).unwrap();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-*\"]\n");
    sandbox.pskit(&["test"]).exits(2).says("no cases in");
    let test_allowing_none = || sandbox.pskit(&["test", "--allow-no-cases"]);
    test_allowing_none().exits(0).says("1 of 2 problems passed; compiled only: boj-2");
    sandbox.pskit(&["test", "2", "--allow-no-cases", "--cases", "typo"]).exits(2);
    sandbox.write("boj-2/src/main.rs", "fn main() { broken }");
    test_allowing_none().exits(1).says("CE ");
}

#[test]
fn an_input_without_an_answer_is_shown_and_never_accepted() {
    let sandbox = Sandbox::new();
    let sum = "let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", input.split_whitespace().map(|word| word.parse::<u8>().unwrap()).sum::<u8>());";
    sandbox.problem("boj-1", "", sum);
    sandbox.write("boj-1/samples/mine.in", "40 2");
    let both = sandbox.pskit(&["test", "1"]).exits(0).says("AC  1").says("RAN mine");
    both.says("output:\n      42").says("1 of 1 case passed, 1 input without an answer");
    let alone = sandbox.pskit(&["test", "1", "--case", "mine"]);
    alone.exits(2).says("42").says("no answer was checked").omits("AC").omits("passed");
    sandbox.write("boj-1/samples/mine.in", "x");
    sandbox.pskit(&["test", "1"]).exits(1).says("RE  mine");
}

#[test]
fn cases_are_chosen_by_name_or_by_path() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", ECHO);
    for (file, text) in [("boj-1/samples/2", "5"), ("boj-1/samples/3", "6"), ("boj-1/x/far", "7")] {
        sandbox.write(&format!("{file}.in"), text);
        sandbox.write(&format!("{file}.ans"), text);
    }
    let test = |one, other| sandbox.pskit(&["test", "1", "--case", one, "--case", other]);
    test("2", "boj-1/x/far.in").exits(0).says("AC  2").says("AC  far").says("2 of 2");
    test("3.in", "boj-1/samples/3.in").exits(0).says("AC  3").says("1 of 1");
    test("2", "4").exits(2).says("`4` is no case").says("1, 2, 3");
}

#[test]
fn only_the_problems_whose_bundles_hold_code_from_a_library_file_are_tested() {
    let sandbox = Sandbox::new();
    sandbox.package("common", "2021", "");
    sandbox.write("common/src/lib.rs", "pub mod bfs;\npub mod dfs;\npub mod unused;\n");
    let three = "/// ```\n/// fn main() {}\n/// ```\npub fn three() -> u8 { 3 }\n";
    for module in ["bfs", "dfs", "unused"] {
        sandbox.write(&format!("common/src/{module}.rs"), three);
    }
    let dependency = "[dependencies]\ncommon = { path = \"../common\" }";
    sandbox.problem("boj-1", dependency, "println!(\"{}\", common::bfs::three());");
    sandbox.problem("boj-2", dependency, "println!(\"{}\", common::dfs::three());");
    sandbox.write("boj-2/samples/1.out", "4");

    let bfs = "common/src/bfs.rs";
    let ran = sandbox.pskit(&["test", bfs]).exits(0).says("boj-1").omits("boj-2");
    ran.says("1 of 1 problem passed");
    let both = sandbox.pskit(&["test", bfs, "common/src/dfs.rs"]);
    both.exits(1).says("1 of 2 problems passed; not boj-2");
    let unused = sandbox.pskit(&["test", "common/src/unused.rs"]);
    unused.exits(2).says("no problem's bundle holds code from common/src/unused.rs");
    sandbox.pskit(&["test", bfs, "2"]).exits(2).says("is part of a library");

    // A program beside the library's files is still a program.
    sandbox.write("common/src/scratch.rs", "fn main() {}");
    sandbox.pskit(&["test", "common/src/scratch.rs"]).exits(2).says("no cases in");

    sandbox.write(bfs, "pub fn three() -> u8 { broken }");
    sandbox.pskit(&["test", bfs]).exits(1).says("CE ").says("not boj-1");
}
