//! One running program, and what it has used so far.

use crate::judge::Limits;
use crate::judge::protocol::{Exit, Launch, Limit, Probe, Run};
use crate::judge::system::Process;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// How often the system is asked whether a program sleeps.
const BEAT: Duration = Duration::from_millis(20);
const STDERR_KEPT: usize = 16 << 10;

#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    pub cpu: Duration,
    pub memory: u64,
}

impl ResourceUsage {
    pub fn max(self, other: ResourceUsage) -> ResourceUsage {
        ResourceUsage { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory) }
    }
}

/// What a thread is doing. Of a program's threads, the last in this order speaks for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux tells waits apart"))]
pub enum Activity {
    /// For another thread or process, with no time-out.
    Parked,
    /// To read or to write.
    OnPipe,
    /// For a time to come.
    Asleep,
    /// The system does not say for what.
    Waiting,
    /// On a core, or waiting only for the machine: for a core, or for the disk.
    Working,
}

/// Says when to sample, and how much time the sample stands for.
pub struct Sampler(Instant);

impl Sampler {
    pub fn start() -> Self {
        Sampler(Instant::now())
    }

    pub fn next(&mut self) -> Option<Duration> {
        let passed = Some(self.0.elapsed()).filter(|&passed| passed >= BEAT)?;
        self.0 = Instant::now();
        // A far longer gap shows that the supervisor was not running either.
        Some(passed.min(2 * BEAT))
    }
}

pub struct Watched {
    process: Process,
    stderr: Receiver<io::Result<String>>,
    limits: Limits,
    /// How much longer than the limit it may be idle before it is stopped.
    grace: Duration,
    usage: ResourceUsage,
    pub idle: Duration,
}

impl Watched {
    pub fn start(
        launch: &Launch,
        (stdin, stdout): (Stdio, Stdio),
        dir: &Path,
        grace: Duration,
    ) -> Result<Self> {
        let copy = launch.stderr_copy.as_ref().map(File::create).transpose()?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut command = command_for(launch);
        command.current_dir(dir).stdin(stdin).stdout(stdout).stderr(stderr_end);
        let process = Process::spawn(command, launch, None)?;
        let (sender, tail) = mpsc::channel();
        std::thread::spawn(move || sender.send(drain(stderr, copy)));
        let (usage, idle) = (ResourceUsage::default(), Duration::ZERO);
        Ok(Watched { process, stderr: tail, limits: launch.limits, grace, usage, idle })
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        self.process.exits_within(time)
    }

    pub fn activity(&self) -> Activity {
        self.process.activity()
    }

    /// As of the last measurement.
    pub fn cpu(&self) -> Duration {
        self.usage.cpu
    }

    /// Measures it, and says whether to stop it.
    pub fn is_over_limit(&mut self, printed: u64) -> bool {
        self.usage = self.usage.max(self.process.usage());
        exceeded(self.limits, self.usage, self.idle.saturating_sub(self.grace), printed).is_some()
    }

    /// Stops it if it still runs.
    pub fn finish(self, printed: u64) -> Result<Run> {
        let had_exited = self.process.exits_within(Duration::ZERO);
        let (exit, last) = self.process.finish()?;
        let usage = self.usage.max(last);
        // A descendant that got away could hold the pipe open for ever.
        let stderr = self.stderr.recv_timeout(Duration::from_secs(5)).ok().transpose();
        Ok(Run {
            exit: if had_exited { exit } else { Exit::Stopped },
            exceeded: exceeded(self.limits, usage, self.idle, printed),
            cpu: usage.cpu,
            idle: self.idle,
            peak_memory: usage.memory,
            stderr: stderr.context("cannot keep its standard error")?.unwrap_or_default(),
        })
    }
}

pub fn command_for(launch: &Launch) -> Command {
    let mut command = Command::new(&launch.program);
    command.args(&launch.args);
    // A backtrace costs a panic tens of megabytes, and the judge sets none of these.
    for name in ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE", "RUST_MIN_STACK"] {
        command.env_remove(name);
    }
    if launch.probe == Some(Probe::Backtrace) {
        command.env("RUST_BACKTRACE", "1");
    }
    command
}

fn exceeded(limits: Limits, usage: ResourceUsage, idle: Duration, printed: u64) -> Option<Limit> {
    let checks = [
        (Limit::Memory, usage.memory > limits.memory),
        (Limit::Output, printed > limits.output),
        (Limit::Time, usage.cpu + idle > limits.time),
    ];
    checks.into_iter().find_map(|(limit, is_over)| is_over.then_some(limit))
}

/// Reads to the end, so that the program never blocks, and gives the last part.
fn drain(mut pipe: impl Read, mut copy: Option<File>) -> io::Result<String> {
    let (mut tail, mut chunk) = (Vec::new(), [0; STDERR_KEPT]);
    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
        if let Some(copy) = &mut copy {
            copy.write_all(&chunk[..len])?;
        }
        tail.extend_from_slice(&chunk[..len]);
        if tail.len() > 2 * STDERR_KEPT {
            tail.drain(..tail.len() - STDERR_KEPT);
        }
    }
    Ok(String::from_utf8_lossy(&tail[tail.len().saturating_sub(STDERR_KEPT)..]).into_owned())
}
