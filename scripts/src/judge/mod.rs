//! Compiles, runs and judges single files. Nothing here knows about Cargo.

pub mod compare;
pub mod compile;
pub mod runner;
pub mod supervisor;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use anyhow::{Result, bail};
use compare::{Comparison, Difference};
use runner::{Exit, Limit, Run, Runner};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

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
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Verdict::Accepted => "AC",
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

/// How output is held against an answer.
#[derive(Clone, Copy)]
pub enum Rule<'a> {
    Exact,
    Tolerance(f64),
    /// An executable with testlib's arguments and exit codes.
    Checker(&'a Path),
}

pub enum Evidence {
    /// The run says it all.
    None,
    Difference(Difference),
    CheckerSaid(String),
}

pub struct Judgement {
    pub verdict: Verdict,
    pub run: Run,
    pub evidence: Evidence,
}

impl Judgement {
    /// Judges a run by its limits and its exit alone.
    pub fn of_run(run: Run) -> Self {
        let verdict = match (run.exceeded, &run.exit) {
            (Some(Limit::Time), _) => Verdict::TimeLimit,
            (Some(Limit::Memory), _) => Verdict::MemoryLimit,
            (Some(Limit::Output), _) => Verdict::OutputLimit,
            (None, Exit::Code(0)) => Verdict::Accepted,
            (None, _) => Verdict::RuntimeError,
        };
        Judgement { verdict, run, evidence: Evidence::None }
    }
}

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub limits: Limits,
    pub rule: Rule<'a>,
}

/// The files in a [`Runner`]'s folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";

impl Judge<'_> {
    /// Runs `program` on the runner's [`INPUT`], and leaves what it printed in [`OUTPUT`].
    pub fn judge(&self, runner: &mut Runner, program: &Path, answer: &[u8]) -> Result<Judgement> {
        let mut judged = Judgement::of_run(runner.run(program, &[], INPUT, OUTPUT, self.limits)?);
        if judged.verdict != Verdict::Accepted {
            return Ok(judged);
        }
        let tolerance = match self.rule {
            Rule::Exact => None,
            Rule::Tolerance(tolerance) => Some(tolerance),
            Rule::Checker(checker) => {
                (judged.verdict, judged.evidence) = self.ask_checker(runner, checker, answer)?;
                return Ok(judged);
            }
        };
        (judged.verdict, judged.evidence) =
            match compare::compare(answer, &runner.read(OUTPUT)?, tolerance) {
                Comparison::Same => (Verdict::Accepted, Evidence::None),
                Comparison::OtherLayout(difference) => {
                    (Verdict::PresentationError, Evidence::Difference(difference))
                }
                Comparison::OtherTokens(difference) => {
                    (Verdict::WrongAnswer, Evidence::Difference(difference))
                }
            };
        Ok(judged)
    }

    fn ask_checker(
        &self,
        runner: &mut Runner,
        checker: &Path,
        answer: &[u8],
    ) -> Result<(Verdict, Evidence)> {
        const SAID: &str = "checker-output";
        runner.write(ANSWER, answer)?;
        let run = runner.run(
            checker,
            &[INPUT, OUTPUT, ANSWER],
            INPUT,
            SAID,
            self.limits.for_helpers(),
        )?;
        let verdict = match (run.exceeded, &run.exit) {
            (None, Exit::Code(0)) => Verdict::Accepted,
            (None, Exit::Code(1)) => Verdict::WrongAnswer,
            // testlib's presentation error, trailing dirt and early end of file.
            (None, Exit::Code(2 | 4 | 8)) => Verdict::PresentationError,
            _ => bail!(CheckerFailed(run)),
        };
        let said = format!("{:.2000}{}", String::from_utf8_lossy(&runner.read(SAID)?), run.stderr);
        Ok((verdict, Evidence::CheckerSaid(said)))
    }
}

/// The checker gave no verdict.
#[derive(Debug)]
pub struct CheckerFailed(pub Run);

impl std::fmt::Display for CheckerFailed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the checker {}", self.0.ending())
    }
}

impl std::error::Error for CheckerFailed {}
