//! Tries input after input until the solution fails.

use super::programs::Programs;
use super::recipe::{self, InputRecipe, Randomness, Scale};
use super::trial::{Failure, Trial, TrialError, TrialRunner, Trials};
use crate::helper::collection::{FixedContent, FixedInput};
use crate::judge::{Judgement, ResourceUsage, Verdict};
use crate::problem::cases::Case;
use crate::terminal::Step;
use crate::testing::parallel::joined;
use crate::text;
use anyhow::Result;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A Rust generator is asked for at most this many inputs of the largest size.
const LARGEST_RUNS: u32 = 10;
/// A generator in another language may read its seed into an `int`.
const FOREIGN_SEEDS: u64 = 1_000_000_000;

pub struct Search<'a> {
    pub trials: &'a Trials<'a>,
    pub seed: u64,
}

/// A failure, and where its input came from.
pub struct FoundFailure {
    pub failure: Box<Failure>,
    pub origin: InputOrigin,
}

#[derive(Clone)]
pub enum InputOrigin {
    Generator(InputRecipe),
    /// The string names the file for the user.
    File(String),
    /// The shrinker has edited the text.
    Edit,
}

impl InputOrigin {
    pub fn name(&self, programs: &Programs) -> String {
        match self {
            InputOrigin::Generator(recipe) => {
                programs.generators[recipe.generator].file.to_string()
            }
            InputOrigin::File(name) => name.clone(),
            InputOrigin::Edit => "the shrinker".to_owned(),
        }
    }
}

/// Says how a series of inputs went.
pub enum Series {
    Passed(SeriesSummary),
    Failed(FoundFailure),
}

#[derive(Default)]
pub struct SeriesSummary {
    pub inputs: usize,
    /// The output was not checked on this many of the inputs.
    pub unchecked: usize,
    pub highest_usage: ResourceUsage,
}

impl SeriesSummary {
    fn add(&mut self, judged: &Judgement) {
        self.inputs += 1;
        if judged.verdict == Verdict::Unchecked {
            self.unchecked += 1;
        }
        let usage = ResourceUsage { cpu: judged.run.cpu, memory: judged.run.peak_memory };
        self.highest_usage = self.highest_usage.max(usage);
    }
}

/// Says why a worker stopped before the last run.
struct StoppedRun {
    run: u32,
    cause: Result<Box<Failure>, TrialError>,
}

impl Search<'_> {
    /// The generators take turns. There must be at least one.
    pub fn recipe(&self, run: u32, scale: Scale) -> InputRecipe {
        let generators = &self.trials.programs.generators;
        let generator = run as usize % generators.len();
        let mut seed = xxhash_rust::xxh3::xxh3_64_with_seed(&run.to_le_bytes(), self.seed);
        if !recipe::takes_scale(&generators[generator].file) {
            seed %= FOREIGN_SEEDS;
        }
        InputRecipe { generator, randomness: Randomness::Seed(seed), scale }
    }

    pub fn has_scaled_generator(&self) -> bool {
        self.trials.programs.generators.iter().any(|one| recipe::takes_scale(&one.file))
    }

    /// Returns the first run that fails, counted from 0.
    pub fn try_generated(
        &self,
        runs: u32,
        workers: usize,
    ) -> Result<Option<(u32, FoundFailure)>, TrialError> {
        let mut start = 0;
        while let Some(StoppedRun { run, cause }) = self.first_stop(start..runs, workers)? {
            let mut failure = cause?;
            // The other workers slowed the solution down, so a TLE is confirmed alone.
            if failure.judged.verdict == Verdict::TimeLimit {
                let Trial::Failed(confirmed) = self.trials.start_runner()?.judge(failure.case)?
                else {
                    start = run + 1;
                    continue;
                };
                failure = confirmed;
            }
            let origin = InputOrigin::Generator(self.recipe(run, Scale::of_run(run)));
            return Ok(Some((run, FoundFailure { failure, origin })));
        }
        Ok(None)
    }

    /// Shares the runs among the workers. The earlier runs finish even after a failure, so that the
    /// result does not depend on the number of workers.
    fn first_stop(&self, runs: Range<u32>, workers: usize) -> Result<Option<StoppedRun>> {
        let next = AtomicU32::new(runs.start);
        let end = AtomicU32::new(runs.end);
        let step = Step::start("comparing");
        let work = || -> Result<Option<StoppedRun>> {
            let mut runner = self.trials.start_runner()?;
            loop {
                let run = next.fetch_add(1, Relaxed);
                if run >= end.load(Relaxed) {
                    return Ok(None);
                }
                step.update(format!("run {} of {}", run + 1, runs.end));
                let cause = match self.try_run(&mut runner, run) {
                    Ok(Trial::Passed(_)) => continue,
                    Ok(Trial::Failed(failure)) => Ok(failure),
                    Err(error) => Err(error),
                };
                end.fetch_min(run, Relaxed);
                return Ok(Some(StoppedRun { run, cause }));
            }
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            let mut stops = Vec::new();
            for thread in threads {
                stops.extend(joined(thread)?);
            }
            Ok(stops.into_iter().min_by_key(|stop| stop.run))
        })
    }

    fn try_run(&self, runner: &mut TrialRunner, run: u32) -> Result<Trial, TrialError> {
        let input = runner.generate(&self.recipe(run, Scale::of_run(run)))?;
        let answer = runner.ask_reference(&input)?;
        Ok(runner.judge(Case::new(input, answer))?)
    }

    /// Runs a Rust generator's largest inputs, one at a time. The reference may be far too slow for
    /// them, so only the limits are checked.
    pub fn try_largest_scale(&self, most_runs: u32) -> Result<Series> {
        let mut runner = self.trials.start_runner()?;
        let mut summary = SeriesSummary::default();
        let step = Step::start("largest inputs");
        for run in 0..LARGEST_RUNS.min(most_runs) {
            step.update(format!("largest input {}", run + 1));
            let recipe = self.recipe(run, Scale::LARGEST);
            let input = runner.generate(&recipe)?;
            match runner.judge(Case::new(input, None))? {
                Trial::Passed(judged) => summary.add(&judged),
                Trial::Failed(failure) => {
                    let origin = InputOrigin::Generator(recipe);
                    return Ok(Series::Failed(FoundFailure { failure, origin }));
                }
            }
        }
        Ok(Series::Passed(summary))
    }

    /// Runs some of the collection's inputs, one at a time.
    pub fn try_fixed(&self, inputs: &[FixedInput]) -> Result<Series> {
        let mut runner = self.trials.start_runner()?;
        let mut summary = SeriesSummary::default();
        let mut is_reference_able = true;
        for fixed in inputs {
            let _step = Step::start(format!("running {}", fixed.shown_path));
            let Some(input) = self.read_fixed(&mut runner, fixed)? else { continue };
            let mut answer = None;
            if let (Some(file), Some(_)) = (&fixed.answer_file, &self.trials.reference) {
                answer = Some(text::read(file)?);
            } else if is_reference_able {
                match runner.ask_reference(&input) {
                    Ok(printed) => answer = printed,
                    // The inputs grow, and waiting for a slow reference on each would take long.
                    Err(TrialError::Reference(_)) => is_reference_able = false,
                    Err(TrialError::Other(error)) => return Err(error),
                }
            }
            match runner.judge(Case::new(input, answer))? {
                Trial::Passed(judged) => summary.add(&judged),
                Trial::Failed(failure) => {
                    let origin = InputOrigin::File(fixed.shown_path.clone());
                    return Ok(Series::Failed(FoundFailure { failure, origin }));
                }
            }
        }
        Ok(Series::Passed(summary))
    }

    /// Returns `None`, after a warning, if the program that prints the input cannot be built.
    pub fn read_fixed(
        &self,
        runner: &mut TrialRunner,
        fixed: &FixedInput,
    ) -> Result<Option<String>> {
        match &fixed.content {
            FixedContent::File(path) => Ok(Some(text::read(path)?)),
            FixedContent::Program(file) => match self.trials.programs.build_optional(file)? {
                Some(program) => Ok(Some(runner.print_input(&program, Vec::new())?)),
                None => Ok(None),
            },
        }
    }
}
