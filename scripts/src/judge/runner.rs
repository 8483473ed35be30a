//! Runs programs through a supervisor: a second, small copy of this tool.
//!
//! On Linux a child's peak memory starts at its parent's, so the parent must be small. And as the
//! supervisor sees its input close however this process ends, it can always stop the program.

use super::Limits;
use crate::files;
use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// The first argument that makes the tool a supervisor.
pub const SUPERVISE: &str = "__supervise";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub stdin: PathBuf,
    pub stdout: PathBuf,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    Memory,
    Output,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A signal or a Windows exception, by name.
    Killed(String),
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

    /// Completes "the program ...".
    pub fn ending(&self) -> String {
        match (self.exceeded, &self.exit) {
            (Some(Limit::Time), _) if self.idle > self.cpu => {
                format!("ran out of time, sleeping or waiting for {} ms", self.idle.as_millis())
            }
            (Some(Limit::Time), _) => format!("ran out of time after {} ms", self.cpu.as_millis()),
            (Some(Limit::Memory), _) => "used too much memory".to_owned(),
            (Some(Limit::Output), _) => "printed too much".to_owned(),
            (None, Exit::Code(code)) => format!("exited with code {code}"),
            (None, Exit::Killed(cause)) => format!("was killed by {cause}"),
        }
    }
}

/// One supervisor, and a private folder in which its programs run, one at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    dir: TempDir,
}

impl Runner {
    pub fn start(cache_dir: &Path) -> Result<Self> {
        let dir = files::scratch_dir(&cache_dir.join("tmp"))?;
        let mut command =
            Command::new(std::env::current_exe().context("cannot find pskit's own file")?);
        command.arg(SUPERVISE).arg(dir.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        // A backtrace costs a panic tens of megabytes, and the judge sets none of these.
        for name in ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE", "RUST_MIN_STACK"] {
            command.env_remove(name);
        }
        super::system::hide_from_ctrl_c(&mut command);
        let mut supervisor = command.spawn().context("cannot start the supervisor")?;
        let replies =
            BufReader::new(supervisor.stdout.take().context("the supervisor has no output")?);
        Ok(Runner { supervisor, replies, dir })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        self.remove(name);
        files::write_scratch(&self.path(name), content)
    }

    /// Also the way to overwrite: ext4 takes a truncated file for a save, and flushes it to the disk.
    pub fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.path(name));
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.path(name))
    }

    /// `stdin` and `stdout` name files in the runner's folder.
    pub fn run(
        &mut self,
        program: &Path,
        args: &[&str],
        stdin: &str,
        stdout: &str,
        limits: Limits,
    ) -> Result<Run> {
        self.remove(stdout);
        let args = args.iter().map(|&arg| arg.to_owned()).collect();
        let request = Request {
            program: program.to_owned(),
            args,
            stdin: self.path(stdin),
            stdout: self.path(stdout),
            limits,
        };
        let mut line = serde_json::to_string(&request)? + "\n";
        let mut exchange = || -> Result<Result<Run, String>> {
            self.supervisor
                .stdin
                .as_ref()
                .context("its input is closed")?
                .write_all(line.as_bytes())?;
            line.clear();
            self.replies.read_line(&mut line)?;
            Ok(serde_json::from_str(&line)?)
        };
        exchange()
            .context("the supervisor stopped")?
            .map_err(|cause| anyhow!("cannot run {}: {cause}", program.display()))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes its input first, which tells it to leave.
        let _ = self.supervisor.wait();
    }
}
