//! Builds one problem, and judges and shows it case by case.

use crate::builder::{BuildError, Builder};
use crate::judge::protocol::{Launch, Probe, Run};
use crate::judge::runner::Runner;
use crate::judge::{INPUT, Judgement, OUTPUT, Verdict};
use crate::problem::Problem;
use crate::problem::cases::{Case, CaseFiles};
use crate::report::{self, Text, streams, verdicts};
use crate::terminal::Step;
use crate::testing::solution::BuiltSolution;
use crate::toolchain::compile::{Profile, Variant};
use anyhow::{Context, Result};
use std::sync::{PoisonError, RwLock};

/// Later failures get only their line, so that the first stays on the screen.
const FAILURES_EXPLAINED: usize = 5;
/// In the runner's folder.
const STDERR: &str = "stderr";

#[derive(Clone, Copy)]
pub struct Tester<'a> {
    pub builder: &'a Builder<'a>,
    pub profile: Profile,
    pub is_verbose: bool,
    /// When problems are tested side by side: shared for work, exclusive to confirm a TLE.
    pub machine: Option<&'a RwLock<()>>,
}

pub struct Tested {
    pub contestant: BuiltSolution,
    pub runner: Runner,
    pub cases: Vec<TestedCase>,
}

pub struct TestedCase {
    pub files: CaseFiles,
    pub verdict: Verdict,
    pub run: Run,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Passed,
    /// Nothing failed, but no case has an answer.
    NotChecked,
    Failed,
}

impl Tested {
    pub fn standing(&self) -> Standing {
        let mut verdicts = self.cases.iter().map(|case| case.verdict);
        if verdicts.clone().any(Verdict::is_failure) {
            Standing::Failed
        } else if verdicts.any(|verdict| verdict == Verdict::Accepted) {
            Standing::Passed
        } else {
            Standing::NotChecked
        }
    }
}

impl Tester<'_> {
    /// `None` after a compile error.
    pub fn test(
        &self,
        problem: &Problem,
        cases: Vec<CaseFiles>,
        print: &mut dyn FnMut(Text),
    ) -> Result<Option<Tested>> {
        let share =
            || self.machine.map(|machine| machine.read().unwrap_or_else(PoisonError::into_inner));
        let mut shared = share();
        let step = |message| self.machine.is_none().then(|| Step::start(message));
        let compiling = step("compiling".to_owned());
        let runner = Runner::start(&self.builder.workspace.cache_dir)?;
        let contestant = match BuiltSolution::build(self.builder, problem, self.profile) {
            Ok(contestant) => contestant,
            Err(BuildError::Tool(error)) => return Err(error),
            Err(BuildError::Compile(messages)) => {
                print(verdicts::compile_error(&messages));
                return Ok(None);
            }
        };
        drop(compiling);
        report::warn_about(&contestant.solution);
        if let Some(note) = contestant.note() {
            print(verdicts::judging_note(&note));
        }

        let stderr_copy = self.is_verbose.then(|| runner.path(STDERR));
        let launch = Launch { stderr_copy, ..contestant.launch() };
        let table = verdicts::CaseTable::new(cases.iter().map(|case| case.name.as_str()));
        let (mut tested, mut failures) = (Tested { contestant, runner, cases: Vec::new() }, 0);
        for files in cases {
            let _running = step(format!("running {}", files.name));
            let (case, context) = (files.read()?, || format!("case {}", files.name));
            let Tested { contestant, runner, .. } = &mut tested;
            runner.write(INPUT, case.input.as_bytes())?;
            let mut judge =
                || contestant.judge(runner, &launch, case.answer.as_deref()).with_context(context);
            let mut judged = judge()?;
            // Neighbours share caches and cores, which inflates even CPU time.
            if let Some(machine) = self.machine.filter(|_| judged.verdict == Verdict::TimeLimit) {
                drop(shared.take());
                let alone = machine.write();
                judged = judge()?;
                drop(alone);
                shared = share();
            }
            failures += usize::from(judged.verdict.is_failure());
            let hides_stderr = !self.is_verbose && !judged.verdict.is_failure();
            if hides_stderr {
                print(table.row_with_stderr_note(&files.name, &judged));
            } else {
                print(table.row(&files.name, &judged));
            }
            if self.is_verbose {
                self.show_all(&mut tested, &case, &judged, print).with_context(context)?;
            } else if !judged.verdict.is_failure() || failures <= FAILURES_EXPLAINED {
                print(in_brief(&tested, &case, &judged)?);
            }
            if failures <= FAILURES_EXPLAINED {
                print(verdicts::tolerance_hint(&judged, problem));
            }
            tested.cases.push(TestedCase { files, verdict: judged.verdict, run: judged.run });
        }
        let all_verdicts: Vec<Verdict> = tested.cases.iter().map(|case| case.verdict).collect();
        print(report::totals::cases(&all_verdicts));
        Ok(Some(tested))
    }

    fn show_all(
        &self,
        Tested { contestant, runner, .. }: &mut Tested,
        case: &Case,
        judged: &Judgement,
        print: &mut dyn FnMut(Text),
    ) -> Result<()> {
        let (bundle, stderr) = (&contestant.solution.bundle, runner.path(STDERR));
        if judged.verdict.is_failure() {
            print(verdicts::excerpt("input", &case.input));
        }
        print(verdicts::evidence(judged));
        if judged.verdict == Verdict::Unchecked {
            streams::whole("output", &runner.path(OUTPUT), bundle, print)?;
        }
        if !judged.run.stderr.is_empty() {
            streams::whole("standard error", &stderr, bundle, print)?;
        }
        if judged.run.panicked() {
            // In a run of its own, as a backtrace takes time and tens of megabytes.
            let _step = Step::start("taking a backtrace");
            let traceable = self.builder.variant(&contestant.solution, Variant::Backtrace)?;
            let launch = Launch {
                probe: Some(Probe::Backtrace),
                stderr_copy: Some(stderr.clone()),
                ..Launch::new(&traceable, contestant.limits.for_helpers())
            };
            contestant.judge(runner, &launch, None)?;
            print(report::backtrace::own_callers(&stderr, bundle)?);
        }
        Ok(())
    }
}

fn in_brief(tested: &Tested, case: &Case, judged: &Judgement) -> Result<Text> {
    Ok(match judged.verdict {
        Verdict::Accepted => Text::default(),
        Verdict::Unchecked => verdicts::unchecked_output(&tested.runner.read(OUTPUT)?),
        _ => {
            let mut text = verdicts::excerpt("input", &case.input);
            text.append(verdicts::explanation(judged, &tested.contestant.solution.bundle));
            text
        }
    })
}
