//! Tests a solution as the judge would build it, and writes the file to submit.

use super::hazards;
use super::solution::BuiltSolution;
use super::tester::{Standing, Tester, Verbosity};
use crate::builder::{BuildError, Builder};
use crate::bundle::Bundle;
use crate::files;
use crate::problem::{Problem, Workspace, cases};
use crate::report::{self, verdicts};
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

/// Returns the judge's build of the solution. It returns `None` if the solution failed, and the
/// reason has then been printed. `builder` must be one for a submission.
pub fn check(
    builder: &Builder,
    problem: &Problem,
    on_failure: OnFailure,
) -> Result<Option<BuiltSolution>> {
    let cases = cases::all_in(&problem.samples_dir())?;
    report::warn_all(&cases::warnings_about(&problem.samples_dir())?);
    if cases.is_empty() && on_failure == OnFailure::Stop {
        bail!("{}; {FORCE_HINT}", problem.no_cases_message());
    }

    let tester =
        Tester { builder, profile: Profile::Judge, verbosity: Verbosity::Brief, machine: None };
    let mut tested = match tester.test(problem, cases, &mut |text| report::print(&text)) {
        Ok(tested) => tested,
        Err(BuildError::Compile(messages)) => {
            report::print(&verdicts::compile_error(&messages));
            report::say("nothing to submit: the solution does not compile");
            return Ok(None);
        }
        Err(BuildError::Tool(error)) => return Err(error),
    };
    match tested.standing() {
        Standing::Passed => {}
        Standing::NotChecked => on_failure.allow_gap("no answer was checked")?,
        Standing::Failed => {
            if on_failure.stops_at("the tests fail") {
                return Ok(None);
            }
        }
    }
    hazards::warn(builder, problem.site(), &mut tested)?;
    Ok(Some(tested.built))
}

/// Writes the text that was tested to a file, and returns its path.
pub fn write(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<PathBuf> {
    let file = workspace.cache_dir.join("submit").join(format!("{}.rs", problem.name));
    files::replace(&file, bundle.text())?;
    Ok(file)
}
