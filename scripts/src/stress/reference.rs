//! Holds a reference to the stored cases, so that its mistakes are not blamed on the solution.

use super::complaint::complaint;
use super::plan::StressPlan;
use super::programs::Programs;
use crate::helper::collection::FixedContent;
use crate::helper::{Helper, HelperFile, Provider};
use crate::judge::protocol::Limit;
use crate::judge::runner::Runner;
use crate::judge::{Evidence, INPUT, Judgement, Verdict};
use crate::problem::cases::{self, Case};
use crate::report::{self, verdicts};
use crate::terminal::Step;
use crate::text;
use anyhow::{Context, Result, anyhow, bail};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

/// A reference that has passed the stored cases.
pub struct Reference {
    pub helper: Helper,
    /// If this is true, its spaces and line breaks say nothing about the solution's. A judge often
    /// accepts several layouts, and the author of a reference may have chosen any of them.
    has_other_layout: bool,
}

impl Reference {
    /// Says whether the user chose it, rather than the collection.
    pub fn is_own(&self) -> bool {
        self.helper.file.provider == Provider::User
    }

    /// Says whether a judgement against this reference's answer is no failure after all.
    pub fn forgives(&self, judged: &Judgement) -> bool {
        self.has_other_layout && differs_in_layout_only(judged)
    }
}

pub fn differs_in_layout_only(judged: &Judgement) -> bool {
    judged.verdict == Verdict::PresentationError
        && matches!(judged.evidence, Evidence::Difference(_))
}

struct StoredCase {
    name: String,
    case: Case,
}

/// Builds and checks each of a plan's references once, when it is first needed.
pub struct References<'a> {
    programs: &'a Programs<'a>,
    stored: Vec<StoredCase>,
    /// The error is kept as text, so that it can be given more than once.
    checked: HashMap<PathBuf, OnceLock<Result<Reference, String>>>,
}

impl<'a> References<'a> {
    pub fn new(programs: &'a Programs<'a>, plan: &StressPlan) -> Result<Self> {
        let mut checked = HashMap::new();
        for file in plan.references.iter().chain(&plan.large_references) {
            checked.insert(file.path.clone(), OnceLock::new());
        }
        let stored = if checked.is_empty() { Vec::new() } else { stored_cases(programs, plan)? };
        Ok(References { programs, stored, checked })
    }

    /// Fails if the reference cannot be built, or if it fails a stored case.
    pub fn get(&self, file: &HelperFile) -> Result<&Reference> {
        let check = || self.check(file).map_err(|error| format!("{error:#}"));
        match self.checked[&file.path].get_or_init(check) {
            Ok(reference) => Ok(reference),
            Err(message) => Err(anyhow!(message.clone())),
        }
    }

    /// A plain reference is allowed to be too slow for the large cases.
    fn check(&self, file: &HelperFile) -> Result<Reference> {
        let helper = self.programs.helpers.build(file)?;
        let _step = Step::start("checking the reference on the stored cases");
        let mut runner = Runner::start(self.programs.cache_dir())?;
        let mut has_other_layout = file.provider == Provider::Collection;
        for StoredCase { name, case } in &self.stored {
            runner.write(INPUT, case.input.as_bytes())?;
            let judged =
                self.programs.built.judge(&mut runner, &helper.launch(), case.answer.as_deref());
            let judged = judged.with_context(|| format!("{file} on the case {name}"))?;
            if matches!(judged.run.exceeded, Some(Limit::Time | Limit::Memory)) {
                report::warn(&format!(
                    "{file} {} on the case {name}, so it is not checked on that case or on longer ones",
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
}

/// Reads the problem's and the collection's cases that have an answer, the shortest first.
fn stored_cases(programs: &Programs, plan: &StressPlan) -> Result<Vec<StoredCase>> {
    let mut stored = Vec::new();
    for files in cases::all_in(&programs.helpers.problem.samples_dir())? {
        stored.push(StoredCase { case: files.read()?, name: files.name });
    }
    for fixed in &plan.fixed_inputs {
        if let (FixedContent::File(input), Some(answer)) = (&fixed.content, &fixed.answer_file) {
            let case = Case::new(text::read(input)?, text::read(answer)?);
            stored.push(StoredCase { name: fixed.shown_path.clone(), case });
        }
    }
    stored.retain(|stored| stored.case.answer.is_some());
    stored.retain(|stored| stored.case.input.len() <= plan.longest_case_for_references);
    stored.sort_by_key(|stored| stored.case.input.len());
    Ok(stored)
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
