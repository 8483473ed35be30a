//! The reference. Write it as plainly as you can, however slow that is.

use proconio::input;

fn main() {
    input! {
        n: usize,
    }
    todo!("solve the problem for n = {n}");
}
