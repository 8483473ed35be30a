//! A problem's solution, built and ready to be judged by that problem's rules.

use crate::builder::{BuildError, Builder, Program};
use crate::helper::{Helper, HelperBuilder, Provider, RefereeFiles, collection};
use crate::judge::compare::Leniency;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{JudgeError, Judgement, Limits, Referee, RefereeFailed, Rule};
use crate::problem::Problem;
use crate::problem::settings::Judging;
use crate::report::{streams, verdicts};
use crate::toolchain::compile::Profile;
use anyhow::{Result, anyhow};

pub struct BuiltSolution {
    pub solution: Program,
    pub limits: Limits,
    referee: Option<(Referee, Helper)>,
    leniency: Leniency,
    /// This is true for a special judge whose checker may be in a collection that is not there.
    /// An output that differs from the answer then gets no verdict.
    lacks_checker: bool,
}

impl BuiltSolution {
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let settings = &problem.settings;
        let (solution, referee) = std::thread::scope(|scope| {
            let referee = scope.spawn(|| build_referee(HelperBuilder { builder, problem }));
            (builder.solution(problem, profile), referee.join())
        });
        Ok(BuiltSolution {
            solution: solution?,
            limits: settings.limits,
            referee: referee.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            leniency: leniency(problem),
            lacks_checker: settings.special_judge == Some(true)
                && settings.judging.is_plain()
                && collection::missing_folder(builder.workspace).is_some(),
        })
    }

    /// Returns the command that starts the solution as the judge would.
    pub fn launch(&self) -> Launch {
        Launch::new(&self.solution.executable, self.limits)
    }

    pub fn uses_collection_checker(&self) -> bool {
        self.referee.as_ref().is_some_and(|(_, one)| one.file.provider == Provider::Collection)
    }

    /// Says how the cases are judged, where the problem's own settings do not show that.
    pub fn note(&self) -> Option<String> {
        if self.lacks_checker {
            let note = "the collection is not there, so an output that differs is not judged";
            return Some(note.to_owned());
        }
        match &self.referee {
            Some((_, checker)) if self.uses_collection_checker() => {
                Some(format!("using {}", checker.file))
            }
            _ => None,
        }
    }

    /// Runs one of the solution's builds, or a reference, on the runner's input.
    pub fn judge(
        &self,
        runner: &mut Runner,
        launch: &Launch,
        answer: Option<&str>,
    ) -> Result<Judgement> {
        let rule = match &self.referee {
            Some((Referee::Checker, checker)) => Rule::Checker(checker.launch()),
            Some((Referee::Interactor, interactor)) => Rule::Interactor(interactor.launch()),
            None => Rule::Compare(self.leniency),
        };
        match rule.judge(runner, launch, answer.map(str::as_bytes)) {
            Ok(judged) if self.lacks_checker && judged.verdict.is_failure() => {
                Ok(Judgement::of_run(judged.run))
            }
            Ok(judged) => Ok(judged),
            Err(JudgeError::Referee(failed)) => Err(self.describe(&failed)),
            Err(JudgeError::Tool(error)) => Err(error),
        }
    }

    fn describe(&self, failed: &RefereeFailed) -> anyhow::Error {
        let Some((_, referee)) = &self.referee else {
            return anyhow!(verdicts::referee_failure(failed, ""));
        };
        let stderr_tail = streams::helper_stderr_tail(&failed.run.stderr, referee);
        anyhow!("{}: {}", referee.file.shown_path, verdicts::referee_failure(failed, &stderr_tail))
    }
}

fn build_referee(helpers: HelperBuilder) -> Result<Option<(Referee, Helper)>> {
    let files = RefereeFiles::find(helpers.builder.workspace, helpers.problem)?;
    if let Some(file) = &files.interactor {
        return Ok(Some((Referee::Interactor, helpers.build(file)?)));
    }
    if let Some(file) = &files.checker {
        return Ok(Some((Referee::Checker, helpers.build(file)?)));
    }
    Ok(None)
}

fn leniency(problem: &Problem) -> Leniency {
    let mut leniency =
        Leniency { tolerance: None, case: false, layout: !problem.site().layout_matters };
    if let Judging::Compare { float_tolerance, ignore_case } = problem.settings.judging {
        leniency.tolerance = float_tolerance;
        leniency.case = ignore_case;
    }
    leniency
}
