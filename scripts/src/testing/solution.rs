//! A problem's solution, built and ready to be judged by that problem's rules.

use super::parallel::joined;
use crate::builder::{BuildError, Builder, Program};
use crate::helper::{Helper, HelperBuilder, Provider, RefereeFiles, collection};
use crate::judge::compare::Leniency;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{
    Checker, CheckerFault, Doubt, Evidence, INPUT, JudgeError, Judgement, Limits, Referee,
    RefereeFailed, Rule,
};
use crate::problem::Problem;
use crate::problem::settings::Judging;
use crate::report::{streams, verdicts};
use crate::toolchain::compile::Profile;
use anyhow::Result;
use std::fmt;

const CHECKER_CONVENTION: &str = "a checker is started as `checker INPUT OUTPUT ANSWER`, and must \
    exit with 0 for a right output and with 1 for a wrong one, as in testlib";

pub struct BuiltSolution {
    pub solution: Program,
    pub limits: Limits,
    checker: Option<Helper>,
    interactor: Option<Helper>,
    rule: Rule,
    /// This is true for a special judge whose checker is in a collection, and is not there or cannot
    /// be built. An output that differs from the answer then gets no verdict.
    pub lacks_checker: bool,
}

/// A checker or an interactor is at fault, so a case got no verdict.
#[derive(Debug)]
pub struct RefereeError(String);

impl fmt::Display for RefereeError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for RefereeError {}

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
        let mut solution = solution?;
        let referees = referees?;
        let rule = rule(problem, &referees);
        let BuiltReferees { checker, interactor, unbuilt_checker } = referees;
        let mut lacks_checker = settings.special_judge == Some(true)
            && settings.judging.is_plain()
            && collection::missing_folder(builder.workspace).is_some();
        if let Some(error) = unbuilt_checker {
            solution.warnings.push(format!("{error:#}"));
            lacks_checker = true;
        }
        Ok(BuiltSolution {
            solution,
            limits: settings.limits,
            checker,
            interactor,
            rule,
            lacks_checker,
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
            let note =
                "the collection's checker is not there, so an output that differs is not judged";
            return Some(note.to_owned());
        }
        match &self.checker {
            Some(checker) if self.uses_collection_checker() => {
                Some(format!("using {}", checker.file))
            }
            _ => None,
        }
    }

    /// Runs one of the solution's builds, or a reference, on the runner's input. A checker is tested
    /// on the first answer that it gets, and one that fails gives a [`RefereeError`].
    pub fn judge(
        &self,
        runner: &mut Runner,
        launch: &Launch,
        answer: Option<&str>,
    ) -> Result<Judgement> {
        self.judge_with_stdin(runner, launch, INPUT, answer)
    }

    /// Works like [`judge`](Self::judge), but the program reads the runner's file `stdin`.
    pub fn judge_with_stdin(
        &self,
        runner: &mut Runner,
        launch: &Launch,
        stdin: &str,
        answer: Option<&str>,
    ) -> Result<Judgement> {
        let message = match self.rule.judge(runner, launch, stdin, answer.map(str::as_bytes)) {
            Ok(judged)
                if self.lacks_checker && matches!(judged.evidence, Evidence::Difference(_)) =>
            {
                return Ok(Judgement {
                    doubt: Some(Doubt::NoChecker),
                    ..Judgement::of_run(judged.run)
                });
            }
            Ok(judged) => return Ok(judged),
            Err(JudgeError::Tool(error)) => return Err(error),
            Err(JudgeError::Referee(failed)) => self.describe_failure(&failed),
            Err(JudgeError::UntrustedChecker(fault)) => self.describe_fault(*fault),
        };
        Err(RefereeError(message).into())
    }

    fn referee(&self, referee: Referee) -> &Helper {
        let helper = match referee {
            Referee::Checker => &self.checker,
            Referee::Interactor => &self.interactor,
        };
        helper.as_ref().expect("a referee that has run was built")
    }

    fn describe_failure(&self, failed: &RefereeFailed) -> String {
        let referee = self.referee(failed.referee);
        let stderr_tail = streams::helper_stderr_tail(&failed.run.stderr, referee);
        format!("{}: {}", referee.file.shown_path, verdicts::referee_failure(failed, &stderr_tail))
    }

    fn describe_fault(&self, fault: CheckerFault) -> String {
        let checker = &self.referee(Referee::Checker).file;
        match fault {
            CheckerFault::RejectsAnswer(run) => format!(
                "{checker} does not accept the answer itself as an output, so one of the two is wrong\n\
                 {}\n{CHECKER_CONVENTION}\n\
                 if your answers are not meant to be outputs, set `trust-checker = true`",
                self.describe_failure(&RefereeFailed {
                    referee: Referee::Checker,
                    run,
                    transcript: None
                })
            ),
            CheckerFault::JudgesAnswerFile => format!(
                "{checker} judges the answer in place of the output; Baekjoon's own checkers take \
                 these two files in the other order, so swap them\n{CHECKER_CONVENTION}"
            ),
            CheckerFault::AcceptsAnything => format!(
                "{checker} accepts plainly wrong outputs, so its verdicts mean nothing\n\
                 {CHECKER_CONVENTION}; a score that it prints does not count\n\
                 if every output is right, set `trust-checker = true`"
            ),
        }
    }
}

#[derive(Default)]
struct BuiltReferees {
    checker: Option<Helper>,
    interactor: Option<Helper>,
    /// This says why the collection's checker cannot be built. The user cannot be asked to mend it.
    unbuilt_checker: Option<anyhow::Error>,
}

fn build_referees(helpers: HelperBuilder) -> Result<BuiltReferees> {
    let files = RefereeFiles::find(helpers.builder.workspace, helpers.problem)?;
    let mut referees = BuiltReferees::default();
    if let Some(file) = &files.interactor {
        referees.interactor = Some(helpers.build(file)?);
    }
    if let Some(file) = &files.checker {
        match helpers.build(file) {
            Ok(checker) => referees.checker = Some(checker),
            Err(error) if file.provider == Provider::Collection => {
                referees.unbuilt_checker = Some(error);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(referees)
}

fn rule(problem: &Problem, referees: &BuiltReferees) -> Rule {
    let checker = referees.checker.as_ref().map(|helper| checker(problem, helper));
    match (&referees.interactor, checker) {
        (Some(interactor), checker) => {
            Rule::Interactor { interactor: interactor.launch(), checker }
        }
        (None, Some(checker)) => Rule::Checker(checker),
        (None, None) => Rule::Compare(leniency(problem)),
    }
}

fn checker(problem: &Problem, helper: &Helper) -> Checker {
    let mut checker = Checker::new(helper.launch());
    checker.needs_trimmed_text = helper.file.provider == Provider::Collection;
    if problem.settings.trust_checker {
        checker.trust();
    }
    checker
}

fn leniency(problem: &Problem) -> Leniency {
    let mut leniency = Leniency::with_spacing(problem.site().spacing);
    if let Judging::Compare { tolerance, ignore_case } = problem.settings.judging {
        leniency.tolerance = tolerance;
        leniency.case = ignore_case;
    }
    leniency
}
