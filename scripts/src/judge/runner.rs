//! Runs programs through a supervisor: a second, small copy of this tool.
//!
//! On Linux a child's peak memory starts at its parent's, so the parent must be small. The
//! supervisor's input also closes however this process ends, so it can always stop the program.

use super::protocol::{Dialogue, Launch, Reply, Run, RunRequest};
use super::system::terminal::Terminal;
use super::system::{self, Stream};
use crate::{files, subprocess};
use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// This first argument makes the tool a supervisor.
pub const SUPERVISE: &str = "__supervise";

/// A runner owns one supervisor and a private folder for files. It runs one program at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    dir: TempDir,
    /// This adds up the CPU and sleep time of all runs, without time spent waiting for a core.
    pub time_used: Duration,
}

impl Runner {
    pub fn start(cache_dir: &Path) -> Result<Self> {
        Runner::start_in(files::scratch_dir(&cache_dir.join("tmp"))?)
    }

    fn start_in(dir: TempDir) -> Result<Self> {
        let own_file = subprocess::own_executable().context("cannot find pskit's own file")?;
        let mut command = Command::new(own_file);
        command.arg(SUPERVISE).arg(dir.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        system::hide_from_ctrl_c(&mut command);
        let mut supervisor =
            subprocess::spawn(&mut command).context("cannot start the supervisor")?;
        let replies = supervisor.stdout.take().context("the supervisor has no output")?;
        Ok(Runner { supervisor, replies: BufReader::new(replies), dir, time_used: Duration::ZERO })
    }

    /// Runs a program on these three streams, as a shell would. `dir` is removed afterwards.
    pub fn attached(dir: TempDir, launch: &Launch, streams: [Stream; 3]) -> Result<Run> {
        let terminal =
            Terminal::make_inheritable(&streams).context("cannot pass the streams on")?;
        let mut runner = Runner::start_in(dir)?;
        drop(streams);
        runner.ask(launch, RunRequest::Attached { launch: launch.clone(), terminal })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        self.remove(name);
        files::write_scratch(&self.path(name), content)
    }

    /// Call this before a file is overwritten. ext4 flushes a truncated file to the disk, which is slow.
    pub fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.path(name));
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.path(name))
    }

    /// Fails unless the disk takes `bytes` more. A program may hide that it could not print.
    pub fn ensure_room(&self, bytes: usize) -> Result<()> {
        const NAME: &str = "room";
        let written = std::fs::write(self.path(NAME), vec![1; bytes]);
        self.remove(NAME);
        written.with_context(|| {
            format!(
                "there is no room for a program's output in {}",
                files::display_from_cwd(self.dir.path())
            )
        })
    }

    /// Runs a program. `stdin` and `stdout` name files in the runner's folder.
    pub fn run(&mut self, launch: &Launch, stdin: &str, stdout: &str) -> Result<Run> {
        self.remove(stdout);
        let request = RunRequest::Batch {
            launch: launch.clone(),
            stdin: self.path(stdin),
            stdout: self.path(stdout),
        };
        let run: Run = self.ask(launch, request)?;
        self.time_used += run.cpu + run.idle;
        Ok(run)
    }

    pub fn converse(&mut self, solution: &Launch, interactor: Launch) -> Result<Dialogue> {
        let request = RunRequest::Dialogue { solution: solution.clone(), interactor };
        let dialogue: Dialogue = self.ask(solution, request)?;
        for run in [&dialogue.solution, &dialogue.interactor] {
            self.time_used += run.cpu + run.idle;
        }
        Ok(dialogue)
    }

    fn ask<T: DeserializeOwned>(&mut self, launch: &Launch, request: RunRequest) -> Result<T> {
        let request = serde_json::to_string(&request)? + "\n";
        match self.exchange(&request).context("the supervisor stopped")? {
            Ok(reply) => Ok(reply),
            Err(cause) => bail!("cannot run {}: {cause}", files::display_from_cwd(&launch.program)),
        }
    }

    fn exchange<T: DeserializeOwned>(&mut self, request: &str) -> Result<Reply<T>> {
        let requests = self.supervisor.stdin.as_mut().context("its input is closed")?;
        requests.write_all(request.as_bytes())?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        Ok(serde_json::from_str(&reply)?)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes its input first, which makes the supervisor exit.
        let _ = self.supervisor.wait();
    }
}
