//! The reference: every placement on a copy of the enemies, with a priority queue per archer.

use common::combinations::combinations;
use proconio::input;
use rustc_hash::FxHashSet;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The field order breaks ties: leftmost first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Enemy {
    col: usize,
    row: usize,
}

fn main() {
    input! { rows: usize, cols: usize, range: usize, board: [[u8; cols]; rows] }
    println!("{}", solve(&board, range));
}

pub fn solve(board: &[Vec<u8>], range: usize) -> usize {
    let (rows, cols) = (board.len(), board[0].len());
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| Enemy { row, col }));
    let enemies: FxHashSet<Enemy> = cells.filter(|at| board[at.row][at.col] == 1).collect();
    combinations(cols).map(|archers| play(enemies.clone(), archers, rows, range)).max().unwrap()
}

fn play(mut enemies: FxHashSet<Enemy>, archers: [usize; 3], rows: usize, range: usize) -> usize {
    let mut kills = 0;
    while !enemies.is_empty() {
        let mut targets = FxHashSet::default();
        for archer in archers {
            let mut queue = BinaryHeap::new();
            for &enemy in &enemies {
                let distance = rows - enemy.row + archer.abs_diff(enemy.col);
                if distance <= range {
                    queue.push(Reverse((distance, enemy)));
                }
            }
            targets.extend(queue.pop().map(|Reverse((_, enemy))| enemy));
        }
        kills += targets.len();
        let moved =
            enemies.difference(&targets).map(|&enemy| Enemy { row: enemy.row + 1, ..enemy });
        enemies = moved.filter(|enemy| enemy.row < rows).collect();
    }
    kills
}
