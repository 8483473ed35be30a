//! Shrinks a failure by editing the generator's choices rather than its text, so every input stays valid.

use super::Search;
use super::trial::{Draw, Failure, InputRecipe, Scale, TrialRunner};
use crate::files::Digest;
use crate::judge::Verdict;
use crate::terminal::Step;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// In small trials. Counted rather than timed, so that a seed gives the same result.
const BUDGET: usize = 4000;
/// Where trials are slow, how long to go on without gain.
const PATIENCE: Duration = Duration::from_secs(10);
/// In an input that is too long to read, only a cut of a hundredth is a gain.
const READABLE_BYTES: usize = 1000;
/// What a trial costs that ends at a limit, or in which the generator or the reference fails.
const SLOW_TRIAL: usize = 400;
const BYTES_PER_TRIAL: usize = 20_000;
/// New small inputs to try: one of them may fail in a way that no edit of this one reaches.
const FRESH_TRIES: u32 = 600;
/// How many choices a generator is expected to make around a list or a grid.
const MOST_EXTRA_CHOICES: usize = 8;

struct Shrinker<'a, 'b> {
    bench: &'a mut TrialRunner<'b>,
    step: Step,
    best: Failure,
    choices: Vec<Draw>,
    tried: HashSet<Digest>,
    spent: usize,
    improvements: usize,
    last_gain: Gain,
}

/// A moment at which shrinking was still worth the wait.
struct Gain {
    len: usize,
    at: Instant,
    time_used: Duration,
}

impl Gain {
    fn now(best: &Failure, bench: &TrialRunner) -> Self {
        Gain { len: best.case.input.len(), at: Instant::now(), time_used: bench.time_used() }
    }
}

/// Also says whether the generator could be replayed.
pub fn shrink(search: &Search, bench: &mut TrialRunner, failure: Failure) -> (Failure, bool) {
    let step = Step::start("shrinking");
    let logged = bench
        .generate_with_choices(&failure.recipe)
        .ok()
        .filter(|(input, _)| *input == failure.case.input);
    let Some((_, choices)) = logged else { return (failure, false) };
    let mut shrinker = Shrinker {
        last_gain: Gain::now(&failure, bench),
        bench,
        step,
        best: failure,
        choices,
        tried: HashSet::new(),
        spent: 0,
        improvements: 0,
    };
    shrinker.lower_sizes();
    if shrinker.best.recipe.scale() != Scale::LARGEST {
        for attempt in 0..FRESH_TRIES {
            // Where trials are slow, these must leave time for the rest.
            if shrinker.time_without_gain() > PATIENCE / 2 {
                break;
            }
            shrinker.attempt(search.recipe(u32::MAX - attempt, Scale(attempt % 4 * 10)));
        }
    }
    loop {
        let before = shrinker.improvements;
        shrinker.lower_sizes();
        shrinker.zero_blocks();
        shrinker.lower_values();
        if shrinker.improvements == before {
            return (shrinker.best, true);
        }
    }
}

fn values(choices: &[Draw]) -> Vec<u64> {
    choices.iter().map(|choice| choice.value).collect()
}

/// What came of one attempt.
enum Attempt {
    Improved,
    /// The generator made this many choices.
    Rejected(usize),
    Impossible,
}

impl Shrinker<'_, '_> {
    fn attempt(&mut self, recipe: InputRecipe) -> Attempt {
        if self.is_exhausted() {
            return Attempt::Impossible;
        }
        self.step.update(format!("shrinking, now {} bytes", self.best.case.input.len()));
        let Ok((input, choices)) = self.bench.generate_with_choices(&recipe) else {
            self.spent += SLOW_TRIAL;
            return Attempt::Impossible;
        };
        self.spent += 1 + input.len() / BYTES_PER_TRIAL;
        let rank = |input: &str, choices: &[Draw]| (input.len(), choices.len(), values(choices));
        if rank(&input, &choices) >= rank(&self.best.case.input, &self.choices)
            || !self.tried.insert(Digest::of(&input))
        {
            return Attempt::Rejected(choices.len());
        }
        let found = self.bench.try_input(recipe, input).map(Result::err);
        let is_slow = |failure: &Failure| failure.judged.run.exceeded.is_some();
        if found.as_ref().map_or(true, |failure| failure.as_ref().is_some_and(is_slow)) {
            self.spent += SLOW_TRIAL;
        }
        match found {
            Ok(Some(failure)) if is_same_fault(&failure, &self.best) => {
                (self.best, self.choices) = (failure, choices);
                self.improvements += 1;
                let len = self.best.case.input.len();
                if len <= READABLE_BYTES || len * 100 <= self.last_gain.len * 99 {
                    self.last_gain = Gain::now(&self.best, self.bench);
                }
                Attempt::Improved
            }
            _ => Attempt::Rejected(choices.len()),
        }
    }

    fn replay(&mut self, choices: Vec<u64>) -> Attempt {
        self.attempt(InputRecipe::Replayed { choices, scale: self.best.recipe.scale() })
    }

    fn improves(&mut self, choices: Vec<u64>) -> bool {
        matches!(self.replay(choices), Attempt::Improved)
    }

    fn time_without_gain(&self) -> Duration {
        match self.last_gain.len {
            // The programs' own time, so that a busy machine does not spoil the result.
            ..=READABLE_BYTES => self.bench.time_used() - self.last_gain.time_used,
            // Most of the work on a long input is this process's own.
            _ => self.last_gain.at.elapsed(),
        }
    }

    fn is_exhausted(&self) -> bool {
        self.spent > BUDGET || self.time_without_gain() > PATIENCE
    }

    fn has_budget(&self, index: usize) -> bool {
        !self.is_exhausted() && index < self.choices.len()
    }

    fn lower_sizes(&mut self) {
        let mut index = 0;
        while self.has_budget(index) {
            if self.choices[index].is_size {
                self.lower(index, Self::try_size);
            }
            index += 1;
        }
    }

    fn lower_values(&mut self) {
        let mut index = 0;
        while self.has_budget(index) {
            self.lower(index, |shrinker, choices, _| shrinker.improves(choices));
            index += 1;
        }
    }

    /// Takes the whole value off, then half of it, and so on, keeping each step that still fails.
    fn lower(&mut self, index: usize, try_lowered: impl Fn(&mut Self, Vec<u64>, usize) -> bool) {
        let mut step = self.choices[index].value;
        while step > 0 && self.has_budget(index) {
            let mut lowered = values(&self.choices);
            let Some(value) = lowered[index].checked_sub(step) else {
                step /= 2;
                continue;
            };
            lowered[index] = value;
            if !try_lowered(self, lowered, index) {
                step /= 2;
            }
        }
    }

    /// A smaller size leaves choices over. Drops those at the end, or a row's, or a column's.
    fn try_size(&mut self, lowered: Vec<u64>, index: usize) -> bool {
        let len = lowered.len();
        let spare = match self.replay(lowered.clone()) {
            Attempt::Improved => return true,
            Attempt::Rejected(used) if used < len => len - used,
            _ => return false,
        };
        let is_one_step = self.choices[index].value - lowered[index] == 1;
        let mut strides = vec![1];
        if is_one_step && spare > 1 {
            strides.extend(
                (2..=len / spare)
                    .rev()
                    .take_while(|width| len - width * spare <= MOST_EXTRA_CHOICES),
            );
        }
        strides.into_iter().any(|stride| {
            let starts = index + 1..len.saturating_sub((spare - 1) * stride);
            starts.take(if is_one_step { 64 } else { MOST_EXTRA_CHOICES / 2 }).any(|start| {
                let is_dropped = |at: usize| {
                    at >= start
                        && (at - start).is_multiple_of(stride)
                        && (at - start) / stride < spare
                };
                !self.is_exhausted()
                    && self.improves(
                        (0..len).filter(|&at| !is_dropped(at)).map(|at| lowered[at]).collect(),
                    )
            })
        })
    }

    fn zero_blocks(&mut self) {
        let mut block = self.choices.len() / 2;
        while block > 1 {
            let mut start = 0;
            while self.has_budget(start) {
                let is_cleared =
                    |at: usize| (start..start + block).contains(&at) && !self.choices[at].is_size;
                let zeroed: Vec<_> = self
                    .choices
                    .iter()
                    .enumerate()
                    .map(|(at, it)| if is_cleared(at) { 0 } else { it.value })
                    .collect();
                if zeroed != values(&self.choices) {
                    self.replay(zeroed);
                }
                start += block;
            }
            block /= 2;
        }
    }
}

/// One mistake often shows as a wrong answer on one input and a panic on another. A limit is apart.
fn is_same_fault(found: &Failure, best: &Failure) -> bool {
    let kind = |failure: &Failure| match failure.judged.verdict {
        Verdict::WrongAnswer | Verdict::PresentationError | Verdict::RuntimeError => None,
        limit => Some(limit),
    };
    kind(found) == kind(best)
}
