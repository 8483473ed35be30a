//! Decides whether a reference's answer is good enough to blame the solution and to be saved.

use super::complaint::quoted_input;
use super::reference::differs_in_layout_only;
use super::trial::{Failure, TrialError, Trials};
use crate::helper::{self, HelperFile};
use crate::judge::runner::Runner;
use crate::judge::{INPUT, Verdict};
use crate::terminal::Step;
use anyhow::anyhow;

/// Says who stands behind the answer of a failing case.
pub enum Backing {
    /// The case has no answer, or it came with its own.
    NotNeeded,
    OneReference,
    TwoReferences,
}

/// Asks the other references, until one agrees with the answer. If none does, and one disagrees or
/// the answer is doubtful, the first reference is at fault.
pub fn ask(trials: &Trials, failure: &Failure) -> Result<Backing, TrialError> {
    let (Some(first), Some(answer)) = (trials.reference, &failure.case.answer) else {
        return Ok(Backing::NotNeeded);
    };
    let first = &first.helper.file;
    let _step = Step::start("asking a second reference");
    let mut runner = Runner::start(trials.programs.cache_dir())?;
    let mut objection = doubt(first, answer, failure);
    for file in trials.candidates.iter().filter(|file| file.path != first.path) {
        let Ok(second) = trials.references.get(file) else { continue };
        runner.write(INPUT, failure.case.input.as_bytes())?;
        let judged =
            trials.programs.built.judge(&mut runner, &second.helper.launch(), Some(answer))?;
        if !judged.run.succeeded() {
            continue;
        }
        if judged.verdict.is_failure() && !differs_in_layout_only(&judged) {
            objection = Some(format!("{first} and {file} disagree"));
        } else if doubt(file, answer, failure).is_none() || answer.trim().is_empty() {
            return Ok(Backing::TwoReferences);
        }
    }
    match objection {
        None => Ok(Backing::OneReference),
        Some(objection) => Err(TrialError::Reference(anyhow!(
            "{objection}, so the solution is not blamed {}",
            quoted_input(&failure.case.input)
        ))),
    }
}

fn doubt(reference: &HelperFile, answer: &str, failure: &Failure) -> Option<String> {
    // A crash or a limit is the solution's fault whatever the answer is.
    if !matches!(failure.plain_verdict, Verdict::WrongAnswer | Verdict::PresentationError) {
        return None;
    }
    if answer.trim().is_empty() {
        return Some(format!("{reference} prints nothing"));
    }
    if cfg!(windows) && helper::relies_on_wide_long(reference) {
        return Some(format!(
            "{reference} uses `long`, which has only 32 bits on Windows where the judge's has 64"
        ));
    }
    None
}
