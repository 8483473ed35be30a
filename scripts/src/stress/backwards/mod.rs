//! Makes the largest inputs out of a testlib validator, which states every bound.
//!
//! The validator is compiled with a header of ours, in which `readInt(1, 9)` chooses a number and
//! prints it. Each place that reads is a *site*, and keeps one *habit* for a whole input:
//!
//! ```text
//! int n = inf.readInt(2, 5);          Size(5)      5
//! for (int i = 1; i < n; i++) {                    1 2 9
//!     int u = inf.readInt(1, n);      Path         2 3 8
//!     int v = inf.readInt(1, n);                   3 4 7
//!     inf.readInt(1, 9);              Falling      4 5 6
//!     ensure(unite(u, v));
//! }
//! ```
//!
//! 1. `survey` finds the sites that are sizes, and gives the others the habits of a shape.
//! 2. `repair` changes habits until the validator's checks pass on a small input.
//! 3. `sizes` raises the sizes as far as the checks allow. The other shapes take these sizes over.
//! 4. The real validator has the last word.

mod attempt;
mod habits;
mod repair;
mod sizes;
mod survey;

use super::cache;
use super::shape::Shape;
use super::trial::TrialRunner;
use crate::files::{CacheFile, Digest};
use crate::helper::Helper;
use crate::terminal::Step;
use anyhow::Result;
use attempt::{Attempter, COST_OF_A_START, Outcome, Site, SiteKind};
use habits::{Habit, Habits};
use repair::{Attempt, Repairer, Sizes};
use serde::{Deserialize, Serialize};
use sizes::SizeSearch;
use std::collections::HashSet;
use std::path::Path;
use survey::Survey;

/// A repair of a small input gives up at this cost, and a repair of a large one at the second.
const SMALL_BUDGET: u64 = 200 * COST_OF_A_START;
const LARGE_BUDGET: u64 = 50 * COST_OF_A_START;
/// No further shape is started after this cost.
const TOTAL_BUDGET: u64 = 1500 * COST_OF_A_START;
/// No further input is made once they are this long together, so that `submit` stays quick.
const TOTAL_BYTES: u64 = 40 << 20;

/// An input that the real validator has accepted.
#[derive(Clone, Serialize, Deserialize)]
pub struct MadeInput {
    pub shape: Shape,
    habits: Habits,
    /// If the validator has no sizes, these are its single numbers, such as the N of "the Nth prime".
    sizes: Vec<Site>,
}

impl MadeInput {
    fn new(shape: Shape, attempt: Attempt) -> Self {
        let Attempt { habits, report } = attempt;
        let has_number_as_size = report
            .sites
            .iter()
            .any(|site| site.kind == SiteKind::Number && habits.is_size(site.id));
        let mut sizes = report.sites;
        sizes.retain(|site| {
            let is_single_number = site.kind == SiteKind::Number && site.reads == 1;
            habits.is_size(site.id) || (is_single_number && !has_number_as_size)
        });
        MadeInput { shape, habits, sizes }
    }

    /// A size without a stated bound is only raised if one of the validator's checks bounds it.
    pub fn is_near_bounds(&self) -> bool {
        let is_near = |site: &Site| {
            if site.has_stated_bound() {
                site.highest_value >= site.high / 2
            } else {
                site.highest_value > habits::SMALL_SIZE * 4
            }
        };
        self.sizes.is_empty() || self.sizes.iter().any(is_near)
    }

    /// Lists the sizes as "N = 100, M = 4000 of 100000". The text is empty if there are none.
    pub fn describe_sizes(&self) -> String {
        const MOST_SHOWN: usize = 4;
        let mut parts = Vec::new();
        for site in self.sizes.iter().take(MOST_SHOWN) {
            let name = match site.kind {
                SiteKind::Rounds => "rounds".to_owned(),
                SiteKind::Length if site.name.is_empty() => "length".to_owned(),
                SiteKind::Length => format!("length of {}", site.name),
                _ if site.name.is_empty() => "size".to_owned(),
                _ => site.name.clone(),
            };
            let mut part = format!("{name} = {}", site.highest_value);
            if self.habits.is_size(site.id)
                && site.has_stated_bound()
                && site.highest_value < site.high
            {
                part += &format!(" of {}", site.high);
            }
            parts.push(part);
        }
        parts.join(", ")
    }
}

/// A validator in its two builds.
pub struct BackwardsValidator<'a> {
    pub forwards: &'a Helper,
    pub backwards: &'a Helper,
    pub cache_dir: &'a Path,
}

impl BackwardsValidator<'_> {
    /// Lists the inputs. The list is empty if no attempt passed the validator's checks.
    pub fn largest_inputs(&self, runner: &mut TrialRunner) -> Result<Vec<MadeInput>> {
        let entry = CacheFile::new(&cache::dir(self.cache_dir), self.identity());
        if let Some(inputs) = entry.read_json() {
            return Ok(inputs);
        }
        let inputs = self.search(runner)?;
        entry.write_json(&inputs);
        Ok(inputs)
    }

    pub fn text_of(&self, input: &MadeInput) -> Result<String> {
        cache::text(self.cache_dir, (self.identity(), &input.habits), || {
            let mut attempter = Attempter::start(self.backwards, self.cache_dir)?;
            attempter.attempt(&input.habits)?;
            attempter.made_input()
        })
    }

    /// Makes the same shape with every size halved that many times. Returns `None` if that is illegal.
    pub fn halved(
        &self,
        input: &MadeInput,
        halvings: u32,
        runner: &mut TrialRunner,
    ) -> Result<Option<String>> {
        let mut habits = input.habits.clone();
        for site in &input.sizes {
            habits.of_site.insert(site.id, Habit::Size(site.highest_value >> halvings));
        }
        let mut attempter = Attempter::start(self.backwards, self.cache_dir)?;
        if attempter.attempt(&habits)?.outcome != Outcome::Finished {
            return Ok(None);
        }
        let text = attempter.made_input()?;
        if !runner.run_validator(self.forwards, &text)?.succeeded() {
            return Ok(None);
        }
        Ok(Some(text))
    }

    fn identity(&self) -> Digest {
        Digest::of((self.forwards.identity(), self.backwards.identity()))
    }

    fn search(&self, runner: &mut TrialRunner) -> Result<Vec<MadeInput>> {
        let step = Step::start("making the largest inputs");
        let attempter = &mut Attempter::start(self.backwards, self.cache_dir)?;
        let survey = &Survey::take(attempter)?;
        if survey.sites.is_empty() {
            return Ok(Vec::new());
        }
        let mut largest: Vec<Habits> = Vec::new();
        let mut inputs = Vec::new();
        let mut seen = HashSet::new();
        let mut total_bytes = 0;
        for shape in Shape::ALL {
            if total_bytes > TOTAL_BYTES || attempter.cost > TOTAL_BUDGET {
                break;
            }
            step.update(format!("making the largest inputs: {shape}"));
            let known_good = largest.first().cloned();
            let known_good = known_good.as_ref();
            let of_small =
                Repairer { survey, shape, known_good, sizes: Sizes::Open, budget: SMALL_BUDGET };
            let of_large = Repairer { sizes: Sizes::Settled, budget: LARGE_BUDGET, ..of_small };
            let small = of_small.repair(survey.habits(shape), attempter)?;
            if !small.is_finished() {
                continue;
            }
            if largest.is_empty() {
                largest = SizeSearch { repairer: &of_large, attempter }.largest(&small)?;
            }
            for sized in &largest {
                let habits = if known_good.is_none() {
                    sized.clone()
                } else {
                    with_sizes_of(&small.habits, sized)
                };
                let attempt = of_large.repair(habits, attempter)?;
                if !attempt.is_finished() {
                    continue;
                }
                let text = attempter.made_input()?;
                if !seen.insert(Digest::of(&text)) {
                    continue;
                }
                total_bytes += attempt.report.bytes;
                if runner.run_validator(self.forwards, &text)?.succeeded() {
                    cache::text(self.cache_dir, (self.identity(), &attempt.habits), || Ok(text))?;
                    inputs.push(MadeInput::new(shape, attempt));
                }
            }
        }
        Ok(inputs)
    }
}

/// A size that `habits` has tied to another site stays tied.
fn with_sizes_of(habits: &Habits, sized: &Habits) -> Habits {
    let mut result = habits.clone();
    for (&site, &habit) in &sized.of_site {
        if habits.is_size(site) {
            result.of_site.insert(site, habit);
        }
    }
    result
}
