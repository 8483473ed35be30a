//! Saves some of the inputs that have passed, so that a problem has cases of the solver's own.

use super::counterexample::{build_validator, ensure_legal, note_special_judge};
use super::plan::StressPlan;
use super::recipe::Scale;
use super::search::{InputOrigin, Search};
use super::trial::{Trial, TrialError, TrialRunner};
use crate::files;
use crate::problem::cases::{self, Case, Store};
use crate::report;
use crate::terminal::Step;
use anyhow::Result;
use std::collections::HashSet;

const CASE_NAME: &str = "generated";
/// A longer input is kept only if there are too few short ones.
const SMALL_BYTES: usize = 2000;
/// The choice is made among this many inputs for each case that is wanted.
const CANDIDATES_PER_CASE: usize = 4;
/// At least this many runs are looked at, so that they cover every scale.
const FEWEST_RUNS: u32 = Scale::LARGEST.0;

struct KeptInput {
    input: String,
    origin: InputOrigin,
}

/// Chooses `count` cases among the search's `runs`, which have all passed.
pub fn save_cases(
    search: &Search,
    plan: &StressPlan,
    runs: u32,
    count: usize,
) -> Result<(), TrialError> {
    let programs = search.trials.programs;
    let validator = build_validator(programs, plan)?;
    let _step = Step::start("choosing cases to keep");
    let mut runner = search.trials.start_runner()?;
    let mut candidates = Vec::new();
    for KeptInput { input, origin } in new_inputs(search, &mut runner, runs, count)? {
        if let Some(validator) = &validator {
            ensure_legal(&mut runner, validator, &input, &origin, programs)?;
        }
        let answer = runner.ask_reference(&input)?;
        let case = Case::new(input, answer);
        // An answer in another layout passes the search, but would not pass `test`.
        if let Trial::Passed(judged) = runner.judge(&case)?
            && !judged.verdict.is_failure()
        {
            candidates.push(case);
        }
    }
    let chosen = most_varied(candidates, count);
    let dir = programs.helpers.problem.samples_dir();
    let mut store = Store::open(dir.clone())?;
    for case in &chosen {
        store.save(CASE_NAME, case)?;
    }
    let names = files::display_from_cwd(&dir.join(format!("{CASE_NAME}*.in")));
    report::say(&format!("  kept {} of the inputs as {names}", chosen.len()));
    if chosen.len() < count {
        report::warn(&format!("{runs} runs gave fewer than {count} new inputs that `test` passes"));
    }
    Ok(note_special_judge(programs)?)
}

/// Returns different inputs that are not cases yet, from short to long.
fn new_inputs(
    search: &Search,
    runner: &mut TrialRunner,
    runs: u32,
    count: usize,
) -> Result<Vec<KeptInput>> {
    let programs = search.trials.programs;
    if programs.generators.is_empty() {
        return Ok(Vec::new());
    }
    let mut seen = HashSet::new();
    for files in cases::all_in(&programs.helpers.problem.samples_dir())? {
        seen.insert(files.read()?.input);
    }
    let wanted = count * CANDIDATES_PER_CASE;
    let mut inputs = Vec::new();
    for run in 0..runs {
        if run >= FEWEST_RUNS && inputs.len() >= wanted {
            break;
        }
        let recipe = search.recipe(run, Scale::of_run(run));
        let input = runner.generate(&recipe)?;
        if seen.insert(input.clone()) {
            inputs.push(KeptInput { input, origin: InputOrigin::Generator(recipe) });
        }
    }
    inputs.sort_by_key(|kept| kept.input.len());
    let small = inputs.partition_point(|kept| kept.input.len() <= SMALL_BYTES);
    inputs.truncate(small.max(count));
    Ok(evenly_spaced(inputs, wanted))
}

/// Prefers cases with different answers, and among those, different sizes.
fn most_varied(cases: Vec<Case>, count: usize) -> Vec<Case> {
    let mut answers = HashSet::new();
    let mut with_new_answer = Vec::new();
    let mut others = Vec::new();
    for case in cases {
        if answers.insert(case.answer.clone()) {
            with_new_answer.push(case);
        } else {
            others.push(case);
        }
    }
    let mut chosen = evenly_spaced(with_new_answer, count);
    chosen.extend(evenly_spaced(others, count - chosen.len()));
    chosen
}

/// Takes at most `count` items, at equal distances and starting with the first.
fn evenly_spaced<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let len = items.len();
    let mut chosen = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        if chosen.len() < count && index * count >= chosen.len() * len {
            chosen.push(item);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_taken_at_equal_distances() {
        assert_eq!(evenly_spaced((0..9).collect(), 3), [0, 3, 6]);
        assert_eq!(evenly_spaced((0..4).collect(), 3), [0, 2, 3]);
        assert_eq!(evenly_spaced(vec![1, 2], 5), [1, 2]);
        assert!(evenly_spaced(vec![1, 2], 0).is_empty());
    }

    #[test]
    fn a_rare_answer_is_kept() {
        let cases = ["NO", "NO", "NO", "NO", "NO", "YES", "NO"]
            .map(|answer| Case::new(String::new(), answer.to_owned()));
        let chosen = most_varied(cases.into(), 3);
        let answers: Vec<_> = chosen.into_iter().map(|case| case.answer.unwrap()).collect();
        assert_eq!(answers, ["NO", "YES", "NO"]);
    }
}
