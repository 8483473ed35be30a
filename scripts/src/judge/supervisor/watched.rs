//! Measures one running program against its limits.

use crate::judge::protocol::{Exit, Launch, Limit, Limits, Probe, Run};
use crate::judge::system::Process;
use crate::judge::usage::{Activity, ResourceUsage};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// A program is measured this often. In this time it can take some tens of megabytes at most.
pub const TICK: Duration = Duration::from_millis(5);
/// The system is asked this often whether a program sleeps.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);
const STDERR_KEPT: usize = 16 << 10;

/// A sampler says when to ask for a program's activity.
pub struct Sampler {
    last_sample: Instant,
}

impl Sampler {
    pub fn start() -> Self {
        Sampler { last_sample: Instant::now() }
    }

    /// If a sample is due, returns the time that the sample stands for.
    pub fn due(&mut self) -> Option<Duration> {
        let passed = self.last_sample.elapsed();
        if passed < SAMPLE_INTERVAL {
            return None;
        }
        self.last_sample = Instant::now();
        // A much longer gap means that the supervisor was not running either.
        Some(passed.min(2 * SAMPLE_INTERVAL))
    }
}

pub struct Watched {
    process: Process,
    stderr: Receiver<io::Result<String>>,
    limits: Limits,
    /// The program may be idle this much longer than its limit before it is stopped.
    grace: Duration,
    usage: ResourceUsage,
    pub idle: Duration,
}

impl Watched {
    pub fn start(
        launch: &Launch,
        stdin: Stdio,
        stdout: Stdio,
        dir: &Path,
        grace: Duration,
    ) -> Result<Self> {
        let copy = match &launch.stderr_copy {
            Some(path) => Some(File::create(path)?),
            None => None,
        };
        let (stderr, stderr_end) = io::pipe()?;
        let mut command = command_for(launch);
        command.current_dir(dir).stdin(stdin).stdout(stdout).stderr(stderr_end);
        let process = Process::spawn(command, launch)?;
        let (sender, tail) = mpsc::channel();
        std::thread::spawn(move || sender.send(drain(stderr, copy)));
        Ok(Watched {
            process,
            stderr: tail,
            limits: launch.limits,
            grace,
            usage: ResourceUsage::default(),
            idle: Duration::ZERO,
        })
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        self.process.exits_within(time)
    }

    pub fn activity(&self) -> Activity {
        self.process.activity()
    }

    /// Returns the CPU time of the last measurement.
    pub fn cpu(&self) -> Duration {
        self.usage.cpu
    }

    /// Measures the program, and says whether to stop it.
    pub fn is_over_limit(&mut self, printed: u64) -> bool {
        self.usage = self.usage.max(self.process.usage());
        exceeded(self.limits, self.usage, self.idle.saturating_sub(self.grace), printed).is_some()
    }

    /// Stops the program if it still runs.
    pub fn finish(self, printed: u64) -> Result<Run> {
        let had_exited = self.process.exits_within(Duration::ZERO);
        let (exit, last) = self.process.finish()?;
        let usage = self.usage.max(last);
        let stderr = match self.stderr.recv_timeout(Duration::from_secs(5)) {
            Ok(tail) => tail.context("cannot keep its standard error")?,
            // A descendant that left the process group could hold the pipe open for ever.
            Err(_) => String::new(),
        };
        Ok(Run {
            exit: if had_exited { exit } else { Exit::Stopped },
            exceeded: exceeded(self.limits, usage, self.idle, printed),
            cpu: usage.cpu,
            idle: self.idle,
            peak_memory: usage.memory,
            stderr,
        })
    }
}

pub fn command_for(launch: &Launch) -> Command {
    let mut command = Command::new(&launch.program);
    command.args(&launch.args).envs(launch.env.iter().cloned());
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
    if usage.memory > limits.memory {
        Some(Limit::Memory)
    } else if printed > limits.output {
        Some(Limit::Output)
    } else if usage.cpu + idle > limits.time {
        Some(Limit::Time)
    } else {
        None
    }
}

/// Reads to the end, so that the program never blocks, and returns the last part.
fn drain(mut pipe: impl Read, mut copy: Option<File>) -> io::Result<String> {
    let mut tail = Vec::new();
    let mut chunk = [0; STDERR_KEPT];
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
