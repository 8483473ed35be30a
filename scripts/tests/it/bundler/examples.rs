//! The three solutions that come with the project, on the real `common` and with their real generators.

use crate::support::{Binary, Sandbox, copy_tree, repository};

/// A workspace with a copy of one example, or `None` if the solver has removed that example.
fn with_example(name: &str) -> Option<Sandbox> {
    let example = repository().join(name);
    if !example.exists() {
        eprintln!("skipped, as {name} has been removed");
        return None;
    }
    let sandbox = Sandbox::with_common(&[]);
    copy_tree(&example, &sandbox.root.join(name));
    Some(sandbox)
}

/// Checks the bundle of an example on one input, saved in each way that people save files.
fn check_bundle(name: &str, input: &str, answer: &str) {
    let Some(sandbox) = with_example(name) else { return };
    let bundled = sandbox.pskit(&["bundle", name, "--verbose"]).exits(0).says("pruned by rustc");
    let source = sandbox.read(&format!("{name}/src/main.rs"));
    let (heading, rest) = source.split_once("#[macro_use]\nextern crate common;").unwrap();
    let (code, _tests) = rest.split_once("#[cfg(test)]").unwrap();
    assert!(bundled.stdout.starts_with(heading) && bundled.stdout.contains(code.trim()));
    let binary = Binary::compile(&bundled.stdout, "2021");
    assert_eq!(binary.warnings, "");
    for untidy in [
        input.to_owned(),
        format!("\u{feff}{input}"),
        input.replace('\n', "\r\n"),
        input.replace('\n', "  \n"),
        format!("\n{}", input.replace('\n', "\n\n")),
        input.trim_end().to_owned(),
        format!("{input}1\n"),
    ] {
        assert_eq!(binary.run(&untidy).exits(0).stdout, answer, "{untidy:?}");
    }
    let with_stray_bytes = [input.as_bytes(), b"\x1a\xff"].concat();
    assert_eq!(binary.run(with_stray_bytes).exits(0).stdout, answer);
    for end in 0..input.trim_end().len() {
        assert_eq!(binary.run(&input[..end]).exits(101).stdout, "", "{:?}", &input[..end]);
    }
}

#[test]
fn baby_shark() {
    check_bundle("boj-17086", "2 3\n1 0 0\n0 0 0\n", "2\n");
}

#[test]
fn global_warming() {
    check_bundle("boj-5212", "2 3\nXX.\nXXX\n", "XX\nXX\n");
}

#[test]
fn castle_defense() {
    check_bundle("boj-17135", "2 4 1\n1 1 1 1\n0 1 1 0\n", "5\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_example_agrees_with_its_reference_on_its_generators_inputs() {
    for name in ["boj-17086", "boj-5212", "boj-17135"] {
        if let Some(sandbox) = with_example(name) {
            sandbox.pskit(&["stress", name, "--runs", "202", "--seed", "1"]).exits(0);
        }
    }
}

#[test]
fn the_whole_common_compiles_in_an_unpruned_bundle() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.package("boj-1", "2021", "[dependencies]\ncommon.workspace = true\n");
    let source = "use common::prelude::*;\n\
                  fn main() { input! { a: i64, b: i64 } Output::stdout().line(a + b); }\n";
    sandbox.write("boj-1/src/main.rs", source);
    sandbox.pskit(&["bundle", "1"]).exits(0).omits("fn from_args");
    let whole = sandbox.pskit(&["bundle", "1", "--no-prune"]).exits(0).says("fn from_args").stdout;
    assert_eq!(Binary::compile(&whole, "2021").run("1 2\n").stdout, "3\n");
}
