//! One file for each verb.

mod arrival;
pub mod bundle;
mod choice;
pub mod import;
pub mod listen;
pub mod new;
pub mod run;
pub mod stress;
pub mod submit;
pub mod test;
pub mod watch;

use crate::report;
use crate::toolchain::cargo::CompileError;

/// The exit code. When there are several, the highest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success = 0,
    SolutionFailed = 1,
    ToolFailed = 2,
}

impl Outcome {
    /// Prints the error, and says whose fault it is.
    pub fn reported(error: &anyhow::Error) -> Self {
        report::error(error);
        if error.is::<CompileError>() { Outcome::SolutionFailed } else { Outcome::ToolFailed }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
