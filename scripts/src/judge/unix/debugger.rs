//! Starts a debugger on the user's terminal.

use super::process::set_resource_limits;
use crate::judge::protocol::Limits;
use crate::subprocess;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Starts a debugger, whose program inherits the stack size of `limits`. From then on this process
/// ignores Ctrl-C, which is the user's way to pause the debugged program.
pub fn spawn_debugger(mut command: Command, limits: Limits) -> io::Result<Child> {
    let prepare = move || {
        set_resource_limits(limits, None);
        Ok(())
    };
    // SAFETY: between fork and exec, `prepare` makes only system calls and does not allocate.
    unsafe { command.pre_exec(prepare) };
    let child = subprocess::spawn(&mut command)?;
    // This comes after the start, or the debugger would inherit it.
    // SAFETY: the call takes no pointers, and installs no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
    Ok(child)
}
