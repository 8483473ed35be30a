//! The tool's requests to its supervisor, and the replies. Each is one line of JSON.

use super::system::terminal::Terminal;
use super::transcript::Transcript;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Rust prints these words in the first line of a panic.
pub const PANIC_MARK: &str = "panicked at";

#[derive(Serialize, Deserialize)]
pub enum RunRequest {
    /// The program reads one file and writes another. The reply is a [`Run`].
    Batch { launch: Launch, stdin: PathBuf, stdout: PathBuf },
    /// Each program reads what the other prints. The reply is a [`Dialogue`].
    Dialogue { solution: Launch, interactor: Launch },
    /// The program runs on the user's own streams, in the user's folder. The reply is a [`Run`].
    Attached { launch: Launch, terminal: Terminal },
}

/// A reply holds the result of a request, or the reason why a program could not be run.
pub type Reply<T> = Result<T, String>;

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
    /// These variables are added to the environment.
    pub env: Vec<(OsString, OsString)>,
    pub limits: Limits,
    pub probe: Option<Probe>,
    /// This file gets all of standard error.
    pub stderr_copy: Option<PathBuf>,
}

impl Launch {
    pub fn new(program: &Path, limits: Limits) -> Self {
        Launch {
            program: program.to_owned(),
            args: Vec::new(),
            env: Vec::new(),
            limits,
            probe: None,
            stderr_copy: None,
        }
    }

    /// Adds arguments after those that the launch already has.
    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}

/// A probe changes the conditions of an extra run, which answers a question and gives no verdict.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Probe {
    /// A panic prints its callers.
    Backtrace,
    /// The main thread's stack has this many bytes, where that is not fixed by the linker.
    Stack(u64),
    /// Asking for more bytes than this fails, even if they are never touched. macOS ignores this.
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
    /// A signal or a Windows exception of this name ended the program.
    Killed(String),
    /// The supervisor stopped the program at a limit, or because the other side had failed.
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    pub exceeded: Option<Limit>,
    pub cpu: Duration,
    /// The program was asleep or blocked for this long, which counts against the time limit too.
    pub idle: Duration,
    pub peak_memory: u64,
    /// This holds only the end of standard error.
    pub stderr: String,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.exit == Exit::Code(0)
    }

    pub fn panicked(&self) -> bool {
        self.exceeded.is_none() && !self.succeeded() && self.stderr.contains(PANIC_MARK)
    }

    /// Looks for the message that Rust prints, because the signal or exit code differs by system.
    pub fn overflowed_stack(&self) -> bool {
        !self.succeeded() && self.stderr.contains("has overflowed its stack")
    }

    /// Says how the run ended, in words that follow "the program".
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
