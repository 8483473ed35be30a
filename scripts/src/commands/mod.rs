//! One file for each verb.

mod arrival;
pub mod bundle;
mod choice;
pub mod debug;
pub mod import;
pub mod list;
pub mod listen;
pub mod new;
pub mod run;
pub mod stress;
pub mod submit;
pub mod test;

use crate::builder::BuildError;
use crate::report;
use anyhow::Result;

/// The exit code. When there are several, the highest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success = 0,
    SolutionFailed = 1,
    ToolFailed = 2,
}

impl Outcome {
    /// Prints an error that kept the tool from doing its job.
    pub fn reported(error: &anyhow::Error) -> Self {
        report::error(error);
        Outcome::ToolFailed
    }

    /// Prints a compile error, which is a failure of the solution. Any other error is passed on.
    pub fn of_failed_build(error: BuildError) -> Result<Self> {
        match error {
            BuildError::Compile(messages) => {
                report::error(&anyhow::Error::msg(messages));
                Ok(Outcome::SolutionFailed)
            }
            BuildError::Tool(error) => Err(error),
        }
    }
}
