//! The process that starts programs, holds them to their limits, and leaves none behind.

mod dialogue;
mod watched;

pub use watched::{Activity, ResourceUsage};

use super::protocol::{Launch, Limit, Run, RunRequest};
use super::system::{self, Process, Terminal};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;
use tempfile::TempDir;
use watched::{Sampler, Watched, command_for};

/// How often a running program is measured. A runaway gains some tens of megabytes in this time.
const TICK: Duration = Duration::from_millis(5);
/// How long a virus scanner, or macOS, may hold up a program that it has not seen before.
const FIRST_LAUNCH_GRACE: Duration = Duration::from_secs(3);

struct Supervisor<'a> {
    requests: Receiver<String>,
    /// The runner's folder.
    files: &'a Path,
    /// Where programs run: empty, and away from every input and answer.
    work_dir: Option<TempDir>,
    launched: HashSet<PathBuf>,
}

/// Answers each line of standard input with a line of standard output, until the input closes.
pub fn serve(files: &Path) -> Result<()> {
    system::adopt_descendants()?;
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut supervisor = Supervisor { requests, files, work_dir: None, launched: HashSet::new() };
    while let Ok(line) = supervisor.requests.recv() {
        let reply = supervisor.answer(serde_json::from_str(&line)?)? + "\n";
        system::stop_orphans();
        if std::io::stdout().write_all(reply.as_bytes()).is_err() {
            break;
        }
    }
    // After Ctrl-C there is nobody else to do it.
    let _ = fs::remove_dir_all(files);
    Ok(())
}

impl Supervisor<'_> {
    fn answer(&mut self, request: RunRequest) -> Result<String> {
        fn encode(reply: Result<impl Serialize>) -> Result<String> {
            Ok(serde_json::to_string(&reply.map_err(|error| format!("{error:#}")))?)
        }
        match request {
            RunRequest::Batch { launch, stdin, stdout } => encode(self.forgive_first_launch(
                &[&launch],
                |this, grace| this.batch(&launch, &stdin, &stdout, grace),
                |run| was_held_up(run, &launch),
            )),
            RunRequest::Dialogue { solution, interactor } => encode(self.forgive_first_launch(
                &[&solution, &interactor],
                |this, grace| dialogue::hold(this, &solution, &interactor, grace),
                |held| {
                    was_held_up(&held.solution, &solution)
                        || was_held_up(&held.interactor, &interactor)
                },
            )),
            RunRequest::Attached { launch, terminal } => encode(self.attached(&launch, terminal)),
        }
    }

    /// A first launch gets time to be scanned. If it needed that time, the second one counts.
    fn forgive_first_launch<T>(
        &mut self,
        launches: &[&Launch],
        run: impl Fn(&mut Self, Duration) -> Result<T>,
        was_held_up: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let known = self.launched.len();
        self.launched.extend(launches.iter().map(|launch| launch.program.clone()));
        if self.launched.len() > known {
            let first = run(self, FIRST_LAUNCH_GRACE)?;
            if !was_held_up(&first) {
                return Ok(first);
            }
        }
        run(self, Duration::ZERO)
    }

    /// Fails once the tool is gone.
    fn ensure_wanted(&self) -> Result<()> {
        ensure!(self.requests.try_recv() != Err(TryRecvError::Disconnected), "interrupted");
        Ok(())
    }

    /// Holds nothing that an earlier run left.
    fn empty_work_dir(&mut self) -> Result<&Path> {
        let is_empty = |dir: &TempDir| fs::read_dir(dir).is_ok_and(|mut all| all.next().is_none());
        let dir = match self.work_dir.take().filter(is_empty) {
            Some(dir) => dir,
            None => TempDir::with_prefix("pskit-")
                .or_else(|_| TempDir::new_in(self.files.parent().unwrap_or(self.files)))
                .context("cannot make a working folder")?,
        };
        Ok(self.work_dir.insert(dir).path())
    }

    fn batch(
        &mut self,
        launch: &Launch,
        stdin: &Path,
        stdout: &Path,
        grace: Duration,
    ) -> Result<Run> {
        let output =
            File::create(stdout).with_context(|| format!("cannot write {}", stdout.display()))?;
        let streams = (File::open(stdin)?.into(), output.try_clone()?.into());
        let program = Watched::start(launch, streams, self.empty_work_dir()?, grace)?;
        self.run_to_end(program, || output.metadata().map_or(0, |file| file.len()))
    }

    /// For a program that has nobody to wait for.
    fn run_to_end(&self, mut program: Watched, printed: impl Fn() -> u64) -> Result<Run> {
        let mut beat = Sampler::start();
        while !program.exits_within(TICK) {
            self.ensure_wanted()?;
            if let Some(passed) = beat.next()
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

    fn attached(&self, launch: &Launch, terminal: Terminal) -> Result<Run> {
        let process = Process::spawn(command_for(launch), launch, Some(terminal))?;
        let mut usage = ResourceUsage::default();
        while !process.exits_within(4 * TICK) {
            self.ensure_wanted()?;
            usage = usage.max(process.usage());
        }
        let (exit, last) = process.finish()?;
        let ResourceUsage { cpu, memory } = usage.max(last);
        let (idle, stderr) = (Duration::ZERO, String::new());
        Ok(Run { exit, exceeded: None, cpu, idle, peak_memory: memory, stderr })
    }
}

/// Whether it was waiting, rather than working, that took the run past its time.
fn was_held_up(run: &Run, launch: &Launch) -> bool {
    matches!(run.exceeded, Some(Limit::Time | Limit::Silence)) && run.cpu <= launch.limits.time
}
