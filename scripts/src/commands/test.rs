//! `test` judges problems on their cases, once or after each change.

use super::Outcome;
use super::choice::ProblemListArgs;
use crate::builder::Builder;
use crate::problem::cases;
use crate::report;
use crate::testing::suite::{Suite, SuiteResult};
use crate::testing::tester::{Tester, Verbosity};
use crate::testing::watch::{self, Watcher};
use crate::toolchain::compile::Profile;
use anyhow::Result;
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
    /// Show all of standard error, and a backtrace after a panic
    #[arg(short, long)]
    verbose: bool,
    /// Only compile a problem that has no cases, instead of failing
    #[arg(long)]
    allow_no_cases: bool,
    /// Run again whenever the problem, its cases or its libraries change
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if args.watch { watch(args) } else { test_once(args, &mut BTreeSet::new()) }
}

/// Adds the sources that the builds read to `files_read`, also if a build fails.
fn test_once(args: &Args, files_read: &mut BTreeSet<PathBuf>) -> Result<Outcome> {
    let (workspace, sources) = args.choices.open()?;
    let builder = Builder::new(&workspace)?;
    let suite = Suite {
        tester: Tester {
            builder: &builder,
            profile: if args.checked { Profile::Checked } else { Profile::Judge },
            verbosity: if args.verbose { Verbosity::Verbose } else { Verbosity::Brief },
            machine: None,
        },
        cases_dir: args.cases.as_deref(),
        named_cases: &args.only,
        allows_no_cases: args.allow_no_cases,
    };
    let result = suite.run(&sources);
    files_read.extend(builder.files_read());
    Ok(match result? {
        SuiteResult::Passed => Outcome::Success,
        SuiteResult::SolutionFailed => Outcome::SolutionFailed,
        SuiteResult::ToolFailed => Outcome::ToolFailed,
    })
}

/// Tests again after each change, until Ctrl-C.
fn watch(args: &Args) -> Result<Outcome> {
    let mut watcher = Watcher::new(known_inputs(args)?);
    loop {
        watcher.start_run();
        let mut inputs = BTreeSet::new();
        if let Err(error) = test_once(args, &mut inputs) {
            report::error(&error);
        }
        // This fails while a manifest is half edited, and the run has just reported that.
        inputs.extend(known_inputs(args).unwrap_or_default());
        watcher.finish_run(inputs);
        report::say("watching for changes; Ctrl-C stops");
        watcher.wait_for_change();
        report::say("");
    }
}

fn known_inputs(args: &Args) -> Result<BTreeSet<PathBuf>> {
    let (workspace, chosen) = args.choices.select()?;
    let sources = chosen.into_iter().map(|chosen| chosen.source).collect();
    let mut paths = watch::known_inputs(&workspace, sources);
    paths.extend(args.cases.clone());
    for input in &args.only {
        paths.extend(cases::files_of(input));
    }
    Ok(paths)
}
