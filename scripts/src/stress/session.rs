//! Runs one stress test from start to end, and says how each step went.

use super::largest::{LargestResult, LargestSummary, OverLimit};
use super::plan::{StressGoal, StressOptions, StressPlan};
use super::programs::FirstBuilds;
use super::recipe::Scale;
use super::reference::References;
use super::search::{FixedSeries, FoundFailure, InputOrigin, Search};
use super::setup::{Purpose, Setup};
use super::trial::{Trial, TrialError};
use super::{counterexample, keep};
use crate::builder::{BuildError, Builder};
use crate::helper::collection::FixedInput;
use crate::helper::{HelperBuilder, Provider};
use crate::problem::{Problem, cases};
use crate::report;
use crate::terminal::Step;
use anyhow::{Context, Result, ensure};
use std::ops::Range;
use std::path::Path;

/// The largest inputs come after this many runs, which cover every scale.
const FIRST_RUNS: u32 = Scale::LARGEST.0;
/// A generator that prints only one input in this many runs ignores its seed.
const RUNS_TO_DIFFER: u32 = 20;

#[derive(PartialEq)]
pub enum StressResult {
    NothingFound,
    Counterexample,
}

pub fn run(
    builder: &Builder,
    problem: &Problem,
    options: &StressOptions,
) -> Result<StressResult, BuildError> {
    let plan = &StressPlan::new(builder.workspace, problem, options)?;
    let helpers = HelperBuilder { builder, problem };
    let compiling = Step::start("compiling");
    let builds = FirstBuilds::build(helpers, plan)?;
    drop(compiling);
    let programs = &builds.programs(helpers);
    report::warn_about(&programs.built.solution);
    let references = References::new(programs, plan)?;
    let setup = Setup { plan, programs, references, purpose: Purpose::Stress, seed: options.seed };
    let session = StressSession { options, setup };
    session.announce();
    Ok(session.run()?)
}

struct StressSession<'a> {
    options: &'a StressOptions,
    setup: Setup<'a>,
}

impl StressSession<'_> {
    fn problem(&self) -> &Problem {
        self.setup.programs.helpers.problem
    }

    fn announce(&self) {
        let limits = self.setup.plan.limits;
        let own_limits = self.problem().settings.limits;
        if limits.time != own_limits.time || limits.memory != own_limits.memory {
            let milliseconds = limits.time.as_millis();
            let megabytes = limits.memory >> 20;
            say(&format!("using the collection's limits: {milliseconds} ms, {megabytes} MB"));
        }
        if let Some(note) = self.setup.programs.built.note() {
            say(&note);
        }
        for generator in self.setup.programs.generators {
            say(&format!("using {}", generator.file));
        }
    }

    fn run(&self) -> Result<StressResult> {
        let references = &self.setup.plan.references;
        ensure!(
            references.is_empty() || !self.setup.programs.built.lacks_checker,
            "this problem accepts several answers, and its checker is not there or cannot be built"
        );
        let result = self.setup.with_each_reference(references, |search| {
            if let Some(reference) = search.trials.reference {
                say(&format!("using {}", reference.helper.file));
            }
            match &self.options.goal {
                StressGoal::Search { runs, keep } => self.search(search, *runs, *keep),
                StressGoal::ShrinkCase(case) => self.shrink_stored_case(search, case),
            }
        });
        result.map_err(|(TrialError::Reference(error) | TrialError::Other(error))| {
            match self.options.goal {
                StressGoal::Search { .. } => {
                    error.context(format!("with --seed {}", self.options.seed))
                }
                StressGoal::ShrinkCase(_) => error,
            }
        })
    }

    fn conclude(&self, search: &Search, found: FoundFailure) -> Result<StressResult, TrialError> {
        counterexample::shrink_and_save(search, self.setup.plan, &self.options.goal, found)?;
        Ok(StressResult::Counterexample)
    }

    fn shrink_stored_case(
        &self,
        search: &Search,
        wanted: &Path,
    ) -> Result<StressResult, TrialError> {
        let chosen = cases::by_name_or_path(&self.problem().samples_dir(), &[wanted.to_owned()])?;
        let files = chosen.first().context("no case was chosen")?;
        let name = format!("the case {}", files.name);
        let step = Step::start(format!("running {}", files.name));
        let mut runner = search.trials.start_runner()?;
        let mut case = files.read()?;
        let mut origin = InputOrigin::Case(name.clone());
        let mut trial = runner.judge(&case)?;
        // A crash or a limit needs no answer, so a slow reference is asked only if there is none.
        if matches!(trial, Trial::Passed(_)) && case.answer.is_none() {
            case.answer = runner.ask_reference(&case.input)?;
            origin = InputOrigin::Input(name.clone());
            trial = runner.judge(&case)?;
        }
        drop(step);
        let Trial::Failed(failure) = trial else {
            say(&format!("{name} passes, so there is nothing to shrink"));
            counterexample::show_harmless_overflow(search.trials);
            return Ok(StressResult::NothingFound);
        };
        say(&format!("{name} fails"));
        self.conclude(search, FoundFailure::new(failure, origin))
    }

    /// Small inputs come first, because their failures are the easiest to read. The largest ones
    /// come before most of the runs, so that a slow solution is found soon.
    fn search(&self, search: &Search, runs: u32, keep: u32) -> Result<StressResult, TrialError> {
        let first_runs = runs.min(FIRST_RUNS);
        let mut found = self.try_fixed(search)?;
        if found.is_none() {
            found = self.try_generated(search, 0..first_runs, runs)?;
        }
        // A small input exceeds a limit only just, and the largest ones show that fault better.
        if let Some(found) = found.take_if(|found| !found.failure.is_over_limit()) {
            return self.conclude(search, found);
        }
        if found.is_none() {
            self.ensure_inputs_differ(search, first_runs)?;
        }
        let Some(largest) = self.try_largest()? else { return Ok(StressResult::Counterexample) };
        if found.is_none() {
            found = self.try_generated(search, first_runs..runs, runs)?;
        }
        if let Some(found) = found {
            return self.conclude(search, found);
        }
        self.report_pass(search, runs, &largest);
        if keep > 0 {
            keep::save_cases(search, self.setup.plan, runs, keep as usize)?;
        }
        Ok(StressResult::NothingFound)
    }

    fn try_fixed(&self, search: &Search) -> Result<Option<FoundFailure>> {
        let inputs = &self.setup.plan.fixed_inputs;
        if inputs.is_empty() {
            return Ok(None);
        }
        let names: Vec<_> = inputs.iter().map(FixedInput::file_name).collect();
        say(&format!("using the collection's fixed inputs {}", names.join(", ")));
        match search.try_fixed(inputs)? {
            FixedSeries::Passed { answers } => {
                let mut line = format!("{answers} of {} pass", inputs.len());
                if answers < inputs.len() {
                    line += &format!(", and {} ran without an answer", inputs.len() - answers);
                }
                say(&line);
                Ok(None)
            }
            FixedSeries::Failed(found) => {
                self.say_with_seed(&format!("{} fails", found.origin.name(self.setup.programs)));
                Ok(Some(found))
            }
        }
    }

    fn try_generated(
        &self,
        search: &Search,
        runs: Range<u32>,
        all_runs: u32,
    ) -> Result<Option<FoundFailure>, TrialError> {
        if self.setup.programs.generators.is_empty() || runs.is_empty() {
            return Ok(None);
        }
        let Some((run, found)) = search.try_generated(runs, self.options.workers)? else {
            return Ok(None);
        };
        self.say_with_seed(&format!("run {} of {all_runs} fails", run + 1));
        Ok(Some(found))
    }

    /// The user cannot be asked to mend a collection's generator, so there the count must do.
    fn ensure_inputs_differ(&self, search: &Search, runs: u32) -> Result<()> {
        let Some(generator) = self.setup.programs.generators.first() else { return Ok(()) };
        ensure!(
            generator.file.provider == Provider::Collection
                || runs < RUNS_TO_DIFFER
                || search.tally().generated.len() > 1,
            "{} printed the same input {runs} times; seed its random numbers with its first argument",
            generator.file
        );
        Ok(())
    }

    /// Returns `None` if an input has failed. That input has then been shown and saved.
    fn try_largest(&self) -> Result<Option<LargestSummary>, TrialError> {
        self.setup.with_largest_inputs(|search, result| {
            let found = match result {
                LargestResult::Failed(found) => found,
                LargestResult::Passed { summary, just_over_limit } => {
                    let Some(found) = fail_again(search, just_over_limit)? else {
                        counterexample::show_harmless_overflow(search.trials);
                        return Ok(Some(summary));
                    };
                    say(&format!("{} fails", found.origin.name(self.setup.programs)));
                    found
                }
            };
            if found.failure.is_over_limit() {
                counterexample::save_as_it_is(search.trials, &found)?;
            } else {
                self.conclude(search, found)?;
            }
            Ok(None)
        })
    }

    fn report_pass(&self, search: &Search, runs: u32, largest: &LargestSummary) {
        let is_interactive = self.problem().settings.judging.interactor().is_some();
        let tally = search.tally();
        let result = if search.trials.reference.is_some() {
            "agree with the reference"
        } else if is_interactive {
            "satisfy the interactor"
        } else {
            "run within the limits and without a crash"
        };
        match tally.generated.len() {
            0 => {}
            count if count == runs as usize => {
                self.say_with_seed(&format!("{count} inputs {result}"))
            }
            count => self
                .say_with_seed(&format!("{count} inputs {result}; the other runs repeated them")),
        }
        largest.report(self.setup.plan.limits, tally.longest_bytes);
        if search.trials.reference.is_none() && !is_interactive {
            let problem = self.problem().selector();
            say(&format!(
                "no answer was checked, because there is no reference; `new {problem} --stress` starts one"
            ));
        }
        counterexample::show_harmless_overflow(search.trials);
    }

    fn say_with_seed(&self, line: &str) {
        say(&format!("{line} (--seed {})", self.options.seed));
    }
}

/// Judges an input that was just over a limit again, as `test` would.
fn fail_again(search: &Search, over_limit: Option<OverLimit>) -> Result<Option<FoundFailure>> {
    let Some(OverLimit { case, origin }) = over_limit else { return Ok(None) };
    match search.trials.start_runner()?.judge_large(&case, search.trials.limits)? {
        Trial::Passed(_) => Ok(None),
        Trial::Failed(failure) => Ok(Some(FoundFailure::new(failure, origin))),
    }
}

fn say(line: &str) {
    report::say(&format!("  {line}"));
}
