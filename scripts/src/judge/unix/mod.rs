//! Starts, measures and stops programs on Linux and macOS. `windows/` offers the same items.

mod debugger;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;
mod process;
mod signals;
pub mod terminal;

pub use debugger::spawn_debugger;
pub use kernel::{adopt_descendants, stop_orphans};
pub use process::Process;
pub use terminal::{Stream, duplicate, hide_from_ctrl_c, outputs_are_joined};
