//! # 17135 캐슬 디펜스 (Castle Defense)
//!
//! Three archers stand below a grid. Each turn they all shoot their nearest enemy within distance
//! D, the leftmost on a tie, and then the enemies step down. Print the most kills of any placement.
//!
//! **Idea.** Try every placement, with two savings. Move the archers up rather than the enemies
//! down, and each archer scans the same pattern every turn, nearest first and then left to right:
//!
//! ```text
//! . . 7 . .
//! . 6 3 8 .    D = 3
//! 5 2 1 4 9
//!     A
//! ```
//!
//! That pattern is the same in every placement too, so play 128 games at once, one per bit. Each
//! cell holds the set of games in which its enemy is alive. One scan from a column serves all the
//! games that have an archer there, and ends when each of them has found a target.
//!
//! **Pitfalls.** Archers may share a target, so remove enemies only after all have aimed, and count
//! each once. Leftmost means the lowest column, whatever the row. Every placement starts from a
//! fresh board. The grid need not be square.
//!
//! **Cost.** O(M³/128 · NM · D²) time, O(NM + M³) memory. The statement stops at 15x15 with D = 10;
//! this accepts 50x50 with D = 100.

use common::combinations::combinations;
use common::grid::{Grid, Pos};
use common::input::{Input, Number};
use proconio::input;

/// A set of games, one bit each.
type Games = u128;

fn main() {
    let mut source = Input::stdin();
    input! {
        from &mut source,
        rows: with Number("number of rows", 1..=50),
        cols: with Number("number of columns for three archers", 3..=50),
        range: with Number("range", 1..=100),
    }
    let enemies = source.flags(rows, cols, '1', '0');
    source.finish();
    println!("{}", most_kills(&enemies, range));
}

pub fn most_kills(enemies: &Grid<bool>, range: usize) -> u32 {
    let placements: Vec<[usize; 3]> = combinations(enemies.cols()).collect();
    let batches = placements.chunks(Games::BITS as usize);
    batches.flat_map(|batch| play(enemies, range, batch)).max().unwrap_or(0)
}

/// The kills of each placement.
fn play(enemies: &Grid<bool>, range: usize, placements: &[[usize; 3]]) -> Vec<u32> {
    let (rows, cols) = (enemies.rows(), enemies.cols());
    let mut archers: Vec<Games> = vec![0; cols];
    for (game, placement) in placements.iter().enumerate() {
        placement.iter().for_each(|&col| archers[col] |= 1 << game);
    }
    let mut alive = Grid::from_fn(rows, cols, |pos| if enemies[pos] { Games::MAX } else { 0 });
    let mut kills = vec![0; placements.len()];
    let mut shots = Vec::new();
    for archer_row in (1..=rows).rev() {
        for (archer_col, &games) in archers.iter().enumerate() {
            let mut aiming = games;
            for distance in 1..=range {
                if aiming == 0 {
                    break;
                }
                let leftmost = (archer_col + 1).saturating_sub(distance);
                for col in leftmost..cols.min(archer_col + distance) {
                    let up = distance - col.abs_diff(archer_col);
                    let Some(row) = archer_row.checked_sub(up) else { continue };
                    let hit = aiming & alive[Pos { row, col }];
                    if hit != 0 {
                        aiming &= !hit;
                        shots.push((Pos { row, col }, hit));
                    }
                }
            }
        }
        for (target, hit) in shots.drain(..) {
            let mut killed = hit & alive[target];
            alive[target] &= !hit;
            while killed != 0 {
                kills[killed.trailing_zeros() as usize] += 1;
                killed &= killed - 1;
            }
        }
    }
    kills
}
