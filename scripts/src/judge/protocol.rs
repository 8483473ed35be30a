//! What the tool asks of its supervisor, and what it hears back: one line of JSON each way.

use super::system::Terminal;
use super::transcript::Transcript;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub enum RunRequest {
    /// From a file to a file. The reply is a [`Run`].
    Batch { launch: Launch, stdin: PathBuf, stdout: PathBuf },
    /// Each reads what the other prints. The reply is a [`Dialogue`].
    Dialogue { solution: Launch, interactor: Launch },
    /// On the user's own streams, in the user's folder. The reply is a [`Run`].
    Attached { launch: Launch, terminal: Terminal },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    /// This limits the resident memory, in bytes.
    pub memory: u64,
    /// This limits standard output, in bytes.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(2), memory: 256 << 20, output: 64 << 20 }
    }
}

impl Limits {
    /// Widens the limits for a checker, a generator or a reference, which only has to finish.
    pub fn for_helpers(self) -> Self {
        Limits {
            time: (self.time * 5).max(Duration::from_secs(5)),
            memory: self.memory.max(1 << 30),
            ..self
        }
    }
}

/// This says how to start a program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub limits: Limits,
    pub probe: Option<Probe>,
    /// A file that gets all of standard error.
    pub stderr_copy: Option<PathBuf>,
}

impl Launch {
    pub fn new(program: &Path, limits: Limits) -> Self {
        let program = program.to_owned();
        Launch { program, args: Vec::new(), limits, probe: None, stderr_copy: None }
    }

    /// Adds arguments after those that the launch already has.
    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}

/// Unusual conditions, for a run that answers a question and gives no verdict.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Probe {
    /// A panic prints its callers.
    Backtrace,
    /// The main thread's stack has this many bytes, where that is not fixed by the linker.
    Stack(u64),
    /// Asking for more bytes than this fails, even if they are never touched. Not on macOS.
    Reserve(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    /// The solution and the interactor waited for each other.
    Silence,
    Memory,
    Output,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A signal or a Windows exception, by name.
    Killed(String),
    /// By the supervisor: at a limit, or because its partner had failed.
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    pub exceeded: Option<Limit>,
    pub cpu: Duration,
    /// Time spent asleep or blocked, which counts against the limit too.
    pub idle: Duration,
    pub peak_memory: u64,
    /// The end of standard error.
    pub stderr: String,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.exit == Exit::Code(0)
    }

    pub fn panicked(&self) -> bool {
        self.exceeded.is_none() && !self.succeeded() && self.stderr.contains("panicked at")
    }

    /// Completes "the program ...".
    pub fn ending(&self) -> String {
        match (self.exceeded, &self.exit) {
            (Some(Limit::Time), _) if self.idle > self.cpu => {
                format!("ran out of time, sleeping or waiting for {} ms", self.idle.as_millis())
            }
            (Some(Limit::Time), _) => format!("ran out of time after {} ms", self.cpu.as_millis()),
            (Some(Limit::Silence), _) => {
                "and the interactor waited for each other; end each line, and flush it".to_owned()
            }
            (Some(Limit::Memory), _) => "used too much memory".to_owned(),
            (Some(Limit::Output), _) => "printed too much".to_owned(),
            (None, Exit::Code(code)) => format!("exited with code {code}"),
            (None, Exit::Killed(cause)) => format!("was killed by {cause}"),
            (None, Exit::Stopped) => "was stopped".to_owned(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub transcript: Transcript,
}
