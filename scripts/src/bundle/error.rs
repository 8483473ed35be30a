//! Says why a program's crates could not be loaded.

use super::graph::CrateId;
use std::fmt;

pub enum LoadError {
    /// Loading must start again after the build scripts of these crates have run.
    ScriptsNeeded(Vec<CrateId>),
    /// Loading must start again, because the program uses these huge crates, which were not read.
    PostponedCratesNeeded(Vec<CrateId>),
    /// A file cannot be split into tokens. If it is the user's, Cargo explains that better.
    Unlexable(String),
    /// The tool refuses the program, or could not do its job.
    Tool(anyhow::Error),
}

impl LoadError {
    /// Puts a place, such as `src/main.rs:3`, in front of the message.
    pub fn at(self, place: String) -> Self {
        match self {
            LoadError::ScriptsNeeded(_) | LoadError::PostponedCratesNeeded(_) => self,
            LoadError::Unlexable(message) => LoadError::Unlexable(format!("{place}: {message}")),
            LoadError::Tool(error) => LoadError::Tool(error.context(place)),
        }
    }
}

impl From<anyhow::Error> for LoadError {
    fn from(error: anyhow::Error) -> Self {
        LoadError::Tool(error)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LoadError::ScriptsNeeded(_) => out.write_str("a build script has not run"),
            LoadError::PostponedCratesNeeded(_) => out.write_str("a crate has not been read"),
            LoadError::Unlexable(message) => out.write_str(message),
            LoadError::Tool(error) => write!(out, "{error:#}"),
        }
    }
}
