//! Tests a solution as the judge would build it, and writes the file to submit.

use super::hazards;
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

pub enum Submission {
    /// `file` holds the text of `bundle`, which is the text that was tested.
    Ready { file: PathBuf, bundle: Box<Bundle> },
    /// The solution failed, and the reason has been printed.
    Refused,
}

pub fn prepare(
    workspace: &Workspace,
    problem: &Problem,
    on_failure: OnFailure,
) -> Result<Submission> {
    let mut warnings = Vec::new();
    let cases = cases::find(&problem.samples_dir(), &mut warnings)?;
    report::warn_all(&warnings);
    if cases.is_empty() && on_failure == OnFailure::Stop {
        bail!("{}; {FORCE_HINT}", problem.no_cases_message());
    }

    let builder = &Builder::new(workspace)?.for_submission();
    let tester =
        Tester { builder, profile: Profile::Judge, verbosity: Verbosity::Brief, machine: None };
    let mut tested = match tester.test(problem, cases, &mut |text| report::print(&text)) {
        Ok(tested) => tested,
        Err(BuildError::Compile(messages)) => {
            report::print(&verdicts::compile_error(&messages));
            report::say("nothing to submit: the solution does not compile");
            return Ok(Submission::Refused);
        }
        Err(BuildError::Tool(error)) => return Err(error),
    };
    match (tested.standing(), on_failure) {
        (Standing::Passed, _) => {}
        (Standing::Failed, OnFailure::GoOn) => {
            report::warn("the tests fail; going on, as --force asks");
        }
        (Standing::NotChecked, OnFailure::GoOn) => {
            report::warn("no answer was checked; going on, as --force asks");
        }
        (Standing::Failed, OnFailure::Stop) => {
            report::say(&format!("nothing to submit: the tests fail; {FORCE_HINT}"));
            return Ok(Submission::Refused);
        }
        (Standing::NotChecked, OnFailure::Stop) => {
            bail!("nothing to submit: no answer was checked; {FORCE_HINT}");
        }
    }
    hazards::warn(builder, problem.site(), &mut tested)?;

    let bundle = Box::new(tested.built.solution.bundle);
    let file = workspace.cache_dir.join("submit").join(format!("{}.rs", problem.name));
    files::replace(&file, bundle.text())?;
    Ok(Submission::Ready { file, bundle })
}
