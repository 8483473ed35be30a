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
use std::sync::OnceLock;

const CHECKER_OUTPUT: &str = "checker-output";
/// These files take the place of [`OUTPUT`] and [`ANSWER`] while the checker itself is tested.
const TRIAL_OUTPUT: &str = "trial-output";
const TRIAL_ANSWER: &str = "trial-answer";

pub struct Checker {
    launch: Launch,
    /// The checker gets the output and the answer without white space at the end of a line or of
    /// the text. A collection's checkers expect that, and some reject even a final line break.
    pub needs_trimmed_text: bool,
    /// This is set once the checker has passed its test, or if the user vouches for it.
    trusted: OnceLock<()>,
}

impl Checker {
    pub fn new(launch: Launch) -> Self {
        Checker { launch, needs_trimmed_text: false, trusted: OnceLock::new() }
    }

    /// From now on, its verdicts count without a test.
    pub fn trust(&self) {
        self.trusted.get_or_init(|| ());
    }

    /// Judges the runner's [`OUTPUT`]. The first case that gets here also tests the checker.
    pub(super) fn judge(
        &self,
        judged: &mut Judgement,
        runner: &mut Runner,
        answer: &[u8],
    ) -> Result<(), JudgeError> {
        if self.trusted.get().is_none() {
            if let Some(fault) = self.find_fault(runner, answer)? {
                runner.ensure_room(ROOM_TO_FAIL)?;
                return Err(JudgeError::UntrustedChecker(Box::new(fault)));
            }
            self.trust();
        }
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

    /// A crash on a wrong output counts as a rejection, because it can never become a false pass.
    fn find_fault(&self, runner: &mut Runner, answer: &[u8]) -> Result<Option<CheckerFault>> {
        let run = self.run_on(runner, answer, answer)?;
        if !run.succeeded() {
            return Ok(Some(CheckerFault::RejectsAnswer(run)));
        }
        for wrong in wrong_outputs(answer) {
            if !self.run_on(runner, &wrong, answer)?.succeeded() {
                return Ok(None);
            }
            if !self.run_on(runner, answer, &wrong)?.succeeded() {
                return Ok(Some(CheckerFault::JudgesAnswerFile));
            }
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

/// Lists outputs of which a working checker rejects at least one.
///
/// The first two keep all but the answer's last token. A checker with its files swapped often reads
/// the best score from the start of what it takes for the answer, and would reject an empty file
/// for that wrong reason. There is a word and a number, because C++ reads a word as the number 0.
fn wrong_outputs(answer: &[u8]) -> [Vec<u8>; 3] {
    let last_gap = answer.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
    let start = &answer[..last_gap.map_or(0, |gap| gap + 1)];
    [[start, b"?wrong?\n"].concat(), [start, b"-987654321\n"].concat(), Vec::new()]
}

fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n')
}
