//! Compares the solution with `stress/naive.rs`.

#[allow(dead_code)] // The tests do not call its `main`.
#[path = "../stress/naive.rs"]
mod naive;

use common::prelude::*;
use common::random::Random;

fn check(land: &Grid<bool>) {
    let mut map = Vec::new();
    for row in 0..land.rows() {
        map.push(land[row].iter().map(|&is_land| if is_land { 'X' } else { '.' }).collect());
    }
    let mut lines: Vec<String> = Vec::new();
    if let Some(future) = crate::future_map(land) {
        for row in 0..future.rows() {
            lines.push(future[row].iter().collect());
        }
    }
    assert_eq!(lines, naive::solve(&map), "{map:?}");
}

#[test]
fn agrees_on_every_map_of_up_to_12_cells() {
    for rows in 1..=12 {
        for cols in 1..=12 / rows {
            for bits in 0..1_u32 << (rows * cols) {
                check(&Grid::from_fn(rows, cols, |pos| {
                    bits >> (pos.row * cols + pos.col) & 1 == 1
                }));
            }
        }
    }
}

#[test]
fn agrees_on_seeded_maps() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let rows = random.size(1..=10);
        let cols = random.size(1..=10);
        let density = random.int(0..=100);
        check(&Grid::from_fn(rows, cols, |_| random.chance(density)));
    }
}
