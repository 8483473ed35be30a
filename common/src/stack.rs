//! A larger stack for deep recursion.

use std::{panic, thread};

/// Runs `work` on a stack of that many megabytes, and passes on its result or its panic.
/// A judge may count the whole stack as memory, so stay well under the problem's limit.
pub fn with_stack_mb<T: Send>(megabytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let builder = thread::Builder::new().stack_size(megabytes * 1024 * 1024);
    thread::scope(|scope| {
        let worker = builder.spawn_scoped(scope, work).expect("no memory for the stack");
        match worker.join() {
            Ok(value) => value,
            Err(cause) => panic::resume_unwind(cause),
        }
    })
}
