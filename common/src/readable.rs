//! Lets proconio read from the prelude's reader, for the types that the macros do not know.

use crate::reader::Reader;
use proconio::source::{Readable, Source};
use std::io::{Empty, StdinLock};

/// The reader as a source for proconio, which borrows each token.
pub struct Tokens<'a> {
    reader: &'a mut Reader<StdinLock<'static>>,
    last: String,
}

impl<'a> Tokens<'a> {
    pub fn new(reader: &'a mut Reader<StdinLock<'static>>) -> Self {
        Tokens { reader, last: String::new() }
    }
}

impl Source<Empty> for Tokens<'_> {
    fn next_token(&mut self) -> Option<&str> {
        if self.is_empty() {
            return None;
        }
        self.last = self.reader.token();
        Some(&self.last)
    }

    fn is_empty(&mut self) -> bool {
        self.reader.at_end()
    }
}

/// A type that `input!` knows only by its name: one that proconio reads, or an alias of a tuple.
///
/// rustc infers `Shape`. Without it the `impl`s would conflict, because proconio might make tuples
/// `Readable` one day.
pub trait Named<Shape> {
    type Value;

    fn read(tokens: &mut Tokens) -> Self::Value;
}

impl<T: Readable> Named<()> for T {
    type Value = T::Output;

    fn read(tokens: &mut Tokens) -> T::Output {
        T::read(tokens)
    }
}

/// Implements [`Named`] for a tuple of these types, and calls itself for the shorter tuples.
macro_rules! read_tuples {
    ($first:ident $($part:ident)*) => {
        impl<$first: Readable, $($part: Readable),*> Named<Self> for ($first, $($part),*) {
            type Value = ($first::Output, $($part::Output),*);

            fn read(tokens: &mut Tokens) -> Self::Value {
                ($first::read(tokens), $($part::read(tokens)),*)
            }
        }
        read_tuples!($($part)*);
    };
    () => {};
}
read_tuples!(A B C D E F G H);
