//! Shows what happened in one case, below its row.

use super::solution::BuiltSolution;
use crate::builder::Builder;
use crate::judge::protocol::{Launch, Probe};
use crate::judge::runner::Runner;
use crate::judge::{ANSWER, INPUT, Judgement, OUTPUT, Verdict};
use crate::problem::cases::Case;
use crate::report::{Text, backtrace, streams, verdicts};
use crate::terminal::Step;
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// With `--verbose`, this file in the runner's folder gets all of standard error.
pub const STDERR: &str = "stderr";
/// Even `--verbose` shows only the start of a larger input, output or answer.
const MOST_BYTES_IN_FULL: usize = 16 << 10;

/// This is the case that was judged last, so its files are still in the runner's folder.
pub struct CaseDetails<'a> {
    pub built: &'a BuiltSolution,
    pub runner: &'a mut Runner,
    pub case: &'a Case,
    pub judged: &'a Judgement,
}

impl CaseDetails<'_> {
    pub fn in_brief(&self) -> Result<Text> {
        Ok(match self.judged.verdict {
            Verdict::Accepted => Text::default(),
            Verdict::Unchecked => verdicts::unchecked_output(&self.runner.read(OUTPUT)?),
            _ => {
                let mut text = verdicts::excerpt("input", &self.case.input);
                text.append(verdicts::explanation(self.judged, &self.built.solution.bundle));
                text
            }
        })
    }

    pub fn print_in_full(&mut self, builder: &Builder, print: &mut dyn FnMut(Text)) -> Result<()> {
        let verdict = self.judged.verdict;
        if verdict.is_failure() {
            self.print_data("input", INPUT, print)?;
        }
        if verdict != Verdict::Accepted {
            self.print_output(print)?;
        }
        if verdict.is_failure()
            && let Some(answer) = &self.case.answer
        {
            self.runner.write(ANSWER, answer.as_bytes())?;
            self.print_data("answer", ANSWER, print)?;
        }
        print(verdicts::evidence(self.judged));
        if !self.judged.run.stderr.is_empty() {
            self.print_file("standard error", STDERR, print)?;
        }
        if self.judged.run.panicked() {
            print(self.take_backtrace(builder)?);
        }
        Ok(())
    }

    fn print_output(&self, print: &mut dyn FnMut(Text)) -> Result<()> {
        if self.judged.transcript.is_some() {
            // In an interactive problem the interactor writes this file, and most leave it empty.
            if !self.runner.read(OUTPUT)?.is_empty() {
                self.print_data("the interactor's output file", OUTPUT, print)?;
            }
        } else {
            self.print_data("output", OUTPUT, print)?;
        }
        Ok(())
    }

    fn print_data(&self, label: &str, name: &str, print: &mut dyn FnMut(Text)) -> Result<()> {
        let content = self.runner.read(name)?;
        if content.len() <= MOST_BYTES_IN_FULL {
            return self.print_file(label, name, print);
        }
        let label = format!("{label} ({} KB, so only its start)", content.len() >> 10);
        print(verdicts::excerpt(&label, content));
        Ok(())
    }

    fn print_file(&self, label: &str, name: &str, print: &mut dyn FnMut(Text)) -> Result<()> {
        streams::whole(label, &self.runner.path(name), &self.built.solution.bundle, print)
    }

    /// Runs the case again, because a backtrace would add time and tens of megabytes to the first run.
    fn take_backtrace(&mut self, builder: &Builder) -> Result<Text> {
        let _step = Step::start("taking a backtrace");
        let traceable = builder.variant(&self.built.solution, Variant::Backtrace)?;
        let stderr_file = self.runner.path(STDERR);
        let mut launch = Launch::new(&traceable, self.built.limits.for_helpers());
        launch.probe = Some(Probe::Backtrace);
        launch.stderr_copy = Some(stderr_file.clone());
        self.built.judge(self.runner, &launch, None)?;
        backtrace::own_callers(&stderr_file, &self.built.solution.bundle)
    }
}
