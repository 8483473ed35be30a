//! The probe is a small crate that is linked into a second build of a solution. It is no part of the
//! tool's own binary, and it can use nothing but `std`.
//!
//! It starts before `main`, and writes call stacks to a file while the solution runs. So the file is
//! complete however the solution ends. Each record is a row of 64-bit little-endian words:
//!
//! ```text
//! BLOCK  BYTES  COUNT  ADDRESS...
//! ```
//!
//! COUNT addresses follow, innermost first, each as its distance from [`PSKIT_ORIGIN`]. In a record of
//! time, BLOCK and BYTES are 0. In a record of memory, BYTES is 0 if the block is being freed.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::alloc::{GlobalAlloc, Layout, System};
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;

/// This is deep enough to get out of a sort or a tree, and it keeps a deep recursion cheap.
const MOST_FRAMES: usize = 61;
const HEADER_WORDS: usize = 3;
/// About one block is recorded for this many bytes.
const BYTES_A_SAMPLE: u64 = 64 << 10;

static TIME_LOG: OnceLock<File> = OnceLock::new();
static MEMORY_LOG: OnceLock<File> = OnceLock::new();

/// The system loads a program at a new address each time. The tool finds this symbol in the binary.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
static PSKIT_ORIGIN: u8 = 1;

/// Runs before `main`.
fn start() {
    if let Some(file) = create_log("PSKIT_TIME_LOG") {
        let _ = TIME_LOG.set(file);
        system::start_sampling();
    }
    if let Some(file) = create_log("PSKIT_MEMORY_LOG") {
        let _ = MEMORY_LOG.set(file);
    }
}

fn create_log(variable: &str) -> Option<File> {
    File::create(std::env::var_os(variable)?).ok()
}

/// A record is made in a signal handler or in the allocator, so it never allocates or takes a lock.
struct Record {
    words: [[u8; 8]; HEADER_WORDS + MOST_FRAMES],
    frames: usize,
}

impl Record {
    fn new(block: u64, bytes: u64) -> Self {
        let mut words = [[0; 8]; HEADER_WORDS + MOST_FRAMES];
        words[0] = block.to_le_bytes();
        words[1] = bytes.to_le_bytes();
        Record { words, frames: 0 }
    }

    fn is_full(&self) -> bool {
        self.frames == MOST_FRAMES
    }

    fn push(&mut self, address: usize) {
        let origin = &raw const PSKIT_ORIGIN as u64;
        self.words[HEADER_WORDS + self.frames] =
            (address as u64).wrapping_sub(origin).to_le_bytes();
        self.frames += 1;
    }

    /// A call returns to the instruction after it, which may belong to the next line.
    fn push_return_address(&mut self, address: usize) {
        self.push(address.wrapping_sub(1));
    }

    /// One write keeps the records of several threads apart.
    fn write_to(mut self, log: &OnceLock<File>) {
        let Some(mut file) = log.get() else { return };
        self.words[2] = (self.frames as u64).to_le_bytes();
        let _ = file.write(self.words[..HEADER_WORDS + self.frames].as_flattened());
    }
}

/// Returns the bytes that a block stands for, or `None` if the block is not recorded.
///
/// Every large block is recorded. A small one is chosen by a hash of its address, with a chance in
/// proportion to its size. So the same blocks are chosen when they are freed, and no table is needed.
fn sampled_bytes(block: *mut u8, size: usize) -> Option<u64> {
    MEMORY_LOG.get()?;
    // The system's allocator has a smallest block, and it adds a header to each.
    let bytes = size.max(16) as u64 + 16;
    let hash = (block as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    if hash % BYTES_A_SAMPLE >= bytes {
        return None;
    }
    Some(bytes.max(BYTES_A_SAMPLE))
}

/// A request that has failed is recorded too, with the address 0.
fn record_request(block: *mut u8, size: usize) -> *mut u8 {
    if let Some(bytes) = sampled_bytes(block, size) {
        let mut record = Record::new(block as u64, bytes);
        system::push_own_stack(&mut record);
        record.write_to(&MEMORY_LOG);
    }
    block
}

fn record_release(block: *mut u8, size: usize) {
    if sampled_bytes(block, size).is_some() {
        Record::new(block as u64, 0).write_to(&MEMORY_LOG);
    }
}

struct RecordingAllocator;

#[global_allocator]
static ALLOCATOR: RecordingAllocator = RecordingAllocator;

// SAFETY: each method passes its arguments on to the system's allocator, and returns its result.
unsafe impl GlobalAlloc for RecordingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_request(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record_request(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        record_release(block, layout.size());
        record_request(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record_release(block, layout.size());
        unsafe { System.dealloc(block, layout) }
    }
}
