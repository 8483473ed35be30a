//! `run` starts a solution on the user's own input, with no limits and no verdict.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::problem::Problem;
use crate::report::{self, verdicts};
use crate::terminal::Step;
use crate::testing::attached;
use crate::text;
use crate::toolchain::compile::Profile;
use anyhow::Result;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// Read this file instead of standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Compile with overflow checks and debug assertions
    #[arg(long)]
    checked: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    let input = match &args.input {
        Some(file) => Some(text::read(file)?),
        None => None,
    };
    let profile = if args.checked { Profile::Checked } else { Profile::Judge };
    let compiling = Step::start("compiling");
    let solution = match Builder::new(&workspace)?.solution(&problem, profile) {
        Ok(solution) => solution,
        Err(error) => return Outcome::of_failed_build(error),
    };
    drop(compiling);
    report::warn_about(&solution);

    if input.is_none() && io::stdin().is_terminal() {
        ask_for_input(&problem);
    }
    let limits = problem.settings.limits;
    let run = attached::run(&solution, input.as_deref(), limits, &workspace.cache_dir)?;
    report::print_aside(&verdicts::ending(&run));
    Ok(if run.succeeded() { Outcome::Success } else { Outcome::SolutionFailed })
}

fn ask_for_input(problem: &Problem) {
    if problem.settings.judging.interactor().is_some() {
        report::prompt("you are the interactor: type what it would say");
    } else {
        report::prompt(&format!("type the input; {END_OF_INPUT} ends it"));
    }
}
