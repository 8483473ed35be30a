//! The reader that solutions used before the prelude. It stays so that they still work.

use crate::grid::Grid;
use crate::reader::Reader;
use proconio::source::{RuntimeReadable, Source};
use std::io::{self, stdin, BufRead, Read, StdinLock};
use std::ops::RangeInclusive;

/// This limit stops an endless line before it fills the memory.
const LONGEST_LINE: u64 = 1 << 26;

/// Prints why the input is bad, and exits with code 1.
pub fn reject(cause: &str) -> ! {
    eprintln!("bad input: {cause}");
    std::process::exit(1)
}

fn reject_line(line: usize, cause: &str) -> ! {
    reject(&format!("line {line}: {cause}"))
}

/// A source for `input! { from .. }` that skips a byte-order mark and blank lines. Bad input ends
/// the program through [`reject`].
pub struct Input<R> {
    origin: Origin<R>,
    token: String,
}

enum Origin<R> {
    /// Standard input goes through the prelude's reader.
    Stdin,
    Other(Reader, R),
}

/// A function that works like `BufRead::read_line`.
type ReadLine<'a> = dyn FnMut(&mut String) -> io::Result<usize> + 'a;

/// A line that is not blank.
struct Row {
    text: String,
    line: usize,
}

impl Input<StdinLock<'static>> {
    /// Reads standard input. The prelude's functions can read from it in between.
    pub fn stdin() -> Self {
        Input { origin: Origin::Stdin, token: String::new() }
    }
}

impl<R: BufRead> Input<R> {
    /// Reads from `source`.
    pub fn new(source: R) -> Self {
        // This reader never reads by itself. It gets its lines from `load_token`.
        let reader: Reader = Reader::new(|_| Ok(0));
        Input { origin: Origin::Other(reader, source), token: String::new() }
    }

    /// Reads `rows` lines of `cols` one-character cells, with or without spaces between them.
    /// A cell is true if it is `yes`, and false if it is `no`.
    pub fn flags(&mut self, rows: usize, cols: usize, yes: char, no: char) -> Grid<bool> {
        self.expect_line_end();
        let mut cells = Vec::with_capacity(rows * cols);
        for index in 0..rows {
            let Some(row) = self.next_row() else {
                reject(&format!("the input ends after {index} of {rows} rows"))
            };
            for cell in row.text.chars().filter(|cell| !cell.is_ascii_whitespace()) {
                if cell != yes && cell != no {
                    reject_line(row.line, &format!("cell {cell:?} is neither {yes:?} nor {no:?}"));
                }
                cells.push(cell == yes);
            }
            let count = cells.len() - index * cols;
            if count != cols {
                reject_line(row.line, &format!("the row has {count} cells, not {cols}"));
            }
        }
        Grid::new(rows, cols, cells)
    }

    /// Rejects the input if anything but white space is left.
    pub fn finish(mut self) {
        if let Some(row) = self.next_row() {
            reject_line(row.line, "there is more input than the header announces");
        }
    }

    fn expect_line_end(&mut self) {
        self.origin.with_reader(|reader, _| {
            let rest_of_line = reader.rest().split(|&byte| byte == b'\n').next();
            if !is_blank(rest_of_line.unwrap_or_default()) {
                reject_line(reader.line_number(), "the grid must start on a line of its own");
            }
        });
    }

    fn next_row(&mut self) -> Option<Row> {
        self.origin.with_reader(|reader, read_line| {
            if !load_token(reader, read_line) {
                return None;
            }
            loop {
                let text = reader.next_line()?.trim_start().to_owned();
                if !text.is_empty() {
                    return Some(Row { text, line: reader.line_number() });
                }
            }
        })
    }
}

impl<R: BufRead> Origin<R> {
    fn with_reader<T>(&mut self, work: impl FnOnce(&mut Reader, &mut ReadLine) -> T) -> T {
        match self {
            Origin::Stdin => work(crate::stdin::lock().reader(), &mut |text| {
                stdin().lock().take(LONGEST_LINE).read_line(text)
            }),
            Origin::Other(reader, source) => {
                work(reader, &mut |text| source.take(LONGEST_LINE).read_line(text))
            }
        }
    }
}

/// Gives `reader` lines until it holds a token, and returns false if the input ends first.
/// It takes only whole lines, so that other code can go on reading from the next line.
fn load_token(reader: &mut Reader, read_line: &mut ReadLine) -> bool {
    if !is_blank(reader.rest()) {
        return true;
    }
    loop {
        let mut text = String::new();
        match read_line(&mut text) {
            Ok(0) => return false,
            Ok(len) if len as u64 == LONGEST_LINE => reject_next_line(reader, "too long"),
            Ok(_) => {}
            Err(error) => reject_next_line(reader, &error.to_string()),
        }
        let text = text.trim_start_matches('\u{feff}');
        reader.append(text);
        if !text.trim_start().is_empty() {
            return true;
        }
    }
}

/// Rejects the line after those that `reader` holds.
fn reject_next_line(reader: &Reader, cause: &str) -> ! {
    let unread_lines = reader.rest().iter().filter(|&&byte| byte == b'\n').count();
    reject_line((reader.line_number() + unread_lines).max(1), cause)
}

/// Tells whether `bytes` hold only white space. It stops at the first other character, because it
/// runs before every token of a line that may be very long.
fn is_blank(mut bytes: &[u8]) -> bool {
    const LONGEST_CHAR: usize = 4;
    loop {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_CHAR)]);
        match start.chars().next() {
            Some(letter) if letter.is_whitespace() => bytes = &bytes[letter.len_utf8()..],
            Some(_) => return false,
            None => return true,
        }
    }
}

impl<R: BufRead> Source<R> for Input<R> {
    fn next_token(&mut self) -> Option<&str> {
        self.origin.with_reader(|reader, read_line| {
            if !load_token(reader, read_line) {
                return None;
            }
            reader.token()?.clone_into(&mut self.token);
            Some(self.token.as_str())
        })
    }

    fn is_empty(&mut self) -> bool {
        !self.origin.with_reader(load_token)
    }
}

/// A number for `input! { n: with Number("height", 1..=50) }`. The name goes into the message if
/// the number is missing or out of range.
pub struct Number(pub &'static str, pub RangeInclusive<usize>);

impl RuntimeReadable for Number {
    type Output = usize;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let Number(name, range) = self;
        let Some(token) = source.next_token() else {
            reject(&format!("the input ends before the {name}"))
        };
        match token.parse() {
            Ok(number) if range.contains(&number) => number,
            _ => {
                let (low, high) = range.into_inner();
                reject(&format!("the {name} must be {low} to {high}, not {token:.40}"))
            }
        }
    }
}
