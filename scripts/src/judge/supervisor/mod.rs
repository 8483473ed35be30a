//! The supervisor is a second process. It starts programs, holds them to their limits, and leaves
//! none of them running.

mod dialogue;
mod relay;
mod session;
mod watched;

use super::protocol::{Dialogue, Launch, Limit, Reply, Run, RunRequest};
use super::system::terminal::Terminal;
use super::system::{self, Process};
use super::usage::ResourceUsage;
use anyhow::{Context, Result};
use serde::Serialize;
use session::Session;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;
use watched::{TICK, Watched, command_for};

/// A virus scanner, or macOS, may hold up a program that it has not seen before. So a first launch
/// may be idle this much longer. If it needs that time, it is run again, and the second run counts.
const FIRST_LAUNCH_GRACE: Duration = Duration::from_secs(3);

/// Answers each line of standard input with a line of standard output, until the input closes.
pub fn serve(runner_dir: &Path) -> Result<()> {
    system::adopt_descendants()?;
    let mut session = Session::start(runner_dir);
    while let Some(line) = session.next_request() {
        let reply = answer(&mut session, serde_json::from_str(&line)?)? + "\n";
        system::stop_orphans();
        if std::io::stdout().write_all(reply.as_bytes()).is_err() {
            break;
        }
    }
    // After Ctrl-C the tool is gone, and cannot remove its folder itself.
    let _ = fs::remove_dir_all(runner_dir);
    Ok(())
}

fn answer(session: &mut Session, request: RunRequest) -> Result<String> {
    match request {
        RunRequest::Batch { launch, stdin, stdout } => {
            encode(answer_batch(session, &launch, &stdin, &stdout))
        }
        RunRequest::Dialogue { solution, interactor } => {
            encode(answer_dialogue(session, &solution, &interactor))
        }
        RunRequest::Attached { launch, terminal } => {
            encode(answer_attached(session, &launch, terminal))
        }
    }
}

fn encode<T: Serialize>(result: Result<T>) -> Result<String> {
    let reply: Reply<T> = result.map_err(|error| format!("{error:#}"));
    Ok(serde_json::to_string(&reply)?)
}

fn answer_batch(
    session: &mut Session,
    launch: &Launch,
    stdin: &Path,
    stdout: &Path,
) -> Result<Run> {
    if session.record_launch(&launch.program) {
        let first = run_on_files(session, launch, stdin, stdout, FIRST_LAUNCH_GRACE)?;
        if !was_held_up(&first, launch) {
            return Ok(first);
        }
    }
    run_on_files(session, launch, stdin, stdout, Duration::ZERO)
}

fn run_on_files(
    session: &mut Session,
    launch: &Launch,
    stdin: &Path,
    stdout: &Path,
    grace: Duration,
) -> Result<Run> {
    let output =
        File::create(stdout).with_context(|| format!("cannot write {}", stdout.display()))?;
    let input = File::open(stdin)?;
    let dir = session.empty_work_dir()?;
    let program = Watched::start(launch, input.into(), output.try_clone()?.into(), dir, grace)?;
    session.run_to_end(program, || output.metadata().map_or(0, |file| file.len()))
}

fn answer_dialogue(
    session: &mut Session,
    solution: &Launch,
    interactor: &Launch,
) -> Result<Dialogue> {
    let is_solution_new = session.record_launch(&solution.program);
    let is_interactor_new = session.record_launch(&interactor.program);
    if is_solution_new || is_interactor_new {
        let first = dialogue::run(session, solution, interactor, FIRST_LAUNCH_GRACE)?;
        if !was_held_up(&first.solution, solution) && !was_held_up(&first.interactor, interactor) {
            return Ok(first);
        }
    }
    dialogue::run(session, solution, interactor, Duration::ZERO)
}

/// Says whether waiting, and not working, took the run past its time limit.
fn was_held_up(run: &Run, launch: &Launch) -> bool {
    matches!(run.exceeded, Some(Limit::Time | Limit::Silence)) && run.cpu <= launch.limits.time
}

/// Measures the program, but holds it to no limit.
fn answer_attached(session: &Session, launch: &Launch, terminal: Terminal) -> Result<Run> {
    let process = Process::spawn_attached(command_for(launch), launch, terminal)?;
    let mut usage = ResourceUsage::default();
    while !process.exits_within(4 * TICK) {
        session.ensure_tool_is_alive()?;
        usage = usage.max(process.usage());
    }
    let (exit, final_usage) = process.finish()?;
    usage = usage.max(final_usage);
    Ok(Run {
        exit,
        exceeded: None,
        cpu: usage.cpu,
        idle: Duration::ZERO,
        peak_memory: usage.memory,
        stderr: String::new(),
    })
}
