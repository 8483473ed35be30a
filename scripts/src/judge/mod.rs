//! Runs programs within limits, and judges what they print. Nothing here knows about Cargo or rustc.
//!
//! A [`Rule`] asks a [`runner::Runner`] to run the solution. The runner sends the request to the
//! [`supervisor`], a second process, which starts and measures programs through [`system`].

mod checker;
pub mod compare;
pub mod difference;
pub mod protocol;
mod rules;
pub mod runner;
pub mod supervisor;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
pub mod system;
pub mod transcript;
mod usage;
mod verdict;

pub use checker::Checker;
pub use protocol::Limits;
pub use rules::Rule;
pub use usage::ResourceUsage;
pub use verdict::{
    CheckerFault, Doubt, Evidence, JudgeError, Judgement, Referee, RefereeFailed, Verdict,
};

/// These are the names of a case's files in a [`runner::Runner`]'s folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";

/// A failure counts only if the disk still has room for this many bytes.
pub const ROOM_TO_FAIL: usize = 128 << 10;
