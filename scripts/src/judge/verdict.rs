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
    /// Reads testlib's exit codes. Any other ending is no verdict.
    pub(super) fn of_referee(run: &Run) -> Option<Self> {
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
    /// The output differs from the answer, and the checker that could judge it is not there.
    NoChecker,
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

/// A case got no verdict.
pub enum JudgeError {
    Referee(Box<RefereeFailed>),
    UntrustedChecker(Box<CheckerFault>),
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

/// The reason why a checker's verdicts mean nothing.
pub enum CheckerFault {
    /// It did not accept the case's own answer as an output. This holds that run.
    RejectsAnswer(Run),
    /// It reads the answer's file as the solution's output.
    JudgesAnswerFile,
    AcceptsAnything,
}
