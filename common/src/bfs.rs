//! Breadth-first search on a grid.

use crate::grid::{Grid, Pos};
use std::collections::VecDeque;

/// Returns the fewest moves from any of `sources` to each cell of `grid`, or `None` for a cell that
/// cannot be reached. `moves` lists where one move can go from a position.
///
/// It takes O(cells + moves) time. `docs/recipes.md` has an example.
pub fn distances<T, Moves: Iterator<Item = Pos>>(
    grid: &Grid<T>,
    sources: impl IntoIterator<Item = Pos>,
    moves: impl Fn(Pos) -> Moves,
) -> Grid<Option<u32>> {
    let mut distance = Grid::filled(grid.rows(), grid.cols(), None);
    let mut queue = VecDeque::new();
    for source in sources {
        distance[source] = Some(0);
        queue.push_back((source, 0));
    }
    while let Some((pos, steps)) = queue.pop_front() {
        for next in moves(pos) {
            if distance[next].is_none() {
                distance[next] = Some(steps + 1);
                queue.push_back((next, steps + 1));
            }
        }
    }
    distance
}
