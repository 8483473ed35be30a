//! The supervisor's state between requests, and the loop that runs one program to its end.

use super::watched::{Sampler, TICK, Watched};
use crate::judge::protocol::Run;
use crate::judge::usage::Activity;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use tempfile::TempDir;

pub struct Session {
    /// This channel brings the lines of standard input. It disconnects when the tool is gone.
    requests: Receiver<String>,
    runner_dir: PathBuf,
    /// Programs run in this folder, away from every input and answer.
    work_dir: Option<TempDir>,
    launched: HashSet<PathBuf>,
}

impl Session {
    pub fn start(runner_dir: &Path) -> Self {
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            for line in std::io::stdin().lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        let runner_dir = runner_dir.to_owned();
        Session { requests, runner_dir, work_dir: None, launched: HashSet::new() }
    }

    /// Waits for a request. Returns `None` once the tool is gone.
    pub fn next_request(&self) -> Option<String> {
        self.requests.recv().ok()
    }

    pub fn ensure_tool_is_alive(&self) -> Result<()> {
        ensure!(self.requests.try_recv() != Err(TryRecvError::Disconnected), "interrupted");
        Ok(())
    }

    /// Remembers a program, and says whether it is new to this supervisor.
    pub fn record_launch(&mut self, program: &Path) -> bool {
        self.launched.insert(program.to_owned())
    }

    /// Returns a folder that holds nothing of an earlier run.
    pub fn empty_work_dir(&mut self) -> Result<&Path> {
        let dir = match self.work_dir.take() {
            Some(dir) if is_empty(dir.path()) => dir,
            _ => self.new_work_dir()?,
        };
        Ok(self.work_dir.insert(dir).path())
    }

    fn new_work_dir(&self) -> Result<TempDir> {
        let fallback = self.runner_dir.parent().unwrap_or(&self.runner_dir);
        TempDir::with_prefix("pskit-")
            .or_else(|_| TempDir::new_in(fallback))
            .context("cannot make a working folder")
    }

    /// Watches a program that has no other program to wait for, so all its waiting counts as idle
    /// time. `printed` returns the size of its output so far.
    pub fn run_to_end(&self, mut program: Watched, printed: impl Fn() -> u64) -> Result<Run> {
        let mut sampler = Sampler::start();
        while !program.exits_within(TICK) {
            self.ensure_tool_is_alive()?;
            if let Some(passed) = sampler.due()
                && program.activity() != Activity::Working
            {
                program.idle += passed;
            }
            if program.is_over_limit(printed()) {
                break;
            }
        }
        program.finish(printed())
    }
}

fn is_empty(dir: &Path) -> bool {
    fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_none())
}
