//! Runs programs within limits, and judges what they print. Nothing here knows about Cargo or rustc.

pub mod compare;
pub mod protocol;
pub mod runner;
pub mod supervisor;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
pub mod system;
pub mod transcript;

use anyhow::{Result, bail};
use compare::{Comparison, Difference, Leniency};
use protocol::{Dialogue, Exit, Launch, Limit, Run};
use runner::Runner;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;
use transcript::{Speaker, Transcript};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(2), memory: 256 << 20, output: 64 << 20 }
    }
}

impl Limits {
    /// For checkers, generators and references, which only have to finish.
    pub fn for_helpers(self) -> Self {
        Limits {
            time: (self.time * 5).max(Duration::from_secs(5)),
            memory: self.memory.max(1 << 30),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// It ended well and within the limits, but nothing said whether its output is right.
    Unchecked,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::Unchecked)
    }

    pub fn code(self) -> &'static str {
        match self {
            Verdict::Accepted => "AC",
            Verdict::Unchecked => "RAN",
            Verdict::WrongAnswer => "WA",
            Verdict::PresentationError => "PE",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::OutputLimit => "OLE",
            Verdict::RuntimeError => "RE",
            Verdict::CompileError => "CE",
        }
    }
}

pub enum Evidence {
    /// The run says it all.
    None,
    Difference(Difference),
    Said(Referee, String),
}

pub struct Judgement {
    pub verdict: Verdict,
    pub run: Run,
    pub evidence: Evidence,
    /// Of an interactive problem.
    pub transcript: Option<Transcript>,
}

impl Judgement {
    /// Judges a run by its limits and its exit alone.
    pub fn of_run(run: Run) -> Self {
        let verdict = match (run.exceeded, &run.exit) {
            (Some(Limit::Time | Limit::Silence), _) => Verdict::TimeLimit,
            (Some(Limit::Memory), _) => Verdict::MemoryLimit,
            (Some(Limit::Output), _) => Verdict::OutputLimit,
            (None, Exit::Code(0) | Exit::Stopped) => Verdict::Unchecked,
            (None, _) => Verdict::RuntimeError,
        };
        Judgement { verdict, run, evidence: Evidence::None, transcript: None }
    }
}

/// A program with testlib's arguments and exit codes.
#[derive(Clone, Copy, Debug)]
pub enum Referee {
    Checker,
    Interactor,
}

impl Referee {
    pub fn title(self) -> &'static str {
        match self {
            Referee::Checker => "checker",
            Referee::Interactor => "interactor",
        }
    }

    fn verdict(run: &Run) -> Option<Verdict> {
        match (run.exceeded, &run.exit) {
            (None, Exit::Code(0)) => Some(Verdict::Accepted),
            (None, Exit::Code(1)) => Some(Verdict::WrongAnswer),
            // testlib's presentation error, trailing dirt and early end of file.
            (None, Exit::Code(2 | 4 | 8)) => Some(Verdict::PresentationError),
            _ => None,
        }
    }
}

/// What decides whether a solution is right.
#[derive(Clone, Copy)]
pub enum Rule<'a> {
    Compare(Leniency),
    Checker(&'a Path),
    Interactor(&'a Path),
}

pub struct Judge<'a> {
    pub limits: Limits,
    pub rule: Rule<'a>,
}

/// The files in a [`Runner`]'s folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";

/// Bytes that the disk must have left for any verdict to stand, and for a failure.
const ROOM_TO_PASS: usize = 4 << 10;
pub const ROOM_TO_FAIL: usize = 128 << 10;

impl Judge<'_> {
    /// Runs the solution on the runner's [`INPUT`], and leaves what it printed in [`OUTPUT`].
    pub fn judge(
        &self,
        runner: &mut Runner,
        solution: &Launch,
        answer: Option<&[u8]>,
    ) -> Result<Judgement> {
        let mut judged = match self.rule {
            Rule::Interactor(interactor) => self.converse(runner, solution, interactor)?,
            _ => Judgement::of_run(runner.run(solution, INPUT, OUTPUT)?),
        };
        match (self.rule, answer.filter(|_| !judged.verdict.is_failure())) {
            (Rule::Checker(checker), Some(answer)) => {
                (judged.verdict, judged.evidence) = self.ask_checker(runner, checker, answer)?;
            }
            (Rule::Compare(leniency), Some(answer)) => {
                (judged.verdict, judged.evidence) =
                    match compare::compare(answer, &runner.read(OUTPUT)?, leniency) {
                        Comparison::Same => (Verdict::Accepted, Evidence::None),
                        Comparison::OtherLayout(difference) => {
                            (Verdict::PresentationError, Evidence::Difference(difference))
                        }
                        Comparison::OtherTokens(difference) => {
                            (Verdict::WrongAnswer, Evidence::Difference(difference))
                        }
                    };
            }
            _ => {}
        }
        runner.ensure_room(match judged.verdict.is_failure() {
            true => {
                let printed = runner.path(OUTPUT).metadata().map_or(0, |file| file.len() as usize);
                ROOM_TO_FAIL.max(answer.unwrap_or_default().len().saturating_sub(printed))
            }
            false => ROOM_TO_PASS,
        })?;
        Ok(judged)
    }

    fn referee(&self, runner: &Runner, program: &Path, files: &[&str]) -> Launch {
        Launch::new(program, self.limits.for_helpers())
            .with_args(files.iter().map(|name| runner.path(name)))
    }

    fn converse(
        &self,
        runner: &mut Runner,
        solution: &Launch,
        interactor: &Path,
    ) -> Result<Judgement> {
        let referee = Referee::Interactor;
        runner.write(OUTPUT, b"")?;
        let interactor = self.referee(runner, interactor, &[INPUT, OUTPUT]);
        let Dialogue { solution, interactor, transcript } =
            runner.converse(solution, interactor)?;
        let mut judged = Judgement::of_run(solution);
        // A solution may well choke on the word with which it was sent away.
        let was_told = transcript.last_speaker() == Some(Speaker::Interactor);
        match Referee::verdict(&interactor) {
            Some(verdict) if !judged.verdict.is_failure() || (verdict.is_failure() && was_told) => {
                judged.verdict = verdict;
                judged.evidence = Evidence::Said(referee, interactor.stderr);
            }
            None if interactor.exceeded.is_some() || interactor.exit != Exit::Stopped => {
                bail!(RefereeFailed { referee, run: interactor, transcript: Some(transcript) })
            }
            _ => {}
        }
        Ok(Judgement { transcript: Some(transcript), ..judged })
    }

    fn ask_checker(
        &self,
        runner: &mut Runner,
        checker: &Path,
        answer: &[u8],
    ) -> Result<(Verdict, Evidence)> {
        const SAID: &str = "checker-output";
        let referee = Referee::Checker;
        runner.write(ANSWER, answer)?;
        let checker = self.referee(runner, checker, &[INPUT, OUTPUT, ANSWER]);
        let run = runner.run(&checker, INPUT, SAID)?;
        let Some(verdict) = Referee::verdict(&run) else {
            runner.ensure_room(ROOM_TO_FAIL)?;
            bail!(RefereeFailed { referee, run, transcript: None })
        };
        let said = format!("{:.2000}{}", String::from_utf8_lossy(&runner.read(SAID)?), run.stderr);
        Ok((verdict, Evidence::Said(referee, said)))
    }
}

/// It gave no verdict.
#[derive(Debug)]
pub struct RefereeFailed {
    pub referee: Referee,
    pub run: Run,
    pub transcript: Option<Transcript>,
}

impl std::fmt::Display for RefereeFailed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the {} {}", self.referee.title(), self.run.ending())
    }
}

impl std::error::Error for RefereeFailed {}
