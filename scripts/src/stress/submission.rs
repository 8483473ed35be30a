//! Tries the largest inputs before a submission.

use super::counterexample;
use super::largest::LargestResult;
use super::plan::StressPlan;
use super::programs::{self, Programs};
use super::reference::References;
use super::session::StressResult;
use super::setup::{Purpose, Setup};
use super::trial::TrialError;
use crate::builder::Builder;
use crate::helper::HelperBuilder;
use crate::problem::Problem;
use crate::report;
use crate::testing::solution::BuiltSolution;
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// A failing input is shown and saved as a case. A helper that fails only gives a warning.
pub fn try_largest_inputs(
    builder: &Builder,
    problem: &Problem,
    built: &BuiltSolution,
) -> StressResult {
    match run(builder, problem, built) {
        Ok(result) => result,
        Err(TrialError::Reference(error) | TrialError::Other(error)) => {
            report::warn(&format!("size went untested: {error:#}"));
            StressResult::NothingFound
        }
    }
}

fn run(
    builder: &Builder,
    problem: &Problem,
    built: &BuiltSolution,
) -> Result<StressResult, TrialError> {
    let plan = &StressPlan::for_submission(builder.workspace, problem)?;
    if !plan.may_have_largest_inputs() {
        report::say(
            "  size went untested, because this problem has no validator and no generator on `Random`",
        );
        return Ok(StressResult::NothingFound);
    }
    let helpers = HelperBuilder { builder, problem };
    let mut generators = Vec::new();
    for file in &plan.generators {
        match helpers.build(file) {
            Ok(generator) => generators.push(generator),
            Err(error) => programs::warn_of_skipped(&error),
        }
    }
    let programs = &Programs {
        helpers,
        built,
        checked: &builder.variant(&built.solution, Variant::OverflowChecks)?,
        checked_bundle: &built.solution.bundle,
        generators: &generators,
    };
    let references = References::new(programs, plan)?;
    let setup = Setup { plan, programs, references, purpose: Purpose::Submission, seed: 0 };
    setup.with_largest_inputs(|search, result| match result {
        LargestResult::Passed { summary, .. } => {
            summary.report(plan.limits, 0);
            counterexample::show_harmless_overflow(search.trials);
            Ok(StressResult::NothingFound)
        }
        LargestResult::Failed(found) => {
            match counterexample::save_as_it_is(search.trials, &found) {
                Ok(()) => {}
                // The failure stands, even if its case cannot be saved.
                Err(TrialError::Other(error)) => report::error(&error),
                Err(error) => return Err(error),
            }
            Ok(StressResult::Counterexample)
        }
    })
}
