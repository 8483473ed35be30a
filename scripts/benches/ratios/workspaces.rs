//! Makes the workspaces that are measured. They hold today's `common` and solutions.

use crate::support::{Binary, Sandbox, copy_tree, repository};

pub const PROBLEMS: [&str; 3] = ["boj-17086", "boj-5212", "boj-17135"];
const A_PLUS_B: &str =
    "fn main() {\n    proconio::input! { a: i64, b: i64 }\n    println!(\"{}\", a + b);\n}\n";

/// Copies the repository's workspace, without the tool.
pub fn shipped() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["Cargo.toml", "Cargo.lock", "common"].into_iter().chain(PROBLEMS) {
        copy_tree(&repository().join(name), &sandbox.root.join(name));
    }
    sandbox
}

/// Copies the repository with the tool and its alias. The first `cargo ps` there builds the tool.
pub fn checkout() -> Sandbox {
    let sandbox = shipped();
    for name in [".cargo", "scripts"] {
        copy_tree(&repository().join(name), &sandbox.root.join(name));
    }
    sandbox
}

/// Adds `boj-NUMBER` as a copy of `boj-5212`.
pub fn copy_problem(sandbox: &Sandbox, number: u32) {
    let manifest = sandbox.read("boj-5212/Cargo.toml").replace("5212", &number.to_string());
    copy_tree(&sandbox.root.join("boj-5212"), &sandbox.root.join(format!("boj-{number}")));
    sandbox.write(&format!("boj-{number}/Cargo.toml"), manifest);
}

/// Adds `boj-NUMBER` with this solution, and returns its name.
pub fn add_problem(sandbox: &Sandbox, number: &str, source: &str) -> String {
    sandbox.pskit(&["new", number]).exits(0);
    sandbox.write(&format!("boj-{number}/src/main.rs"), source);
    format!("boj-{number}")
}

/// Compiles the problem's bundle with `rustc -O`.
pub fn bundled(sandbox: &Sandbox, problem: &str) -> Binary {
    Binary::compile(&sandbox.pskit(&["bundle", problem]).exits(0).stdout, "2021")
}

/// Makes the shipped workspace with one more problem: `boj-1000` on plain proconio, with 100 cases.
pub fn with_a_plus_b() -> Sandbox {
    let sandbox = shipped();
    add_problem(&sandbox, "1000", A_PLUS_B);
    for n in 0..100 {
        sandbox.write(&format!("boj-1000/samples/{n}.in"), format!("{n} 1\n"));
        sandbox.write(&format!("boj-1000/samples/{n}.out"), format!("{}\n", n + 1));
    }
    sandbox
}
