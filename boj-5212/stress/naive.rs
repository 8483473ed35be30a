//! The reference: count each cell's land neighbours, then crop.

use proconio::{input, marker::Chars};
use rustc_hash::FxHashSet;

fn main() {
    input! { rows: usize, _cols: usize, map: [Chars; rows] }
    for line in solve(&map) {
        println!("{line}");
    }
}

pub fn solve(map: &[Vec<char>]) -> Vec<String> {
    let mut land = FxHashSet::default();
    for (row, line) in (0..).zip(map) {
        land.extend((0..).zip(line).filter(|(_, &cell)| cell == 'X').map(|(col, _)| (row, col)));
    }
    let mut left: FxHashSet<(i32, i32)> = land.clone();
    left.retain(|&(row, col)| {
        let sides = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
        sides.iter().filter(|side| land.contains(side)).count() >= 2
    });
    if left.is_empty() {
        return Vec::new();
    }
    let span = |values: Vec<i32>| *values.iter().min().unwrap()..=*values.iter().max().unwrap();
    let rows = span(left.iter().map(|cell| cell.0).collect());
    let cols = span(left.iter().map(|cell| cell.1).collect());
    let symbol = |cell| if left.contains(&cell) { 'X' } else { '.' };
    rows.map(|row| cols.clone().map(|col| symbol((row, col))).collect()).collect()
}
