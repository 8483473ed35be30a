//! A problem's solution, built and ready to be judged by that problem's rules.

use crate::builder::{Builder, Program};
use crate::judge::compile::Flavour;
use crate::judge::runner::Runner;
use crate::judge::{CheckerFailed, Judge, Judgement, Limits, Rule};
use crate::problem::Problem;
use crate::report::verdicts;
use anyhow::{Result, anyhow};

pub struct Contestant {
    pub solution: Program,
    pub limits: Limits,
    checker: Option<Program>,
    float_tolerance: Option<f64>,
}

impl Contestant {
    pub fn build(builder: &Builder, problem: &Problem, flavour: Flavour) -> Result<Self> {
        let settings = &problem.settings;
        let solution = builder.solution(problem, flavour)?;
        let checker = settings
            .checker
            .as_ref()
            .map(|file| builder.helper(problem, "checker", file))
            .transpose()?;
        Ok(Contestant {
            solution,
            limits: settings.limits,
            checker,
            float_tolerance: settings.float_tolerance,
        })
    }

    /// Runs the solution on the runner's input.
    pub fn judge(&self, runner: &mut Runner, answer: &[u8]) -> Result<Judgement> {
        let rule = match &self.checker {
            Some(checker) => Rule::Checker(&checker.executable),
            None => self.float_tolerance.map_or(Rule::Exact, Rule::Tolerance),
        };
        let judged =
            Judge { limits: self.limits, rule }.judge(runner, &self.solution.executable, answer);
        judged.map_err(|error| match (error.downcast_ref::<CheckerFailed>(), &self.checker) {
            (Some(failed), Some(checker)) => {
                anyhow!("{failed}\n{}", verdicts::stderr_tail(&failed.0.stderr, &checker.bundle))
            }
            _ => error,
        })
    }
}
