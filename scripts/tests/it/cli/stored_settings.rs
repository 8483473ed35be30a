//! What users stored with an earlier release must still open, with the same meaning.

use crate::support::Sandbox;

/// Each program prints an answer that is right only under the setting beside it.
#[test]
fn a_workspace_in_the_second_format_opens_whole() {
    let sandbox = Sandbox::new();
    let workspace_settings = "[workspace.metadata.ps]\ntemplate = 'mine.rs'\nsource-limit-kb = 9\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + workspace_settings);
    sandbox.write("mine.rs", "fn main() { println!(\"{{}}\"); }\n");

    let settings = "title = '예 아니오'\nurl = 'https://www.acmicpc.net/problem/1000'\n\
        time-limit-ms = 9000\nmemory-limit-mb = 99\nignore-case = true\nfloat-tolerance = 1e-2";
    sandbox.problem("boj-1000", settings, "println!(\"yes 3.001\");");
    sandbox.write("boj-1000/samples/1.out", "YES 3\n");

    sandbox.write("boj-1000/src/bin/game.rs", "fn main() { println!(\"hello\"); }");
    sandbox
        .write("boj-1000/src/bin/game.ps.toml", "\u{feff}interactor = 'interactors/game.rs'\r\n");
    sandbox.write("boj-1000/samples/game/first.in", "1\n");
    sandbox.write(
        "boj-1000/interactors/game.rs",
        "fn main() { assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), \"hello\"); }",
    );

    let ran = sandbox.pskit(&["test"]).exits(0).says("2 of 2 problems passed").omits("warning");
    ran.says("예 아니오").says("(9000 ms, 99 MB)").says("AC  1").says("AC  first");
    sandbox.pskit(&["new", "1001"]).exits(0);
    assert_eq!(sandbox.read("boj-1001/src/main.rs"), sandbox.read("mine.rs"));
}
