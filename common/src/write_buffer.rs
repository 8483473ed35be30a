//! The buffer behind an `Output`. It keeps the order of writes when a program has several.
//!
//! Only one buffer has the *turn*. A buffer that wants to write without the turn first sends the
//! other buffer's text to standard output:
//!
//! ```text
//! a.put(1)    `a` takes the turn, and holds "1"
//! b.put(2)    `b` takes the turn: it sends "1", and holds "2"
//! drop(b)     `b` sends "2"
//! ```
//!
//! The two buffers may be on different threads. A buffer of `AtomicU64`s would allow that without
//! `unsafe`, but it made a program that prints five million numbers about 15% slower.

use std::cell::UnsafeCell;
use std::io::{self, stdout, Write};
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::{Arc, Mutex};

const CAPACITY: usize = 1 << 16;

/// The buffer that has the turn.
static TURN: Mutex<Option<Arc<Shared>>> = Mutex::new(None);

/// The part of a buffer that other buffers see. The bytes in `start..end` wait to be sent.
struct Shared {
    bytes: UnsafeCell<MaybeUninit<[u8; CAPACITY]>>,
    start: AtomicUsize,
    end: AtomicUsize,
    has_turn: AtomicBool,
}

// SAFETY: Only the owner writes to `bytes`, and only from `end` on. Other threads read only below
// `end`, and only while they hold `TURN`. The owner lowers `end` only while it holds `TURN`.
unsafe impl Sync for Shared {}

impl Shared {
    /// Sends the waiting bytes to standard output. The caller must hold `TURN`.
    fn send(&self) -> io::Result<()> {
        let end = self.end.load(Acquire);
        let start = self.start.swap(end, Relaxed);
        // SAFETY: The owner wrote the bytes below `end` before it stored `end` with `Release`.
        let bytes = unsafe { std::slice::from_raw_parts(self.bytes.get().cast(), end) };
        stdout().write_all(&bytes[start..])
    }
}

pub struct WriteBuffer {
    shared: Arc<Shared>,
    /// The number of bytes that were written. It is never above `CAPACITY` or below `shared.end`.
    len: usize,
}

impl WriteBuffer {
    pub fn new() -> Self {
        let shared = Arc::new(Shared {
            bytes: MaybeUninit::uninit().into(),
            start: 0.into(),
            end: 0.into(),
            has_turn: false.into(),
        });
        WriteBuffer { shared, len: 0 }
    }

    /// Takes the turn if another buffer has it. Call this before a write.
    pub fn begin(&mut self) {
        if !self.shared.has_turn.load(Relaxed) {
            self.flush_or_panic();
        }
    }

    /// Lets other buffers send what was written so far. Call this after a write.
    pub fn commit(&mut self) {
        self.shared.end.store(self.len, Release);
    }

    /// Appends the first `len` of `bytes`. It copies all of them, because a copy of a fixed size
    /// takes one instruction. The next call overwrites the rest.
    #[inline(always)]
    pub fn append(&mut self, bytes: &[u8], len: usize) {
        assert!(len <= bytes.len() && bytes.len() <= CAPACITY);
        if self.len > CAPACITY - bytes.len() {
            self.flush_or_panic();
        }
        let buffer: *mut u8 = self.shared.bytes.get().cast();
        // SAFETY: The bytes fit, because a flush sets `self.len` to 0. No other thread reads from
        // `self.len` on, and `bytes` cannot point into the buffer, which is never lent out.
        unsafe { buffer.add(self.len).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.len += len;
    }

    #[cold]
    fn flush_or_panic(&mut self) {
        // A second panic would abort the program, and hide the first one.
        assert!(self.flush().is_ok() || std::thread::panicking(), "cannot write the output");
    }
}

impl Write for WriteBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(CAPACITY);
        self.append(&bytes[..len], len);
        Ok(len)
    }

    /// Takes the turn and sends everything. The buffer is empty afterwards, even after an error.
    fn flush(&mut self) -> io::Result<()> {
        let mut turn = TURN.lock().unwrap();
        let previous = turn.replace(self.shared.clone()).unwrap_or(self.shared.clone());
        previous.has_turn.store(false, Relaxed);
        self.commit();
        let result = previous.send().and(self.shared.send());
        self.len = 0;
        self.commit();
        self.shared.start.store(0, Relaxed);
        self.shared.has_turn.store(true, Relaxed);
        result.and(stdout().flush())
    }
}

impl Drop for WriteBuffer {
    fn drop(&mut self) {
        self.flush_or_panic();
    }
}
