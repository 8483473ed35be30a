//! Holds the text that waits for standard output, from `println!` and from every `Output`.
//!
//! The text is sent when there is enough of it, before the reader waits for input, and when the
//! process ends. At a terminal, and after [`flush_each_line`], each line is sent at once.
//!
//! A lock for each write would cost more than the write. So each thread has a buffer of its own,
//! and at most one buffer has the *turn*. A thread that writes without the turn first sends what
//! the others hold, which keeps the order:
//!
//! ```text
//!                          sent    a    b
//! thread a prints 1        1                  `a` takes the turn
//! thread a prints 2        1       2
//! thread b prints 3        123                `b` takes the turn
//! thread b prints 4        123          4
//! thread a calls `exit`    1234
//! ```
//!
//! No code of the user's runs under a lock, so an argument of `println!` may print, read or exit.

use std::io::{self, stdout, IsTerminal, Stdout, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::{Arc, Mutex, OnceLock};
use std::{cell::UnsafeCell, fmt};

pub const CAPACITY: usize = 1 << 16;

/// The buffers of all threads. Each outlives its thread until its text has been sent.
static BUFFERS: Mutex<Vec<Arc<Buffer>>> = Mutex::new(Vec::new());

/// The address of the buffer that has the turn. It is 0 when all text has been sent, and 1 when
/// no buffer has the turn, but std's buffer may hold the start of a line.
static TURN: AtomicUsize = AtomicUsize::new(0);

static EACH_LINE: AtomicBool = AtomicBool::new(false);

thread_local!(static OWN: Arc<Buffer> = {
    // SAFETY: The declaration matches C's own, and `on_exit` lives until the end.
    unsafe { atexit(on_exit) };
    let bytes = [0; CAPACITY].into();
    let own = Arc::new(Buffer { bytes, len: 0.into(), sent: 0.into(), committed: 0.into() });
    BUFFERS.lock().unwrap().push(own.clone());
    own
});

struct Buffer {
    bytes: UnsafeCell<[u8; CAPACITY]>,
    len: AtomicUsize,
    /// The bytes in `sent..committed` are whole values that wait to be sent.
    sent: AtomicUsize,
    committed: AtomicUsize,
}

// SAFETY: Only a buffer's own thread writes to `bytes`, and only from `committed` on. Any thread
// may read below `committed` while it holds std's lock, and `committed` falls only under that lock.
// An array of `AtomicU8` needs no `unsafe`, but it made whole programs 10 to 15% slower.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// Hands std the text of the other threads and then this buffer's, which is empty afterwards.
    #[cold]
    fn take_turn(&self) {
        // std's lock is reentrant, so `hand_to_std` may take it again.
        let out = stdout().lock();
        let earlier = hand_to_std();
        self.committed.store(self.len.swap(0, Relaxed), Relaxed);
        let own = hand_to_std();
        self.sent.store(0, Relaxed);
        self.committed.store(0, Relaxed);
        // Without the turn, every write comes here, and std sends each line that is complete.
        let is_urgent = EACH_LINE.load(Relaxed) || out.is_terminal();
        TURN.store(if is_urgent { 1 } else { self.bytes.get() as usize }, Relaxed);
        earlier.and(own).expect("cannot write the output");
    }
}

/// Appends the first `count` of `bytes` to this thread's buffer. It copies all of them, because a
/// copy of a fixed size takes one instruction. The next call overwrites the rest.
#[inline(always)]
pub fn append(bytes: &[u8], count: usize) {
    assert!(count <= bytes.len() && bytes.len() <= CAPACITY);
    OWN.with(|own| {
        if own.len.load(Relaxed) > CAPACITY - bytes.len() {
            own.take_turn();
        }
        let len = own.len.load(Relaxed);
        // SAFETY: The bytes fit, because `take_turn` sets `len` to 0. No thread reads from `len` on.
        unsafe { own.bytes.get().cast::<u8>().add(len).copy_from(bytes.as_ptr(), bytes.len()) };
        own.len.store(len + count, Relaxed);
    });
}

/// Puts what was appended behind the text of all threads. Call this after each whole value.
#[inline(always)]
pub fn commit() {
    OWN.with(|own| {
        let len = own.len.load(Relaxed);
        // The other half is room for the next value, so that it is sent in one piece.
        if TURN.load(Relaxed) == own.bytes.get() as usize && len < CAPACITY / 2 {
            own.committed.store(len, Release);
        } else {
            own.take_turn();
        }
    });
}

/// Moves the waiting text to std's `stdout()`, and ends the turn. Text that std refuses is dropped.
fn hand_to_std() -> io::Result<()> {
    // std's lock comes first everywhere, because a user may hold it while printing.
    let mut out = stdout().lock();
    let mut result = Ok(());
    TURN.store(0, Relaxed);
    BUFFERS.lock().unwrap().retain_mut(|buffer| {
        let has_thread = Arc::get_mut(buffer).is_none();
        let end = buffer.committed.load(Acquire);
        // SAFETY: The owner wrote these bytes before it stored `committed`, and std's lock is held.
        let text = unsafe { std::slice::from_raw_parts(buffer.bytes.get().cast(), end) };
        if let Err(error) = out.write_all(&text[buffer.sent.swap(end, Relaxed)..]) {
            result = Err(error);
        }
        has_thread
    });
    result
}

/// Sends the waiting text.
pub fn send() -> io::Result<()> {
    hand_to_std()?;
    Write::flush(&mut stdout())
}

/// Sends the waiting text, and tells whether there may have been any. Without text it takes no
/// lock, so it is quick, and it does not wait for a thread that keeps `stdout()` locked.
pub fn send_if_any() -> bool {
    // A judge that has stopped reading may still have left something to read, so errors are ignored.
    TURN.load(Relaxed) != 0 && send().is_ok()
}

/// From now on, sends each line at once, as std's `println!` does. That is slower, but it suits a
/// program that waits for answers through `std::io::stdin()`, or also writes to `std::io::stdout()`.
pub fn flush_each_line() {
    EACH_LINE.store(true, Relaxed);
    send_if_any();
}

// The rest of the text is sent when `main` returns or panics, and when any thread calls
// `process::exit`. On Unix, `atexit` covers all of that.
extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
}

extern "C" fn on_exit() {
    let _ = send();
}

// On Windows, `process::exit` skips `atexit`. But when a thread ends, also by ending the process,
// Windows calls the callback of each "fiber local storage" slot in which that thread has a value.
extern "system" {
    fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
    fn FlsSetValue(slot: u32, value: usize) -> i32;
}

// Any thread may exit, so each needs that value. Windows calls the functions in the sections
// `.CRT$XL*` whenever a thread starts. Other systems ignore the section, and macOS only needs the
// comma in its name. There is no `cfg` here, because pskit can prune and adapt only the code that
// the user's rustc sees.
#[used]
#[link_section = ".CRT$XLY,exit"]
static ON_THREAD_START: extern "system" fn(usize, u32, usize) = on_thread_start;

extern "system" fn on_thread_start(_: usize, _: u32, _: usize) {
    const IS_WINDOWS: bool = std::path::MAIN_SEPARATOR == '\\';
    static SLOT: OnceLock<u32> = OnceLock::new();
    if IS_WINDOWS {
        // SAFETY: The two declarations match Windows' own, and the value is never used as a pointer.
        unsafe { FlsSetValue(*SLOT.get_or_init(|| FlsAlloc(on_thread_end)), 1) };
    }
}

extern "system" fn on_thread_end(_: usize) {
    // If the process ends, Windows has killed the other threads, and their locks will never be free.
    if BUFFERS.try_lock().is_ok() {
        send_if_any();
    }
}

/// Appends formatted text to this thread's buffer.
pub struct Appender;

impl fmt::Write for Appender {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for part in text.as_bytes().chunks(CAPACITY) {
            append(part, part.len());
        }
        Ok(())
    }
}

/// Does the work of `print!` and `println!`.
#[inline]
pub fn print(text: fmt::Arguments, end: &[u8]) {
    fmt::write(&mut Appender, text).unwrap();
    append(end, end.len());
    commit();
}

/// Makes `stdout().flush()` send the waiting text too, as an interactive solution expects. Rust
/// prefers this method to that of `Write`, because it tries `&self` before `&mut self`.
pub trait FlushWaiting {
    fn flush(&self) -> io::Result<()> {
        send()
    }
}

impl FlushWaiting for Stdout {}
impl FlushWaiting for StdoutLock<'_> {}
