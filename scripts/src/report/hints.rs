//! Advice for a case whose verdict here may differ from the judge's.

use super::text::{CAUTION, Text, paint};
use crate::files;
use crate::judge::compare::USUAL_TOLERANCE;
use crate::judge::{Doubt, Evidence, Judgement};
use crate::problem::Problem;
use crate::terminal::visible;

/// Says why the judge may accept an output that differs from the answer. The text is empty if there
/// is no such reason.
pub fn for_failure(judged: &Judgement, problem: &Problem) -> Text {
    let mut text = Text::default();
    let Evidence::Difference(difference) = &judged.evidence else { return text };
    let settings = &problem.settings;
    if difference.is_rounding {
        text.detail(format!(
            "if the statement allows an error, set `float-tolerance = {USUAL_TOLERANCE:e}` in {}",
            place_of_settings(problem)
        ));
    } else if settings.special_judge == Some(true) && settings.judging.is_plain() {
        text.detail(format!(
            "this problem has a special judge, so your output may be right too; \
             `new {} --checker` adds a checker",
            visible::line(&problem.selector())
        ));
    }
    text
}

/// Warns that a case which passed here may still be wrong.
pub fn for_doubt(doubt: Doubt, problem: &Problem) -> Text {
    let message = match doubt {
        Doubt::NoChecker => {
            "the output differs from the answer, and there is no checker to judge it".to_owned()
        }
        Doubt::UncheckedRecord => format!(
            "the interactor wrote a result to its OUTPUT file, and nothing checked it; \
             set `checker` in {}",
            place_of_settings(problem)
        ),
    };
    let mut text = Text::default();
    text.detail(format!("{} {message}", paint(CAUTION.bold(), "warning:")));
    text
}

fn place_of_settings(problem: &Problem) -> String {
    let file = problem.settings_file().path;
    let shown = visible::line(&files::display_from_cwd(&file));
    if file.ends_with("Cargo.toml") { format!("[package.metadata.ps] of {shown}") } else { shown }
}
