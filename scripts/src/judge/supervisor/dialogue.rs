//! Runs a solution and an interactor, and passes on what each prints to the other.
//!
//! A program sees its input end only if the other one has succeeded. So one program's failure never
//! causes a failure of the other, and the verdict does not depend on which exits first.

use super::relay::{Relay, SharedTranscript};
use super::session::Session;
use super::watched::{Sampler, TICK, Watched};
use crate::judge::protocol::{Dialogue, Launch, Limit, Run};
use crate::judge::transcript::Speaker;
use crate::judge::usage::Activity;
use anyhow::Result;
use std::io::{self, PipeReader, PipeWriter};
use std::time::Duration;

/// The dialogue ends when both programs have waited on their pipes for this long.
const DEADLOCK: Duration = Duration::from_millis(300);
/// It also ends when both have waited this long, and the system does not say for what.
const SILENCE: Duration = Duration::from_secs(2);
/// After one program has failed, the other may work or sleep for this long.
const TIME_AFTER_FAILURE: Duration = Duration::from_millis(500);

/// A party is one of the two programs.
struct Party {
    program: Watched,
    relay: Relay,
    /// The other program's input stays open for as long as this end of the pipe lives.
    other_input: PipeWriter,
}

impl Party {
    fn is_over_limit(&mut self) -> bool {
        self.program.is_over_limit(self.relay.bytes_printed())
    }
}

enum DialogueEnd {
    /// The solution exited, or passed a limit.
    Solution,
    /// The interactor exited, or passed a limit.
    Interactor,
    /// Each program waited for the other.
    Silence,
}

pub fn run(
    session: &mut Session,
    solution: &Launch,
    interactor: &Launch,
    grace: Duration,
) -> Result<Dialogue> {
    let transcript = SharedTranscript::default();
    let dir = session.empty_work_dir()?;
    let start = |speaker, launch, input: PipeReader, other_input: PipeWriter| -> Result<Party> {
        let (output, stdout) = io::pipe()?;
        let program = Watched::start(launch, input.into(), stdout.into(), dir, grace)?;
        let relay = Relay::start(speaker, output, other_input.try_clone()?, &transcript);
        Ok(Party { program, relay, other_input })
    };
    let (interactor_input, to_interactor) = io::pipe()?;
    let (solution_input, to_solution) = io::pipe()?;
    let mut interactor = start(Speaker::Interactor, interactor, interactor_input, to_solution)?;
    let mut solution = start(Speaker::Solution, solution, solution_input, to_interactor)?;

    let end = wait_for_end(session, &mut solution, &mut interactor, &transcript)?;
    let (solution, interactor) = match end {
        DialogueEnd::Solution => shut_down(session, solution, interactor)?,
        DialogueEnd::Interactor => {
            let (interactor, solution) = shut_down(session, interactor, solution)?;
            (solution, interactor)
        }
        DialogueEnd::Silence => stop_after_silence(solution, interactor)?,
    };
    Ok(Dialogue { solution, interactor, transcript: std::mem::take(&mut transcript.lock()) })
}

fn wait_for_end(
    session: &Session,
    solution: &mut Party,
    interactor: &mut Party,
    transcript: &SharedTranscript,
) -> Result<DialogueEnd> {
    let mut sampler = Sampler::start();
    let mut clock = WaitClock { transcript, bytes_seen: 0, silence: Duration::ZERO };
    loop {
        if solution.program.exits_within(TICK) || solution.is_over_limit() {
            return Ok(DialogueEnd::Solution);
        }
        if interactor.program.exits_within(Duration::ZERO) {
            return Ok(DialogueEnd::Interactor);
        }
        session.ensure_tool_is_alive()?;
        let Some(passed) = sampler.due() else { continue };
        // The interactor's limits are wide, and measuring slows the dialogue, so it is done seldom.
        if interactor.is_over_limit() {
            return Ok(DialogueEnd::Interactor);
        }
        if let Some(end) = clock.sample(&mut solution.program, &mut interactor.program, passed) {
            return Ok(end);
        }
    }
}

/// This decides whose fault a wait is, and notices when each program waits for the other.
struct WaitClock<'a> {
    transcript: &'a SharedTranscript,
    /// The two programs had printed this much at the last sample.
    bytes_seen: u64,
    /// Both have waited for this long, and printed nothing.
    silence: Duration,
}

impl WaitClock<'_> {
    /// Adds `passed` to the idle time of a program that sleeps, or else to the silence.
    fn sample(
        &mut self,
        solution: &mut Watched,
        interactor: &mut Watched,
        passed: Duration,
    ) -> Option<DialogueEnd> {
        let activities = (solution.activity(), interactor.activity());
        let bytes = self.transcript.lock().total_bytes();
        let is_quiet = bytes == self.bytes_seen;
        self.bytes_seen = bytes;
        match activities {
            (Activity::Asleep | Activity::Parked, _) => solution.idle += passed,
            (Activity::Working, _) | (_, Activity::Working) => {}
            (_, Activity::Asleep | Activity::Parked) => interactor.idle += passed,
            _ if !is_quiet => {}
            (Activity::OnPipe, Activity::OnPipe) => return self.add_silence(passed, DEADLOCK),
            _ => return self.add_unknown_wait(solution, passed),
        }
        self.silence = Duration::ZERO;
        None
    }

    /// The system does not say what the programs wait for. If the interactor printed last, it is
    /// the solution's turn, so the wait counts as the solution's sleep.
    fn add_unknown_wait(
        &mut self,
        solution: &mut Watched,
        passed: Duration,
    ) -> Option<DialogueEnd> {
        let last_speaker = self.transcript.lock().last_speaker();
        if last_speaker == Some(Speaker::Interactor) {
            solution.idle += passed;
            if solution.is_over_limit(0) {
                return Some(DialogueEnd::Silence);
            }
        }
        self.add_silence(passed, SILENCE)
    }

    fn add_silence(&mut self, passed: Duration, longest: Duration) -> Option<DialogueEnd> {
        if self.silence >= longest {
            return Some(DialogueEnd::Silence);
        }
        self.silence += passed;
        None
    }
}

/// Stops both programs, and returns their runs in the same order.
fn stop_after_silence(solution: Party, interactor: Party) -> Result<(Run, Run)> {
    let mut solution_run = solution.program.finish(0)?;
    // The last measurement may be the first to show that the solution took too much memory.
    if solution_run.exceeded != Some(Limit::Memory) {
        solution_run.exceeded = Some(Limit::Silence);
    }
    Ok((solution_run, interactor.program.finish(0)?))
}

/// Ends `first` at once and then `second`, and returns their runs in that order.
fn shut_down(session: &Session, first: Party, mut second: Party) -> Result<(Run, Run)> {
    let first_run = first.program.finish(first.relay.bytes_printed())?;
    let second_run = if first_run.succeeded() {
        drop(first.other_input);
        session.run_to_end(second.program, || second.relay.bytes_printed())?
    } else {
        wait_after_failure(session, &mut second, &first.relay)?;
        second.program.finish(second.relay.bytes_printed())?
    };
    first.relay.wait();
    second.relay.wait();
    Ok((first_run, second_run))
}

/// Gives `survivor` a moment to react to the last output of the program that failed.
fn wait_after_failure(session: &Session, survivor: &mut Party, from_failed: &Relay) -> Result<()> {
    let mut sampler = Sampler::start();
    let mut waited = Duration::ZERO;
    let cpu_before = survivor.program.cpu();
    while !survivor.program.exits_within(TICK) && !survivor.is_over_limit() {
        session.ensure_tool_is_alive()?;
        let has_all_input = from_failed.is_finished();
        match survivor.program.activity() {
            Activity::OnPipe if has_all_input => break,
            Activity::Working => {}
            _ => waited += sampler.due().unwrap_or_default(),
        }
        if survivor.program.cpu() - cpu_before + waited > TIME_AFTER_FAILURE {
            break;
        }
    }
    Ok(())
}
