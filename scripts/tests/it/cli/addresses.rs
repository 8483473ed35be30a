//! Which problem a program is for: its `url`, the number in its path, and what `import` accepts.

use crate::support::Sandbox;

fn write_message(sandbox: &Sandbox, url: &str, title: &str) {
    let tests = [serde_json::json!({ "input": title, "output": "1" })];
    let message = serde_json::json!({ "name": title, "url": url, "tests": tests });
    sandbox.write("message.json", message.to_string());
}

#[test]
fn a_doubtful_address_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1001", "url = 'https://acmicpc.net/problem/1000'", "");
    sandbox.pskit(&["bundle", "1001"]).exits(0).says("is problem 1000, but its name says 1001");
    sandbox.replace("boj-1001/Cargo.toml", "https://acmicpc.net/problem/1000", "A+B");
    sandbox.pskit(&["bundle", "1001"]).exits(0).says("Cargo.toml: `url` is not a web address");
    sandbox.replace("boj-1001/Cargo.toml", "A+B", "acmicpc.net/problem/1001");
    sandbox.pskit(&["bundle", "1001"]).exits(0).omits("warning");

    sandbox.write("1753_1916.rs", "fn main() {}");
    sandbox.pskit(&["bundle", "1753_1916.rs"]).exits(0).says("could be problem 1753 or 1916");
    sandbox.write("1753_1916.ps.toml", "url = 'https://acmicpc.net/problem/1916'");
    sandbox.pskit(&["bundle", "1753_1916.rs"]).exits(0).omits("warning");
}

#[test]
fn the_number_in_a_folders_name_is_the_problems() {
    let sandbox = Sandbox::new();
    let file = "백준/Gold/12100.\u{2005}2048/2048.rs";
    sandbox.write(file, "fn main() {}");
    write_message(&sandbox, "https://acmicpc.net/problem/2048", "Hello");
    sandbox.pskit(&["import", file, "message.json"]).exits(2).says("problem 2048, not 12100");
}

#[test]
fn a_template_is_told_which_problem_it_is_for() {
    let sandbox = Sandbox::new();
    let setting = "[workspace.metadata.ps]\ntemplate = 'template.rs'\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + setting);
    sandbox.write("template.rs", "// {{name}}|{{title}}|{{url}}");
    write_message(&sandbox, "https://acmicpc.net/problem/1000", "A+B");
    sandbox.pskit(&["new", "--from", "message.json"]).exits(0);
    let solution = sandbox.read("boj-1000/src/main.rs");
    assert_eq!(solution, "// boj-1000|A+B|https://acmicpc.net/problem/1000");
    sandbox.pskit(&["new", "old/practice.rs"]).exits(0);
    assert_eq!(sandbox.read("old/practice.rs"), "// practice||");
}

#[test]
fn a_new_problem_starts_on_an_edition_that_its_judge_has() {
    let sandbox = Sandbox::new();
    write_message(&sandbox, "https://atcoder.jp/contests/abc400/tasks/abc400_a", "A - Party");
    sandbox.pskit(&["new", "--from", "message.json"]).exits(0);
    assert!(sandbox.read("at-abc400-a/Cargo.toml").contains("edition = \"2024\""));
    sandbox.pskit(&["new", "1000"]).exits(0);
    assert!(sandbox.read("boj-1000/Cargo.toml").contains("edition = \"2021\""));
}

#[test]
fn a_problem_is_created_and_found_by_its_address() {
    let sandbox = Sandbox::new();
    sandbox.pskit(&["test", "118A"]).exits(2).says("`new 118A` creates it");
    sandbox.pskit(&["new", "118A"]).exits(0).says("created cf-118a/src/main.rs");
    let url = "https://codeforces.com/contest/118/problem/A";
    assert_eq!(sandbox.setting("cf-118a", "url").as_str(), Some(url));
    for selector in ["118A", "118a", "CF-118A", url] {
        sandbox.pskit(&["test", selector]).exits(2).says("no cases in");
    }
    write_message(&sandbox, "https://codeforces.com/contest/118/problem/B", "B");
    sandbox.pskit(&["new", "118C", "--from", "message.json"]).exits(2).says("cf-118b, not cf-118c");

    let unknown = "https://judge.example/problems/stones";
    sandbox.pskit(&["new", unknown]).exits(0).says("judge-stones").says("no samples yet");
    write_message(&sandbox, unknown, "Stones");
    sandbox.pskit(&["new", "--from", "message.json"]).exits(0).omits("created");
    sandbox.pskit(&["new", unknown]).exits(2).says("judge-stones exists already");
}

#[test]
fn one_problem_has_one_crate_whatever_that_is_called() {
    let sandbox = Sandbox::new();
    sandbox.pskit(&["new", "https://doj.kr/ko/problems/71?contest=round9"]).exits(0);
    sandbox.problem("doj-ko-72", "url = 'https://doj.kr/ko/problems/72'", "");
    for (number, name) in [(71, "doj-71"), (72, "doj-ko-72")] {
        write_message(&sandbox, &format!("https://doj.kr/en/problems/{number}"), "Lemon");
        sandbox.pskit(&["new", "--from", "message.json"]).exits(0).says(name).omits("created");
    }
}
