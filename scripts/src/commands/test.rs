//! `test` judges problems on their cases, once or after each change.

use super::Outcome;
use super::choice::ProblemListArgs;
use crate::builder::Builder;
use crate::problem::cases;
use crate::report::{self, verdicts};
use crate::testing::suite::{Suite, SuiteResult, TestTargets};
use crate::testing::tester::{Tester, Verbosity};
use crate::testing::watch::{self, WatchList, Watcher};
use crate::toolchain::compile::Profile;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choices: ProblemListArgs,
    /// Run only this case: its name, or the path of its .in file; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    only: Vec<PathBuf>,
    /// Take the cases from this folder instead of samples/
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Compile with overflow checks and debug assertions
    #[arg(long)]
    checked: bool,
    /// Show a failure's whole input and output, all of standard error, and a backtrace
    #[arg(short, long)]
    verbose: bool,
    /// Only compile a problem that has no cases, instead of failing
    #[arg(long)]
    allow_no_cases: bool,
    /// Run a problem again whenever it, its cases or its libraries change
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if args.watch { watch(args) } else { test_once(args, &BTreeSet::new(), &mut BTreeSet::new()) }
}

/// If there are `changed_files`, only the problems that they affect are tested. The sources that the
/// builds read are added to `files_read`, also if a build fails.
fn test_once(
    args: &Args,
    changed_files: &BTreeSet<PathBuf>,
    files_read: &mut BTreeSet<PathBuf>,
) -> Result<Outcome> {
    let (workspace, named) = args.choices.open()?;
    if named.is_empty() {
        let root = workspace.root.display();
        let message = format!("there are no problems in {root}; `new NUMBER` creates one");
        ensure!(args.allow_no_cases, message);
        report::say(&message);
        return Ok(Outcome::Success);
    }
    let targets = watch::affected(&workspace, TestTargets::new(&workspace, named)?, changed_files);
    let builder = Builder::new(&workspace)?;
    let suite = Suite {
        tester: Tester {
            builder: &builder,
            profile: if args.checked { Profile::Checked } else { Profile::Judge },
            verbosity: if args.verbose { Verbosity::Verbose } else { Verbosity::Brief },
            machine: None,
        },
        targets: &targets,
        cases_dir: args.cases.as_deref(),
        named_cases: &args.only,
        allows_no_cases: args.allow_no_cases,
    };
    let result = suite.run();
    files_read.extend(builder.files_read());
    Ok(match result? {
        SuiteResult::Passed => Outcome::Success,
        SuiteResult::SolutionFailed => Outcome::SolutionFailed,
        SuiteResult::ToolFailed => Outcome::ToolFailed,
    })
}

/// Tests again after each change, until Ctrl-C.
fn watch(args: &Args) -> Result<Outcome> {
    let mut watcher = Watcher::new(watch_list(args)?);
    // Making the list fails while a manifest is half edited, and the run reports that.
    let current_list = || watch_list(args).unwrap_or_default();
    let mut changed_files = BTreeSet::new();
    let mut run_number = 1;
    loop {
        let first_change = changed_files.first().map(PathBuf::as_path);
        report::print(&verdicts::run_banner(run_number, first_change));
        watcher.start_run();
        let mut files_read = BTreeSet::new();
        if let Err(error) = test_once(args, &changed_files, &mut files_read) {
            report::error(&error);
        }
        files_read.extend(current_list().inputs);
        watcher.finish_run(files_read);
        report::say("watching for changes; Ctrl-C stops");
        changed_files = watcher.wait_for_change(|| current_list().inputs);
        run_number += 1;
    }
}

fn watch_list(args: &Args) -> Result<WatchList> {
    let (workspace, chosen) = args.choices.select()?;
    let named = chosen.into_iter().map(|chosen| chosen.source).collect();
    let targets = TestTargets::new(&workspace, named)?;
    let mut inputs = watch::known_inputs(&workspace, targets.sources);
    inputs.extend(args.cases.clone());
    for input in &args.only {
        inputs.extend(cases::possible_files(input));
    }
    let problem_folders = if targets.library_files.is_empty() {
        args.choices.folders_searched(&workspace)
    } else {
        vec![workspace.root]
    };
    Ok(WatchList { inputs, problem_folders })
}
