//! Starts, measures and stops programs on Windows. `unix/` offers the same items.

mod debugger;
mod job;
mod process;
pub mod terminal;
mod threads;

pub use debugger::spawn_debugger;
pub use process::Process;
pub use terminal::{Stream, duplicate, hide_from_ctrl_c, outputs_are_joined};

/// Does nothing, because a program's job already holds all of its descendants.
pub fn adopt_descendants() -> std::io::Result<()> {
    Ok(())
}

/// Does nothing, because Windows stops a job's processes when the job's handle closes.
pub fn stop_orphans() {}
