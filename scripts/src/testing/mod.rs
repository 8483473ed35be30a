//! Builds solutions and tries them: on cases, on the user's own input, and before a submission.

pub mod attached;
pub mod debugger;
mod details;
mod firewall;
mod hazards;
pub mod hotspots;
pub mod parallel;
pub mod solution;
pub mod submission;
pub mod suite;
pub mod tester;
pub mod watch;
