//! Looks for an input on which a solution fails. The same seed gives the same result on any number of cores.

mod programs;
mod shrink;
mod trial;

pub use programs::Programs;
pub use trial::Failure;

use crate::judge::ResourceUsage;
use crate::judge::Verdict;
use crate::terminal::Step;
use anyhow::{Result, anyhow};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use trial::{InputRecipe, Scale, TrialRunner};

const LARGEST_RUNS: u32 = 10;

pub struct Search<'a> {
    pub programs: &'a Programs,
    pub cache_dir: &'a Path,
    pub seed: u64,
}

pub struct Shrunk {
    pub failure: Failure,
    /// Whether the generator could be replayed, without which nothing shrinks.
    pub was_replayable: bool,
    pub fails_again: bool,
}

impl Search<'_> {
    fn bench(&self) -> Result<TrialRunner<'_>> {
        TrialRunner::start(self.programs, self.cache_dir)
    }

    fn recipe(&self, run: u32, scale: Scale) -> InputRecipe {
        InputRecipe::Seeded {
            seed: xxhash_rust::xxh3::xxh3_64_with_seed(&run.to_le_bytes(), self.seed),
            scale,
        }
    }

    /// The first run that fails, counted from 0.
    pub fn compare(&self, runs: u32, workers: usize) -> Result<Option<(u32, Failure)>> {
        let mut start = 0;
        loop {
            let Some((run, failure)) = self.compare_from(start, runs, workers)? else {
                return Ok(None);
            };
            if failure.judged.verdict != Verdict::TimeLimit {
                return Ok(Some((run, failure)));
            }
            // Confirmed alone, since the other workers slowed it down.
            match self.bench()?.try_recipe(failure.recipe)? {
                Err(failure) => return Ok(Some((run, failure))),
                Ok(_) => start = run + 1,
            }
        }
    }

    fn compare_from(
        &self,
        start: u32,
        runs: u32,
        workers: usize,
    ) -> Result<Option<(u32, Failure)>> {
        let (next, end) = (AtomicU32::new(start), AtomicU32::new(runs));
        let step = Step::start("comparing");
        let work = || -> Result<Option<(u32, Result<Failure>)>> {
            let mut bench = self.bench()?;
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            // Earlier runs finish even after a failure, so that the earliest one wins.
            for run in claims.take_while(|&run| run < end.load(Relaxed)) {
                step.update(format!("run {} of {runs}", run + 1));
                if let Some(found) = bench
                    .try_recipe(self.recipe(run, Scale::ramp(run)))
                    .map(Result::err)
                    .transpose()
                {
                    end.fetch_min(run, Relaxed);
                    return Ok(Some((run, found)));
                }
            }
            Ok(None)
        };
        let found: Result<Vec<_>> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().map_err(|_| anyhow!("a worker crashed"))?)
                .collect()
        });
        let earliest = found?.into_iter().flatten().min_by_key(|(run, _)| *run);
        earliest.map(|(run, failure)| Ok((run, failure?))).transpose()
    }

    /// Runs inputs of the largest size, one at a time. Gives the highest time and memory, or a failure.
    pub fn test_limits(&self, most_runs: u32) -> Result<Result<ResourceUsage, Failure>> {
        let (mut bench, mut highest) = (self.bench()?, ResourceUsage::default());
        let step = Step::start("largest inputs");
        for run in 0..LARGEST_RUNS.min(most_runs) {
            step.update(format!("largest input {}", run + 1));
            match bench.try_recipe(self.recipe(run, Scale::LARGEST))? {
                Ok(run) => {
                    highest = highest.max(ResourceUsage { cpu: run.cpu, memory: run.peak_memory })
                }
                Err(failure) => return Ok(Err(failure)),
            }
        }
        Ok(Ok(highest))
    }

    pub fn shrink(&self, failure: Failure) -> Result<Shrunk> {
        let mut bench = self.bench()?;
        let (mut failure, was_replayable) = shrink::shrink(self, &mut bench, failure);
        let _step = Step::start("confirming");
        let fails_again =
            bench.try_input(failure.recipe.clone(), failure.case.input.clone())?.is_err();
        if failure.case.answer.is_none() {
            failure.case.answer = bench.answer_for(&failure.case.input).ok().flatten();
        }
        Ok(Shrunk { failure, was_replayable, fails_again })
    }
}
