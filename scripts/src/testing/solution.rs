//! A problem's solution, built and ready to be judged by that problem's rules.

use super::parallel::joined;
use crate::builder::{BuildError, Builder, Program};
use crate::helper::{Helper, HelperBuilder, Provider, RefereeFiles, collection};
use crate::judge::compare::Leniency;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{Evidence, JudgeError, Judgement, Limits, Referee, RefereeFailed, Rule};
use crate::problem::Problem;
use crate::problem::settings::Judging;
use crate::report::{streams, verdicts};
use crate::toolchain::compile::Profile;
use anyhow::{Result, anyhow};

pub struct BuiltSolution {
    pub solution: Program,
    pub limits: Limits,
    checker: Option<Helper>,
    interactor: Option<Helper>,
    leniency: Leniency,
    /// This is true for a special judge whose checker may be in a collection that is not there.
    /// An output that differs from the answer then gets no verdict.
    pub lacks_checker: bool,
}

impl BuiltSolution {
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let settings = &problem.settings;
        let (solution, referees) = std::thread::scope(|scope| {
            let referees = scope.spawn(|| build_referees(HelperBuilder { builder, problem }));
            (builder.solution(problem, profile), joined(referees))
        });
        let solution = solution?;
        let BuiltReferees { checker, interactor } = referees?;
        Ok(BuiltSolution {
            solution,
            limits: settings.limits,
            checker,
            interactor,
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
        self.checker.as_ref().is_some_and(|checker| checker.file.provider == Provider::Collection)
    }

    /// Says how the cases are judged, where the problem's own settings do not show that.
    pub fn note(&self) -> Option<String> {
        if self.lacks_checker {
            let note = "the collection is not there, so an output that differs is not judged";
            return Some(note.to_owned());
        }
        match &self.checker {
            Some(checker) if self.uses_collection_checker() => {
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
        match self.rule().judge(runner, launch, answer.map(str::as_bytes)) {
            Ok(judged)
                if self.lacks_checker && matches!(judged.evidence, Evidence::Difference(_)) =>
            {
                Ok(Judgement::of_run(judged.run))
            }
            Ok(judged) => Ok(judged),
            Err(JudgeError::Referee(failed)) => Err(self.describe(&failed)),
            Err(JudgeError::Tool(error)) => Err(error),
        }
    }

    fn rule(&self) -> Rule {
        let checker = self.checker.as_ref().map(Helper::launch);
        match (&self.interactor, checker) {
            (Some(interactor), checker) => {
                Rule::Interactor { interactor: interactor.launch(), checker }
            }
            (None, Some(checker)) if self.uses_collection_checker() => {
                Rule::CheckerOfTrimmedText(checker)
            }
            (None, Some(checker)) => Rule::Checker(checker),
            (None, None) => Rule::Compare(self.leniency),
        }
    }

    fn describe(&self, failed: &RefereeFailed) -> anyhow::Error {
        let referee = match failed.referee {
            Referee::Checker => &self.checker,
            Referee::Interactor => &self.interactor,
        };
        let Some(referee) = referee else {
            return anyhow!(verdicts::referee_failure(failed, ""));
        };
        let stderr_tail = streams::helper_stderr_tail(&failed.run.stderr, referee);
        anyhow!("{}: {}", referee.file.shown_path, verdicts::referee_failure(failed, &stderr_tail))
    }
}

#[derive(Default)]
struct BuiltReferees {
    checker: Option<Helper>,
    interactor: Option<Helper>,
}

fn build_referees(helpers: HelperBuilder) -> Result<BuiltReferees> {
    let files = RefereeFiles::find(helpers.builder.workspace, helpers.problem)?;
    let mut referees = BuiltReferees::default();
    if let Some(file) = &files.interactor {
        referees.interactor = Some(helpers.build(file)?);
    }
    if let Some(file) = &files.checker {
        referees.checker = Some(helpers.build(file)?);
    }
    Ok(referees)
}

fn leniency(problem: &Problem) -> Leniency {
    let mut leniency = Leniency::with_spacing(problem.site().spacing);
    if let Judging::Compare { float_tolerance, ignore_case } = problem.settings.judging {
        leniency.tolerance = float_tolerance;
        leniency.case = ignore_case;
    }
    leniency
}
