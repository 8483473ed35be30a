//! A proconio source that knows about lines, so that it can say what is wrong with an input.

use crate::grid::Grid;
use proconio::source::{RuntimeReadable, Source};
use std::io::{stdin, BufRead, Read, StdinLock};
use std::ops::RangeInclusive;

/// Stops an endless line before it fills the memory.
const LONGEST_LINE: u64 = 1 << 26;

/// Prints why the input is bad, and exits with code 1. O(1).
///
/// ```should_panic
/// common::input::reject("there is no shark");
/// ```
pub fn reject(cause: &str) -> ! {
    eprintln!("bad input: {cause}");
    std::process::exit(1)
}

/// A source for `input!` that skips a BOM and blank lines. Reading takes O(1) per byte, and holds
/// one line in memory. Bad input ends the program through [`reject`].
///
/// ```
/// let mut source = common::input::Input::new("\u{feff}1 2\r\n".as_bytes());
/// proconio::input! { from &mut source, a: u8, b: u8 }
/// assert_eq!((a, b), (1, 2));
/// ```
pub struct Input<R> {
    reader: R,
    line: String,
    line_number: usize,
    consumed: usize,
}

impl Input<StdinLock<'static>> {
    /// Reads standard input, which stays locked until this is dropped. O(1).
    ///
    /// ```no_run
    /// proconio::input! { from common::input::Input::stdin(), n: usize }
    /// ```
    pub fn stdin() -> Self {
        Input::new(stdin().lock())
    }
}

impl<R: BufRead> Input<R> {
    /// Reads from `reader`. O(1).
    ///
    /// ```
    /// let source = common::input::Input::new("7".as_bytes());
    /// assert_eq!(proconio::read_value!(from source, u8), 7);
    /// ```
    pub fn new(reader: R) -> Self {
        Input { reader, line: String::new(), line_number: 0, consumed: 0 }
    }

    /// Reads `rows` lines of `cols` one-character cells, with or without spaces between them.
    /// A cell is true if it is `yes`, and false if it is `no`. O(bytes).
    ///
    /// ```
    /// let mut source = common::input::Input::new("X.\n. X\n".as_bytes());
    /// assert_eq!(source.flags(2, 2, 'X', '.').cells(), [true, false, false, true]);
    /// ```
    pub fn flags(&mut self, rows: usize, cols: usize, yes: char, no: char) -> Grid<bool> {
        if !self.rest().is_empty() {
            self.reject_line("the grid must start on a line of its own");
        }
        let mut cells = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            if self.is_empty() {
                reject(&format!("the input ends after {row} of {rows} rows"));
            }
            for cell in self.rest().chars().filter(|cell| !cell.is_ascii_whitespace()) {
                if cell != yes && cell != no {
                    self.reject_line(&format!("cell {cell:?} is neither {yes:?} nor {no:?}"));
                }
                cells.push(cell == yes);
            }
            let found = cells.len() - row * cols;
            if found != cols {
                self.reject_line(&format!("the row has {found} cells, not {cols}"));
            }
            self.consumed = self.line.len();
        }
        Grid::new(rows, cols, cells)
    }

    /// Rejects the input if anything but white space is left. O(bytes).
    ///
    /// ```should_panic
    /// common::input::Input::new("one row too many".as_bytes()).finish();
    /// ```
    pub fn finish(mut self) {
        if !self.is_empty() {
            self.reject_line("there is more input than the header announces");
        }
    }

    fn rest(&self) -> &str {
        self.line[self.consumed..].trim_start()
    }

    fn reject_line(&self, cause: &str) -> ! {
        reject(&format!("line {}: {cause}", self.line_number))
    }
}

impl<R: BufRead> Source<R> for Input<R> {
    fn next_token(&mut self) -> Option<&str> {
        if self.is_empty() {
            return None;
        }
        let rest = self.rest();
        let start = self.line.len() - rest.len();
        self.consumed = start + rest.find(char::is_whitespace).unwrap_or(rest.len());
        Some(&self.line[start..self.consumed])
    }

    fn is_empty(&mut self) -> bool {
        while self.rest().is_empty() {
            self.line.clear();
            self.line_number += 1;
            let read = self.reader.by_ref().take(LONGEST_LINE).read_line(&mut self.line);
            self.consumed = if self.line.starts_with('\u{feff}') { 3 } else { 0 };
            match read {
                Ok(0) => return true,
                Ok(bytes) if bytes as u64 == LONGEST_LINE => self.reject_line("too long"),
                Ok(_) => {}
                Err(error) => self.reject_line(&error.to_string()),
            }
        }
        false
    }
}

/// For `input!`: a number, with the name to call it by if it is missing or out of range. O(digits).
///
/// ```
/// # use common::input::{Input, Number};
/// proconio::input! { from Input::new("12".as_bytes()), rows: with Number("rows", 1..=50) }
/// assert_eq!(rows, 12);
/// ```
pub struct Number(pub &'static str, pub RangeInclusive<usize>);

impl RuntimeReadable for Number {
    type Output = usize;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let Number(name, range) = self;
        let Some(token) = source.next_token() else {
            reject(&format!("the input ends before the {name}"))
        };
        token.parse().ok().filter(|number| range.contains(number)).unwrap_or_else(|| {
            let (low, high) = range.into_inner();
            reject(&format!("the {name} must be {low} to {high}, not {token:.40}"))
        })
    }
}
