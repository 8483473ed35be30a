//! A solution and an interactor, with the supervisor passing on what each says.
//!
//! Neither sees its input end unless the other has succeeded. So a failure is never the echo of
//! the other's, and the verdict does not depend on who is quicker to exit.

use super::watched::{Activity, Sampler, Watched};
use super::{Supervisor, TICK};
use crate::judge::protocol::{Dialogue, Launch, Limit, Run};
use crate::judge::transcript::{Speaker, Transcript};
use anyhow::Result;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long both must be seen to wait for each other, or to wait for something unknown.
const DEADLOCK: Duration = Duration::from_millis(300);
const SILENCE: Duration = Duration::from_secs(2);
/// How long one may work or rest after the other has failed.
const LAST_WORD: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
struct Record(Arc<Mutex<Transcript>>);

impl Record {
    fn get(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Party {
    speaker: Speaker,
    program: Watched,
    /// Keeps the other's input open.
    line: PipeWriter,
    /// Disconnects when all that this one said has been passed on.
    relay: Receiver<()>,
}

pub fn hold(
    supervisor: &mut Supervisor,
    solution: &Launch,
    interactor: &Launch,
    grace: Duration,
) -> Result<Dialogue> {
    let (record, dir) = (Record::default(), supervisor.empty_work_dir()?);
    let start = |speaker, launch, stdin: PipeReader, line: PipeWriter| {
        let (said, stdout) = io::pipe()?;
        let program = Watched::start(launch, (stdin.into(), stdout.into()), dir, grace)?;
        let relay = relay(speaker, said, line.try_clone()?, record.clone());
        anyhow::Ok(Party { speaker, program, line, relay })
    };
    let ((questions, to_interactor), (answers, to_solution)) = (io::pipe()?, io::pipe()?);
    let mut interactor = start(Speaker::Interactor, interactor, questions, to_solution)?;
    let mut solution = start(Speaker::Solution, solution, answers, to_interactor)?;

    let (solution, interactor) = match talk(supervisor, &mut solution, &mut interactor, &record)? {
        End::Of(Speaker::Solution) => part(supervisor, solution, interactor, &record)?,
        End::Of(Speaker::Interactor) => {
            let (interactor, solution) = part(supervisor, interactor, solution, &record)?;
            (solution, interactor)
        }
        End::Silence => {
            let run = solution.program.finish(0)?;
            // The last measurement may be the first to show that it took too much memory.
            let is_memory = run.exceeded == Some(Limit::Memory);
            let stopped =
                if is_memory { run } else { Run { exceeded: Some(Limit::Silence), ..run } };
            (stopped, interactor.program.finish(0)?)
        }
    };
    Ok(Dialogue { solution, interactor, transcript: std::mem::take(&mut record.get()) })
}

fn relay(
    speaker: Speaker,
    mut from: PipeReader,
    mut to: PipeWriter,
    record: Record,
) -> Receiver<()> {
    let (sender, running) = mpsc::channel();
    std::thread::spawn(move || {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(len @ 1..) = from.read(&mut chunk) {
            record.get().record(speaker, &chunk[..len]);
            // To talk on after the other has left is no crash.
            let _ = to.write_all(&chunk[..len]);
        }
        drop(sender);
    });
    running
}

enum End {
    /// This one has exited, or is over a limit.
    Of(Speaker),
    Silence,
}

fn talk(
    supervisor: &Supervisor,
    solution: &mut Party,
    interactor: &mut Party,
    record: &Record,
) -> Result<End> {
    let (mut beat, mut bytes_before, mut silence) = (Sampler::start(), 0, Duration::ZERO);
    loop {
        let printed = |speaker| record.get().bytes_from(speaker);
        if solution.program.exits_within(TICK)
            || solution.program.is_over_limit(printed(Speaker::Solution))
        {
            return Ok(End::Of(Speaker::Solution));
        }
        if interactor.program.exits_within(Duration::ZERO) {
            return Ok(End::Of(Speaker::Interactor));
        }
        supervisor.ensure_wanted()?;
        let Some(passed) = beat.next() else { continue };
        // Measuring takes time from the conversation, and its limits are wide.
        if interactor.program.is_over_limit(printed(Speaker::Interactor)) {
            return Ok(End::Of(Speaker::Interactor));
        }
        let activities = (solution.program.activity(), interactor.program.activity());
        let (bytes, last_speaker) = {
            let transcript = record.get();
            (transcript.total_bytes(), transcript.last_speaker())
        };
        let is_quiet = std::mem::replace(&mut bytes_before, bytes) == bytes;
        let longest_silence = match activities {
            (Activity::Asleep | Activity::Parked, _) => {
                solution.program.idle += passed;
                None
            }
            (Activity::Working, _) | (_, Activity::Working) => None,
            (_, Activity::Asleep | Activity::Parked) => {
                interactor.program.idle += passed;
                None
            }
            (Activity::OnPipe, Activity::OnPipe) => Some(DEADLOCK),
            // With nothing better to go by, it is the turn of the one who was spoken to.
            _ if is_quiet && last_speaker == Some(Speaker::Interactor) => {
                solution.program.idle += passed;
                if solution.program.is_over_limit(0) {
                    return Ok(End::Silence);
                }
                Some(SILENCE)
            }
            _ => Some(SILENCE),
        };
        match longest_silence.filter(|_| is_quiet) {
            Some(longest) if silence >= longest => return Ok(End::Silence),
            Some(_) => silence += passed,
            None => silence = Duration::ZERO,
        }
    }
}

/// Ends `first`, and then `second`.
fn part(
    supervisor: &Supervisor,
    first: Party,
    mut second: Party,
    record: &Record,
) -> Result<(Run, Run)> {
    let printed = |speaker| record.get().bytes_from(speaker);
    let first_run = first.program.finish(printed(first.speaker))?;
    let second_run = if first_run.succeeded() {
        drop(first.line);
        supervisor.run_to_end(second.program, || printed(second.speaker))?
    } else {
        let (mut beat, mut rested) = (Sampler::start(), Duration::ZERO);
        let (cpu_before, program) = (second.program.cpu(), &mut second.program);
        while !program.exits_within(TICK) && !program.is_over_limit(printed(second.speaker)) {
            supervisor.ensure_wanted()?;
            let has_heard_all = first.relay.try_recv() == Err(TryRecvError::Disconnected);
            match program.activity() {
                Activity::OnPipe if has_heard_all => break,
                Activity::Working => {}
                _ => rested += beat.next().unwrap_or_default(),
            }
            if program.cpu() - cpu_before + rested > LAST_WORD {
                break;
            }
        }
        second.program.finish(printed(second.speaker))?
    };
    // Their last words belong in the transcript. A descendant that got away may still be talking.
    for relay in [first.relay, second.relay] {
        let _ = relay.recv_timeout(Duration::from_secs(1));
    }
    Ok((first_run, second_run))
}
