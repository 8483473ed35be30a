//! Reads standard input as tokens, lines and grids, in any order and from any thread.
//!
//! Nothing here waits for more input than it returns, so it suits interactive problems too. Bad
//! input causes a panic, followed by the number of its line. The reader keeps what has arrived in
//! a buffer of its own, so do not also read through `std::io::stdin()` or `proconio::input!`.

use crate::grid::Grid;
use crate::reader::Reader;
use proconio::source::Source;
use std::io::{stdin, Read};
use std::sync::atomic::{AtomicBool, Ordering::*};
use std::{cell::Cell, str::FromStr, thread, time::Duration};

/// Returns the next line without its line break, or `None` at the end of the input.
/// After a token it returns the rest of that token's line, unless that rest is blank.
pub fn read_line() -> Option<String> {
    lock().reader().next_line().map(String::from)
}

/// Tells whether only white space is left.
pub fn at_end() -> bool {
    lock().reader().at_end()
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
    let mut stdin = lock();
    let mut cells = Vec::new();
    let mut has_spaces = cols == 1;
    while cells.len() < rows.saturating_mul(cols) {
        let row = stdin.reader().next_line().expect("the input ends inside the grid").trim();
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

// `IS_LOCKED` guards `READER`. A `Mutex<Reader>` would need no `unsafe`, but it needs a second
// atomic exchange to unlock. That made ten million short `input!`s about a quarter slower.
static mut READER: Reader = Reader::new(|bytes| stdin().read(bytes));
static IS_LOCKED: AtomicBool = AtomicBool::new(false);

// This tells whether this thread holds the lock, so that it does not wait for itself.
thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

/// The right to use the shared reader, for one `input!` or one call.
#[doc(hidden)]
pub struct Locked(());

/// Waits until no other thread is reading.
#[doc(hidden)]
#[inline(always)]
pub fn lock() -> Locked {
    assert!(!IS_READING.with(|flag| flag.replace(true)), "cannot read inside `input!`");
    while IS_LOCKED.swap(true, Acquire) {
        thread::sleep(Duration::from_micros(50));
    }
    Locked(())
}

impl Locked {
    #[inline(always)]
    pub fn reader(&mut self) -> &mut Reader {
        // SAFETY: This is the only use of `READER`, and the result borrows a `Locked` exclusively.
        // There is at most one `Locked`: only `lock` makes one, after it has set `IS_LOCKED`, and
        // only its drop clears that. `Acquire` and `Release` order each holder after the last.
        unsafe { &mut *std::ptr::addr_of_mut!(READER) }
    }
}

impl Source<std::io::Empty> for Locked {
    fn next_token(&mut self) -> Option<&str> {
        self.reader().token()
    }

    fn is_empty(&mut self) -> bool {
        self.reader().at_end()
    }
}

impl Drop for Locked {
    #[inline]
    fn drop(&mut self) {
        // A panic may come from proconio or from the user's own type, which cannot know the line.
        if thread::panicking() {
            eprintln!("while reading line {} of the input", self.reader().line_number().max(1));
        }
        IS_READING.with(|flag| flag.set(false));
        IS_LOCKED.store(false, Release);
    }
}
