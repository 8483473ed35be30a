//! Holds the smallest failure so far, and judges the inputs that might replace it.

use super::budget::{Budget, Patience};
use super::choices::{Replay, Replayer};
use super::text::TextJudge;
use crate::files::Digest;
use crate::helper::Helper;
use crate::judge::Verdict;
use crate::problem::cases::Case;
use crate::stress::recipe::{self, Draw, InputRecipe, Randomness, Scale};
use crate::stress::search::{FoundFailure, InputOrigin, Search};
use crate::stress::trial::{
    Failure, Legality, Trial, TrialError, TrialRunner, without_trailing_space,
};
use crate::terminal::Step;
use anyhow::Result;
use std::collections::HashSet;
use std::time::Duration;

/// This many new inputs are generated. One of them may fail in a way that no edit reaches.
const MORE_SEEDS: u32 = 200;
/// A generator with scales gets more, because it can be asked for small inputs, which are quick.
const MORE_SMALL_SEEDS: u32 = 600;

const SEED_PATIENCE: Patience = Patience { time: Duration::from_secs(4), trials: 0 };
const CHOICE_PATIENCE: Patience = Patience { time: Duration::from_secs(10), trials: 0 };
/// The validator rejects most edits of the text, so a few tries are not enough even if they are slow.
const TEXT_PATIENCE: Patience = Patience { time: Duration::from_secs(10), trials: 30 };

pub struct Shrinker<'a> {
    pub search: &'a Search<'a>,
    validator: Option<&'a Helper>,
    runner: TrialRunner<'a>,
    step: Step,
    best: FoundFailure,
    /// The generator made these choices for the best input. Only the second stage uses them.
    draws: Vec<Draw>,
    tried: HashSet<Digest>,
    budget: Budget,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        search: &'a Search<'a>,
        validator: Option<&'a Helper>,
        first: FoundFailure,
    ) -> Result<Self> {
        Ok(Shrinker {
            search,
            validator,
            runner: search.trials.start_runner()?,
            step: Step::start("shrinking"),
            budget: Budget::new(SEED_PATIENCE, first.failure.case.input.len(), Duration::ZERO),
            best: first,
            draws: Vec::new(),
            tried: HashSet::new(),
        })
    }

    pub fn into_failure(self) -> Box<Failure> {
        self.best.failure
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    fn best_input(&self) -> &str {
        &self.best.failure.case.input
    }

    fn start_stage(&mut self, patience: Patience) {
        self.budget = Budget::new(patience, self.best_input().len(), self.runner.time_used());
    }

    fn is_out_of_budget(&self) -> bool {
        self.budget.is_exhausted(self.runner.time_used())
    }

    /// Runs the first stage, on small scales where the generator has them.
    pub fn try_more_seeds(&mut self) {
        if self.search.trials.programs.generators.is_empty() {
            return;
        }
        self.start_stage(SEED_PATIENCE);
        let seeds = if self.search.has_scaled_generator() { MORE_SMALL_SEEDS } else { MORE_SEEDS };
        for attempt in 0..seeds {
            if self.is_out_of_budget() {
                return;
            }
            // These runs count down from the top, so that none of them was part of the search.
            let recipe = self.search.recipe(u32::MAX - attempt, Scale(attempt % 4 * 10));
            match self.runner.generate(&recipe) {
                Ok(input) if input.len() < self.best_input().len() => {
                    self.take_if_failing(input, InputOrigin::Generator(recipe));
                }
                Ok(_) => {}
                Err(_) => self.budget.charge_slow_trial(),
            }
        }
    }

    /// Prepares the second stage. It returns false if the best input cannot be replayed.
    pub fn load_draws(&mut self) -> bool {
        let InputOrigin::Generator(recipe) = &self.best.origin else { return false };
        if !self.search.has_scaled_generator() {
            return false;
        }
        let Ok((input, draws)) = self.runner.generate_with_draws(recipe) else { return false };
        self.draws = draws;
        self.start_stage(CHOICE_PATIENCE);
        input == self.best_input()
    }

    /// Prepares the third stage, and returns the text to start from.
    pub fn start_text_stage(&mut self) -> String {
        self.start_stage(TEXT_PATIENCE);
        self.take_if_failing(without_trailing_space(self.best_input()), InputOrigin::Edit);
        self.best_input().to_owned()
    }

    /// Makes `input` the best one if it is legal and fails in the same way, whatever its size.
    fn take_if_failing(&mut self, input: String, origin: InputOrigin) -> bool {
        if !self.tried.insert(Digest::of(&input)) {
            return false;
        }
        self.step.update(format!("shrinking, now {} bytes", self.best_input().len()));
        self.budget.charge_trial(input.len());
        let failure = match self.failure_on(input, &origin) {
            Ok(Some(failure)) => failure,
            Ok(None) => return false,
            // A helper that fails on one candidate is no reason to lose the counterexample.
            Err(_) => {
                self.budget.charge_slow_trial();
                return false;
            }
        };
        if failure.judged.run.exceeded.is_some() {
            self.budget.charge_slow_trial();
        }
        if !is_same_fault(&failure, &self.best.failure) {
            return false;
        }
        self.budget.record_improvement(failure.case.input.len(), self.runner.time_used());
        self.best = FoundFailure::new(failure, origin);
        true
    }

    /// An edited text must satisfy the validator exactly, because nothing else vouches for it.
    fn is_legal(&mut self, input: &str, origin: &InputOrigin) -> Result<bool> {
        let Some(validator) = self.validator else { return Ok(true) };
        let legality = match origin {
            InputOrigin::Edit => self.runner.validate(validator, input)?,
            _ => self.runner.validate_leniently(validator, input)?,
        };
        Ok(matches!(legality, Legality::Legal))
    }

    /// Returns `None` if the input is illegal or the solution passes it.
    fn failure_on(
        &mut self,
        input: String,
        origin: &InputOrigin,
    ) -> Result<Option<Box<Failure>>, TrialError> {
        if !self.is_legal(&input, origin)? {
            return Ok(None);
        }
        let best = &self.best.failure;
        let mut answer = None;
        // A failure that was found without an answer needs none, and the reference may be slow.
        if best.case.answer.is_some() && exceeded_limit(best).is_none() {
            answer = self.runner.ask_reference(&input)?;
        }
        match self.runner.judge(&Case::new(input, answer))? {
            Trial::Passed(_) => Ok(None),
            Trial::Failed(failure) => Ok(Some(failure)),
        }
    }
}

impl Replayer for Shrinker<'_> {
    fn draws(&self) -> &[Draw] {
        &self.draws
    }

    fn replay(&mut self, choices: Vec<u64>) -> Replay {
        let InputOrigin::Generator(best_recipe) = &self.best.origin else {
            return Replay::Impossible;
        };
        let recipe = InputRecipe { randomness: Randomness::Choices(choices), ..*best_recipe };
        let Ok((input, draws)) = self.runner.generate_with_draws(&recipe) else {
            self.budget.charge_slow_trial();
            return Replay::Impossible;
        };
        let rejected = Replay::Rejected { draws_used: draws.len() };
        let rank = |input: &str, draws: &[Draw]| (input.len(), draws.len(), recipe::values(draws));
        let is_simpler = rank(&input, &draws) < rank(self.best_input(), &self.draws);
        if !is_simpler || self.tried.contains(&Digest::of(&input)) {
            self.budget.charge_trial(input.len());
            return rejected;
        }
        if !self.take_if_failing(input, InputOrigin::Generator(recipe)) {
            return rejected;
        }
        self.draws = draws;
        Replay::Improved
    }

    fn is_exhausted(&self) -> bool {
        self.is_out_of_budget()
    }
}

impl TextJudge for Shrinker<'_> {
    fn still_fails(&mut self, input: String) -> bool {
        self.take_if_failing(input, InputOrigin::Edit)
    }

    fn is_exhausted(&self) -> bool {
        self.is_out_of_budget()
    }
}

/// One mistake often shows as a wrong answer on one input and as a panic on another, but each limit
/// is a fault of its own. A case that fails `test` is never traded for one that needs `--checked`.
fn is_same_fault(new: &Failure, best: &Failure) -> bool {
    exceeded_limit(new) == exceeded_limit(best) && (best.needs_checks() || !new.needs_checks())
}

fn exceeded_limit(failure: &Failure) -> Option<Verdict> {
    match failure.judged.verdict {
        Verdict::WrongAnswer | Verdict::PresentationError | Verdict::RuntimeError => None,
        limit => Some(limit),
    }
}
