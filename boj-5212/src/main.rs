//! # 5212 지구 온난화 (Global Warming)
//!
//! All at once, every land cell with sea on three or four sides sinks. Print the smallest rectangle
//! that holds the land that is left.
//!
//! **Idea.** Everything off the map is sea, so count land instead of sea: a cell survives if two or
//! more of its neighbours are land. The border then needs no special case.
//!
//! ```text
//! X X X .      X X X .
//! X . X X  =>  X . X .  =>  X X X
//! X . . .      . . . .      X . X
//!              sink         crop
//! ```
//!
//! **Pitfalls.** Read the old map and write a new one: a cell that sinks in place drags its
//! neighbours down. Rows come first in the header, and the official samples pass even if you swap
//! the two. If no land survives, this prints nothing.
//!
//! **Cost.** O(RC) time and memory. The statement stops at 10x10; this copes with 1000x1000.

#[macro_use]
extern crate common;

use common::prelude::*;

fn main() {
    input! { rows: usize, cols: usize }
    let land = read_flags(rows, cols, 'X', '.');
    if let Some(map) = future_map(&land) {
        for row in 0..map.rows() {
            println!("{}", String::from_iter(&map[row]));
        }
    }
}

/// Returns the cropped map, or `None` if no land survives.
fn future_map(land: &Grid<bool>) -> Option<Grid<char>> {
    let survives = |pos: Pos| {
        let land_sides = land.neighbours4(pos).filter(|&next| land[next]).count();
        land[pos] && land_sides >= 2
    };
    let survivors: Vec<Pos> = land.positions().filter(|&pos| survives(pos)).collect();
    let top = survivors.first()?.row;
    let bottom = survivors.last()?.row;
    let left = survivors.iter().map(|pos| pos.col).min()?;
    let right = survivors.iter().map(|pos| pos.col).max()?;

    let mut map = Grid::filled(bottom - top + 1, right - left + 1, '.');
    for pos in survivors {
        map[pos.row - top][pos.col - left] = 'X';
    }
    Some(map)
}

#[cfg(test)]
mod tests;
