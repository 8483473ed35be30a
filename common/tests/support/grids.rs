//! The grids on which each problem's test holds the solution against its reference.

use common::{grid::Grid, random::Random};
use std::ops::RangeInclusive;

/// Every grid of every shape with at most `cells` cells.
pub fn every(cells: usize) -> impl Iterator<Item = Grid<bool>> {
    let shapes = (1..=cells).flat_map(move |rows| (1..=cells / rows).map(move |cols| (rows, cols)));
    shapes.flat_map(|(rows, cols)| {
        (0..1_u32 << (rows * cols)).map(move |bits| {
            Grid::from_fn(rows, cols, |at| bits >> (at.row * cols + at.col) & 1 == 1)
        })
    })
}

/// Seeded grids, sparse and dense. Every fourth is square, and the first is the largest.
pub fn seeded(count: u64, sides: RangeInclusive<usize>) -> impl Iterator<Item = Grid<bool>> {
    (0..count).map(move |seed| {
        let mut random = Random::new(seed);
        let rows = if seed == 0 { *sides.end() } else { random.size(sides.clone()) };
        let cols = if seed % 4 == 0 { rows } else { random.size(sides.clone()) };
        let density = 1 + random.int(0..=99).pow(2) / 100;
        Grid::from_fn(rows, cols, |_| random.chance(density))
    })
}

/// The grid as the references take it.
pub fn nested<T: Copy>(grid: &Grid<bool>, yes: T, no: T) -> Vec<Vec<T>> {
    let row = |cells: &[bool]| cells.iter().map(|&cell| if cell { yes } else { no }).collect();
    grid.cells().chunks(grid.cols()).map(row).collect()
}
