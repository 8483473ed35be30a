//! # 17086 아기 상어 2 (Baby Shark 2)
//!
//! Some cells of a grid hold a shark. A cell's safety distance is the number of king moves to the
//! nearest shark; print the largest one.
//!
//! **Idea.** One search per shark repeats work. Put all the sharks in the queue at distance 0
//! instead: the wave that reaches a cell first comes from its nearest shark.
//!
//! ```text
//! 1 0 0 0 0      0 1 2 2 2
//! 0 0 0 0 0  =>  1 1 2 1 1    the answer is 2
//! 0 0 0 0 1      2 2 2 1 0
//! ```
//!
//! **Pitfalls.** There are eight directions, not four. Mark a cell when it enters the queue, or it
//! enters many times. The grid need not be square.
//!
//! **Cost.** O(NM) time and memory. The statement stops at 50x50; this copes with 1000x1000.

#[macro_use]
extern crate common;

use common::bfs::distances;
use common::prelude::*;

fn main() {
    input! { rows: usize, cols: usize }
    let sharks = read_flags(rows, cols, '1', '0');
    println!("{}", largest_safety_distance(&sharks).expect("there is no shark"));
}

/// Returns `None` if there is no shark to measure from.
fn largest_safety_distance(sharks: &Grid<bool>) -> Option<u32> {
    let sources = sharks.positions().filter(|&pos| sharks[pos]);
    let distance = distances(sharks, sources, |pos| sharks.neighbours8(pos));
    distance.iter().flatten().copied().max()
}

#[cfg(test)]
mod tests;
