//! A problem's solution, built and ready to be judged by that problem's rules.

use crate::builder::{BuildError, Builder, Program};
use crate::judge::compare::Leniency;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{JudgeError, Judgement, Limits, Referee, RefereeFailed, Rule};
use crate::problem::Problem;
use crate::report::{streams, verdicts};
use crate::toolchain::compile::Profile;
use anyhow::{Result, anyhow};

pub struct BuiltSolution {
    pub solution: Program,
    pub limits: Limits,
    referee: Option<(Referee, Program)>,
    leniency: Leniency,
}

impl BuiltSolution {
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let settings = &problem.settings;
        let solution = builder.solution(problem, profile)?;
        let referees =
            [(Referee::Interactor, &settings.interactor), (Referee::Checker, &settings.checker)];
        let referee = referees.into_iter().find_map(|(referee, file)| {
            let built = builder.helper(problem, referee.title(), file.as_ref()?);
            Some(built.map(|program| (referee, program)))
        });
        let leniency = Leniency {
            tolerance: settings.float_tolerance,
            case: settings.ignore_case,
            layout: !problem.site().layout_matters,
        };
        Ok(BuiltSolution {
            solution,
            limits: settings.limits,
            referee: referee.transpose()?,
            leniency,
        })
    }

    /// The solution, as the judge would run it.
    pub fn launch(&self) -> Launch {
        Launch::new(&self.solution.executable, self.limits)
    }

    /// Runs one of the solution's builds on the runner's input.
    pub fn judge(
        &self,
        runner: &mut Runner,
        launch: &Launch,
        answer: Option<&str>,
    ) -> Result<Judgement> {
        let launch_of =
            |referee: &Program| Launch::new(&referee.executable, self.limits.for_helpers());
        let rule = match &self.referee {
            Some((Referee::Checker, checker)) => Rule::Checker(launch_of(checker)),
            Some((Referee::Interactor, interactor)) => Rule::Interactor(launch_of(interactor)),
            None => Rule::Compare(self.leniency),
        };
        match rule.judge(runner, launch, answer.map(str::as_bytes)) {
            Ok(judged) => Ok(judged),
            Err(JudgeError::Referee(failed)) => Err(self.describe(&failed)),
            Err(JudgeError::Tool(error)) => Err(error),
        }
    }

    fn describe(&self, failed: &RefereeFailed) -> anyhow::Error {
        let stderr_tail = match &self.referee {
            Some((_, referee)) => streams::stderr_tail(&failed.run.stderr, &referee.bundle),
            None => String::new(),
        };
        anyhow!(verdicts::referee_failure(failed, &stderr_tail))
    }
}
