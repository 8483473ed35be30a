//! The root manifest's patterns, which keep the workspace working as folders come and go.

use crate::support::Sandbox;
use std::fs;

#[test]
fn a_workspace_whose_examples_are_removed_passes_the_workflows_command() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.pskit(&["test"]).exits(2).says("there are no problems");
    sandbox.pskit(&["test", "--allow-no-cases"]).exits(0).says("there are no problems");
}

#[test]
fn a_problem_comes_and_goes_without_a_change_to_the_root_manifest() {
    let sandbox = Sandbox::with_common(&[]);
    let manifest = sandbox.read("Cargo.toml");
    sandbox.pskit(&["new", "practice"]).exits(0);
    sandbox.pskit(&["list"]).exits(0).says("practice");
    fs::remove_dir_all(sandbox.root.join("practice")).unwrap();
    sandbox.pskit(&["list"]).exits(0).omits("practice");
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
    sandbox.pskit(&["new", "practice/src/main.rs"]).exits(2).says("has no Cargo.toml");
    assert!(!sandbox.root.join("practice").exists());
}

#[test]
fn left_over_samples_stop_nothing_and_the_problem_gets_them_back() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.write("boj-1/samples/official-1.in", "1\n");
    sandbox.pskit(&["list"]).exits(0).omits("\n1 ");
    sandbox.write("2.json", r#"{"name": "", "url": "https://boj.kr/2", "tests": []}"#);
    sandbox.pskit(&["new", "1", "--from", "2.json"]).exits(2).says("problem 2, not 1");
    assert_eq!(sandbox.list("boj-1"), ["samples"]);
    sandbox.pskit(&["new", "1"]).exits(0).omits("no samples yet");
    sandbox.pskit(&["list"]).exits(0).says("\n1        -      -     1\n");
    sandbox.write("old/1000.rs", "");
    sandbox.write("old/samples/1000/1.in", "");
    sandbox.pskit(&["new", "old"]).exits(2).says("old exists already");
}

#[test]
fn a_bare_cargo_command_covers_everything_but_the_tool() {
    let sandbox = Sandbox::with_common(&[]);
    for name in ["boj-1", "spoj-tests", "scripts"] {
        sandbox.problem(name, "", "");
    }
    let metadata = sandbox.cargo(&["metadata", "--no-deps", "--format-version=1"]).exits(0);
    let metadata: cargo_metadata::Metadata = serde_json::from_str(&metadata.stdout).unwrap();
    let covered = metadata.workspace_default_packages();
    let mut names: Vec<&str> = covered.iter().map(|package| package.name.as_str()).collect();
    names.sort();
    assert_eq!(names, ["boj-1", "common", "spoj-tests"]);
    assert_eq!(metadata.workspace_members.len(), 4);
}
