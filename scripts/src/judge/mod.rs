//! Runs programs within limits, and judges what they print. Nothing here knows about Cargo or rustc.
//!
//! A [`Rule`] asks a [`runner::Runner`] to run the solution. The runner sends the request to the
//! [`supervisor`], a second process, which starts and measures programs through [`system`].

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

pub use protocol::Limits;
pub use rules::{ANSWER, INPUT, JudgeError, OUTPUT, ROOM_TO_FAIL, RefereeFailed, Rule};
pub use usage::ResourceUsage;
pub use verdict::{Doubt, Evidence, Judgement, Referee, Verdict};
