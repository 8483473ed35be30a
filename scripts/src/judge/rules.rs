//! Judges one case: by comparing the output, by a checker, or by an interactor.

use super::checker::Checker;
use super::compare::{self, Comparison, Leniency};
use super::difference::Difference;
use super::protocol::{Dialogue, Exit, Launch, Probe, Run};
use super::runner::Runner;
use super::transcript::Speaker;
use super::verdict::{Doubt, Evidence, JudgeError, Judgement, Referee, RefereeFailed, Verdict};
use super::{INPUT, OUTPUT, ROOM_TO_FAIL};
use crate::site::Spacing;
use std::fs;

const SECOND_OUTPUT: &str = "second-output";

/// A pass counts only if the disk still has room for this many bytes.
const ROOM_TO_PASS: usize = 4 << 10;

/// A rule decides whether a solution is right. The names of the case's files are added after the
/// arguments that a referee's [`Launch`] already has.
pub enum Rule {
    Compare(Leniency),
    Checker(Checker),
    /// The checker reads what the interactor wrote to [`OUTPUT`].
    Interactor {
        interactor: Launch,
        checker: Option<Checker>,
    },
}

impl Rule {
    /// Runs the solution on the runner's file `stdin`, and leaves what it printed in [`OUTPUT`].
    /// Referees always read [`INPUT`].
    pub fn judge(
        &self,
        runner: &mut Runner,
        solution: &Launch,
        stdin: &str,
        answer: Option<&[u8]>,
    ) -> Result<Judgement, JudgeError> {
        let mut judged = match self {
            Rule::Interactor { interactor, .. } => interact(runner, solution, interactor)?,
            Rule::Compare(_) | Rule::Checker(_) => {
                Judgement::of_run(runner.run(solution, stdin, OUTPUT)?)
            }
        };
        if !judged.verdict.is_failure() {
            self.check_output(&mut judged, runner, answer)?;
        }
        if judged.verdict == Verdict::MemoryLimit
            && matches!(judged.evidence, Evidence::None)
            && self.run_with_more_memory(runner, solution)?.overflowed_stack()
        {
            judged.evidence = Evidence::StackOverflow;
        }
        ensure_disk_had_room(runner, judged.verdict, answer.unwrap_or_default())?;
        Ok(judged)
    }

    fn check_output(
        &self,
        judged: &mut Judgement,
        runner: &mut Runner,
        answer: Option<&[u8]>,
    ) -> Result<(), JudgeError> {
        match self {
            Rule::Compare(leniency) => {
                if let Some(answer) = answer {
                    compare_output(judged, answer, &runner.read(OUTPUT)?, *leniency);
                }
            }
            Rule::Checker(checker) | Rule::Interactor { checker: Some(checker), .. } => {
                match answer {
                    Some(answer) => checker.judge(judged, runner, answer)?,
                    None => judged.verdict = Verdict::Unchecked,
                }
            }
            Rule::Interactor { checker: None, .. } => {
                if needs_checker(&runner.read(OUTPUT)?, answer.unwrap_or_default()) {
                    judged.doubt = Some(Doubt::UncheckedRecord);
                }
            }
        }
        Ok(())
    }

    /// The stack may grow to the memory limit, so endless recursion usually meets that limit first.
    /// With twice the memory and the same stack, it ends in a stack overflow.
    fn run_with_more_memory(&self, runner: &mut Runner, solution: &Launch) -> anyhow::Result<Run> {
        let mut launch = solution.clone();
        launch.probe = Some(Probe::Stack(solution.limits.memory));
        launch.limits.memory = solution.limits.memory.saturating_mul(2);
        launch.limits.time = solution.limits.time.saturating_mul(2);
        launch.stderr_copy = None;
        let Rule::Interactor { interactor, .. } = self else {
            return runner.run(&launch, INPUT, SECOND_OUTPUT);
        };
        let files = [INPUT, SECOND_OUTPUT].map(|name| runner.path(name));
        Ok(runner.converse(&launch, interactor.clone().with_args(files))?.solution)
    }
}

/// An interactor that records something other than the answer may leave the decision to a checker.
fn needs_checker(record: &[u8], answer: &[u8]) -> bool {
    let leniency = Leniency::with_spacing(Spacing::Any);
    !record.trim_ascii().is_empty()
        && compare::compare(answer, record, leniency) != Comparison::Same
}

/// A program may hide that it could not print, and a full disk must not look like a wrong answer.
fn ensure_disk_had_room(runner: &Runner, verdict: Verdict, answer: &[u8]) -> anyhow::Result<()> {
    if !verdict.is_failure() {
        return runner.ensure_room(ROOM_TO_PASS);
    }
    let printed = fs::metadata(runner.path(OUTPUT)).map_or(0, |file| file.len() as usize);
    let missing = answer.len().saturating_sub(printed);
    runner.ensure_room(ROOM_TO_FAIL.max(missing))
}

fn compare_output(judged: &mut Judgement, answer: &[u8], output: &[u8], leniency: Leniency) {
    judged.verdict = match compare::compare(answer, output, leniency) {
        Comparison::Same => Verdict::Accepted,
        Comparison::OtherLayout => Verdict::PresentationError,
        Comparison::OtherTokens => Verdict::WrongAnswer,
    };
    if judged.verdict.is_failure() {
        if let Some(difference) = Difference::find(answer, output, leniency) {
            judged.evidence = Evidence::Difference(difference);
        }
    } else if leniency.spacing == Spacing::SpaceOrLineBreak
        // A problem with a tolerance has a checker on the judge, which reads tokens.
        && leniency.tolerance.is_none()
        && let Some(difference) = Difference::find_extra_spaces(answer, output)
    {
        judged.verdict = Verdict::PresentationError;
        judged.evidence = Evidence::Difference(difference);
    }
}

fn interact(
    runner: &mut Runner,
    solution: &Launch,
    interactor: &Launch,
) -> Result<Judgement, JudgeError> {
    runner.write(OUTPUT, b"")?;
    let files = [INPUT, OUTPUT].map(|name| runner.path(name));
    let Dialogue { solution, interactor, transcript } =
        runner.converse(solution, interactor.clone().with_args(files))?;
    let mut judged = Judgement::of_run(solution);
    let was_stopped_for_solution =
        interactor.exceeded.is_none() && interactor.exit == Exit::Stopped;
    if let Some(verdict) = Verdict::of_referee(&interactor) {
        // If the interactor rejected first (say with `-1`), its verdict beats the solution's crash.
        let rejected_first =
            verdict.is_failure() && transcript.last_speaker() == Some(Speaker::Interactor);
        if !judged.verdict.is_failure() || rejected_first {
            judged.verdict = verdict;
            judged.evidence = Evidence::Message(Referee::Interactor, interactor.stderr);
        }
    } else if !was_stopped_for_solution {
        return Err(JudgeError::Referee(Box::new(RefereeFailed {
            referee: Referee::Interactor,
            run: interactor,
            transcript: Some(transcript),
        })));
    }
    judged.transcript = Some(transcript);
    Ok(judged)
}
