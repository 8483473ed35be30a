//! # 17135 캐슬 디펜스 (Castle Defense)
//!
//! Three archers stand below a grid. Each turn they all shoot their nearest enemy within distance
//! D, the leftmost on a tie, and then the enemies step down. Print the most kills of any placement.
//!
//! **Read `stress/naive.rs` first.** That plain simulation is fast enough, and is the one to copy.
//!
//! **Idea.** Move the archers up, and not the enemies down. Each archer then scans the same
//! pattern every turn, nearest first and then left to right:
//!
//! ```text
//! . . 7 . .
//! . 6 3 8 .    D = 3
//! 5 2 1 4 9
//!     A
//! ```
//!
//! The pattern is also the same in every placement, so play 128 games at once, one per bit. Each
//! cell holds the games in which its enemy is alive. One scan serves all games with that archer.
//!
//! **Pitfalls.** Archers may share a target, so remove enemies only after all have aimed, and count
//! each once. Leftmost means the lowest column, whatever the row. The grid need not be square.
//!
//! **Cost.** O(M³/128 · NM · D²) time. The statement stops at 15x15; this copes with 50x50.

#[macro_use]
extern crate common;

use common::combinations::combinations;
use common::prelude::*;

/// A set of games, one bit each.
type Games = u128;

fn main() {
    input! { rows: usize, cols: usize, range: usize, board: [[u8; cols]; rows] }
    println!("{}", most_kills(&board, range));
}

/// A cell of `board` is 1 if it holds an enemy.
fn most_kills(board: &[Vec<u8>], range: usize) -> usize {
    let rows = board.len();
    let cols = board[0].len();
    assert!(cols >= 3, "no room for three archers");
    let range = range.min(rows + cols);
    let scans: Vec<_> = (0..cols).map(|archer| scan_order(archer, cols, range)).collect();
    let placements: Vec<[usize; 3]> = combinations(cols).collect();
    let enemies = board.iter().flatten().filter(|&&cell| cell == 1).count();
    let mut best = 0;
    for batch in placements.chunks(Games::BITS as usize) {
        best = best.max(play(board, &scans, batch));
        // No placement can kill more than this.
        if best == enemies.min(3 * rows) {
            break;
        }
    }
    best
}

/// A cell as an archer sees it.
struct Target {
    rows_up: usize,
    col: usize,
}

/// Lists the cells in range of the archer in that column, best target first.
fn scan_order(archer: usize, cols: usize, range: usize) -> Vec<Target> {
    let mut order = Vec::with_capacity(range * range);
    for distance in 1..=range {
        for col in (archer + 1).saturating_sub(distance)..cols.min(archer + distance) {
            order.push(Target { rows_up: distance - col.abs_diff(archer), col });
        }
    }
    order
}

/// Plays one game for each placement, and returns the most kills in any of them.
fn play(board: &[Vec<u8>], scans: &[Vec<Target>], placements: &[[usize; 3]]) -> usize {
    // For each column, these are the games that have an archer there.
    let mut archers: Vec<Games> = vec![0; scans.len()];
    for (game, placement) in placements.iter().enumerate() {
        for &col in placement {
            archers[col] |= 1 << game;
        }
    }
    let mut alive = vec![vec![Games::MAX; scans.len()]; board.len()];
    let mut kills = vec![0; placements.len()];
    let mut shots = Vec::new();
    for archer_row in (1..=board.len()).rev() {
        for (scan, &games) in scans.iter().zip(&archers) {
            let mut aiming = games;
            for &Target { rows_up, col } in scan {
                if aiming == 0 {
                    break;
                }
                if rows_up > archer_row || board[archer_row - rows_up][col] != 1 {
                    continue;
                }
                let row = archer_row - rows_up;
                let hit = aiming & alive[row][col];
                if hit != 0 {
                    shots.push((row, col, hit));
                    aiming &= !hit;
                }
            }
        }
        for (row, col, hit) in shots.drain(..) {
            count_kill(&mut kills, hit & alive[row][col]);
            alive[row][col] &= !hit;
        }
    }
    kills.into_iter().max().unwrap()
}

/// Adds one kill to each of the games.
fn count_kill(kills: &mut [usize], mut games: Games) {
    while games != 0 {
        kills[games.trailing_zeros() as usize] += 1;
        // This clears the lowest bit that is set, so 0b1100 becomes 0b1000.
        games &= games - 1;
    }
}

#[cfg(test)]
mod tests;
