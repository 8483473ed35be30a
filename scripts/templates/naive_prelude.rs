//! The reference. Write it as plainly as you can, however slow that is.

use common::prelude::*;

fn main() {
    let mut out = Output::stdout();
    input! { n: usize }
    out.line(solve(n));
}

fn solve(n: usize) -> usize {
    todo!("solve the problem for n = {n}");
}
