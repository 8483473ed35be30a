//! A workspace of the first release still opens, bundles and runs.

use crate::support::{Binary, Sandbox};

#[test]
fn a_solution_on_the_first_common_still_bundles() {
    let sandbox = Sandbox::first_release(&["boj-17086"]);
    sandbox.pskit(&["bundle", "17086", "-o", "Main.rs"]).exits(0).omits("warning:");
    let binary = Binary::compile(&sandbox.read("Main.rs"), "2021");
    assert_eq!(binary.warnings, "");
    assert_eq!(binary.run("2 3\n1 0 0\n0 0 0\n").exits(0).stdout, "2\n");
}
