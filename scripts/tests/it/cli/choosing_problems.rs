//! Choosing problems, also those that are no package of their own: binaries, loose files and lone files.

use crate::support::{PSKIT, Sandbox, run};

const RIGHT: &str = "println!(\"3\");";

fn prints(value: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {value}); }}\n")
}

fn case(sandbox: &Sandbox, dir: &str, name: &str, answer: &str) {
    sandbox.write(&format!("{dir}/{name}.in"), "1\n");
    sandbox.write(&format!("{dir}/{name}.out"), answer);
}

fn message(sandbox: &Sandbox, url: &str, answer: &str) {
    let tests = [serde_json::json!({ "input": "1\n", "output": answer })];
    let json = serde_json::json!({ "name": "T", "url": url, "timeLimit": 1234, "tests": tests });
    sandbox.write("message.json", json.to_string());
}

#[test]
fn a_contest_has_a_problem_in_each_binary_and_a_broken_one_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.package("abc", "2021", "[[bin]]\nname = \"abc-a\"\npath = \"src/bin/a.rs\"\n");
    sandbox.write("abc/build.rs", "fn main() { println!(\"cargo:rustc-env=ONE=1\"); }");
    sandbox.write("abc/src/bin/a.rs", prints("env!(\"ONE\")"));
    sandbox.write("abc/src/bin/b/main.rs", prints("2"));
    sandbox.write("abc/src/bin/c.rs", "fn main() { half written");
    sandbox.pskit(&["bundle", "abc"]).exits(2).says("--bin: abc-a, b, c");
    sandbox.pskit(&["bundle", "abc", "--bin", "z"]).exits(2).says("no binary `z`");

    message(&sandbox, "https://atcoder.jp/contests/abc1/tasks/abc1_a", "1\n");
    sandbox.pskit(&["import", "abc/src/bin/a.rs", "message.json"]).exits(0);
    run(&mut sandbox.command(PSKIT, &["import", "abc", "--bin", "b", "-"]), "1\n%%\n2\n").exits(0);
    assert_eq!(sandbox.list("abc/samples"), ["a", "b"]);
    sandbox.pskit(&["test", "abc", "--bin", "a"]).exits(0).says("1234 ms").says("AC  official-1");
    sandbox.pskit(&["test", "--bin", "b"]).exits(0).says("2000 ms").says("AC  pasted");
    for args in [&["test"][..], &["test", "abc"]] {
        sandbox.pskit(args).exits(0).says("2 of 2 problems passed");
    }
    sandbox.pskit(&["bundle", "abc/src/bin/c.rs"]).exits(1).says("c.rs:1");

    sandbox.write("abc/src/main.rs", prints("\"Hello, world!\""));
    let placeholder = sandbox.pskit(&["bundle", "abc"]).exits(0);
    assert!(placeholder.stderr.contains("abc/src/main.rs; --bin"), "{}", placeholder.stderr);
}

#[test]
fn a_second_attempt_shares_the_cases_until_it_is_given_another_problem() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1000", "time-limit-ms = 700\nmemory-limit-mb = 64", "println!(\"3\");");
    sandbox.write("boj-1000/src/bin/slow.rs", prints("4"));
    sandbox.write("boj-1000/src/bin/slow.ps.toml", "time-limit-ms = 9000 # mine\n");
    let slow = "boj-1000/src/bin/slow.rs";
    sandbox.pskit(&["test", slow]).exits(1).says("(9000 ms, 64 MB)").says("WA  1");
    sandbox.pskit(&["test"]).exits(0).says("(700 ms, 64 MB)");

    let manifest = sandbox.read("boj-1000/Cargo.toml");
    message(&sandbox, "https://acmicpc.net/problem/1001", "4\n");
    sandbox.pskit(&["import", slow, "message.json"]).exits(0);
    sandbox.pskit(&["test", slow]).exits(0).says("1 of 1 case");
    assert_eq!(sandbox.read("boj-1000/Cargo.toml"), manifest);
    assert!(
        sandbox.read("boj-1000/src/bin/slow.ps.toml").starts_with("time-limit-ms = 1234 # mine\n")
    );
    sandbox.write("boj-1000/src/bin/slow.ps.toml", "time-limit = 1");
    sandbox.pskit(&["test", slow]).exits(2).says("slow.ps.toml: unknown key `time-limit`");
}

#[test]
fn a_loose_file_uses_the_crates_of_the_workspace() {
    let sandbox = Sandbox::first_release(&["boj-5212"]);
    let body = "fn main() { proconio::input! { n: usize } \
        println!(\"{}\", common::grid::Grid::from_fn(n, n, |_| 0).rows()); }";
    sandbox.write("old/1000.rs", body);
    case(&sandbox, "old/samples/1000", "one", "1\n");
    sandbox.pskit(&["test", "old/1000.rs"]).exits(0).says("AC  one").omits("warning");
    sandbox.pskit(&["test"]).exits(0).says("2 of 2 problems passed");
    message(&sandbox, "https://acmicpc.net/problem/1001", "1\n");
    sandbox.pskit(&["import", "old/1000.rs", "message.json"]).exits(2).says("1001, not 1000");
    sandbox.write("old/1000.rs", "fn main() {\n    missing();\n}\n");
    sandbox.pskit(&["test", "old/1000.rs"]).exits(1).says("CE").says("1000.rs:2:5");
}

#[test]
fn a_lone_file_needs_no_cargo_project() {
    let sandbox = Sandbox::new();
    for file in ["Cargo.toml", "Cargo.lock"] {
        std::fs::remove_file(sandbox.root.join(file)).unwrap();
    }
    sandbox.pskit(&["test"]).exits(2).says("name a .rs file");
    sandbox.pskit(&["test", "풀이.rs"]).exits(2).says("there is no file 풀이.rs");
    message(&sandbox, "https://codeforces.com/contest/4/problem/A", "1\n");
    sandbox.pskit(&["new", "풀이.rs", "--from", "message.json", "--checker"]).exits(0);
    sandbox.pskit(&["test", "풀이.rs"]).exits(0).says("AC  official-1");
    let made = ["checkers", "message.json", "samples", "target", "풀이.ps.toml", "풀이.rs"];
    assert_eq!(sandbox.list("."), made);
}

#[test]
fn features_choose_code_and_dependencies() {
    let sandbox = Sandbox::new();
    sandbox.package("extra", "2021", "");
    sandbox.write("extra/src/lib.rs", "pub const WORD: &str = \"from-extra\";");
    let more = "[dependencies]\nextra = { path = \"../extra\", optional = true }\n\
        [features]\ndefault = [\"local\"]\nlocal = []\n\
        [[bin]]\nname = \"gated\"\npath = \"src/main.rs\"\nrequired-features = [\"local\"]\n";
    sandbox.package("app", "2021", more);
    sandbox.write(
        "app/src/main.rs",
        "fn main() { #[cfg(feature = \"extra\")] print!(\"{}\", extra::WORD); print!(\"{}\", cfg!(feature = \"local\")); }",
    );
    case(&sandbox, "app/samples", "1", "from-extratrue\n");
    sandbox.pskit(&["test", "app", "--features", "extra"]).exits(0);
    sandbox.pskit(&["test", "app"]).exits(1).says("WA");
    sandbox.pskit(&["test", "app", "--no-default-features"]).exits(2).says("--features local");
    sandbox.replace("app/Cargo.toml", "required-features = [\"local\"]\n", "");
    case(&sandbox, "app/samples", "1", "false\n");
    sandbox.pskit(&["test", "app", "--no-default-features"]).exits(0);
    sandbox.pskit(&["test", "app", "--features", "none"]).exits(2).says("none");
}

#[test]
fn every_problem_is_tested_past_a_failing_one() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-2", "", RIGHT);
    sandbox.problem("boj-10", "", RIGHT);
    sandbox.pskit(&["test"]).exits(0).says("2 of 2 problems passed");
    // What CI relies on: a new folder is found, and a wrong expected output fails the run.
    sandbox.problem("boj-1", "", RIGHT);
    sandbox.write("boj-1/samples/1.out", "4\n");
    sandbox.problem("boj-3", "time-limit-ms = 100", "loop {}");
    sandbox.pskit(&["test"]).exits(1).says("2 of 4 problems passed; not boj-1, boj-3");
    sandbox.problem("boj-4", "time-limit = 1", RIGHT);
    sandbox
        .pskit(&["test"])
        .exits(2)
        .says("unknown key `time-limit`")
        .says("2 of 5 problems passed");
}

#[test]
fn a_problem_is_a_number_a_name_a_folder_or_where_you_stand() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1234", "", RIGHT);
    sandbox.problem("folder", "", RIGHT);
    sandbox.replace("folder/Cargo.toml", "\"folder\"", "\"renamed\"");
    for selector in ["1234", "boj-1234", "./boj-1234/", "renamed", "folder"] {
        sandbox.pskit(&["test", selector]).exits(0).says("1 of 1 case");
    }
    let inside =
        run(sandbox.command(PSKIT, &["test"]).current_dir(sandbox.root.join("folder/src")), "");
    inside.exits(0).says("renamed").omits("boj-1234");
    sandbox.pskit(&["test", "1243"]).exits(2).says("did you mean boj-1234?");
    sandbox.pskit(&["bundle"]).exits(2).says("name a problem");
    run(sandbox.command(PSKIT, &["test", "1234"]).env("RUSTC", "no-such-rustc"), "")
        .exits(2)
        .says("cannot run no-such-rustc");
}

#[test]
fn cases_in_another_tools_folder_are_named_with_a_command_that_can_be_pasted() {
    let sandbox = Sandbox::new();
    sandbox.write("1000 - Sum.rs", prints("3"));
    case(&sandbox, "tests/1000 - Sum", "001", "3\n");
    let ran = sandbox.pskit(&["test", "1000 - Sum.rs"]).exits(2);
    ran.says("`import \"1000 - Sum.rs\" \"tests/1000 - Sum\"` copies them");
}
