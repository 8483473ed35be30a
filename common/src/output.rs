//! Buffered output. `println!` makes a system call for every line.

use std::io::{stdout, BufWriter, StdoutLock};

/// Standard output behind a buffer, which is flushed when dropped. O(1) per byte.
///
/// ```
/// use std::io::Write;
/// let mut out = common::output::buffered();
/// write!(out, "{}", 1 + 2).unwrap();
/// assert_eq!(out.buffer(), b"3");
/// ```
pub fn buffered() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(stdout().lock())
}
