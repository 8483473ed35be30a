//! The reference. It measures from every cell to every shark, and needs no search.

use common::prelude::*;

fn main() {
    let mut out = Output::stdout();
    input! { rows: usize, cols: usize }
    let sharks = read_flags(rows, cols, '1', '0');
    out.line(solve(&sharks).expect("there is no shark"));
}

/// Returns `None` if there is no shark.
pub fn solve(grid: &Grid<bool>) -> Option<u32> {
    let sharks: Vec<Pos> = grid.positions().filter(|&pos| grid[pos]).collect();
    let mut largest = 0;
    for pos in grid.positions() {
        let nearest = sharks.iter().map(|&shark| king_moves(pos, shark)).min()?;
        largest = largest.max(nearest);
    }
    Some(largest as u32)
}

fn king_moves(from: Pos, to: Pos) -> usize {
    from.row.abs_diff(to.row).max(from.col.abs_diff(to.col))
}
