//! Writing a bundle to a file, with `-o` or through a pipe.

use crate::support::Sandbox;

#[test]
fn a_bundle_replaces_an_unedited_bundle_and_nothing_else() {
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
    sandbox.write("Main.rs", sandbox.read("Main.rs") + "// and more work\n");
    let users = [
        "boj-2/src/main.rs",
        "Main.rs",
        "boj-1/stress/naive.rs",
        "lib/Cargo.toml",
        "boj-1/samples/1.in",
        "notes.txt",
    ];
    for file in users {
        let before = sandbox.read(file);
        bundle("1", file).exits(2).says(&format!("{file} exists, and may hold text of yours"));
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
