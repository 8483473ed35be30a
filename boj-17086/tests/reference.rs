//! Holds the solution against `stress/naive.rs`.
#![allow(dead_code)] // The two `main` functions.

#[path = "../../common/tests/support/grids.rs"]
mod grids;
#[path = "../stress/naive.rs"]
mod naive;
#[path = "../src/main.rs"]
mod solution;

#[test]
fn agrees_on_every_small_grid_and_on_seeded_ones() {
    for sharks in grids::every(12).chain(grids::seeded(24, 2..=50)) {
        let expected =
            sharks.cells().contains(&true).then(|| naive::solve(&grids::nested(&sharks, 1, 0)));
        assert_eq!(solution::largest_safety_distance(&sharks), expected, "{sharks:?}");
    }
}
