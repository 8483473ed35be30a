//! Tests `Grid` and `Pos` as solutions use them.

use common::prelude::*;
use std::panic::{catch_unwind, UnwindSafe};

/// Returns the two rows `1 2 3` and `4 5 6`.
fn two_by_three() -> Grid<u8> {
    Grid::from_rows(vec![vec![1, 2, 3], vec![4, 5, 6]])
}

fn panic_message<T>(work: impl FnOnce() -> T + UnwindSafe) -> String {
    let cause = catch_unwind(work).err().expect("there was no panic");
    *cause.downcast::<String>().unwrap()
}

#[test]
fn every_kind_of_index_reaches_the_same_cell() {
    let mut grid = two_by_three();
    grid[Pos::new(1, 0)] += 10;
    grid[(1, 0)] += 10;
    grid[1][0] += 10;
    grid[0].reverse();
    assert_eq!(grid.cells(), [3, 2, 1, 34, 5, 6]);
    assert_eq!([grid[Pos::new(1, 2)], grid[(1, 2)], grid[1][2]], [6; 3]);
    assert_eq!(grid[1], [34, 5, 6]);
}

#[test]
fn an_index_outside_names_the_position_and_the_size() {
    let grid = two_by_three();
    let outside = |index: &str| format!("{index} is outside the grid of 2 x 3");
    assert_eq!(panic_message(|| grid[(0, 3)]), outside("position (0, 3)"));
    assert_eq!(panic_message(|| grid[Pos::new(2, 0)]), outside("position (2, 0)"));
    assert_eq!(panic_message(|| grid[Pos::new(1, 0) + (0, -1)]), outside("position (1, -1)"));
    assert_eq!(panic_message(|| grid[Pos::new(0, 2) + (-1, 0)]), outside("position (-1, 2)"));
    assert_eq!(panic_message(|| grid[2].len()), outside("row 2"));
    assert_eq!(panic_message(|| two_by_three()[(0, 3)] = 0), outside("position (0, 3)"));
    assert!(panic_message(|| grid[0][3]).contains("the len is 3 but the index is 3"));
}

#[test]
#[should_panic(expected = "is outside the grid")]
fn a_huge_row_does_not_wrap_round_to_the_first() {
    let _ = Grid::filled(2, 2, 0)[(usize::MAX / 2 + 1, 0)];
}

#[test]
fn neighbours_are_the_cells_at_distance_one() {
    for rows in 1..=4 {
        for cols in 1..=4 {
            let grid = Grid::filled(rows, cols, ());
            for from in grid.positions() {
                let gaps = |to: &Pos| [to.row.abs_diff(from.row), to.col.abs_diff(from.col)];
                let sides = grid.positions().filter(|to| gaps(to).iter().sum::<usize>() == 1);
                let ring = grid.positions().filter(|to| gaps(to).iter().max() == Some(&1));
                assert!(grid.neighbours4(from).eq(sides));
                assert!(grid.neighbours8(from).eq(ring));
            }
        }
    }
}

#[test]
fn directions_go_clockwise_from_up() {
    let keypad = Grid::new(3, 3, (1..=9).collect());
    let centre = Pos::new(1, 1);
    assert_eq!(DIRS4.map(|step| keypad[centre + step]), [2, 6, 8, 4]);
    assert_eq!(DIRS8.map(|step| keypad[centre + step]), [2, 3, 6, 9, 8, 7, 4, 1]);
}

#[test]
fn a_step_may_leave_the_grid_and_come_back() {
    let grid = two_by_three();
    let mut pos = Pos::new(0, 2);
    let steps = DIRS4.map(|step| grid.step(pos, step));
    assert_eq!(steps, [None, None, Some(Pos::new(1, 2)), Some(Pos::new(0, 1))]);
    pos += (-1, 0);
    assert!(!grid.contains(pos));
    assert_eq!(grid.get(pos), None);
    pos += (2, -2);
    assert!(grid.contains(pos));
    assert_eq!(grid.get(pos), Some(&4));
}

/// This compiles only while a step has one type. If `(i32, i32)` were a step too, rustc would not
/// know the type of `down`, and elsewhere it would silently pick `i32`, which may overflow.
#[test]
fn a_step_without_a_type_is_an_isize() {
    let (down, right) = (-1, 2);
    assert_eq!(Pos::new(1, 0) + (down, right), Pos::new(0, 2));
    assert_eq!(down.unsigned_abs(), 1_usize);
}

#[test]
fn a_step_of_any_integer_type_can_be_taken() {
    let pos = Pos::new(1, 1);
    assert_eq!(pos.moved((-1_i32, 2)), Pos::new(0, 3));
    assert_eq!(pos.moved((-2_i64, 0)), pos + (-2, 0));
    assert_eq!(pos.moved((1_usize, 0)), Pos::new(2, 1));
}

#[test]
fn cells_are_visited_and_found_row_by_row() {
    let mut grid = two_by_three();
    for cell in grid.iter_mut() {
        *cell %= 3;
    }
    assert!(grid.iter().eq(&[1, 2, 0, 1, 2, 0]));
    assert_eq!(grid.find(0), Some(Pos::new(0, 2)));
    assert_eq!(grid.find(3), None);
}

#[test]
fn a_grid_rotates_clockwise_and_transposes() {
    let grid = two_by_three();
    assert_eq!(grid.rotate(), Grid::new(3, 2, vec![4, 1, 5, 2, 6, 3]));
    assert_eq!(grid.transpose(), Grid::new(3, 2, vec![1, 4, 2, 5, 3, 6]));
    assert_eq!(Grid::filled(0, 3, 0).rotate(), Grid::filled(3, 0, 0));
}

#[test]
fn a_grid_can_be_a_key() {
    let mut seen = FxHashSet::default();
    let mut grid = two_by_three();
    while seen.insert(grid.clone()) {
        grid = grid.rotate();
    }
    assert_eq!(seen.len(), 4);
}

#[test]
#[should_panic(expected = "the rows differ in length")]
fn rows_of_different_lengths_are_refused() {
    Grid::from_rows(vec![vec![1, 2], vec![3], vec![4, 5, 6]]);
}

/// This module compiles only if the prelude's names give way to a program's own.
#[allow(unused_imports)]
mod with_own_names {
    use common::prelude::*;
    use rustc_hash::FxHashMap;
    use std::cmp::*;
    use std::collections::*;

    const DIRS4: [i32; 2] = [-1, 1];

    #[test]
    fn a_program_keeps_its_own_names_and_imports() {
        let heap = BinaryHeap::from(DIRS4.map(Reverse));
        let map: FxHashMap<_, _> = VecDeque::from([(heap.peek(), 0)]).into_iter().collect();
        assert!(map.contains_key(&Some(&Reverse(-1))));
    }
}
