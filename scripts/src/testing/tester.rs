//! Builds one problem, and judges and shows it case by case.

use super::details::{CaseDetails, STDERR};
use super::hotspots;
use super::parallel::{MachineShare, SharedMachine};
use super::solution::BuiltSolution;
use crate::builder::{BuildError, Builder};
use crate::judge::protocol::{Limit, Run};
use crate::judge::runner::Runner;
use crate::judge::{Doubt, INPUT, Judgement, Verdict};
use crate::problem::Problem;
use crate::problem::cases::{Case, CaseFiles};
use crate::report::verdicts::{self, CaseTable};
use crate::report::{self, Text, hints, totals};
use crate::terminal::Step;
use crate::toolchain::compile::{Profile, Variant};
use anyhow::{Context, Result};
use std::time::Duration;

/// Later failures get only their row, so that the first one stays on the screen.
const FAILURES_EXPLAINED: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    Brief,
    Verbose,
}

#[derive(Clone, Copy)]
pub struct Tester<'a> {
    pub builder: &'a Builder<'a>,
    pub profile: Profile,
    pub verbosity: Verbosity,
    /// This is set while other problems are tested at the same time.
    pub machine: Option<&'a SharedMachine>,
}

/// This holds a problem's solution, and the results of the cases that it has run so far.
pub struct Tested {
    pub built: BuiltSolution,
    pub runner: Runner,
    pub cases: Vec<TestedCase>,
    /// Finding the slow or large lines takes seconds, so it is done for one case only.
    has_shown_hotspots: bool,
}

pub struct TestedCase {
    pub files: CaseFiles,
    pub verdict: Verdict,
    pub doubt: Option<Doubt>,
    pub run: Run,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Passed,
    /// Nothing failed, but no answer was checked.
    NotChecked,
    Failed,
}

impl Tested {
    pub fn standing(&self) -> Standing {
        if self.failures() > 0 {
            Standing::Failed
        } else if self.cases.iter().any(|case| case.verdict == Verdict::Accepted) {
            Standing::Passed
        } else {
            Standing::NotChecked
        }
    }

    fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict.is_failure()).count()
    }
}

/// Tells whether a run came so near its time limit, or past it, that the judge's build must decide.
/// An incremental build is optimised in small pieces, so it can be slower or faster than that one.
pub fn needs_judges_build(run: &Run, limit: Duration) -> bool {
    matches!(run.exceeded, None | Some(Limit::Time)) && run.cpu + run.idle > limit * 2 / 3
}

impl Tester<'_> {
    /// Gives the report to `print` piece by piece. A compile error is returned, and not printed.
    pub fn test(
        &self,
        problem: &Problem,
        cases: Vec<CaseFiles>,
        print: &mut dyn FnMut(Text),
    ) -> Result<Tested, BuildError> {
        let mut share = self.machine.map(SharedMachine::share);
        let mut tested = self.build(problem)?;
        report::warn_about(&tested.built.solution);
        if self.verbosity == Verbosity::Verbose {
            print(verdicts::judging_note(&tested.built.solution.bundle.summary()));
        }
        if let Some(note) = tested.built.note() {
            print(verdicts::judging_note(&note));
        }

        let table = CaseTable::new(cases.iter().map(|case| case.name.as_str()));
        for files in cases {
            let _step = self.step(&format!("running {}", files.name));
            let context = || format!("case {}", files.name);
            let case = files.read()?;
            let judged = self.judge(&mut tested, &case, share.as_mut()).with_context(context)?;
            if self.verbosity == Verbosity::Brief && !judged.verdict.is_failure() {
                print(table.row_with_stderr_note(&files.name, &judged));
            } else {
                print(table.row(&files.name, &judged));
            }
            self.explain(problem, &mut tested, &case, &judged, print).with_context(context)?;
            let Judgement { verdict, doubt, run, .. } = judged;
            tested.cases.push(TestedCase { files, verdict, doubt, run });
        }
        let all_verdicts: Vec<Verdict> = tested.cases.iter().map(|case| case.verdict).collect();
        print(totals::cases(&all_verdicts));
        Ok(tested)
    }

    /// Shows progress, unless several problems are being tested, which share one progress line.
    fn step(&self, message: &str) -> Option<Step> {
        if self.machine.is_some() { None } else { Some(Step::start(message)) }
    }

    fn build(&self, problem: &Problem) -> Result<Tested, BuildError> {
        let _step = self.step("compiling");
        let runner = Runner::start(&self.builder.workspace.cache_dir)?;
        let built = BuiltSolution::build(self.builder, problem, self.profile)?;
        Ok(Tested { built, runner, cases: Vec::new(), has_shown_hotspots: false })
    }

    fn judge(
        &self,
        tested: &mut Tested,
        case: &Case,
        share: Option<&mut MachineShare>,
    ) -> Result<Judgement> {
        let Tested { built, runner, .. } = tested;
        let mut launch = built.launch();
        if self.verbosity == Verbosity::Verbose {
            launch.stderr_copy = Some(runner.path(STDERR));
        }
        runner.write(INPUT, case.input.as_bytes())?;
        let mut judged = built.judge(runner, &launch, case.answer.as_deref())?;
        if needs_judges_build(&judged.run, built.limits.time) {
            let judges_build = self.builder.variant(&built.solution, Variant::FromScratch)?;
            if judges_build != launch.program {
                // The later cases use it too.
                built.solution.executable = judges_build.clone();
                launch.program = judges_build;
                judged = built.judge(runner, &launch, case.answer.as_deref())?;
            }
        }
        // Other programs share the caches and the cores, which raises even CPU time.
        if judged.verdict == Verdict::TimeLimit
            && let Some(share) = share
        {
            return share.alone(|| built.judge(runner, &launch, case.answer.as_deref()));
        }
        Ok(judged)
    }

    fn explain(
        &self,
        problem: &Problem,
        tested: &mut Tested,
        case: &Case,
        judged: &Judgement,
        print: &mut dyn FnMut(Text),
    ) -> Result<()> {
        let is_late_failure =
            judged.verdict.is_failure() && tested.failures() >= FAILURES_EXPLAINED;
        let mut details =
            CaseDetails { built: &tested.built, runner: &mut tested.runner, case, judged };
        if self.verbosity == Verbosity::Verbose {
            details.print_in_full(self.builder, print)?;
        } else if !is_late_failure {
            print(details.in_brief()?);
        }
        if !is_late_failure {
            print(hints::for_failure(judged, problem));
        }
        if !tested.has_shown_hotspots && hotspots::applies_to(judged) {
            let _step = self.step("looking for the lines that cause this");
            print(hotspots::explain(self.builder, &tested.built, case.input.as_bytes(), judged));
            tested.has_shown_hotspots = true;
        }
        if let Some(doubt) = judged.doubt
            && tested.cases.iter().all(|earlier| earlier.doubt.is_none())
        {
            print(hints::for_doubt(doubt, problem));
        }
        Ok(())
    }
}
