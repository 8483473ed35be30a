//! Tries input after input until the solution fails.

use super::programs::Programs;
use super::recipe::{self, InputRecipe, Randomness, Scale};
use super::trial::{Failure, Trial, TrialError, TrialRunner, Trials};
use crate::files::Digest;
use crate::helper::collection::{FixedContent, FixedInput};
use crate::judge::Verdict;
use crate::problem::cases::Case;
use crate::terminal::Step;
use crate::testing::parallel::joined;
use crate::text;
use anyhow::Result;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A generator in another language may read its seed into an `int`.
const FOREIGN_SEEDS: u64 = 1_000_000_000;

pub struct Search<'a> {
    pub trials: &'a Trials<'a>,
    pub seed: u64,
    tally: Mutex<Tally>,
}

/// Describes the inputs that a search has tried.
#[derive(Default)]
pub struct Tally {
    pub generated: HashSet<Digest>,
    pub longest_bytes: usize,
}

/// A failure, and where its input came from.
pub struct FoundFailure {
    pub failure: Box<Failure>,
    pub origin: InputOrigin,
    /// After a TLE, this sentence says how the time grows with the size.
    pub growth: Option<String>,
}

impl FoundFailure {
    pub fn new(failure: Box<Failure>, origin: InputOrigin) -> Self {
        FoundFailure { failure, origin, growth: None }
    }
}

#[derive(Clone)]
pub enum InputOrigin {
    Generator(InputRecipe),
    /// The string names the input for the user.
    Input(String),
    /// The input came with its own answer.
    Case(String),
    /// The shrinker has edited the text.
    Edit,
}

impl InputOrigin {
    pub fn of_fixed(fixed: &FixedInput) -> Self {
        match fixed.answer_file {
            Some(_) => InputOrigin::Case(fixed.shown_path.clone()),
            None => InputOrigin::Input(fixed.shown_path.clone()),
        }
    }

    pub fn name(&self, programs: &Programs) -> String {
        match self {
            InputOrigin::Generator(recipe) => {
                programs.generators[recipe.generator].file.to_string()
            }
            InputOrigin::Input(name) | InputOrigin::Case(name) => name.clone(),
            InputOrigin::Edit => "the shrinker".to_owned(),
        }
    }
}

/// Says how the collection's fixed inputs went.
pub enum FixedSeries {
    /// The output was checked on this many of them.
    Passed {
        answers: usize,
    },
    Failed(FoundFailure),
}

/// Says why a worker stopped before the last run.
struct StoppedRun {
    run: u32,
    cause: Result<Box<Failure>, TrialError>,
}

impl<'a> Search<'a> {
    pub fn new(trials: &'a Trials<'a>, seed: u64) -> Self {
        Search { trials, seed, tally: Mutex::default() }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count_length(&self, input: &str) {
        let mut tally = self.tally();
        tally.longest_bytes = tally.longest_bytes.max(input.len());
    }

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
        runs: Range<u32>,
        workers: usize,
    ) -> Result<Option<(u32, FoundFailure)>, TrialError> {
        let mut start = runs.start;
        while let Some(StoppedRun { run, cause }) = self.first_stop(start..runs.end, workers)? {
            let mut failure = cause?;
            // The other workers slowed the solution down, so a TLE is confirmed alone.
            if failure.judged.verdict == Verdict::TimeLimit {
                let Trial::Failed(confirmed) = self.trials.start_runner()?.judge(&failure.case)?
                else {
                    start = run + 1;
                    continue;
                };
                failure = confirmed;
            }
            let origin = InputOrigin::Generator(self.recipe(run, Scale::of_run(run)));
            return Ok(Some((run, FoundFailure::new(failure, origin))));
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
        self.count_length(&input);
        self.tally().generated.insert(Digest::of(&input));
        let answer = runner.ask_reference(&input)?;
        Ok(runner.judge(&Case::new(input, answer))?)
    }

    /// Runs the collection's fixed inputs, one at a time.
    pub fn try_fixed(&self, inputs: &[FixedInput]) -> Result<FixedSeries> {
        let mut runner = self.trials.start_runner()?;
        let mut answers = 0;
        let mut is_reference_able = true;
        for fixed in inputs {
            let _step = Step::start(format!("running {}", fixed.shown_path));
            let FixedContent::File(file) = &fixed.content else { continue };
            let input = text::read(file)?;
            self.count_length(&input);
            let mut answer = None;
            if let (Some(file), Some(_)) = (&fixed.answer_file, self.trials.reference) {
                answer = Some(text::read(file)?);
            } else if is_reference_able {
                match runner.ask_reference(&input) {
                    Ok(printed) => answer = printed,
                    // The inputs grow, and waiting for a slow reference on each would take long.
                    Err(TrialError::Reference(_)) => is_reference_able = false,
                    Err(TrialError::Other(error)) => return Err(error),
                }
            }
            match runner.judge(&Case::new(input, answer))? {
                Trial::Passed(judged) if judged.verdict == Verdict::Unchecked => {}
                Trial::Passed(_) => answers += 1,
                Trial::Failed(failure) => {
                    let origin = InputOrigin::of_fixed(fixed);
                    return Ok(FixedSeries::Failed(FoundFailure::new(failure, origin)));
                }
            }
        }
        Ok(FixedSeries::Passed { answers })
    }
}
