//! Runs one stress test from start to end, and says how each step went.

use super::plan::{StressGoal, StressOptions, StressPlan};
use super::programs::{FirstReference, Programs};
use super::reference::{self, Reference};
use super::search::{FoundFailure, InputOrigin, Search, Series, SeriesSummary};
use super::trial::{Trial, TrialError, Trials};
use super::{counterexample, keep};
use crate::builder::{BuildError, Builder};
use crate::helper::HelperBuilder;
use crate::helper::collection::FixedInput;
use crate::problem::{Problem, cases};
use crate::report::{self, verdicts};
use crate::terminal::Step;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::sync::OnceLock;

pub enum StressResult {
    NothingFound,
    Counterexample,
}

pub fn run(
    builder: &Builder,
    problem: &Problem,
    options: &StressOptions,
) -> Result<StressResult, BuildError> {
    let plan = StressPlan::new(builder.workspace, problem, options)?;
    let compiling = Step::start("compiling");
    let (programs, first_reference) = Programs::build(HelperBuilder { builder, problem }, &plan)?;
    drop(compiling);
    report::warn_about(&programs.built.solution);
    let session = StressSession { options, plan: &plan, programs: &programs };
    session.announce();
    Ok(session.run(first_reference)?)
}

struct StressSession<'a> {
    options: &'a StressOptions,
    plan: &'a StressPlan,
    programs: &'a Programs<'a>,
}

impl StressSession<'_> {
    fn problem(&self) -> &Problem {
        self.programs.helpers.problem
    }

    fn announce(&self) {
        let limits = self.plan.limits;
        let own_limits = self.problem().settings.limits;
        if limits.time != own_limits.time || limits.memory != own_limits.memory {
            let milliseconds = limits.time.as_millis();
            let megabytes = limits.memory >> 20;
            say(&format!("using the collection's limits: {milliseconds} ms, {megabytes} MB"));
        }
        if let Some(note) = self.programs.built.note() {
            say(&note);
        }
        for generator in &self.programs.generators {
            say(&format!("using {}", generator.file));
        }
    }

    /// Tries one reference after another, until one lasts to the end.
    fn run(&self, first_reference: FirstReference) -> Result<StressResult> {
        let mut helper = match first_reference {
            FirstReference::Built(helper) => Ok(*helper),
            FirstReference::Failed(error) => Err(error),
            FirstReference::Missing => {
                return self.run_with(None).map_err(|error| self.with_seed(error));
            }
        };
        ensure!(
            !self.programs.built.lacks_checker,
            "this problem accepts several answers, and the collection with its checker is not there"
        );
        let stored = reference::stored_cases(self.problem(), self.plan)?;
        let mut other_files = self.plan.references[1..].iter();
        loop {
            let checked =
                helper.and_then(|helper| Reference::check(helper, self.programs, &stored));
            let error = match checked {
                Ok(reference) => match self.run_with(Some(reference)) {
                    Ok(result) => return Ok(result),
                    Err(error @ TrialError::Reference(_)) => self.with_seed(error),
                    Err(error) => return Err(self.with_seed(error)),
                },
                Err(error) => error,
            };
            let Some(file) = other_files.next() else { return Err(error) };
            report::warn(&format!("{error:#}\ntrying the next reference"));
            helper = self.programs.helpers.build(file);
        }
    }

    fn with_seed(&self, error: TrialError) -> anyhow::Error {
        let (TrialError::Reference(error) | TrialError::Other(error)) = error;
        match self.options.goal {
            StressGoal::Search { .. } => {
                error.context(format!("with --seed {}", self.options.seed))
            }
            StressGoal::ShrinkCase(_) => error,
        }
    }

    fn run_with(&self, reference: Option<Reference>) -> Result<StressResult, TrialError> {
        if let Some(reference) = &reference {
            say(&format!("using {}", reference.helper.file));
        }
        let trials = Trials {
            programs: self.programs,
            reference,
            limits: self.plan.limits,
            harmless_overflow: OnceLock::new(),
        };
        let search = Search { trials: &trials, seed: self.options.seed };
        let failure = match &self.options.goal {
            StressGoal::Search { runs, .. } => self.search(&search, *runs)?,
            StressGoal::ShrinkCase(case) => self.judge_stored_case(&trials, case)?,
        };
        if let Some(failure) = failure {
            counterexample::shrink_and_save(&search, self.plan, &self.options.goal, failure)?;
            return Ok(StressResult::Counterexample);
        }
        counterexample::show_harmless_overflow(&trials);
        if let StressGoal::Search { runs, keep: count @ 1.. } = self.options.goal {
            keep::save_cases(&search, self.plan, runs, count as usize)?;
        }
        Ok(StressResult::NothingFound)
    }

    fn judge_stored_case(
        &self,
        trials: &Trials,
        wanted: &Path,
    ) -> Result<Option<FoundFailure>, TrialError> {
        let chosen = cases::by_name_or_path(&self.problem().samples_dir(), &[wanted.to_owned()])?;
        let files = chosen.first().context("no case was chosen")?;
        let _step = Step::start(format!("running {}", files.name));
        let mut runner = trials.start_runner()?;
        let mut trial = runner.judge(files.read()?)?;
        // A crash or a limit needs no answer, so a slow reference is asked only if there is none.
        if matches!(trial, Trial::Passed(_)) {
            let mut case = files.read()?;
            if case.answer.is_none() {
                case.answer = runner.ask_reference(&case.input)?;
                trial = runner.judge(case)?;
            }
        }
        let Trial::Failed(failure) = trial else {
            say(&format!("the case {} passes, so there is nothing to shrink", files.name));
            return Ok(None);
        };
        say(&format!("the case {} fails", files.name));
        let origin = InputOrigin::File(format!("the case {}", files.name));
        Ok(Some(FoundFailure { failure, origin }))
    }

    /// Goes from the small inputs to the large ones.
    fn search(&self, search: &Search, runs: u32) -> Result<Option<FoundFailure>, TrialError> {
        let mut failure = self.try_fixed(search, &self.plan.fixed_inputs, "fixed")?;
        if failure.is_none() && !self.programs.generators.is_empty() {
            failure = self.try_generated(search, runs)?;
        }
        if failure.is_none() && search.has_scaled_generator() {
            failure = self.try_largest_scale(search, runs)?;
        }
        if failure.is_none() {
            failure = self.try_fixed(search, &self.plan.largest_inputs, "largest")?;
        }
        if failure.is_none() && search.trials.reference.is_none() && !self.is_interactive() {
            say("no answer was checked, because there is no reference");
        }
        Ok(failure)
    }

    fn is_interactive(&self) -> bool {
        self.problem().settings.judging.interactor().is_some()
    }

    fn try_generated(
        &self,
        search: &Search,
        runs: u32,
    ) -> Result<Option<FoundFailure>, TrialError> {
        if let Some((run, failure)) = search.try_generated(runs, self.options.workers)? {
            self.say_with_seed(&format!("run {} of {runs} fails", run + 1));
            return Ok(Some(failure));
        }
        let result = if search.trials.reference.is_some() {
            "agree with the reference"
        } else if self.is_interactive() {
            "satisfy the interactor"
        } else {
            "run within the limits and without a crash"
        };
        self.say_with_seed(&format!("{runs} inputs {result}"));
        Ok(None)
    }

    fn try_largest_scale(&self, search: &Search, runs: u32) -> Result<Option<FoundFailure>> {
        match search.try_largest_scale(runs)? {
            Series::Passed(summary) => {
                say(&format!("the largest inputs are within the limits: {}", usage(&summary)));
                Ok(None)
            }
            Series::Failed(failure) => {
                self.say_with_seed("an input of the largest size fails");
                Ok(Some(failure))
            }
        }
    }

    fn try_fixed(
        &self,
        search: &Search,
        inputs: &[FixedInput],
        adjective: &str,
    ) -> Result<Option<FoundFailure>> {
        if inputs.is_empty() {
            return Ok(None);
        }
        let names: Vec<_> = inputs.iter().map(FixedInput::file_name).collect();
        say(&format!("using the collection's {adjective} inputs {}", names.join(", ")));
        match search.try_fixed(inputs)? {
            Series::Passed(summary) => {
                let passed = summary.inputs - summary.unchecked;
                let mut line = format!("{passed} of {} pass", inputs.len());
                if summary.unchecked > 0 {
                    line += &format!(", and {} ran without an answer", summary.unchecked);
                }
                say(&format!("{line}: {}", usage(&summary)));
                Ok(None)
            }
            Series::Failed(failure) => {
                self.say_with_seed(&format!("{} fails", failure.origin.name(self.programs)));
                Ok(Some(failure))
            }
        }
    }

    fn say_with_seed(&self, line: &str) {
        say(&format!("{line} (--seed {})", self.options.seed));
    }
}

fn say(line: &str) {
    report::say(&format!("  {line}"));
}

fn usage(summary: &SeriesSummary) -> String {
    verdicts::usage(summary.highest_usage.cpu, summary.highest_usage.memory)
}
