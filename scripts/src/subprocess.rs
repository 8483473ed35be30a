//! Starts other programs, one at a time.
//!
//! macOS cannot create a pipe and mark it as private in one step. If another thread starts a program
//! between those steps, that program keeps the pipe open, and the pipe's reader waits for ever. So
//! the tool starts each program through this module, which holds a lock during the start.

use crate::files;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, PoisonError};

static STARTING: Mutex<()> = Mutex::new(());

/// Works like [`Command::spawn`], but takes turns with other threads and waits for a virus scanner.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    files::retry_if_locked(|| {
        let _lock = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        command.spawn()
    })
}

/// Runs a program without input to its end, and collects both of its outputs.
pub fn output(command: &mut Command) -> io::Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    spawn(command)?.wait_with_output()
}

/// Returns a path from which another copy of this tool can be started.
pub fn own_executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    // Cargo may rebuild the tool while it runs. Linux then reports the path with " (deleted)" at its
    // end, but this link still leads to the old file.
    if cfg!(target_os = "linux") && !path.exists() {
        return Ok(PathBuf::from("/proc/self/exe"));
    }
    Ok(path)
}
