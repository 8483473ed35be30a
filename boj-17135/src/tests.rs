//! Compares the solution with `stress/naive.rs`.

#[allow(dead_code)] // The tests do not call its `main`.
#[path = "../stress/naive.rs"]
mod naive;

use common::random::Random;

fn check(board: &[Vec<u8>], range: usize) {
    let expected = naive::solve(board, range);
    assert_eq!(crate::most_kills(board, range), expected, "D={range} {board:?}");
}

fn check_every_board(most_cells: usize) {
    for cols in 3..=most_cells {
        // A wide board has many placements, so it gets one range and not five.
        let ranges: &[usize] = if cols <= 6 { &[1, 2, 3, 4, 10] } else { &[3] };
        for rows in 1..=most_cells / cols {
            for bits in 0..1_u32 << (rows * cols) {
                let cells: Vec<u8> = (0..rows * cols).map(|at| (bits >> at & 1) as u8).collect();
                let board: Vec<_> = cells.chunks(cols).map(Vec::from).collect();
                for &range in ranges {
                    check(&board, range);
                }
            }
        }
    }
}

fn check_seeded_boards(count: usize) {
    let mut random = Random::new(1);
    for index in 0..count {
        let rows = if index == 0 { 15 } else { random.size(2..=15) };
        let cols = if index == 0 { 15 } else { random.size(3..=15) };
        let density = random.int(1..=100);
        let mut board = vec![vec![0; cols]; rows];
        for cell in board.iter_mut().flatten() {
            if random.chance(density) {
                *cell = 1;
            }
        }
        check(&board, 10 - index % 10);
    }
}

#[test]
fn agrees_on_every_board_of_up_to_9_cells() {
    check_every_board(9);
}

#[test]
fn agrees_on_seeded_boards() {
    check_seeded_boards(30);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn agrees_on_every_board_of_up_to_12_cells_and_on_more_seeded_ones() {
    check_every_board(12);
    check_seeded_boards(100);
}

#[test]
#[should_panic(expected = "three archers")]
fn refuses_a_board_that_is_too_narrow() {
    crate::most_kills(&[vec![1, 1]], 1);
}
