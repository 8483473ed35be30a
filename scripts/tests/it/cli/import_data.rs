//! `import` of published test data: folders, zips, and the files of one case.

use crate::support::{PSKIT, Ran, Sandbox, lacks_tool, run};
use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

/// A workspace with the problem `1`, which has no cases.
fn empty_problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("boj-1", "2021", "");
    sandbox.write("boj-1/src/main.rs", "fn main() {}");
    sandbox
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn import_folder(sandbox: &Sandbox, files: &[(&str, &str)]) -> Ran {
    for (path, content) in files {
        sandbox.write(&format!("boj-1/받은 자료/{path}"), content);
    }
    sandbox.pskit(&["import", "1", "boj-1/받은 자료"])
}

fn import_zip(sandbox: &Sandbox, zip: &[u8]) -> Ran {
    sandbox.write("자료.ZIP", zip);
    sandbox.pskit(&["import", "1", "자료.ZIP"])
}

/// Each stored file, as `NAME=CONTENT` without the last line break.
fn stored(sandbox: &Sandbox) -> Vec<String> {
    let mut files = Vec::new();
    for name in sandbox.cases("boj-1/samples") {
        let content = sandbox.read(&format!("boj-1/samples/{name}"));
        files.push(format!("{name}={}", content.strip_suffix('\n').unwrap_or(&content)));
    }
    files
}

#[test]
fn every_layout_imports_from_a_folder_and_from_a_zip() {
    for (input, answer) in [
        ("data/secret/group/1.in", "data/secret/group/1.ans"),
        ("1.IN", "1.sol"),
        ("tests/1", "tests/1.a"),
        ("top/in/1.txt", "top/out/1.txt"),
        ("input/input1.txt", "output/output1.txt"),
        ("1.in.txt", "1.out.txt"),
        ("I.1", "O.1"),
    ] {
        let files = [(input, "\u{feff}1 2\r\n"), (answer, "3"), ("__MACOSX/._1.in", "\0")];
        let sandbox = empty_problem();
        import_zip(&sandbox, &zip_of(&files)).exits(0).says("1 added").omits("skipped");
        assert_eq!(stored(&sandbox), ["imported-1.in=1 2", "imported-1.out=3"], "{input}");
        import_folder(&sandbox, &files).exits(0).says("0 added, 1 there already");
    }
}

#[test]
fn a_whole_contest_is_refused() {
    let sandbox = empty_problem();
    let contest = zip_of(&[("2024/apples/data/1.in", "1"), ("2024/bridges/data/1.in", "2")]);
    import_zip(&sandbox, &contest).exits(2).says("several tasks: apples, bridges");
    assert_eq!(stored(&sandbox), [""; 0]);
}

#[test]
fn files_that_are_left_out_are_named() {
    let files = [("1.in", "1"), ("1.res", "2"), ("2.out", "3")];
    let imported = import_folder(&empty_problem(), &files).exits(0).says("1 with no answer");
    assert!(imported.stdout.contains("1.res") && imported.stderr.contains("2.out"));
    import_folder(&empty_problem(), &[("notes.pdf", "")]).exits(2).says("notes.pdf");
}

#[test]
fn cases_in_one_import_neither_repeat_nor_take_each_others_names() {
    let sandbox = empty_problem();
    sandbox.write("boj-1/samples/Imported-a.out", "mine");
    let files = [("a.in", "1"), ("a.out", "1"), ("a-2.in", "2"), ("b.in", "1"), ("b.out", "1")];
    import_folder(&sandbox, &files).exits(0).says("2 added, 1 there already");
    assert_eq!(
        stored(&sandbox),
        ["Imported-a.out=mine", "imported-a-2-2.in=2", "imported-a-2.in=1", "imported-a-2.out=1"]
    );
}

#[test]
fn importing_again_completes_a_case_and_warns_of_a_second_answer() {
    let sandbox = empty_problem();
    sandbox.write("boj-1/samples/mine.in", "1");
    sandbox.write("boj-1/samples/imported-2.out", "4");
    let files = [("1.in", "1"), ("1.out", "2"), ("2.in", "3"), ("2.out", "4")];
    import_folder(&sandbox, &files).exits(0).says("1 given the missing answer").omits("warning");
    assert_eq!(
        stored(&sandbox),
        ["imported-2.in=3", "imported-2.out=4", "mine.in=1", "mine.out=2"]
    );
    import_folder(&sandbox, &[("1.out", "5")])
        .exits(0)
        .says("warning: the cases `imported-1` and `mine` have the same input");
    assert_eq!(sandbox.read("boj-1/samples/mine.out"), "2\n");
}

#[test]
fn one_case_imports_from_its_files() {
    let sandbox = empty_problem();
    for (name, content) in [
        ("big.in", "1"),
        ("big.out", "2"),
        ("input.txt", "3"),
        ("output.txt", "4"),
        ("반례", "[5]"),
    ] {
        sandbox.write(name, content);
    }
    let import = |files: &[&str]| sandbox.pskit(&[&["import", "1"], files].concat());
    import(&["big.out"]).exits(2).says("looks like an answer");
    import(&["big.out", "big.in"]).exits(2).says("give the input first");
    import(&["big.in", "absent"]).exits(2).says("cannot read absent");
    import(&["big.in"]).exits(0).says("the answer is big.out");
    import(&["반례"]).exits(0).says("1 with no answer");
    import(&["input.txt"]).exits(0).says("output.txt was not taken");
    let mut inside = sandbox.command(PSKIT, &["import", "../input.txt", "../output.txt"]);
    run(inside.current_dir(sandbox.root.join("boj-1")), "").exits(0);
    assert_eq!(
        stored(&sandbox),
        [
            "imported-big.in=1",
            "imported-big.out=2",
            "imported-case.in=3",
            "imported-case.out=4",
            "imported-반례.in=[5]"
        ]
    );
}

#[test]
fn no_entry_of_a_zip_leaves_the_folder_of_cases() {
    let sandbox = empty_problem();
    let files = [("../../1.in", "1"), ("/2.in", "2"), ("..\\..\\3.in", "3"), ("C:4.in", "4")];
    import_zip(&sandbox, &zip_of(&files)).exits(0);
    assert_eq!(
        stored(&sandbox),
        ["imported-1.in=1", "imported-2.in=2", "imported-3.in=3", "imported-C-4.in=4"]
    );
    assert_eq!(sandbox.list(""), ["Cargo.lock", "Cargo.toml", "boj-1", "target", "자료.ZIP"]);
}

/// Changes the unpacked size that the zip's directory states for its last entry.
fn with_stated_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    const SIZE_OFFSET: usize = 24;
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + SIZE_OFFSET..][..4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn a_broken_or_oversized_zip_is_refused_and_adds_nothing() {
    let sandbox = empty_problem();
    let good = zip_of(&[("1.in", "1"), ("2.in", &"2 ".repeat(1000))]);
    for (zip, cause) in [
        (good[..good.len() / 2].to_vec(), "damaged or incomplete"),
        (with_stated_size(good.clone(), 10), "damaged"),
        (with_stated_size(good.clone(), 2 << 30), "larger than the limit of 1024 MB"),
        (zip_of(&[("1.in", "1"), ("2.in", "\0")]), "cannot read 2.in"),
        (zip_of(&[("1.in", "1"), ("1.out", ""), ("1.sol", "")]), "belong to the same case"),
    ] {
        import_zip(&sandbox, &zip).exits(2).says("cannot import 자료.ZIP").says(cause);
        assert_eq!(stored(&sandbox), [""; 0]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_zip_with_too_many_files_is_refused() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..=50_000 {
        zip.add_directory(number.to_string(), SimpleFileOptions::default()).unwrap();
    }
    let zip = zip.finish().unwrap().into_inner();
    import_zip(&empty_problem(), &zip).exits(2).says("more than the limit of 50000 files");
}

#[test]
fn an_answer_under_another_name_is_used_or_named() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    for name in ["2.in", "2.sol", "3.in", "3.A", "4.in", "4.res", "1.output", "output5.txt"] {
        sandbox.write(&format!("boj-1/samples/{name}"), "11");
    }
    sandbox.write("boj-1/samples/notes.txt", "");
    sandbox.write("boj-1/samples/make_input.py", "");
    let ran = sandbox.pskit(&["test", "1"]).exits(1).says("AC  1").says("WA  2").says("WA  3");
    let ran = ran.says("4.res is not").says("1.output is not").says("output5.txt is not");
    ran.omits("notes.txt").omits("make_input.py").omits("2.sol");
}

#[test]
fn a_subfolder_of_cases_is_not_skipped_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    sandbox.write("boj-1/samples/group2/deep/1.in", "2");
    sandbox.write("boj-1/samples/other/1.in", "2");
    sandbox.write("boj-1/other.rs", "fn main() {}");
    sandbox
        .pskit(&["test", "1"])
        .exits(0)
        .says("group2 is a folder, and is skipped")
        .omits("other");
}

/// Lists what `git add --all` would add.
fn untracked(sandbox: &Sandbox) -> Ran {
    let arguments = ["-c", "core.quotepath=off", "ls-files", "--others", "--exclude-standard"];
    run(&mut sandbox.command("git", &arguments), "").exits(0)
}

#[test]
fn in_any_repository_git_ignores_what_was_imported_and_keeps_the_users_own_files() {
    if lacks_tool("git", "--version") {
        return;
    }
    let sandbox = empty_problem();
    run(&mut sandbox.command("git", &["init", "--quiet"]), "").exits(0);
    sandbox.write(".gitignore", "target");
    sandbox.write("boj-1/samples/mine.in", "0");
    import_zip(&sandbox, &zip_of(&[("1.in", "1")])).exits(0).says("자료.ZIP is now in .gitignore");
    import_folder(&sandbox, &[("2.in", "2")]).exits(0);
    for file in ["tests/1.in", "tests/mine.rs", "added/1.in", "added/2.in"] {
        sandbox.write(file, "0");
    }
    run(&mut sandbox.command("git", &["add", "added/1.in"]), "").exits(0);
    for own_folder in ["boj-1", "boj-1/samples", "tests", "added"] {
        sandbox.pskit(&["import", "1", own_folder]).exits(0).omits(".gitignore");
    }
    sandbox.write("[1] A+B.htm", include_str!("../../fixtures/page.html"));
    sandbox.write("[1] A+B_files/logo.png", "");
    sandbox.pskit(&["new", "--from", "[1] A+B.htm"]).exits(0);
    assert!(sandbox.root.join("boj-90001/samples/official-1.in").exists());

    let files = untracked(&sandbox).says("mine.in").says("boj-90001/src/main.rs");
    files.omits("imported").omits("official").omits("자료").omits("A+B").omits("target");
}

#[test]
fn a_private_repository_can_keep_imported_cases() {
    if lacks_tool("git", "--version") {
        return;
    }
    let sandbox = empty_problem();
    run(&mut sandbox.command("git", &["init", "--quiet"]), "").exits(0);
    sandbox.write(".gitignore", "*.ZIP\r\n!**/samples/**/imported-*\r\n");
    import_zip(&sandbox, &zip_of(&[("1.in", "1")])).exits(0).omits(".gitignore");
    untracked(&sandbox).says("imported-1.in");
}
