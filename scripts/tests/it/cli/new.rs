//! `new`, its templates and its starters.

use crate::support::{PSKIT, Sandbox, frozen_workspace, run};

const PAGE: &str = include_str!("../../fixtures/page.html");

#[test]
fn a_new_problem_passes_clippy_and_rustfmt_with_or_without_common() {
    let lone_package = Sandbox::new();
    lone_package.write("Cargo.toml", "[package]\nname = \"mine\"\nedition = \"2021\"\n");
    lone_package.write("src/main.rs", "fn main() {}\n");
    for (sandbox, has_common) in
        [(Sandbox::with_common(&["boj-5212"]), true), (lone_package, false)]
    {
        let title = "\"a\" \\ b\n*/ fn x() {}\r\u{202e}'''";
        let message = serde_json::json!({ "name": title, "url": "https://acmicpc.net/problem/1000", "tests": [{ "input": "5", "output": "5" }] });
        sandbox.write("message.json", message.to_string());
        sandbox.pskit(&["new", "1000", "--from", "message.json"]).exits(0);
        sandbox.pskit(&["new", "1000", "--stress"]).exits(0).says("boj-1000/stress/generate.rs");
        sandbox.pskit(&["new", "1000", "--checker"]).exits(0).says("boj-1000/checker.rs");
        sandbox.pskit(&["new", "1001", "--stress", "--interactor"]).exits(0).omits("naive.rs");
        assert_eq!(sandbox.read("boj-1000/src/main.rs").contains("prelude"), has_common);
        assert_eq!(sandbox.setting("boj-1000", "title").as_str(), Some(title));
        assert_eq!(sandbox.read("boj-1000/Cargo.toml").contains("common"), has_common);
        assert_eq!(sandbox.list("boj-1000/stress").len(), if has_common { 2 } else { 3 });
        sandbox
            .cargo(&[
                "clippy",
                "-p",
                "boj-1000",
                "-p",
                "boj-1001",
                "--all-targets",
                "--",
                "-D",
                "warnings",
            ])
            .exits(0);
        sandbox
            .write("rustfmt.toml", std::fs::read(frozen_workspace().join("rustfmt.toml")).unwrap());
        sandbox.cargo(&["fmt", "--check", "-p", "boj-1000", "-p", "boj-1001"]).exits(0);
        sandbox.pskit(&["test", "1000"]).exits(0).says("AC  official-1");
    }
}

#[test]
fn a_new_problem_can_use_ac_library_whether_or_not_the_workspace_lists_it() {
    let solution = "use ac_library::Dsu;\nfn main() { println!(\"{}\", Dsu::new(3).size(0)); }";
    for sandbox in [Sandbox::with_common(&[]), Sandbox::new()] {
        sandbox.pskit(&["new", "1"]).exits(0);
        sandbox.write("boj-1/src/main.rs", solution);
        assert_eq!(sandbox.pskit(&["run", "1"]).exits(0).stdout, "1\n");
    }
}

#[test]
fn new_refuses_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    for name in ["Abc", "../1", "0", "01", "1e10", "99999999999999999999"] {
        sandbox.pskit(&["new", name]).exits(2).says("not a problem number");
    }
    sandbox.pskit(&["new", "target"]).exits(2).says("reserved");
    sandbox.write("page.html", PAGE);
    sandbox.pskit(&["new", "7", "--from", "page.html"]).exits(2).says("problem 90001, not 7");
    assert_eq!(sandbox.list("."), ["Cargo.lock", "Cargo.toml", "page.html", "target"]);
    assert_eq!(sandbox.list("target/pskit/tmp"), [""; 0]);
    sandbox.pskit(&["new", "7", "--stress"]).exits(0);
    sandbox.write("boj-7/src/main.rs", "mine");
    sandbox.pskit(&["new", "7"]).exits(2).says("boj-7 exists already");
    sandbox.pskit(&["new", "7", "--stress"]).exits(2).says("already");
    assert_eq!(sandbox.read("boj-7/src/main.rs"), "mine");
}

#[test]
fn the_users_template_is_the_solution_and_a_missing_one_leaves_nothing() {
    let sandbox = Sandbox::new();
    let setting = "[workspace.metadata.ps]\ntemplate = \"내 틀.rs\"\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + setting);
    sandbox.pskit(&["new", "1"]).exits(2).says("cannot read 내 틀.rs");
    assert!(!sandbox.root.join("boj-1").exists() && sandbox.list("target/pskit/tmp").is_empty());
    sandbox.write("내 틀.rs", "#![allow(unused)]\r\nfn main() {}\r\n");
    sandbox.pskit(&["new", "1"]).exits(0);
    assert_eq!(sandbox.read("boj-1/src/main.rs"), sandbox.read("내 틀.rs"));
}

#[test]
fn the_checker_works_as_it_is_and_never_replaces_another_rule() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "float-tolerance = 0.1", "println!(\"\\n 3\");");
    sandbox.pskit(&["new", "1", "--checker"]).exits(2).says("`float-tolerance` set");
    sandbox.replace("boj-1/Cargo.toml", "float-tolerance = 0.1", "");
    sandbox.pskit(&["new", "1", "--checker"]).exits(0);
    sandbox.pskit(&["new", "1", "--checker"]).exits(2).says("already");
    sandbox.write("boj-1/samples/2.in", "");
    sandbox.write("boj-1/samples/2.out", "4");
    sandbox.write("boj-1/samples/3.in", "");
    sandbox.write("boj-1/samples/3.out", "3 3");
    let ran = sandbox.pskit(&["test", "1"]).exits(1).says("AC  1");
    ran.says("WA  2").says("expected 4, found 3").says("WA  3").says("too few tokens");
}

#[test]
fn the_interactor_works_as_it_is() {
    let sandbox = Sandbox::new();
    let player = "let mut lines = std::io::stdin().lines().map(Result::unwrap);\n\
        let (mut low, mut high): (i64, i64) = (1, lines.next().unwrap().parse().unwrap());\n\
        while low < high { let mid = (low + high) / 2; println!(\"? {mid}\");\n\
        if lines.next().unwrap() == \">\" { low = mid + 1 } else { high = mid } }\n\
        println!(\"! {low}\");";
    sandbox.package("boj-1", "2021", "");
    sandbox.write("boj-1/src/main.rs", format!("fn main() {{ {player} }}"));
    sandbox.pskit(&["new", "1", "--interactor"]).exits(0);
    sandbox.pskit(&["test", "1"]).exits(0).says("AC  game");
}

#[test]
fn edit_opens_the_solution_and_a_missing_editor_loses_nothing() {
    let sandbox = Sandbox::new();
    let edit = |editor: &str| {
        let mut command = sandbox.command(PSKIT, &["new", "1", "--edit"]);
        run(command.env("VISUAL", editor).env("EDITOR", ""), "").exits(0)
    };
    edit("").says("created boj-1/src/main.rs").says("set VISUAL or EDITOR");
    edit("no-such-editor").says("cannot start `no-such-editor`");
    // The tool itself stands in for an editor, and shows which file it was given.
    sandbox.write("boj-1/src/main.rs", "fn main() {} // opened\n");
    sandbox.package("boj-1", "2021", "");
    edit(&format!("\"{PSKIT}\" bundle")).says("// opened");
}

#[test]
fn problems_made_at_once_all_become_members() {
    let sandbox = Sandbox::new();
    let padding = "# a long manifest widens the window\n".repeat(5000);
    sandbox.write("Cargo.toml", format!("[workspace]\nmembers = []\n{padding}"));
    let numbers = ["1", "2", "3", "4", "5", "6"];
    std::thread::scope(|scope| {
        for number in numbers {
            let sandbox = &sandbox;
            scope.spawn(move || sandbox.pskit(&["new", number]).exits(0));
        }
    });
    assert_eq!(sandbox.read("Cargo.toml").matches("\"boj-").count(), numbers.len());
}

#[cfg(target_os = "linux")]
#[test]
fn the_target_folder_may_be_on_another_disk() {
    let (sandbox, memory) = (Sandbox::new(), tempfile::tempdir_in("/dev/shm").unwrap());
    std::os::unix::fs::symlink(memory.path(), sandbox.root.join("target")).unwrap();
    sandbox.pskit(&["new", "1"]).exits(0);
    assert_eq!(sandbox.list("."), ["Cargo.lock", "Cargo.toml", "boj-1", "target"]);
}

#[test]
fn a_number_does_not_decide_the_judge() {
    let sandbox = Sandbox::new();
    let url = "https://codeforces.com/contest/954/problem/G";
    sandbox.write(
        "message.json",
        serde_json::json!({ "name": "G", "url": url, "tests": [] }).to_string(),
    );
    sandbox.pskit(&["new", "954", "--from", "message.json"]).exits(0);
    assert_eq!(sandbox.setting("boj-954", "url").as_str(), Some(url));
    assert!(!sandbox.read("boj-954/src/main.rs").contains("acmicpc"));
}

#[test]
fn starters_fit_beside_the_helpers_that_a_problem_has() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/stress/naive.cpp", "");
    sandbox.pskit(&["new", "1", "--stress"]).exits(0).says("generate.rs").omits("naive.rs");
    sandbox.pskit(&["new", "1", "--interactor"]).exits(0);
    sandbox.pskit(&["new", "1", "--checker"]).exits(0);
    assert_eq!(sandbox.setting("boj-1", "interactor").as_str(), Some("interactor.rs"));
    assert_eq!(sandbox.setting("boj-1", "checker").as_str(), Some("checker.rs"));
}

#[test]
fn the_solution_and_its_helpers_work_as_they_start() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.pskit(&["new", "1", "--stress", "--checker"]).exits(0);
    for file in ["src/main.rs", "stress/naive.rs"] {
        assert!(sandbox.read(&format!("boj-1/{file}")).contains("use common::prelude::*;"));
    }
    assert!(sandbox.read("boj-1/stress/generate.rs").contains("use common::random::Random;"));
    sandbox.replace("boj-1/stress/naive.rs", "todo!(\"solve the problem for n = {n}\");", "n");
    let rule = "let n: usize = input.read();\nif n == 0 { reject(\"n is zero\") }\n";
    sandbox.replace("boj-1/checker.rs", "while !answer", &format!("{rule}while !answer"));
    sandbox.pskit(&["stress", "1", "--runs", "3", "--seed", "1"]).exits(0);
    for (case, input, answer) in [("1", "3", "3"), ("2", "3", "4"), ("3", "0", "0")] {
        sandbox.write(&format!("boj-1/samples/{case}.in"), input);
        sandbox.write(&format!("boj-1/samples/{case}.out"), answer);
    }
    let report = sandbox.pskit(&["test", "1"]).exits(1).says("AC  1");
    report.says("expected 4, found 3").says("n is zero");
}

#[test]
fn an_interactive_starter_sends_each_line() {
    let sandbox = Sandbox::with_common(&[]);
    let message = serde_json::json!({
        "name": "Guess", "url": "https://acmicpc.net/problem/2", "interactive": true, "tests": [],
    });
    sandbox.write("message.json", message.to_string());
    sandbox.pskit(&["new", "2", "--from", "message.json"]).exits(0);
    assert!(sandbox.read("boj-2/src/main.rs").contains("flush_each_line();"));

    sandbox.pskit(&["new", "3"]).exits(0);
    sandbox.replace("boj-3/src/main.rs", "n: usize", "n: u8");
    let edited = sandbox.read("boj-3/src/main.rs");
    sandbox.pskit(&["new", "3", "--interactor"]).exits(0);
    assert_eq!(sandbox.read("boj-3/src/main.rs"), edited);

    sandbox.pskit(&["new", "1"]).exits(0);
    sandbox.pskit(&["new", "1", "--interactor"]).exits(0);
    let on_std = r#"let mut replies = std::io::stdin().lines().skip(1);
        for guess in 1..=n {
            println!("? {guess}");
            if replies.next().unwrap().unwrap() == "=" {
                return println!("! {guess}");
            }
        }"#;
    sandbox.replace("boj-1/src/main.rs", "println!(\"{n}\");", on_std);
    sandbox.pskit(&["test", "1"]).exits(0).says("AC  game");
}

#[test]
fn the_interactor_accepts_and_rejects() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.pskit(&["new", "1", "--interactor"]).exits(0);
    // This solution fails in a different way for each `n` below 3.
    let solution = r#"fn main() {
        let mut lines = std::io::stdin().lines().map(Result::unwrap);
        let n: i64 = lines.next().unwrap().parse().unwrap();
        match n {
            1 => return,
            2 => return println!("? x"),
            _ => {}
        }
        for guess in 1..=n {
            println!("? {guess}");
            if lines.next().unwrap() == "=" {
                return println!("! {guess}");
            }
        }
    }"#;
    sandbox.write("boj-1/src/main.rs", solution);
    sandbox.write("boj-1/samples/silent.in", "1 1");
    sandbox.write("boj-1/samples/garbled.in", "2 1");
    let report = sandbox.pskit(&["test", "1"]).exits(1).says("AC  game");
    report.says("WA  silent").says("ends early").says("WA  garbled").says("cannot parse x");
}
