//! Keeps a TLE or an MLE far over its limit. A case at the edge would pass one day and fail the next.

use super::shrinker::Shrinker;
use crate::judge::{Limits, Verdict};
use crate::stress::plan::StressPlan;
use crate::stress::recipe::Scale;
use crate::stress::search::InputOrigin;
use anyhow::Result;

/// This many inputs are generated in order to find the longest ones.
const SEEDS: u32 = 100;
/// At most this many of them are judged, because each may take longer than the time limit.
const HARDER_INPUTS: usize = 5;

/// Returns the limits that a smaller input must still exceed to replace one with this verdict.
pub fn with_margin(limits: Limits, verdict: Verdict) -> Limits {
    match verdict {
        Verdict::TimeLimit => Limits { time: limits.time * 5 / 2, ..limits },
        Verdict::MemoryLimit => Limits { memory: limits.memory * 3 / 2, ..limits },
        _ => limits,
    }
}

/// Inputs grow during a search, so the first one to exceed a limit often does so only just. This
/// replaces such an input by a harder one. It returns false if the failure is still near the limit.
pub fn move_far_over_limit(shrinker: &mut Shrinker, plan: &StressPlan) -> Result<bool> {
    let best = shrinker.best();
    if !matches!(best.failure.judged.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        return Ok(true);
    }
    if shrinker.take_if_failing(best.failure.case.input.clone(), best.origin.clone()) {
        return Ok(true);
    }
    for (input, origin) in harder_inputs(shrinker, plan)? {
        if shrinker.take_if_failing(input, origin) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the longest inputs that are at hand, the longest first.
fn harder_inputs(shrinker: &Shrinker, plan: &StressPlan) -> Result<Vec<(String, InputOrigin)>> {
    let search = shrinker.search;
    let mut runner = search.trials.start_runner()?;
    let mut inputs = Vec::new();
    for fixed in &plan.largest_inputs {
        if let Ok(Some(input)) = search.read_fixed(&mut runner, fixed) {
            inputs.push((input, InputOrigin::File(fixed.shown_path.clone())));
        }
    }
    let seeds = if search.trials.programs.generators.is_empty() { 0 } else { SEEDS };
    for run in 0..seeds {
        let recipe = search.recipe(run, if run < 2 { Scale::LARGEST } else { Scale::FULL });
        let Ok(input) = runner.generate(&recipe) else { break };
        if inputs.iter().all(|(other, _)| *other != input) {
            inputs.push((input, InputOrigin::Generator(recipe)));
        }
        // Of two inputs with the same length, the one with the higher digits comes first.
        inputs.sort_by(|(a, _), (b, _)| (b.len(), b).cmp(&(a.len(), a)));
        inputs.truncate(HARDER_INPUTS);
    }
    Ok(inputs)
}
