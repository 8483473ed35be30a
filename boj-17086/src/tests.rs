//! Compares the solution with `stress/naive.rs`.

#[allow(dead_code)] // The tests do not call its `main`.
#[path = "../stress/naive.rs"]
mod naive;

use common::prelude::*;
use common::random::Random;

fn check(sharks: &Grid<bool>) {
    assert_eq!(crate::largest_safety_distance(sharks), naive::solve(sharks), "{sharks:?}");
}

#[test]
fn agrees_on_every_grid_of_up_to_12_cells() {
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
fn agrees_on_seeded_grids() {
    let mut random = Random::new(1);
    check(&Grid::from_fn(50, 50, |_| random.chance(1)));
    for _ in 0..24 {
        let rows = random.size(2..=50);
        let cols = random.size(2..=50);
        let density = *random.pick(&[1, 3, 10, 60]);
        check(&Grid::from_fn(rows, cols, |_| random.chance(density)));
    }
}
