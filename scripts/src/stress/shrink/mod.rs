//! Makes a failing input smaller, in up to three stages.
//!
//! 1. More seeds are tried, and the shortest input that fails is taken.
//! 2. The choices of a Rust generator are edited and replayed (`choices.rs`).
//! 3. The text itself is edited (`text.rs`), but only if a validator can say that it is still legal.
//!
//! So every result was either printed by a generator or accepted by the validator.
//! A TLE or an MLE is never shrunk, because it needs its size.

mod budget;
mod choices;
mod cuts;
mod document;
mod shrinker;
mod text;

use super::search::{FoundFailure, Search};
use super::second_opinion::{self, Backing};
use super::trial::{Failure, Trial, TrialRunner};
use crate::helper::Helper;
use crate::problem::cases::Case;
use crate::terminal::Step;
use anyhow::Result;
use shrinker::Shrinker;

pub struct Shrunk {
    pub failure: Box<Failure>,
    pub obstacle: Option<Obstacle>,
    /// This is `None` if the failure did not come again.
    pub backing: Option<Backing>,
}

/// Says why neither the choices nor the text could be edited.
pub enum Obstacle {
    /// The Rust generator does not give the same input again from its choices.
    NoReplay,
    NoValidator,
}

pub fn shrink(search: &Search, validator: Option<&Helper>, first: FoundFailure) -> Result<Shrunk> {
    let first_case = first.failure.case.clone();
    let mut shrinker = Shrinker::new(search, validator, first)?;
    let obstacle = run_stages(&mut shrinker);
    let smallest = shrinker.into_failure();

    let _step = Step::start("confirming");
    let mut runner = search.trials.start_runner()?;
    for case in [smallest.case.clone(), first_case] {
        // Shrinking can slide from the solution's mistake to one of the reference's.
        if let Trial::Failed(failure) = judge_with_answer(&mut runner, case)?
            && let Ok(backing) = second_opinion::ask(search.trials, &failure)
        {
            return Ok(Shrunk { failure, obstacle, backing: Some(backing) });
        }
    }
    Ok(Shrunk { failure: smallest, obstacle, backing: None })
}

fn run_stages(shrinker: &mut Shrinker) -> Option<Obstacle> {
    // Another seed should replace the first failure only if it beats what that one easily becomes.
    if shrinker.load_draws() {
        choices::lower_sizes(shrinker);
    }
    shrinker.try_more_seeds();
    let is_replayable = shrinker.load_draws();
    if is_replayable {
        choices::shrink(shrinker);
    }
    if shrinker.has_validator() {
        let input = shrinker.start_text_stage();
        text::shrink(&input, shrinker);
        None
    } else if is_replayable {
        None
    } else if shrinker.search.has_scaled_generator() {
        Some(Obstacle::NoReplay)
    } else {
        Some(Obstacle::NoValidator)
    }
}

/// A case stays without an answer if the reference cannot solve it.
fn judge_with_answer(runner: &mut TrialRunner, mut case: Case) -> Result<Trial> {
    if case.answer.is_none() {
        case.answer = runner.ask_reference(&case.input).unwrap_or_default();
    }
    runner.judge(&case)
}
