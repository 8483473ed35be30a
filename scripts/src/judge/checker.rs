//! Asks a checker for a verdict, once it has shown that it can tell right from wrong.
//!
//! Judges start their checkers in different ways. One that takes its files in another order, or that
//! prints a score and always exits with 0, would accept every output here.

use super::protocol::{Launch, Run};
use super::runner::Runner;
use super::verdict::{
    CheckerFault, Evidence, JudgeError, Judgement, Referee, RefereeFailed, Verdict,
};
use super::{ANSWER, INPUT, OUTPUT, ROOM_TO_FAIL};
use anyhow::Result;
use std::sync::{Mutex, PoisonError};

const CHECKER_OUTPUT: &str = "checker-output";
/// These files take the place of [`OUTPUT`] and [`ANSWER`] while the checker itself is tested.
const TRIAL_OUTPUT: &str = "trial-output";
const TRIAL_ANSWER: &str = "trial-answer";
/// A word is not enough, because C++ reads it as the number 0, and that may be right.
const WRONG_TOKENS: [&str; 3] = ["?wrong?", "987654321", "-987654321"];

pub struct Checker {
    launch: Launch,
    /// The checker gets the output and the answer without white space at the end of a line or of
    /// the text. A collection's checkers expect that, and some reject even a final line break.
    pub needs_trimmed_text: bool,
    /// The checker has passed its test on an answer of this length.
    tested_on: Mutex<Option<AnswerLength>>,
}

/// A longer answer tests more of a checker than an empty one or `NO` does, so it is tested again.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum AnswerLength {
    Empty,
    OneToken,
    SeveralTokens,
}

impl AnswerLength {
    fn of(answer: &[u8]) -> Self {
        match answer.trim_ascii() {
            [] => AnswerLength::Empty,
            tokens if tokens.iter().any(u8::is_ascii_whitespace) => AnswerLength::SeveralTokens,
            _ => AnswerLength::OneToken,
        }
    }
}

impl Checker {
    pub fn new(launch: Launch) -> Self {
        Checker { launch, needs_trimmed_text: false, tested_on: Mutex::new(None) }
    }

    /// From now on, its verdicts count without a test.
    pub fn trust(&mut self) {
        self.tested_on = Mutex::new(Some(AnswerLength::SeveralTokens));
    }

    /// Judges the runner's [`OUTPUT`].
    pub(super) fn judge(
        &self,
        judged: &mut Judgement,
        runner: &mut Runner,
        answer: &[u8],
    ) -> Result<(), JudgeError> {
        self.ensure_tested(runner, answer)?;
        if self.needs_trimmed_text {
            self.write(runner, OUTPUT, &runner.read(OUTPUT)?)?;
        }
        self.write(runner, ANSWER, answer)?;
        let run = self.run(runner, [INPUT, OUTPUT, ANSWER])?;
        let Some(verdict) = Verdict::of_referee(&run) else {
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

    fn ensure_tested(&self, runner: &mut Runner, answer: &[u8]) -> Result<(), JudgeError> {
        let length = Some(AnswerLength::of(answer));
        let mut tested_on = self.tested_on.lock().unwrap_or_else(PoisonError::into_inner);
        if *tested_on >= length {
            return Ok(());
        }
        if let Some(fault) = self.find_fault(runner, answer)? {
            runner.ensure_room(ROOM_TO_FAIL)?;
            return Err(JudgeError::UntrustedChecker(Box::new(fault)));
        }
        *tested_on = length;
        Ok(())
    }

    /// A crash on a wrong output counts as a rejection, because it can never become a false pass.
    fn find_fault(&self, runner: &mut Runner, answer: &[u8]) -> Result<Option<CheckerFault>> {
        // An empty answer may only stand in for one that the checker never reads.
        let has_answer = AnswerLength::of(answer) != AnswerLength::Empty;
        if has_answer {
            let run = self.run_on(runner, answer, answer)?;
            if !run.succeeded() {
                return Ok(Some(CheckerFault::RejectsAnswer(run)));
            }
        }
        // Only the last token is changed. A checker with its files swapped often reads the best
        // score from the start of the output, and would reject an empty one for that wrong reason.
        let wrong_outputs = WRONG_TOKENS.map(|token| with_last_token(answer, token));
        for wrong in &wrong_outputs {
            if !self.run_on(runner, wrong, answer)?.succeeded() {
                return Ok(None);
            }
        }
        if has_answer && !self.run_on(runner, answer, &wrong_outputs[0])?.succeeded() {
            return Ok(Some(CheckerFault::JudgesAnswerFile));
        }
        if !self.run_on(runner, b"", answer)?.succeeded() {
            return Ok(None);
        }
        Ok(Some(CheckerFault::AcceptsAnything))
    }

    fn run_on(&self, runner: &mut Runner, output: &[u8], answer: &[u8]) -> Result<Run> {
        self.write(runner, TRIAL_OUTPUT, output)?;
        self.write(runner, TRIAL_ANSWER, answer)?;
        self.run(runner, [INPUT, TRIAL_OUTPUT, TRIAL_ANSWER])
    }

    fn run(&self, runner: &mut Runner, files: [&str; 3]) -> Result<Run> {
        let launch = self.launch.clone().with_args(files.map(|name| runner.path(name)));
        runner.run(&launch, INPUT, CHECKER_OUTPUT)
    }

    fn write(&self, runner: &Runner, name: &str, text: &[u8]) -> Result<()> {
        if self.needs_trimmed_text {
            runner.write(name, &trimmed(text))
        } else {
            runner.write(name, text)
        }
    }
}

fn with_last_token(answer: &[u8], token: &str) -> Vec<u8> {
    let last_gap = answer.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
    let start = &answer[..last_gap.map_or(0, |gap| gap + 1)];
    [start, token.as_bytes(), b"\n"].concat()
}

fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n')
}
