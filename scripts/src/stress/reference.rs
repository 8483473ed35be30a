//! Holds a reference to the stored cases, so that its mistakes are not blamed on the solution.

use super::plan::StressPlan;
use super::programs::Programs;
use super::trial::{complaint, differs_in_layout_only};
use crate::helper::collection::FixedContent;
use crate::helper::{Helper, Provider};
use crate::judge::protocol::Limit;
use crate::judge::runner::Runner;
use crate::judge::{INPUT, Judgement};
use crate::problem::Problem;
use crate::problem::cases::{self, Case};
use crate::report::{self, verdicts};
use crate::terminal::Step;
use crate::text;
use anyhow::{Context, Result, bail};

/// A reference that has passed the stored cases.
pub struct Reference {
    pub helper: Helper,
    /// If this is true, its spaces and line breaks say nothing about the solution's. A judge often
    /// accepts several layouts, and the author of a reference may have chosen any of them.
    pub has_other_layout: bool,
}

pub struct StoredCase {
    pub name: String,
    pub case: Case,
}

/// Reads the problem's and the collection's cases that have an answer, the shortest first.
pub fn stored_cases(problem: &Problem, plan: &StressPlan) -> Result<Vec<StoredCase>> {
    let mut stored = Vec::new();
    for files in cases::all_in(&problem.samples_dir())? {
        stored.push(StoredCase { case: files.read()?, name: files.name });
    }
    for fixed in &plan.collection_cases {
        if let (FixedContent::File(input), Some(answer)) = (&fixed.content, &fixed.answer_file) {
            let case = Case::new(text::read(input)?, text::read(answer)?);
            stored.push(StoredCase { name: fixed.shown_path.clone(), case });
        }
    }
    stored.retain(|stored| stored.case.answer.is_some());
    stored.sort_by_key(|stored| stored.case.input.len());
    Ok(stored)
}

impl Reference {
    /// Fails if the helper crashes on a case or gives a wrong answer. A plain reference is allowed
    /// to be too slow for the large cases.
    pub fn check(helper: Helper, programs: &Programs, stored: &[StoredCase]) -> Result<Self> {
        let _step = Step::start("checking the reference on the stored cases");
        let mut runner = Runner::start(&programs.helpers.builder.workspace.cache_dir)?;
        let mut has_other_layout = helper.file.provider == Provider::Collection;
        for StoredCase { name, case } in stored {
            runner.write(INPUT, case.input.as_bytes())?;
            let judged =
                programs.built.judge(&mut runner, &helper.launch(), case.answer.as_deref());
            let judged = judged.with_context(|| format!("{} on the case {name}", helper.file))?;
            if matches!(judged.run.exceeded, Some(Limit::Time | Limit::Memory)) {
                report::warn(&format!(
                    "{} {} on the case {name}, so it is not checked on that case or on longer ones",
                    helper.file,
                    judged.run.ending()
                ));
                break;
            }
            if differs_in_layout_only(&judged) {
                has_other_layout = true;
            } else if judged.verdict.is_failure() {
                bail!(describe_failure(&helper, name, &judged));
            }
        }
        Ok(Reference { helper, has_other_layout })
    }

    /// Says whether the user chose it, rather than the collection.
    pub fn is_own(&self) -> bool {
        self.helper.file.provider == Provider::User
    }
}

fn describe_failure(helper: &Helper, case_name: &str, judged: &Judgement) -> String {
    let evidence = if judged.run.succeeded() {
        verdicts::evidence(judged).without_colours()
    } else {
        complaint(helper, &judged.run)
    };
    format!(
        "{} fails the case {case_name} ({}), so it cannot judge the solution\n{evidence}",
        helper.file,
        judged.verdict.code()
    )
}
