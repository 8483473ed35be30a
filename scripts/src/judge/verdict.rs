//! The result of judging one case.

use super::difference::Difference;
use super::protocol::{Exit, Limit, Run};
use super::transcript::Transcript;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// The program ended well and within the limits, but nothing checked its output.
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

/// A referee is a program that gives a verdict. It has testlib's arguments and exit codes.
#[derive(Clone, Copy, Debug, PartialEq)]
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
}

/// This is the reason for a verdict.
pub enum Evidence {
    /// The way that the run ended is the only reason.
    None,
    Difference(Difference),
    /// A referee gave the verdict, and printed this text.
    Message(Referee, String),
    /// The program ran out of memory or crashed because its stack grew too large.
    StackOverflow,
}

/// A doubt is a reason why a case that passed here may still be wrong.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// The interactor wrote something other than the answer to its output file, and no checker read it.
    UncheckedRecord,
    /// This line of the output ends with more spaces than the judge forgives.
    TrailingSpaces { line: usize },
}

pub struct Judgement {
    pub verdict: Verdict,
    pub run: Run,
    pub evidence: Evidence,
    pub doubt: Option<Doubt>,
    /// Only an interactive problem has a transcript.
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
        let evidence =
            if run.overflowed_stack() { Evidence::StackOverflow } else { Evidence::None };
        Judgement { verdict, run, evidence, doubt: None, transcript: None }
    }
}
