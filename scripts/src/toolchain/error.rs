//! Tells a mistake in the user's code from a failure of the tool. The exit code depends on which it is.

/// Why a program could not be built.
///
/// This is not a [`std::error::Error`] on purpose. Otherwise `?` would turn it into an
/// [`anyhow::Error`], and a compile error would be reported as a failure of the tool.
pub enum BuildError {
    /// The user's own code does not compile. The text holds the compiler's messages.
    Compile(String),
    /// The tool refuses the program, or could not do its job.
    Tool(anyhow::Error),
}

impl BuildError {
    /// Drops the difference between the two kinds, for a program that is not the solution.
    pub fn into_tool_error(self) -> anyhow::Error {
        match self {
            BuildError::Compile(messages) => anyhow::Error::msg(messages),
            BuildError::Tool(error) => error,
        }
    }
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        BuildError::Tool(error)
    }
}
