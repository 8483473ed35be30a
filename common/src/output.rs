//! Prints numbers, lists and grids, faster than `println!` does.

use crate::grid::Grid;
use crate::stdout::{self, Appender};
use std::collections::{BTreeSet, VecDeque};
use std::fmt::{Arguments, Write as _};
use std::io::{self, Write};
use std::sync::OnceLock;

/// The `end` that tells [`Print::print`] to write nothing after the value.
pub const NO_END: u8 = 0;

/// Writes to standard output. Its text keeps its order with that of other `Output`s, and with that
/// of this crate's `println!`. It is sent at the latest when the `Output` is flushed or dropped.
pub struct Output {
    /// The text of each number below 10,000, with zeros in front. Entry 42 is `0042`.
    table: &'static [u32; 10_000],
}

impl Output {
    pub fn stdout() -> Self {
        // This makes the thread's buffer now, so that it outlives an `Output` in a `thread_local!`.
        stdout::append(&[], 0);
        // As a `const` the table would add 0.1 s to every compilation.
        static TABLE: OnceLock<[u32; 10_000]> = OnceLock::new();
        let text_of = |n: usize| {
            let digits = [n / 1000, n / 100 % 10, n / 10 % 10, n % 10];
            u32::from_le_bytes(digits.map(|digit| b'0' + digit as u8))
        };
        Output { table: TABLE.get_or_init(|| std::array::from_fn(text_of)) }
    }

    /// Writes `value`. The parts of a tuple or a list get spaces between them.
    #[inline(always)]
    pub fn put(&mut self, value: impl Print) {
        value.print(self, NO_END);
        stdout::commit();
    }

    /// Writes `value` and a line break.
    #[inline(always)]
    pub fn line(&mut self, value: impl Print) {
        value.print(self, b'\n');
        stdout::commit();
    }

    /// Writes the items of an iterator on one line, with spaces between them.
    ///
    /// `line` cannot take an iterator. Rust forbids an `impl` for all iterators beside those for
    /// numbers and lists.
    pub fn line_of(&mut self, items: impl IntoIterator<Item = impl Print>) {
        self.list(items.into_iter(), b'\n');
        stdout::commit();
    }

    /// Writes each item on a line of its own.
    pub fn lines(&mut self, items: impl IntoIterator<Item = impl Print>) {
        for item in items {
            self.line(item);
        }
    }

    fn list(&mut self, items: impl Iterator<Item = impl Print>, end: u8) {
        for (index, item) in items.enumerate() {
            if index > 0 {
                push(0, 0, b' ');
            }
            item.print(self, NO_END);
        }
        push(0, 0, end);
    }

    /// Writes a number in groups of four digits, so 120034 is `12` and then `0034`.
    #[inline(always)]
    fn number(&mut self, value: u64, end: u8) {
        let mut len = 4;
        if value < 10_000 {
            len = (value as u16).max(1).ilog10() as usize + 1;
        } else {
            self.high_groups(value / 10_000);
        }
        // The shift drops the zeros in front, so `0042` becomes `42`.
        push(self.table[(value % 10_000) as usize] >> (32 - 8 * len), len, end);
    }

    /// This is a function of its own because the compiler cannot inline a recursion.
    fn high_groups(&mut self, value: u64) {
        self.number(value, NO_END);
    }
}

/// Writes the `len` lowest bytes of `text` and then `end`, in one copy. The other bytes of `text`
/// must be 0. For example, `push(0x3231, 2, b' ')` writes `12` and a space.
#[inline(always)]
fn push(text: u32, len: usize, end: u8) {
    let word = u64::from(text) | u64::from(end) << (8 * len);
    stdout::append(&word.to_le_bytes(), len + usize::from(end != NO_END));
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(stdout::CAPACITY);
        stdout::append(&bytes[..len], len);
        stdout::commit();
        Ok(len)
    }

    /// Commits all the pieces of a `write!` at once, so that another thread cannot split them.
    fn write_fmt(&mut self, text: Arguments) -> io::Result<()> {
        self.put(text);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        stdout::commit();
        stdout::send()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Text from std's own `println!` may follow. As at an exit, nobody could handle an error.
        let _ = self.flush();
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
        push(0, 0, b'-');
    }
    out.number(self.unsigned_abs() as _, end);
});

impl_print!(str, String => |self, _out, end| {
    Appender.write_str(self).unwrap();
    push(0, 0, end);
});

impl_print!(u128, i128, f32, f64, bool, Arguments<'_> => |self, _out, end| {
    write!(Appender, "{self}").unwrap();
    push(0, 0, end);
});

impl_print!(() => |self, _out, end| { push(0, 0, end) });

impl_print!({T: Print + ?Sized} &T, {T: Print + ?Sized} &mut T => |self, out, end| {
    T::print(self, out, end);
});

impl_print!(
    {T: Print} [T], {T: Print, const N: usize} [T; N], {T: Print} Vec<T>,
    {T: Print} VecDeque<T>, {T: Print} BTreeSet<T> => |self, out, end| { out.list(self.iter(), end) }
);

impl Print for char {
    #[inline(always)]
    fn print(&self, out: &mut Output, end: u8) {
        self.encode_utf8(&mut [0; 4]).print(out, end);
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
                push(0, 0, if index % self.cols() == 0 { b'\n' } else { cell.gap_in_grid() });
            }
            cell.print(out, NO_END);
        }
        push(0, 0, end);
    }
}
