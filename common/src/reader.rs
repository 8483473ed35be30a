//! Cuts the input into tokens and lines as it arrives.

use crate::digits;
use std::{any::type_name, io, str::FromStr};

/// The most bytes that one read asks for.
const CHUNK: usize = 1 << 16;

/// Holds one chunk of the input, or more while a token or a line is longer than that.
///
/// The reader stops *at* the white space that ends a token or a line. It therefore never waits for
/// more input than it was asked for, which matters in an interactive problem. It puts a line break
/// in front of the input, so that the first line needs no special case.
pub struct Reader<S = fn(&mut [u8]) -> io::Result<usize>> {
    /// This works like `Read::read`.
    source: S,
    bytes: Vec<u8>,
    /// The index in `bytes` of the first byte that has not been read.
    at: usize,
    /// The number of line breaks that were dropped from `bytes`.
    dropped_lines: usize,
    started: bool,
    ended: bool,
}

impl<S: FnMut(&mut [u8]) -> io::Result<usize>> Reader<S> {
    pub const fn new(source: S) -> Self {
        Self { source, bytes: Vec::new(), at: 0, dropped_lines: 0, started: false, ended: false }
    }

    /// Reads the next token as an integer. It panics wherever `str::parse` would fail.
    #[inline(always)]
    pub fn integer<T: TryFrom<i64> + FromStr>(&mut self) -> T {
        // Usually there is exactly one space or line break before the number.
        self.short_integer(self.at + 1).unwrap_or_else(|| self.any_integer())
    }

    #[cold]
    fn any_integer<T: TryFrom<i64> + FromStr>(&mut self) -> T {
        self.skip_spaces();
        self.short_integer(self.at).unwrap_or_else(|| self.parse())
    }

    /// Reads a number of up to 16 bytes that begins at `start`. It returns `None` and reads nothing
    /// if the token is anything else, or is too near the end of the chunk.
    #[inline(always)]
    fn short_integer<T: TryFrom<i64>>(&mut self, start: usize) -> Option<T> {
        // `digits::parse` needs 16 bytes, and one more shows whether the token ends there.
        let text = self.bytes.get(start..start + 17)?;
        let is_signed = T::try_from(-1).is_ok();
        let sign_len = if is_signed && text[0] == b'-' { 1 } else { 0 };
        let (value, len) = digits::parse(text, sign_len);
        if len <= sign_len || !text[len].is_ascii_whitespace() {
            return None;
        }
        let value = T::try_from(if sign_len == 0 { value } else { -value }).ok()?;
        self.at = start + len;
        Some(value)
    }

    /// Reads a number that counts from 1, and returns it as an index that counts from 0.
    #[inline(always)]
    pub fn index(&mut self) -> usize {
        self.integer::<usize>().checked_sub(1).expect("attempted to read the value 0 as a Usize1")
    }

    /// Reads the next token with `str::parse`. It panics if that fails.
    pub fn parse<T: FromStr>(&mut self) -> T {
        let token = self.expect_token();
        let Ok(value) = token.parse() else {
            panic!("failed to parse `{token}` as {}", type_name::<T>())
        };
        value
    }

    /// Reads the next token. It panics if there is none.
    pub fn expect_token(&mut self) -> &str {
        self.token().expect("unexpected end of input")
    }

    /// Reads the next token. Tokens are the pieces that `str::split_whitespace` gives.
    pub fn token(&mut self) -> Option<&str> {
        self.skip_spaces();
        // This returns `None` at the end of the input.
        self.char_at(0)?;
        let len = self.len_while(|letter| !letter.is_whitespace());
        self.at += len;
        Some(decode(&self.bytes[self.at - len..self.at]))
    }

    /// Reads the rest of this line, or the next line if that rest is blank.
    pub fn next_line(&mut self) -> Option<&str> {
        let spaces = self.len_while(|letter| letter != '\n' && letter.is_whitespace());
        match self.char_at(spaces) {
            Some('\n') => self.at += spaces + 1,
            Some(_) => {}
            None => self.at += spaces,
        }
        let len = self.len_while(|letter| letter != '\n');
        self.at += len;
        // `lines` must see the line break, to strip `\r` and to tell an empty line from the end.
        let end = self.bytes.len().min(self.at + 1);
        decode(&self.bytes[self.at - len..end]).lines().next()
    }

    /// Tells whether only white space is left. It skips none, because a line may start with spaces.
    pub fn at_end(&mut self) -> bool {
        self.len_while(char::is_whitespace) == self.rest().len()
    }

    /// Returns the number of the line that was read last, counted from 1.
    pub fn line_number(&self) -> usize {
        self.dropped_lines + count_lines(&self.bytes[..self.at])
    }

    /// Returns the bytes that have arrived and have not been read.
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    /// Adds text that the caller has read from the input itself.
    pub fn append(&mut self, text: &str) {
        self.drop_read_bytes();
        if !self.started {
            self.started = true;
            self.bytes.push(b'\n');
        }
        self.bytes.extend(text.as_bytes());
    }

    fn skip_spaces(&mut self) {
        while let Some(letter) = self.char_at(0).filter(|letter| letter.is_whitespace()) {
            self.at += letter.len_utf8();
        }
    }

    /// Counts the bytes up to the first character that `accept` rejects, or to the end of the input.
    fn len_while(&mut self, accept: impl Fn(char) -> bool) -> usize {
        let mut len = 0;
        while let Some(letter) = self.char_at(len).filter(|&letter| accept(letter)) {
            len += letter.len_utf8();
        }
        len
    }

    /// Returns the character that starts `offset` bytes into the rest. It waits for it if it must.
    #[inline]
    fn char_at(&mut self, offset: usize) -> Option<char> {
        let first = *self.wait_for(offset + 1).get(offset)?;
        if first.is_ascii() {
            return Some(first.into());
        }
        // In UTF-8, the leading ones of the first byte count the bytes of the character.
        let end = offset + first.leading_ones() as usize;
        decode(&self.wait_for(end)[offset..]).chars().next()
    }

    /// Returns the first `len` bytes of the rest, or fewer if the input ends before that.
    fn wait_for(&mut self, len: usize) -> &[u8] {
        // After the end there must be no more reads, because a terminal would wait again.
        while self.rest().len() < len && !self.ended {
            self.fill();
        }
        self.rest().get(..len).unwrap_or(self.rest())
    }

    #[cold]
    fn fill(&mut self) {
        if !self.started {
            return self.start();
        }
        self.drop_read_bytes();
        let kept = self.bytes.len();
        // `resize` would do the same, but it is very slow in a debug build.
        self.bytes.extend_from_slice(&[0; CHUNK]);
        let len = (self.source)(&mut self.bytes[kept..]).expect("cannot read the input");
        self.bytes.truncate(kept + len);
        self.ended = len == 0;
    }

    /// Puts a line break in front of the input, and removes a byte-order mark.
    fn start(&mut self) {
        const BOM: char = '\u{feff}';
        self.started = true;
        self.bytes.push(b'\n');
        if self.char_at(1) == Some(BOM) {
            self.bytes.drain(1..=BOM.len_utf8());
        }
    }

    fn drop_read_bytes(&mut self) {
        self.dropped_lines = self.line_number();
        self.bytes.drain(..self.at);
        self.at = 0;
    }
}

fn decode(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).expect("the input is not valid UTF-8")
}

/// Counts line breaks. A count that fits in a `u8` compiles to vector instructions, so this counts
/// in blocks. A plain `filter(..).count()` is several times slower.
fn count_lines(bytes: &[u8]) -> usize {
    // This is the largest multiple of the vector size (32) that fits in a `u8`.
    const BLOCK: usize = 224;
    let mut lines = 0;
    for block in bytes.chunks(BLOCK) {
        let count: u8 = block.iter().map(|&byte| if byte == b'\n' { 1 } else { 0 }).sum();
        lines += usize::from(count);
    }
    lines
}

#[cfg(test)]
mod tests;
