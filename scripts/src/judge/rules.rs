//! Judges one case: by comparing the output, by a checker, or by an interactor.

use super::compare::{self, Comparison, Leniency};
use super::difference::Difference;
use super::protocol::{Dialogue, Exit, Launch, Probe, Run};
use super::runner::Runner;
use super::transcript::{Speaker, Transcript};
use super::verdict::{Doubt, Evidence, Judgement, Referee, Verdict};
use crate::site::Spacing;
use std::fs;

/// These are the names of a case's files in a [`Runner`]'s folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
const CHECKER_OUTPUT: &str = "checker-output";
const SECOND_OUTPUT: &str = "second-output";

/// A pass counts only if the disk still has room for this many bytes.
const ROOM_TO_PASS: usize = 4 << 10;
/// A failure counts only if the disk still has room for this many bytes.
pub const ROOM_TO_FAIL: usize = 128 << 10;

/// A rule decides whether a solution is right. The names of the case's files are added after the
/// arguments that a referee's [`Launch`] already has.
pub enum Rule {
    Compare(Leniency),
    Checker(Launch),
    /// This checker gets the output and the answer without white space at the end of a line or of
    /// the text. A collection's checkers expect that, and some reject even a final line break.
    CheckerOfTrimmedText(Launch),
    /// The checker reads what the interactor wrote to [`OUTPUT`].
    Interactor {
        interactor: Launch,
        checker: Option<Launch>,
    },
}

/// A case got no verdict.
pub enum JudgeError {
    Referee(Box<RefereeFailed>),
    /// The tool or the machine failed, for example because the disk is full.
    Tool(anyhow::Error),
}

impl From<anyhow::Error> for JudgeError {
    fn from(error: anyhow::Error) -> Self {
        JudgeError::Tool(error)
    }
}

/// A referee crashed, passed a limit, or exited with a code that is no verdict.
pub struct RefereeFailed {
    pub referee: Referee,
    pub run: Run,
    pub transcript: Option<Transcript>,
}

impl Rule {
    /// Runs the solution on the runner's [`INPUT`], and leaves what it printed in [`OUTPUT`].
    pub fn judge(
        &self,
        runner: &mut Runner,
        solution: &Launch,
        answer: Option<&[u8]>,
    ) -> Result<Judgement, JudgeError> {
        let mut judged = match self {
            Rule::Interactor { interactor, .. } => interact(runner, solution, interactor)?,
            Rule::Compare(_) | Rule::Checker(_) | Rule::CheckerOfTrimmedText(_) => {
                Judgement::of_run(runner.run(solution, INPUT, OUTPUT)?)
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
                    Some(answer) => ask_checker(judged, runner, checker, answer)?,
                    None => judged.verdict = Verdict::Unchecked,
                }
            }
            Rule::CheckerOfTrimmedText(checker) => {
                if let Some(answer) = answer {
                    runner.write(OUTPUT, &trimmed(&runner.read(OUTPUT)?))?;
                    ask_checker(judged, runner, checker, &trimmed(answer))?;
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

fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n')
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
        && let Some(line) = compare::line_with_extra_spaces(answer, output)
    {
        judged.doubt = Some(Doubt::TrailingSpaces { line });
    }
}

fn ask_checker(
    judged: &mut Judgement,
    runner: &mut Runner,
    checker: &Launch,
    answer: &[u8],
) -> Result<(), JudgeError> {
    runner.write(ANSWER, answer)?;
    let files = [INPUT, OUTPUT, ANSWER].map(|name| runner.path(name));
    let run = runner.run(&checker.clone().with_args(files), INPUT, CHECKER_OUTPUT)?;
    let Some(verdict) = verdict_of_referee(&run) else {
        runner.ensure_room(ROOM_TO_FAIL)?;
        let failed = RefereeFailed { referee: Referee::Checker, run, transcript: None };
        return Err(JudgeError::Referee(Box::new(failed)));
    };
    let stdout = runner.read(CHECKER_OUTPUT)?;
    let message = format!("{:.2000}{}", String::from_utf8_lossy(&stdout), run.stderr);
    judged.verdict = verdict;
    judged.evidence = Evidence::Message(Referee::Checker, message);
    Ok(())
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
    if let Some(verdict) = verdict_of_referee(&interactor) {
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

/// Reads testlib's exit codes. Any other ending is no verdict.
fn verdict_of_referee(run: &Run) -> Option<Verdict> {
    if run.exceeded.is_some() {
        return None;
    }
    match run.exit {
        Exit::Code(0) => Some(Verdict::Accepted),
        Exit::Code(1) => Some(Verdict::WrongAnswer),
        // These mean a presentation error, extra output and an early end of the output.
        Exit::Code(2 | 4 | 8) => Some(Verdict::PresentationError),
        _ => None,
    }
}
