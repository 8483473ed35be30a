//! Runs programs through a supervisor: a second, small copy of this tool.
//!
//! On Linux a child's peak memory starts at its parent's, so the parent must be small. And as the
//! supervisor sees its input close however this process ends, it can always stop the program.

use super::protocol::{Dialogue, Launch, Run, RunRequest};
use super::system::{self, Stream, Terminal};
use crate::files;
use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// The first argument that makes the tool a supervisor.
pub const SUPERVISE: &str = "__supervise";

/// One supervisor, and a private folder for the files of its programs, which run one at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    dir: TempDir,
    /// By all its programs so far, at work or asleep. Unlike the clock, it stands while they starve.
    pub time_used: Duration,
}

impl Runner {
    pub fn start(cache_dir: &Path) -> Result<Self> {
        Runner::start_in(files::scratch_dir(&cache_dir.join("tmp"))?)
    }

    fn start_in(dir: TempDir) -> Result<Self> {
        let mut command =
            Command::new(std::env::current_exe().context("cannot find pskit's own file")?);
        command.arg(SUPERVISE).arg(dir.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        system::hide_from_ctrl_c(&mut command);
        let mut supervisor =
            files::retry_if_locked(|| command.spawn()).context("cannot start the supervisor")?;
        let replies =
            BufReader::new(supervisor.stdout.take().context("the supervisor has no output")?);
        Ok(Runner { supervisor, replies, dir, time_used: Duration::ZERO })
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

    /// Also the way to overwrite: ext4 takes a truncated file for a save, and flushes it to the disk.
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

    /// `stdin` and `stdout` name files in the runner's folder.
    pub fn run(&mut self, launch: &Launch, stdin: &str, stdout: &str) -> Result<Run> {
        self.remove(stdout);
        let (stdin, stdout) = (self.path(stdin), self.path(stdout));
        let run: Run =
            self.ask(launch, RunRequest::Batch { launch: launch.clone(), stdin, stdout })?;
        self.time_used += run.cpu + run.idle;
        Ok(run)
    }

    pub fn converse(&mut self, solution: &Launch, interactor: Launch) -> Result<Dialogue> {
        let request = RunRequest::Dialogue { solution: solution.clone(), interactor };
        let held: Dialogue = self.ask(solution, request)?;
        for run in [&held.solution, &held.interactor] {
            self.time_used += run.cpu + run.idle;
        }
        Ok(held)
    }

    fn ask<T: DeserializeOwned>(&mut self, launch: &Launch, request: RunRequest) -> Result<T> {
        let mut line = serde_json::to_string(&request)? + "\n";
        let mut exchange = || -> Result<Result<T, String>> {
            self.supervisor
                .stdin
                .as_ref()
                .context("its input is closed")?
                .write_all(line.as_bytes())?;
            line.clear();
            self.replies.read_line(&mut line)?;
            Ok(serde_json::from_str(&line)?)
        };
        exchange().context("the supervisor stopped")?.map_err(|cause| {
            anyhow!("cannot run {}: {cause}", files::display_from_cwd(&launch.program))
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes its input first, which tells it to leave.
        let _ = self.supervisor.wait();
    }
}
