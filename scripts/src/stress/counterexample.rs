//! Shows a failure and saves it as a case.

use super::complaint::quoted_input;
use super::margins;
use super::plan::{LARGE_BYTES, StressGoal, StressPlan};
use super::programs::Programs;
use super::search::{FoundFailure, InputOrigin, Search};
use super::second_opinion::{self, Backing};
use super::shrink::{self, Shrunk};
use super::trial::{Failure, Legality, TrialError, TrialRunner, Trials};
use crate::files;
use crate::helper::Helper;
use crate::problem::cases::{Case, Saved, Store};
use crate::report::{self, Text, hints, verdicts};
use crate::terminal::Step;
use crate::testing::hotspots;
use crate::toolchain::compile::Profile;
use anyhow::{Context, Result, anyhow, bail};
use std::path::{Path, PathBuf};

const CASE_NAME: &str = "stress";

/// A failure that a search has found is first saved as it is, so that Ctrl-C loses nothing.
pub fn shrink_and_save(
    search: &Search,
    plan: &StressPlan,
    goal: &StressGoal,
    first: FoundFailure,
) -> Result<(), TrialError> {
    let trials = search.trials;
    let programs = trials.programs;
    let validator = build_validator(programs, plan)?;
    if let Some(validator) = &validator {
        let mut runner = trials.start_runner()?;
        ensure_legal(&mut runner, validator, &first.failure.case.input, &first.origin, programs)?;
    } else if let StressGoal::ShrinkCase(_) = goal {
        return Err(anyhow!("--case needs a validator that can be built").into());
    }
    if first.failure.is_over_limit() {
        return save_as_it_is(trials, &first);
    }
    let first_backing = backing_of(trials, &first)?;
    report::print(&in_brief(&first.failure, programs));
    let mut store = Store::open(programs.helpers.problem.samples_dir())?;
    let mut first_file = None;
    if let StressGoal::Search { .. } = goal {
        let saved = save(&mut store, &first.failure.case)?;
        say_where(&saved, &first.failure);
        if let Saved::New(file) = saved {
            first_file = Some(file);
        }
    }
    report::say("  shrinking; Ctrl-C keeps the case as it is");

    let first_case = first.failure.case.clone();
    let shrunk = shrink::shrink(search, validator.as_ref(), first)?;
    say_how_far(&shrunk, first_case.input.len(), programs);
    show(&shrunk.failure, programs);
    let case = &shrunk.failure.case;
    let saved = match first_file {
        Some(file) if is_large(case) == is_large(&first_case) => store.supersede(file, case)?,
        Some(file) => save_in_place_of(&file, &mut store, case)?,
        None => save(&mut store, case)?,
    };
    say_where(&saved, &shrunk.failure);
    let backing = match shrunk.backing {
        Some(_) if case.input == first_case.input && first_case.answer.is_some() => first_backing,
        Some(backing) => backing,
        None => {
            report::say("  it passed on a second try, so it depends on chance");
            first_backing
        }
    };
    say_whose_answer(backing, trials, &saved);
    Ok(note_special_judge(programs)?)
}

/// Shows and saves a legal input without shrinking it. After a TLE or an MLE, it also shows the cause.
pub fn save_as_it_is(trials: &Trials, found: &FoundFailure) -> Result<(), TrialError> {
    let programs = trials.programs;
    let failure = &found.failure;
    let backing = backing_of(trials, found)?;
    show(failure, programs);
    let saved = save(&mut Store::open(programs.helpers.problem.samples_dir())?, &failure.case)?;
    let step = Step::start("looking for the lines that cause this");
    let input = failure.case.input.as_bytes();
    report::print(&hotspots::explain(
        programs.helpers.builder,
        programs.built,
        input,
        &failure.judged,
    ));
    drop(step);
    if let Some(growth) = &found.growth {
        report::say(&format!("    {growth}"));
    }
    say_where(&saved, failure);
    if !failure.is_over_limit() {
        say_whose_answer(backing, trials, &saved);
    } else if !is_far_over_limit(trials, failure)? {
        report::say("  it is not far over the limit, so `test` or the judge may let it pass");
    }
    if failure.case.answer.is_some() {
        note_special_judge(programs)?;
    }
    Ok(())
}

fn backing_of(trials: &Trials, found: &FoundFailure) -> Result<Backing, TrialError> {
    match found.origin {
        InputOrigin::Case(_) => Ok(Backing::NotNeeded),
        _ => second_opinion::ask(trials, &found.failure),
    }
}

/// A run is stopped at its limit, so one that ended there must run again with more room.
fn is_far_over_limit(trials: &Trials, failure: &Failure) -> Result<bool> {
    let far = margins::far_over(trials.limits);
    if margins::exceeds(&failure.judged.run, far) {
        return Ok(true);
    }
    Ok(trials.start_runner()?.run_solution(&failure.case.input, far)?.exceeded.is_some())
}

fn is_large(case: &Case) -> bool {
    case.input.len() + case.answer.as_ref().map_or(0, String::len) > LARGE_BYTES
}

fn save(store: &mut Store, case: &Case) -> Result<Saved> {
    if is_large(case) { store.save_large(case) } else { store.save(CASE_NAME, case) }
}

/// The new case gets another name, so that Git keeps a small one and ignores a large one.
fn save_in_place_of(old_input: &Path, store: &mut Store, case: &Case) -> Result<Saved> {
    let saved = save(store, case)?;
    for file in case_files(old_input) {
        std::fs::remove_file(&file)
            .with_context(|| format!("cannot remove {}", files::display_from_cwd(&file)))?;
    }
    Ok(saved)
}

fn case_files(input: &Path) -> Vec<PathBuf> {
    let mut paths = vec![input.to_owned(), input.with_extension("out")];
    paths.retain(|path| path.exists());
    paths
}

fn say_whose_answer(backing: Backing, trials: &Trials, saved: &Saved) {
    let Some(reference) = trials.reference else { return };
    let (Saved::New(input) | Saved::Present(input)) = saved;
    match backing {
        Backing::NotNeeded => {}
        Backing::TwoReferences => report::say("  a second reference confirms the answer"),
        Backing::OneReference => {
            let names: Vec<_> =
                case_files(input).iter().map(|file| files::display_from_cwd(file)).collect();
            report::say(&format!(
                "  the answer comes from {} alone; if it is wrong, delete {}",
                reference.helper.file,
                names.join(" and ")
            ));
        }
    }
}

pub fn build_validator(programs: &Programs, plan: &StressPlan) -> Result<Option<Helper>> {
    let Some(file) = &plan.validator else { return Ok(None) };
    let validator = programs.build_optional(file)?;
    if validator.is_some() {
        report::say(&format!("  using {file}"));
    }
    Ok(validator)
}

/// An illegal input says nothing about the solution, and must not become a case.
pub fn ensure_legal(
    runner: &mut TrialRunner,
    validator: &Helper,
    input: &str,
    origin: &InputOrigin,
    programs: &Programs,
) -> Result<()> {
    let _step = Step::start("validating");
    if let Legality::Illegal { complaint } = runner.validate_leniently(validator, input)? {
        let origin = origin.name(programs);
        bail!("the input from {origin} is not legal: {complaint}\n{}", quoted_input(input));
    }
    Ok(())
}

/// A saved answer is only one of the right ones if the collection's checker judged it. On a push
/// there is no collection, and only this setting keeps `test` from rejecting the others.
pub fn note_special_judge(programs: &Programs) -> Result<()> {
    let problem = programs.helpers.problem;
    if programs.built.uses_collection_checker() && problem.settings.special_judge.is_none() {
        let file = problem.settings_file();
        file.set(vec![("special-judge", true.into())])?;
        report::say(&format!(
            "  set `special-judge = true` in {}, for when the collection is not there",
            files::display_from_cwd(&file.path)
        ));
    }
    Ok(())
}

pub fn show_harmless_overflow(trials: &Trials) {
    let Some(overflow) = trials.harmless_overflow.get() else { return };
    if overflow.case.answer.is_some() {
        report::warn("the answer was right on this input, but a build with overflow checks panics");
    } else {
        report::warn(
            "a build with overflow checks panics on this input, so the answer may be wrong",
        );
    }
    let mut text = verdicts::excerpt("input", &overflow.case.input);
    text.append(explanation(overflow, trials.programs));
    report::print_aside(&text);
}

fn say_how_far(shrunk: &Shrunk, first_len: usize, programs: &Programs) {
    let len = shrunk.failure.case.input.len();
    if len < first_len {
        report::say(&format!("  shrunk from {first_len} to {len} bytes"));
    } else {
        report::say("  found no shorter input");
    }
    match shrunk.obstacle {
        Some(shrink::Obstacle::NoReplay) => report::warn(
            "the input cannot be shrunk: the generator must draw everything from one `Random::from_args()`",
        ),
        Some(shrink::Obstacle::NoValidator) => {
            let file = programs.helpers.problem.stress_dir().join("validator.*");
            let file = files::display_from_cwd(&file);
            report::say(&format!("  with a validator in {file}, the text itself can be shrunk"));
        }
        None => {}
    }
}

fn in_brief(failure: &Failure, programs: &Programs) -> Text {
    let mut text = verdicts::case_line("counterexample", &failure.judged);
    text.append(explanation(failure, programs));
    text
}

fn show(failure: &Failure, programs: &Programs) {
    let mut text = verdicts::case_line("counterexample", &failure.judged);
    text.append(verdicts::excerpt("input", &failure.case.input));
    if !failure.is_over_limit() {
        if let Some(answer) = &failure.case.answer {
            text.append(verdicts::excerpt("reference", answer));
        }
        if failure.judged.transcript.is_none() {
            text.append(verdicts::excerpt("solution", &failure.output));
        }
    }
    text.append(explanation(failure, programs));
    text.append(hints::for_failure(&failure.judged, programs.helpers.problem));
    report::print(&text);
}

fn explanation(failure: &Failure, programs: &Programs) -> Text {
    let bundle = match failure.profile {
        Profile::Checked => programs.checked_bundle,
        _ => &programs.built.solution.bundle,
    };
    verdicts::explanation(&failure.judged, bundle)
}

fn say_where(saved: &Saved, failure: &Failure) {
    let remark = if failure.case.answer.is_none() { ", without an answer" } else { "" };
    report::say(&match saved {
        Saved::New(file) => format!("  saved as {}{remark}", files::display_from_cwd(file)),
        Saved::Present(file) => format!("  this case is {} already", files::display_from_cwd(file)),
    });
    if failure.needs_checks() {
        report::say("  it fails only with overflow checks, so it needs `test --checked`");
    } else if failure.profile == Profile::Checked {
        report::say("  overflow checks were on; `test --checked` has them too");
    }
}
