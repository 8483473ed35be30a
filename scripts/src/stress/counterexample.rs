//! Shows a failure and saves it as a case.

use super::plan::{StressGoal, StressPlan};
use super::programs::Programs;
use super::search::{FoundFailure, InputOrigin, Search};
use super::shrink::{self, Shrunk};
use super::trial::{Failure, Legality, TrialRunner, Trials, quoted_input};
use crate::files;
use crate::helper::Helper;
use crate::problem::cases::{Saved, Store};
use crate::report::{self, Text, hints, verdicts};
use crate::terminal::Step;
use crate::toolchain::compile::Profile;
use anyhow::{Result, bail, ensure};

const CASE_NAME: &str = "stress";

/// A failure that a search has found is first saved as it is, so that Ctrl-C loses nothing.
pub fn shrink_and_save(
    search: &Search,
    plan: &StressPlan,
    goal: &StressGoal,
    first: FoundFailure,
) -> Result<()> {
    let programs = search.trials.programs;
    let problem = programs.helpers.problem;
    let validator = build_validator(programs, plan)?;
    if let StressGoal::ShrinkCase(_) = goal {
        ensure!(validator.is_some(), "--case needs a validator that can be built");
    }
    if let Some(validator) = &validator {
        let mut runner = search.trials.start_runner()?;
        ensure_legal(&mut runner, validator, &first.failure.case.input, &first.origin, programs)?;
    }
    report::print(&in_brief(&first.failure, programs));
    let mut store = Store::open(problem.samples_dir())?;
    let mut first_file = None;
    if let StressGoal::Search { .. } = goal {
        let saved = store.save(CASE_NAME, &first.failure.case)?;
        say_where(&saved, &first.failure);
        if let Saved::New(file) = saved {
            first_file = Some(file);
        }
    }
    report::say("  shrinking; Ctrl-C keeps the case as it is");

    let first_len = first.failure.case.input.len();
    let shrunk = shrink::shrink(search, plan, validator.as_ref(), first)?;
    say_how_far(&shrunk, first_len, programs);
    report::print(&in_full(&shrunk.failure, programs));
    report::print(&hints::for_failure(&shrunk.failure.judged, problem));
    let saved = match first_file {
        Some(file) => store.supersede(file, &shrunk.failure.case)?,
        None => store.save(CASE_NAME, &shrunk.failure.case)?,
    };
    say_where(&saved, &shrunk.failure);
    if !shrunk.fails_again {
        report::say("  it passed on a second try, so it is close to a limit or depends on chance");
    } else if shrunk.is_near_limit {
        report::say("  it is not far over the limit, so `test` or the judge may let it pass");
    }
    note_special_judge(programs)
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
    report::warn("the answer was right on this input, but a build with overflow checks panics");
    let mut text = verdicts::excerpt("input", &overflow.case.input);
    text.append(explanation(overflow, trials.programs));
    report::print_aside(&text);
}

fn say_how_far(shrunk: &Shrunk, first_len: usize, programs: &Programs) {
    let len = shrunk.failure.case.input.len();
    if len < first_len {
        report::say(&format!("  shrunk from {first_len} to {len} bytes"));
    } else if len > first_len {
        report::say("  that input was close to the limit, so a harder one takes its place");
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

fn in_full(failure: &Failure, programs: &Programs) -> Text {
    let mut text = verdicts::case_line("counterexample", &failure.judged);
    text.append(verdicts::excerpt("input", &failure.case.input));
    if let Some(answer) = &failure.case.answer {
        text.append(verdicts::excerpt("reference", answer));
    }
    if failure.judged.transcript.is_none() {
        text.append(verdicts::excerpt("solution", &failure.output));
    }
    text.append(explanation(failure, programs));
    text
}

fn explanation(failure: &Failure, programs: &Programs) -> Text {
    let program = match failure.profile {
        Profile::Checked => &programs.checked,
        _ => &programs.built.solution,
    };
    verdicts::explanation(&failure.judged, &program.bundle)
}

fn say_where(saved: &Saved, failure: &Failure) {
    let remark = if failure.case.answer.is_none() { ", without an answer" } else { "" };
    report::say(&match saved {
        Saved::New(file) => format!("  saved as {}{remark}", files::display_from_cwd(file)),
        Saved::Present(file) => format!("  this case is {} already", files::display_from_cwd(file)),
    });
    if failure.needs_checks {
        report::say("  it fails only with overflow checks, so it needs `test --checked`");
    } else if failure.profile == Profile::Checked {
        report::say("  overflow checks were on; `test --checked` has them too");
    }
}
