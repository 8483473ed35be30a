#[macro_use]
extern crate common;

use common::prelude::*;

fn main() {
    input! { n: usize }
    println!("{n}");
}
