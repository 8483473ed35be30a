//! Holds the solution against `stress/naive.rs`.
#![allow(dead_code)] // The two `main` functions.

#[path = "../../common/tests/support/grids.rs"]
mod grids;
#[path = "../stress/naive.rs"]
mod naive;
#[path = "../src/main.rs"]
mod solution;

#[test]
fn agrees_on_every_small_map_and_on_seeded_ones() {
    for land in grids::every(12).chain(grids::seeded(2000, 1..=10)) {
        let expected = naive::solve(&grids::nested(&land, 'X', '.'));
        assert_eq!(solution::future_map(&land).unwrap_or_default(), expected, "{land:?}");
    }
}
