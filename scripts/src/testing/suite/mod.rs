//! Tests the problems that one `test` command names.

mod targets;

pub use targets::TestTargets;

use super::parallel::{self, SharedMachine};
use super::tester::{Standing, Tested, Tester, Verbosity};
use crate::builder::BuildError;
use crate::files;
use crate::judge::Doubt;
use crate::problem::cases::{self, CaseFiles};
use crate::problem::{Problem, Source};
use crate::report::{self, Text, totals, verdicts};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Suite<'a> {
    pub tester: Tester<'a>,
    pub targets: &'a TestTargets,
    /// The cases come from this folder, and not from the problem's own.
    pub cases_dir: Option<&'a Path>,
    /// If this is not empty, only the cases with these names or paths are run.
    pub named_cases: &'a [PathBuf],
    /// A problem without an answer to check is only compiled, and is no error.
    pub allows_no_cases: bool,
}

/// The results are ordered from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SuiteResult {
    Passed,
    SolutionFailed,
    /// Some problem could not be tested. The reason has been printed.
    ToolFailed,
}

enum ProblemResult {
    Tested(Standing),
    /// The problem uses none of the library's files that the user named.
    Skipped,
}

impl Suite<'_> {
    /// Tests each problem and prints the report. It goes on past a problem that fails.
    pub fn run(&self) -> Result<SuiteResult> {
        let TestTargets { sources, library_files } = self.targets;
        if let ([source], []) = (&sources[..], &library_files[..]) {
            return match self.test_one(source, &mut |text| report::print(&text))? {
                ProblemResult::Tested(Standing::Failed) => Ok(SuiteResult::SolutionFailed),
                _ => Ok(SuiteResult::Passed),
            };
        }
        ensure!(self.cases_dir.is_none(), "--cases needs exactly one problem");
        ensure!(self.named_cases.is_empty(), "--case needs exactly one problem");
        let mut scoreboard = Scoreboard::new();
        if self.tester.verbosity == Verbosity::Verbose {
            // A verbose report can have any size, so it cannot wait in memory for its turn.
            for source in sources {
                scoreboard.record(source, self.test_one(source, &mut |text| report::print(&text)));
            }
        } else {
            self.test_side_by_side(sources, &mut scoreboard);
        }
        let tested = sources.len() - scoreboard.skipped;
        if tested == 0 {
            let names: Vec<String> =
                library_files.iter().map(|file| files::display_from_cwd(file)).collect();
            bail!("nothing was tested: no problem's bundle holds code from {}", names.join(" or "));
        }
        report::print(&totals::problems(tested, &scoreboard.failed, &scoreboard.not_checked));
        Ok(scoreboard.worst)
    }

    fn test_side_by_side(&self, sources: &[Source], scoreboard: &mut Scoreboard) {
        let machine = SharedMachine::default();
        let mut suite = *self;
        suite.tester.machine = Some(&machine);
        let test = |source: &Source| {
            let mut text = Text::default();
            let result = suite.test_one(source, &mut |more| text.append(more));
            (text, result)
        };
        parallel::for_each_problem(sources, test, |source, (text, result)| {
            report::print(&text);
            scoreboard.record(source, result);
        });
    }

    /// Returns [`Standing::NotChecked`] only if that is allowed.
    fn test_one(&self, source: &Source, print: &mut dyn FnMut(Text)) -> Result<ProblemResult> {
        let problem = Problem::load(source.clone())?;
        if !self.includes(&problem) {
            return Ok(ProblemResult::Skipped);
        }
        print(verdicts::heading(&problem));
        report::warn_all(&problem.warnings);
        let standing = match self.tester.test(&problem, self.cases_of(&problem)?, print) {
            Ok(tested) => self.standing(&tested)?,
            Err(BuildError::Compile(messages)) => {
                print(verdicts::compile_error(&messages));
                Standing::Failed
            }
            Err(BuildError::Tool(error)) => return Err(error),
        };
        Ok(ProblemResult::Tested(standing))
    }

    fn standing(&self, tested: &Tested) -> Result<Standing> {
        let standing = tested.standing();
        if standing == Standing::Failed || self.allows_no_cases {
            return Ok(standing);
        }
        if tested.cases.iter().any(|case| matches!(case.doubt, Some(Doubt::NoChecker))) {
            bail!("an output differs from its answer and was not judged, so this is not a pass");
        }
        if standing == Standing::NotChecked {
            bail!("no answer was checked, so this is not a pass: add NAME.out beside NAME.in");
        }
        Ok(standing)
    }

    fn includes(&self, problem: &Problem) -> bool {
        // Finding out may take a build, which must wait while another problem has the machine alone.
        let _share = self.tester.machine.map(SharedMachine::share);
        self.targets.includes(problem, self.tester.builder, self.tester.profile)
    }

    fn cases_of(&self, problem: &Problem) -> Result<Vec<CaseFiles>> {
        let dir = self.cases_dir.map_or_else(|| problem.samples_dir(), Path::to_owned);
        if !self.named_cases.is_empty() {
            return cases::by_name_or_path(&dir, self.named_cases);
        }
        let all_cases = cases::all_in(&dir)?;
        report::warn_all(&cases::warnings_about(&dir)?);
        if all_cases.is_empty() {
            if self.cases_dir.is_some() {
                // A folder that the user has named must at least exist.
                ensure!(self.allows_no_cases && dir.is_dir(), cases::no_cases_message(&dir));
            } else {
                ensure!(self.allows_no_cases, problem.no_cases_message());
            }
        }
        Ok(all_cases)
    }
}

/// This collects the results of several problems.
struct Scoreboard {
    worst: SuiteResult,
    failed: Vec<String>,
    not_checked: Vec<String>,
    skipped: usize,
}

impl Scoreboard {
    fn new() -> Self {
        Scoreboard {
            worst: SuiteResult::Passed,
            failed: Vec::new(),
            not_checked: Vec::new(),
            skipped: 0,
        }
    }

    /// Records a problem's standing, or prints the error that kept it from being tested.
    fn record(&mut self, source: &Source, result: Result<ProblemResult>) {
        match result {
            Ok(ProblemResult::Skipped) => self.skipped += 1,
            Ok(ProblemResult::Tested(Standing::Passed)) => {}
            Ok(ProblemResult::Tested(Standing::NotChecked)) => self.not_checked.push(source.name()),
            Ok(ProblemResult::Tested(Standing::Failed)) => {
                self.failed.push(source.name());
                self.worst = self.worst.max(SuiteResult::SolutionFailed);
            }
            Err(error) => {
                report::error(&error.context(source.name()));
                self.failed.push(source.name());
                self.worst = SuiteResult::ToolFailed;
            }
        }
    }
}
