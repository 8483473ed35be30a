//! The process that starts programs, holds them to their limits, and leaves none behind.

use super::runner::{Limit, Request, Run};
use super::system::{self, Process};
use anyhow::{Result, bail};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// How often a running program is measured. A runaway gains some tens of megabytes in this time.
const TICK: Duration = Duration::from_millis(5);
/// A stretch this long with almost no CPU time is sleep. A busy machine starves no program for so long.
const IDLE_WINDOW: Duration = Duration::from_millis(100);
const STDERR_KEPT: usize = 8 << 10;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

impl Usage {
    fn max(self, other: Usage) -> Usage {
        Usage { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory) }
    }
}

/// Answers each line of standard input with a line of standard output, until the input closes.
pub fn serve(dir: &Path) -> Result<()> {
    system::adopt_descendants()?;
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    while let Ok(line) = requests.recv() {
        let run = supervise(&serde_json::from_str(&line)?, dir, &requests)
            .map_err(|error| format!("{error:#}"));
        if std::io::stdout().write_all((serde_json::to_string(&run)? + "\n").as_bytes()).is_err() {
            break;
        }
    }
    // After Ctrl-C there is nobody else to do it.
    let _ = std::fs::remove_dir_all(dir);
    Ok(())
}

fn supervise(request: &Request, dir: &Path, requests: &Receiver<String>) -> Result<Run> {
    let limits = request.limits;
    let output = File::create(&request.stdout)?;
    let (stderr, stderr_end) = std::io::pipe()?;
    let mut command = Command::new(&request.program);
    command.args(&request.args).current_dir(dir).stdin(File::open(&request.stdin)?);
    command.stdout(output.try_clone()?).stderr(Stdio::from(stderr_end));
    let process = Process::spawn(command, limits)?;
    let stderr = keep_tail(stderr);
    let exceeded = |usage: Usage, idle: Duration| {
        let printed = output.metadata().map_or(0, |file| file.len());
        let checks = [
            (Limit::Memory, usage.memory > limits.memory),
            (Limit::Output, printed > limits.output),
            (Limit::Time, usage.cpu + idle > limits.time),
        ];
        checks.into_iter().find_map(|(limit, is_over)| is_over.then_some(limit))
    };

    let (mut usage, mut clock, mut stopped_for) = (Usage::default(), IdleClock::start(), None);
    while stopped_for.is_none() && !process.exits_within(TICK) {
        if requests.try_recv() == Err(TryRecvError::Disconnected) {
            process.finish()?;
            bail!("interrupted");
        }
        usage = usage.max(process.usage());
        clock.observe(usage.cpu, limits.time);
        stopped_for = exceeded(usage, clock.idle);
    }
    let (exit, last) = process.finish()?;
    let usage = usage.max(last);
    Ok(Run {
        exit,
        exceeded: stopped_for.or_else(|| exceeded(usage, clock.idle)),
        cpu: usage.cpu,
        idle: clock.idle,
        peak_memory: usage.memory,
        // A descendant that got away could hold the pipe open for ever.
        stderr: stderr.recv_timeout(Duration::from_secs(1)).unwrap_or_default(),
    })
}

/// Tells sleeping, which counts against the limit, from waiting for a free core, which does not.
struct IdleClock {
    started: Instant,
    window_start: Instant,
    cpu_at_window_start: Duration,
    idle: Duration,
}

impl IdleClock {
    fn start() -> Self {
        let now = Instant::now();
        IdleClock {
            started: now,
            window_start: now,
            cpu_at_window_start: Duration::ZERO,
            idle: Duration::ZERO,
        }
    }

    fn observe(&mut self, cpu: Duration, limit: Duration) {
        let window = self.window_start.elapsed();
        if window >= IDLE_WINDOW {
            // A window that lasted far longer shows that the supervisor was not running either.
            if (cpu - self.cpu_at_window_start) * 20 < window {
                self.idle += window.min(2 * IDLE_WINDOW);
            }
            (self.window_start, self.cpu_at_window_start) = (Instant::now(), cpu);
        }
        // Catches a program that works just enough to look busy.
        if self.started.elapsed() > 10 * limit + Duration::from_secs(1) {
            self.idle = self.started.elapsed().saturating_sub(cpu);
        }
    }
}

/// Drains the pipe, so that the program never blocks on it.
fn keep_tail(mut pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut tail, mut chunk) = (Vec::new(), [0; STDERR_KEPT]);
        while let Ok(len @ 1..) = pipe.read(&mut chunk) {
            tail.extend_from_slice(&chunk[..len]);
            tail.drain(..tail.len().saturating_sub(STDERR_KEPT));
        }
        sender.send(String::from_utf8_lossy(&tail).into_owned())
    });
    receiver
}
