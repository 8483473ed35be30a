//! Cuts standard input into tokens as it arrives.
//!
//! The reader works in std's own buffer, and takes from it only what it returns. So it can take
//! turns with `std::io::stdin()`. It stops *at* the white space that ends a token, and therefore
//! never waits for more input than it was asked for, which matters in an interactive problem.

use crate::stdout;
use std::io::{stdin, BufRead, StdinLock};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::{any::type_name, str::FromStr};

mod lines;

/// The address in std's buffer at which the reader stopped. If the unread bytes begin elsewhere,
/// the buffer was filled again, or the program has read through std. std offers no better sign.
/// It misses a read of exactly one or more whole buffers (8 KB), and then a `read_line` that meets
/// an empty line takes it for the rest of the last token's line.
static STOPPED_AT: AtomicUsize = AtomicUsize::new(0);
/// Tells whether that has happened since [`lock`] last sent the waiting text.
static HAS_MOVED: AtomicBool = AtomicBool::new(true);
/// Tells whether the reader stopped behind a token, and not at the start of a line.
static AFTER_TOKEN: AtomicBool = AtomicBool::new(false);

/// Waits until no other thread is reading, and returns the reader for one `input!` or one call.
#[inline(always)]
pub fn lock() -> Reader<StdinLock<'static>> {
    // The program may have emptied the buffer through std, which cannot say so without waiting.
    // A send before every read would be slow. So there is one send for each time that the buffer
    // moves, and every reply of an interactive judge moves it.
    if HAS_MOVED.load(Relaxed) && stdout::send_if_any() {
        HAS_MOVED.store(false, Relaxed);
    }
    Reader(stdin().lock())
}

pub struct Reader<S>(S);

impl<S: BufRead> Reader<S> {
    /// Reads the next token as an integer. It panics wherever `str::parse` would fail.
    #[inline(always)]
    pub fn integer<T: TryFrom<i64> + FromStr>(&mut self) -> T {
        self.short_integer().unwrap_or_else(|| self.parse())
    }

    /// Reads a number of up to 17 digits. It returns `None` and reads nothing if the token is
    /// anything else, or is too near the end of the buffer.
    #[inline(always)]
    fn short_integer<T: TryFrom<i64>>(&mut self) -> Option<T> {
        let rest = self.rest();
        let sign = rest.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let is_negative = rest[sign] == b'-' && T::try_from(-1).is_ok();
        let start = sign + usize::from(is_negative);
        let mut value = 0;
        for (len, &byte) in rest.get(start..start + 18)?.iter().enumerate() {
            if byte.is_ascii_whitespace() && len > 0 {
                let value = T::try_from(if is_negative { -value } else { value }).ok()?;
                self.skip(start + len);
                return Some(value);
            }
            value = value * 10 + char::from(byte).to_digit(10)? as i64;
        }
        None
    }

    /// Reads a number that counts from 1, and returns it as an index that counts from 0.
    #[inline(always)]
    pub fn index(&mut self) -> usize {
        self.integer::<usize>().checked_sub(1).expect("attempted to read the value 0 as a Usize1")
    }

    /// Reads the next token with `str::parse`. It panics if that fails.
    pub fn parse<T: FromStr>(&mut self) -> T {
        let token = self.token();
        token.parse().unwrap_or_else(|_| panic!("cannot read `{token}` as {}", type_name::<T>()))
    }

    /// Reads the next of the pieces that `split_ascii_whitespace` gives. It panics at the end.
    pub fn token(&mut self) -> String {
        self.skip_byte_order_mark();
        let mut bytes = Vec::new();
        self.take_while(u8::is_ascii_whitespace, &mut bytes);
        bytes.clear();
        self.take_while(|byte| !byte.is_ascii_whitespace(), &mut bytes);
        assert!(!bytes.is_empty(), "unexpected end of input");
        String::from_utf8(bytes).expect("the input is not UTF-8")
    }

    fn skip_byte_order_mark(&mut self) {
        if self.rest().starts_with("\u{feff}".as_bytes()) {
            // The mark is no token, so this does not call `skip`.
            self.0.consume(3);
        }
    }

    /// Moves the input to `bytes`, up to the first byte that `accept` rejects or to the end.
    fn take_while(&mut self, accept: impl Fn(&u8) -> bool, bytes: &mut Vec<u8>) {
        loop {
            let rest = self.rest();
            let len = rest.iter().take_while(|byte| accept(byte)).count();
            let is_done = len < rest.len() || len == 0;
            bytes.extend(&rest[..len]);
            self.skip(len);
            if is_done {
                return;
            }
            stdout::send_if_any();
        }
    }

    /// Returns the bytes that have arrived and have not been read. It waits if there are none.
    #[inline(always)]
    fn rest(&mut self) -> &[u8] {
        let rest = self.0.fill_buf().expect("cannot read the input");
        let address = rest.as_ptr() as usize;
        if STOPPED_AT.load(Relaxed) != address {
            STOPPED_AT.store(address, Relaxed);
            HAS_MOVED.store(true, Relaxed);
            AFTER_TOKEN.store(false, Relaxed);
        }
        rest
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        self.0.consume(len);
        // std's lock is held, so this needs no `fetch_add`, which is much slower.
        STOPPED_AT.store(STOPPED_AT.load(Relaxed) + len, Relaxed);
        AFTER_TOKEN.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests;
