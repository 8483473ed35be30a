//! Compares the solution with `stress/naive.rs`.
#![allow(dead_code)] // The tests do not call the two `main` functions.

#[path = "../stress/naive.rs"]
mod naive;
#[path = "../src/main.rs"]
mod solution;

use common::prelude::*;
use common::random::Random;
use std::process::{Command, Stdio};

fn check(sharks: &Grid<bool>) {
    assert_eq!(solution::largest_safety_distance(sharks), naive::solve(sharks), "{sharks:?}");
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

#[test]
fn ignores_stray_data_after_the_input() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boj-17086"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"2 3\n1 0 0\n0 0 0\n1 1\n\x1a\xff").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stdout, b"2\n");
}
