//! A solution on another edition than this repository's `common` gets no warning.

use crate::support::Sandbox;

const SOLUTION: &str = "
use common::prelude::*;

fn main() {
    input! { count: usize, numbers: [i64; count] }
    let factor = read_value!(i64);
    Output::stdout().line(numbers.iter().sum::<i64>() * factor);
}
";

#[test]
fn the_prelude_works_on_edition_2024_without_a_warning() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.package("boj-1", "2024", "[dependencies]\ncommon.workspace = true\n");
    sandbox.write("boj-1/src/main.rs", SOLUTION);
    sandbox.write("boj-1/samples/1.in", "2\n3 4\n10\n");
    sandbox.write("boj-1/samples/1.out", "70\n");
    sandbox.pskit(&["test", "1"]).exits(0).omits("warning");
}
