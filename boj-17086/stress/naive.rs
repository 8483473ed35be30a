//! The reference: one search per shark, keeping each cell's smallest distance.

use proconio::input;
use std::collections::VecDeque;

fn main() {
    input! { rows: usize, cols: usize, sharks: [[u8; cols]; rows] }
    println!("{}", solve(&sharks));
}

pub fn solve(sharks: &[Vec<u8>]) -> u32 {
    let (rows, cols) = (sharks.len(), sharks[0].len());
    let mut nearest = vec![vec![u32::MAX; cols]; rows];
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    for (row, col) in cells.filter(|&(row, col)| sharks[row][col] == 1) {
        let mut seen = vec![vec![false; cols]; rows];
        seen[row][col] = true;
        let mut queue = VecDeque::from([(row, col, 0)]);
        while let Some((row, col, distance)) = queue.pop_front() {
            nearest[row][col] = nearest[row][col].min(distance);
            for (r, seen_row) in seen.iter_mut().enumerate().take(row + 2).skip(row.max(1) - 1) {
                for (c, seen) in seen_row.iter_mut().enumerate().take(col + 2).skip(col.max(1) - 1)
                {
                    if !std::mem::replace(seen, true) {
                        queue.push_back((r, c, distance + 1));
                    }
                }
            }
        }
    }
    nearest.into_iter().flatten().max().unwrap()
}
