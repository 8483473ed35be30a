//! Tests a solution as the judge would build it, and writes the file to submit.

use super::hazards;
use super::solution::{BuiltSolution, RefereeError};
use super::tester::{Standing, Tested, Tester, Verbosity};
use crate::builder::{BuildError, Builder, Program};
use crate::bundle::Bundle;
use crate::files;
use crate::helper::collection;
use crate::judge::Doubt;
use crate::problem::cases::{self, CaseFiles};
use crate::problem::{Problem, Workspace};
use crate::report::{self, verdicts};
use crate::site;
use crate::toolchain::compile::Profile;
use anyhow::{Result, bail};
use std::path::PathBuf;

const FORCE_HINT: &str = "`submit --force` goes on anyway";

/// This says what to do when a case fails, or when no answer can be checked.
#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    Stop,
    GoOn,
}

impl OnFailure {
    /// Tells the user what follows from a fault of the solution, such as "the tests fail".
    /// Returns whether `submit` stops there.
    pub fn stops_at(self, fault: &str) -> bool {
        match self {
            OnFailure::Stop => report::say(&format!("nothing to submit: {fault}; {FORCE_HINT}")),
            OnFailure::GoOn => report::warn(&format!("{fault}; going on, as --force asks")),
        }
        self == OnFailure::Stop
    }

    /// Handles a `gap` in the checks, which is not the solution's fault. Stopping there is an error.
    fn allow_gap(self, gap: &str) -> Result<()> {
        match self {
            OnFailure::Stop => bail!("nothing to submit: {gap}; {FORCE_HINT}"),
            OnFailure::GoOn => report::warn(&format!("{gap}; going on, as --force asks")),
        }
        Ok(())
    }
}

/// A solution with which `submit` goes on.
pub struct Checked {
    /// This is the judge's build.
    pub built: BuiltSolution,
    /// Only `--force` goes on after a failed case.
    pub has_failed_case: bool,
}

/// Returns `None` if the solution failed, and the reason has then been printed.
/// `builder` must be one for a submission.
pub fn check(
    builder: &Builder,
    problem: &Problem,
    on_failure: OnFailure,
) -> Result<Option<Checked>> {
    let cases = cases::all_in(&problem.samples_dir())?;
    report::warn_all(&cases::warnings_about(&problem.samples_dir())?);
    if cases.is_empty() && on_failure == OnFailure::Stop {
        bail!("{}; {FORCE_HINT}", problem.no_cases_message());
    }

    // A collection serves only Baekjoon's problems.
    if let Some(folder) = collection::missing_folder(builder.workspace)
        && std::ptr::eq(problem.site(), &site::BAEKJOON)
    {
        let folder = builder.workspace.display_relative(&folder);
        on_failure
            .allow_gap(&format!("`collection` names {folder}, and there is no such folder"))?;
    }

    let mut tested = match test(builder, problem, cases, on_failure) {
        Ok(tested) => tested,
        Err(BuildError::Compile(messages)) => {
            report::print(&verdicts::compile_error(&messages));
            report::say("nothing to submit: the solution does not compile");
            return Ok(None);
        }
        Err(BuildError::Tool(error)) => return Err(error),
    };
    let has_failed_case = tested.standing() == Standing::Failed;
    if has_failed_case {
        if on_failure.stops_at("the tests fail") {
            return Ok(None);
        }
    } else if let Some(gap) = gap_in_checks(&tested) {
        on_failure.allow_gap(&gap)?;
    }
    if !compiles_on_judge(builder, &tested.built.solution)?
        && on_failure.stops_at(&format!("it does not compile on {}", problem.site().name))
    {
        return Ok(None);
    }
    for fault in hazards::check(builder, problem, &mut tested)? {
        if on_failure.stops_at(&fault) {
            return Ok(None);
        }
    }
    Ok(Some(Checked { built: tested.built, has_failed_case }))
}

/// With `--force`, a checker or an interactor that fails leaves the solution without tested cases.
fn test(
    builder: &Builder,
    problem: &Problem,
    cases: Vec<CaseFiles>,
    on_failure: OnFailure,
) -> Result<Tested, BuildError> {
    let tester =
        Tester { builder, profile: Profile::Judge, verbosity: Verbosity::Brief, machine: None };
    match tester.test(problem, cases, &mut |text| report::print(&text)) {
        Err(BuildError::Tool(error))
            if on_failure == OnFailure::GoOn && error.is::<RefereeError>() =>
        {
            report::warn(&format!("{error:#}"));
            tester.test(problem, Vec::new(), &mut |_| {})
        }
        result => result,
    }
}

/// Says why cases that did not fail are still no pass.
fn gap_in_checks(tested: &Tested) -> Option<String> {
    for case in &tested.cases {
        let subject = match case.doubt {
            Some(Doubt::NoChecker) => "the output",
            Some(Doubt::UncheckedRecord) => "the interactor's result",
            None => continue,
        };
        return Some(format!("no checker judged {subject} of case {}", case.files.name));
    }
    if tested.standing() == Standing::NotChecked {
        return Some("no answer was checked".to_owned());
    }
    None
}

/// Prints what the judge's compiler would say.
fn compiles_on_judge(builder: &Builder, solution: &Program) -> Result<bool> {
    let fit = builder.judge_fit(solution)?;
    if let Some(note) = &fit.note {
        report::print(&verdicts::judging_note(note));
    }
    report::warn_all(&fit.warnings);
    if !fit.errors.is_empty() {
        report::print(&verdicts::compile_error(&fit.errors.join("\n")));
    }
    Ok(fit.errors.is_empty())
}

/// Writes the text that was tested to a file, and returns its path.
pub fn write(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<PathBuf> {
    let file = workspace.cache_dir.join("submit").join(format!("{}.rs", problem.name));
    files::replace(&file, bundle.text())?;
    Ok(file)
}
