//! Reads standard input as tokens, lines and grids, in any order and from any thread.
//!
//! Nothing here waits for more input than it returns, so it suits interactive problems too. Bad
//! input causes a panic.

use crate::grid::Grid;
use crate::reader::lock;
use std::str::FromStr;

/// Returns the next line without its line break, or `None` at the end of the input.
/// After a token it returns the rest of that token's line, unless that rest is blank.
pub fn read_line() -> Option<String> {
    lock().next_line()
}

/// Tells whether only white space is left.
pub fn at_end() -> bool {
    lock().at_end()
}

/// Reads `rows` lines of `cols` characters or numbers. If the first row has no spaces and `cols`
/// is above 1, each character is a cell. So `101` and `1 0 1` are the same row.
pub fn read_grid<T: FromStr>(rows: usize, cols: usize) -> Grid<T> {
    read_cells(rows, cols, |cell| match cell.parse() {
        Ok(value) => value,
        Err(_) => panic!("cell {cell:?} is no {}", std::any::type_name::<T>()),
    })
}

/// Reads a grid like [`read_grid`]. Each cell must be `yes`, which gives `true`, or `no`.
pub fn read_flags(rows: usize, cols: usize, yes: char, no: char) -> Grid<bool> {
    read_cells(rows, cols, |cell| match cell.parse::<char>() {
        Ok(flag) if flag == yes || flag == no => flag == yes,
        _ => panic!("cell {cell:?} is neither {yes:?} nor {no:?}"),
    })
}

fn read_cells<T>(rows: usize, cols: usize, parse: impl Fn(&str) -> T + Copy) -> Grid<T> {
    let mut cells = Vec::new();
    let mut has_spaces = cols == 1;
    while cells.len() < rows.saturating_mul(cols) {
        let line = read_line().expect("the input ends inside the grid");
        let row = line.trim();
        let before = cells.len();
        if before == 0 && row.contains(char::is_whitespace) {
            has_spaces = true;
        }
        if has_spaces {
            cells.extend(row.split_ascii_whitespace().map(parse));
        } else {
            // This pattern matches every character, and gives each as a `&str`.
            cells.extend(row.matches(|_| true).map(parse));
        }
        // A blank line adds no cells, and is skipped.
        let count = cells.len() - before;
        assert!(count == cols || count == 0, "the row has {count} cells, not {cols}");
    }
    Grid::new(rows, cols, cells)
}
