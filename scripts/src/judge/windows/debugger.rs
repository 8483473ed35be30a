//! Starts a debugger on the user's console.

use crate::judge::protocol::Limits;
use crate::subprocess;
use std::io;
use std::process::{Child, Command};
use windows_sys::Win32::Foundation::TRUE;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

/// Starts a debugger. From then on this process ignores Ctrl-C, which is the user's way to pause the
/// debugged program. The limits are not needed, because the linker has set the size of the stack.
pub fn spawn_debugger(mut command: Command, _limits: Limits) -> io::Result<Child> {
    let child = subprocess::spawn(&mut command)?;
    // This comes after the start, or the debugger would inherit it.
    // SAFETY: without a handler, the call only sets a flag of this process.
    unsafe { SetConsoleCtrlHandler(None, TRUE) };
    Ok(child)
}
