//! Handing the file over: `submit` and `bundle -o`.

use crate::support::{PSKIT, Sandbox, run};

#[test]
fn submit_stops_when_a_test_fails() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"4\");");
    sandbox.pskit(&["submit", "1"]).exits(1).says("WA").omits("acmicpc");
    assert_eq!(sandbox.list("target/pskit/submit"), [""; 0]);
}

// Elsewhere there is always a clipboard, and a test must not overwrite it.
#[cfg(target_os = "linux")]
#[test]
fn submit_hands_over_the_tested_bundle_with_or_without_a_desktop() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "// 한글\n// a --> b, Document.Cookie\nprintln!(\"3\");");
    let ran = sandbox
        .pskit(&["submit", "1"])
        .exits(0)
        .says("no clipboard")
        .says("target/pskit/submit/boj-1.rs")
        .says("Rust 2021");
    ran.says("open https://acmicpc.net/submit/1")
        .says("line 3 of the bundle (boj-1/src/main.rs:3) holds `-->`")
        .says("`Document.Cookie`");
    let bundle = sandbox.pskit(&["bundle", "1"]).stdout;
    assert_eq!(sandbox.read("target/pskit/submit/boj-1.rs"), bundle);

    let mocks = sandbox.root.join("target/mocks");
    for (name, script) in [("xclip", "cat > clipboard"), ("browser", "echo \"$1\" >> visited")] {
        sandbox.write(&format!("target/mocks/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(mocks.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", mocks.display(), std::env::var("PATH").unwrap());
    for args in [&["submit", "1", "--no-open"][..], &["submit", "1"]] {
        let desktop = [("PATH", &*path), ("DISPLAY", "mock"), ("BROWSER", "browser")];
        run(sandbox.command(PSKIT, args).envs(desktop).env_remove("PSKIT_CLIPBOARD"), "")
            .exits(0)
            .says("copied");
    }
    crate::support::wait_until("the browser", || sandbox.root.join("visited").exists());
    assert_eq!(
        [sandbox.read("clipboard"), sandbox.read("visited")],
        [&*bundle, "https://acmicpc.net/submit/1\n"]
    );
}

#[test]
fn a_bundle_replaces_an_earlier_bundle_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.package("lib", "2021", "");
    sandbox.write("lib/src/lib.rs", "pub const N: u8 = 3;");
    sandbox.problem("boj-1", "[dependencies]\nlib = { path = \"../lib\" }", "dbg!(lib::N);");
    sandbox.problem("boj-2", "", "");
    sandbox.write("boj-1/stress/naive.rs", "fn main() {}");
    sandbox.write("notes.txt", "mine");
    let bundle = |problem, file| sandbox.pskit(&["bundle", problem, "-o", file]);
    for problem in ["2", "1", "2", "1"] {
        bundle(problem, "Main.rs").exits(0);
    }
    std::fs::remove_dir_all(sandbox.root.join("target")).unwrap();
    sandbox.problem("boj-3", "", "");
    sandbox.write("boj-3/src/main.rs", sandbox.read("Main.rs") + "// and more work\n");
    bundle("2", "Main.rs").exits(0);
    let users = [
        "boj-2/src/main.rs",
        "boj-3/src/main.rs",
        "boj-1/stress/naive.rs",
        "lib/Cargo.toml",
        "boj-1/samples/1.in",
        "notes.txt",
    ];
    for file in users {
        let before = sandbox.read(file);
        bundle("1", file).exits(2).says(&format!("{file} exists, and is not an earlier bundle"));
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn piping_a_korean_bundle_warns_only_on_windows() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "// 한글");
    assert_eq!(
        sandbox.pskit(&["bundle", "1"]).exits(0).stderr.contains("-o Main.rs"),
        cfg!(windows)
    );
    sandbox.pskit(&["bundle", "1", "-o", "Main.rs"]).exits(0).omits("warning");
}

// Elsewhere `submit` would overwrite the real clipboard.
#[cfg(target_os = "linux")]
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
        let said = submit(&["954"]).says(&format!("open {page}\n")).all();
        assert_eq!(said.contains("firewall"), url.contains("acmicpc"), "{said}");
    }
    sandbox.write("boj-954/src/bin/p1001.rs", sandbox.read("boj-954/src/main.rs"));
    submit(&["boj-954/src/bin/p1001.rs"]).says("open https://acmicpc.net/submit/1001");
    let entry = "[package.metadata.cargo-compete.bin]\np1001 = { problem = \"https://atcoder.jp/contests/x/tasks/x_a\" }\n";
    sandbox.write("boj-954/Cargo.toml", sandbox.read("boj-954/Cargo.toml") + entry);
    submit(&["954", "--bin", "p1001"])
        .says("open https://atcoder.jp/contests/x/submit?taskScreenName=x_a");
}

#[test]
fn codeforces_has_its_own_cfg_and_source_limit() {
    let sandbox = Sandbox::new();
    let limit = "[workspace.metadata.ps]\nsource-limit-kb = 512\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + limit);
    let url = "url = \"https://codeforces.com/contest/1/problem/A\"";
    let body = "println!(\"{}\", if cfg!(ONLINE_JUDGE) { 3 } else { 0 });";
    for (settings, on_codeforces) in [(url, true), ("", false)] {
        sandbox.problem("boj-1", settings, body);
        sandbox.pskit(&["test", "1"]).exits(if on_codeforces { 0 } else { 1 }).omits("warning");
        sandbox.problem("boj-1", settings, &"// a long comment\n".repeat(4000));
        sandbox.pskit(&["bundle", "1"]).exits(if on_codeforces { 2 } else { 0 });
    }
}

#[test]
fn help_version_and_completions_need_no_workspace() {
    let pskit = |args: &[&str]| {
        run(std::process::Command::new(PSKIT).args(args).current_dir(std::env::temp_dir()), "")
    };
    pskit(&["--help"]).exits(0).says("Examples:");
    pskit(&["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        pskit(&["completions", shell]).exits(0).says("minify");
    }
}
