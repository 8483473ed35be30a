//! What `submit` hands over, and when it refuses. `submit_warnings` has what it warns of.

use crate::support::Sandbox;

#[test]
fn failed_or_missing_cases_stop_it_unless_forced_and_a_compile_error_always_does() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"4\");");
    sandbox.pskit(&["submit", "1"]).exits(1).says("WA").omits("acmicpc");
    let check = |code, reason: &str| {
        let _ = std::fs::remove_dir_all(sandbox.root.join("target/pskit/submit"));
        sandbox.pskit(&["submit", "1", "--no-open"]).exits(code).says("--force");
        assert_eq!(sandbox.list("target/pskit/submit"), [""; 0]);
        sandbox.pskit(&["submit", "1", "--no-open", "--force"]).exits(0).says(reason);
        assert!(sandbox.read("target/pskit/submit/boj-1.rs").contains("println!(\"4\")"));
    };
    check(1, "the tests fail");
    for file in ["1.out", "1.in"] {
        std::fs::remove_file(sandbox.root.join("boj-1/samples").join(file)).unwrap();
        check(2, "no answer was checked");
    }
    sandbox.write("boj-1/src/main.rs", "fn main() { broken }");
    sandbox.pskit(&["submit", "1", "--no-open", "--force"]).exits(1).says("CE ").omits("wrote");
}

#[test]
fn the_tested_bundle_is_handed_over_with_or_without_a_desktop() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "// 한글\nprintln!(\"3\");");
    let ran = sandbox.pskit(&["submit", "1"]).exits(0).says("no clipboard");
    let ran = ran.says("target/pskit/submit/boj-1.rs").says("Rust 2021");
    ran.says("open https://acmicpc.net/submit/1");
    let bundle = sandbox.pskit(&["bundle", "1"]).exits(0).stdout;
    assert_eq!(sandbox.read("target/pskit/submit/boj-1.rs"), bundle);
    #[cfg(unix)]
    check_mock_desktop(&sandbox, &bundle);
}

/// Shell scripts stand in for the clipboard's programs and for the browser.
#[cfg(unix)]
fn check_mock_desktop(sandbox: &Sandbox, bundle: &str) {
    use crate::support::{PSKIT, run, wait_until};
    use std::os::unix::fs::PermissionsExt;
    let mocks = sandbox.root.join("target/mocks");
    for (name, script) in [
        ("chosen", "cat > chosen-clipboard"),
        ("pbcopy", "cat > clipboard"),
        ("xclip", "cat > clipboard"),
        ("browser", "echo \"$1\" >> visited"),
    ] {
        sandbox.write(&format!("target/mocks/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(mocks.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", mocks.display(), std::env::var("PATH").unwrap());
    let submit = |args: &[&str], copier: &str| {
        let mut command = sandbox.command(PSKIT, args);
        command.env("PATH", &path).env("DISPLAY", "mock").env("BROWSER", "browser");
        run(command.env("PSKIT_CLIPBOARD", copier), "").exits(0).says("copied");
    };
    submit(&["submit", "1", "--no-open"], "chosen");
    assert_eq!(sandbox.read("chosen-clipboard"), bundle);
    assert!(!sandbox.root.join("clipboard").exists());

    submit(&["submit", "1"], "");
    assert_eq!(sandbox.read("clipboard"), bundle);
    let visited = || std::fs::read_to_string(sandbox.root.join("visited")).unwrap_or_default();
    wait_until("the browser", || visited().ends_with('\n'));
    assert_eq!(visited(), "https://acmicpc.net/submit/1\n");
}

#[test]
fn each_problem_is_submitted_where_it_is_from() {
    let sandbox = Sandbox::new();
    let submit = |args: &[&str]| sandbox.pskit(&[&["submit"], args].concat()).exits(0);
    for (url, page) in [
        (
            "https://codeforces.com/problemset/problem/954/G?locale=ru",
            "https://codeforces.com/contest/954/submit?submittedProblemIndex=G",
        ),
        ("https://www.acmicpc.net/contest/problem/7/2", "https://acmicpc.net/contest/submit/7/2"),
        ("https://judge.example/p?id=5", "https://judge.example/p?id=5"),
    ] {
        sandbox.problem("boj-954", &format!("url = \"{url}\""), "println!(\"3\"); // -->");
        let printed = submit(&["954"]).says(&format!("open {page}\n")).all();
        assert_eq!(printed.contains("firewall"), url.contains("acmicpc"), "{printed}");
    }
    sandbox.write("boj-954/src/bin/p1001.rs", sandbox.read("boj-954/src/main.rs"));
    submit(&["boj-954/src/bin/p1001.rs"]).says("open https://acmicpc.net/submit/1001");
    let entry = "[package.metadata.cargo-compete.bin]\np1001 = { problem = \"https://atcoder.jp/contests/x/tasks/x_a\" }\n";
    sandbox.write("boj-954/Cargo.toml", sandbox.read("boj-954/Cargo.toml") + entry);
    submit(&["954", "--bin", "p1001"])
        .says("open https://atcoder.jp/contests/x/submit?taskScreenName=x_a")
        .says("pick the language Rust (rustc 1.89.0),");
}
