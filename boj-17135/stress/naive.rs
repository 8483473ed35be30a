//! The plain simulation, which is the reference. It plays every placement on a copy of the board.

use common::combinations::combinations;
use common::prelude::*;

fn main() {
    let mut out = Output::stdout();
    input! { rows: usize, cols: usize, range: usize, board: [[u8; cols]; rows] }
    out.line(solve(&board, range));
}

pub fn solve(board: &[Vec<u8>], range: usize) -> usize {
    let mut best = 0;
    for archers in combinations(board[0].len()) {
        best = best.max(play(board.to_vec(), archers, range));
    }
    best
}

/// Returns the number of kills by archers in these three columns.
fn play(mut board: Vec<Vec<u8>>, archers: [usize; 3], range: usize) -> usize {
    let mut kills = 0;
    while !board.is_empty() {
        // All aim before any enemy is removed, because two archers may choose the same one.
        let targets = archers.map(|archer| aim(&board, archer, range));
        for Pos { row, col } in targets.into_iter().flatten() {
            if board[row][col] == 1 {
                board[row][col] = 0;
                kills += 1;
            }
        }
        // The enemies step down, so the lowest row leaves the game.
        board.pop();
    }
    kills
}

/// Returns the nearest enemy in range, and the leftmost on a tie.
fn aim(board: &[Vec<u8>], archer: usize, range: usize) -> Option<Pos> {
    let mut in_range = Vec::new();
    for (row, cells) in board.iter().enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            let distance = board.len() - row + archer.abs_diff(col);
            if cell == 1 && distance <= range {
                in_range.push((distance, col, row));
            }
        }
    }
    let (_, col, row) = in_range.into_iter().min()?;
    Some(Pos::new(row, col))
}
