#[macro_use]
extern crate common;

use common::prelude::*;

fn main() {
    input! { cases: usize }
    for _ in 0..cases {
        input! { a: i32, b: i32 }
        println!("{}", a + b);
    }
}
