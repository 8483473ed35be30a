//! Fast standard output. `println!` is slow because it makes a system call for every line.

use crate::digits::{table, Table};
use crate::grid::Grid;
use crate::write_buffer::WriteBuffer;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::Arguments;
use std::io::{self, stdout, BufWriter, StdoutLock, Write};

/// The `end` that tells [`Print::print`] to write nothing after the value.
pub const NO_END: u8 = 0;

/// A buffer for standard output. It is written out when it is full, flushed or dropped, also by a
/// panic. `process::exit` drops nothing, so call `flush` before it.
///
/// Several `Output`s keep the order of their writes. `println!` does not wait for any of them.
pub struct Output {
    buffer: WriteBuffer,
    table: &'static Table,
}

impl Output {
    /// Makes an empty buffer.
    pub fn stdout() -> Self {
        Output { buffer: WriteBuffer::new(), table: table() }
    }

    /// Writes `value`. The parts of a tuple or a list get spaces between them.
    #[inline(always)]
    pub fn put(&mut self, value: impl Print) {
        self.print(value, NO_END);
    }

    /// Writes `value` and a line break.
    #[inline(always)]
    pub fn line(&mut self, value: impl Print) {
        self.print(value, b'\n');
    }

    /// Writes each item on a line of its own.
    pub fn lines(&mut self, items: impl IntoIterator<Item = impl Print>) {
        for item in items {
            self.line(item);
        }
    }

    #[inline(always)]
    fn print(&mut self, value: impl Print, end: u8) {
        self.buffer.begin();
        value.print(self, end);
        self.buffer.commit();
    }

    /// Writes the `len` lowest bytes of `text` and then `end`, in one copy. The other bytes of
    /// `text` must be 0. For example, `push(0x3231, 2, b' ')` writes `12` and a space.
    #[inline(always)]
    fn push(&mut self, text: u32, len: usize, end: u8) {
        let word = u64::from(text) | u64::from(end) << (8 * len);
        self.buffer.append(&word.to_le_bytes(), if end == NO_END { len } else { len + 1 });
    }

    /// Writes a number in groups of four digits, so 120034 is `12` and then `0034`.
    #[inline(always)]
    fn number(&mut self, value: u64, end: u8) {
        if value < 10_000 {
            return self.first_group(value, end);
        }
        if value < 100_000_000 {
            self.first_group(value / 10_000, NO_END);
        } else {
            match value / 100_000_000 {
                high @ 0..=9_999 => self.first_group(high, NO_END),
                high => self.high_groups(high),
            }
            self.last_group(value / 10_000, NO_END);
        }
        self.last_group(value, end);
    }

    /// This is a function of its own because the compiler cannot inline a recursion.
    fn high_groups(&mut self, value: u64) {
        self.number(value, NO_END);
    }

    /// Writes a number below 10,000. The shift drops the zeros in front, so `0042` becomes `42`.
    #[inline(always)]
    fn first_group(&mut self, value: u64, end: u8) {
        let len = (value as u16).max(1).ilog10() as usize + 1;
        self.push(self.table[value as usize] >> (32 - 8 * len), len, end);
    }

    /// Writes the last four digits of `value`.
    #[inline(always)]
    fn last_group(&mut self, value: u64, end: u8) {
        self.push(self.table[(value % 10_000) as usize], 4, end);
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.begin();
        let written = self.buffer.write(bytes);
        self.buffer.commit();
        written
    }

    /// Writes all the pieces of a `write!` in one turn, so that another thread cannot split them.
    fn write_fmt(&mut self, text: Arguments) -> io::Result<()> {
        self.put(text);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// A type that [`Output`] can write. `docs/recipes.md` shows how to implement it for your own type.
/// For a type that has only `Display`, pass `format_args!("{value}")`.
pub trait Print {
    /// Writes `self`, and then the byte `end` unless that is [`NO_END`].
    fn print(&self, out: &mut Output, end: u8);

    /// Returns the byte between two such values in a row of a grid, or [`NO_END`] for none.
    fn gap_in_grid(&self) -> u8 {
        b' '
    }
}

/// Implements [`Print`] with one body for several types. Generic parameters stand in braces.
macro_rules! impl_print {
    ($($({$($generics:tt)*})? $type:ty),* => |$value:ident, $out:ident, $end:ident| $body:block) => {$(
        impl<$($($generics)*)?> Print for $type {
            #[inline(always)]
            fn print(&$value, $out: &mut Output, $end: u8) $body
        }
    )*};
}

impl_print!(u8, u16, u32, u64, usize => |self, out, end| { out.number(*self as _, end) });

impl_print!(i8, i16, i32, i64, isize => |self, out, end| {
    if *self < 0 {
        '-'.print(out, NO_END);
    }
    out.number(self.unsigned_abs() as _, end);
});

impl_print!(str, String => |self, out, end| {
    out.buffer.write_all(self.as_bytes()).unwrap();
    out.push(0, 0, end);
});

impl_print!(u128, i128, f32, f64, bool, Arguments<'_> => |self, out, end| {
    write!(out.buffer, "{self}").unwrap();
    out.push(0, 0, end);
});

impl_print!({T: Print + ?Sized} &T, {T: Print + ?Sized} &mut T => |self, out, end| {
    T::print(self, out, end);
});

impl_print!(
    {T: Print} [T], {T: Print, const N: usize} [T; N], {T: Print} Vec<T>,
    {T: Print} VecDeque<T>, {T: Print} BTreeSet<T> => |self, out, end| {
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                ' '.print(out, NO_END);
            }
            item.print(out, NO_END);
        }
        out.push(0, 0, end);
    }
);

impl Print for char {
    #[inline(always)]
    fn print(&self, out: &mut Output, end: u8) {
        let mut bytes = [0; 4];
        let len = self.encode_utf8(&mut bytes).len();
        out.push(u32::from_le_bytes(bytes), len, end);
    }

    fn gap_in_grid(&self) -> u8 {
        NO_END
    }
}

/// Implements [`Print`] for a tuple of these types, and calls itself for the shorter tuples.
macro_rules! print_tuples {
    ($last:ident $($part:ident)*) => {
        impl<$($part: Print,)* $last: Print> Print for ($($part,)* $last,) {
            #[allow(non_snake_case)]
            fn print(&self, out: &mut Output, end: u8) {
                let ($($part,)* $last,) = self;
                $($part.print(out, b' ');)*
                $last.print(out, end);
            }
        }
        print_tuples!($($part)*);
    };
    () => {};
}
print_tuples!(A B C D E F G H);

/// A grid is printed one row a line. Characters stand side by side, and other cells get spaces.
impl<T: Print> Print for Grid<T> {
    fn print(&self, out: &mut Output, end: u8) {
        for (index, cell) in self.iter().enumerate() {
            if index > 0 {
                out.push(0, 0, if index % self.cols() == 0 { b'\n' } else { cell.gap_in_grid() });
            }
            cell.print(out, NO_END);
        }
        out.push(0, 0, end);
    }
}

/// Solutions that are older than [`Output`] write through this.
#[doc(hidden)]
pub fn buffered() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(stdout().lock())
}
