//! `stress` looks for an input on which the solution fails.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::report::{self, verdicts};
use crate::stress::{self, ReferenceChoice, StressGoal, StressOptions, StressResult};
use crate::testing::parallel;
use anyhow::Result;
use clap::value_parser;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// How many inputs to compare on
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// Repeat an earlier search; random by default
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// A correct solution in Rust, C++, C, Python or Java
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program in one of those languages that prints an input for a seed
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Check only limits and crashes, and no answers
    #[arg(long, conflicts_with_all = ["reference", "case", "keep"])]
    no_reference: bool,
    /// Shrink this failing case instead of searching
    #[arg(long, value_name = "NAME", conflicts_with_all = ["generator", "keep"])]
    case: Option<PathBuf>,
    /// If nothing fails, save this many small inputs with the reference's answers
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    keep: Option<u32>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    report::print(&verdicts::heading(&problem));
    match stress::run(&Builder::new(&workspace)?, &problem, &args.options()) {
        Ok(StressResult::NothingFound) => Ok(Outcome::Success),
        Ok(StressResult::Counterexample) => Ok(Outcome::SolutionFailed),
        Err(error) => Outcome::of_failed_build(error),
    }
}

impl Args {
    fn options(&self) -> StressOptions {
        let keep = self.keep.unwrap_or(0);
        let goal = match &self.case {
            Some(case) => StressGoal::ShrinkCase(case.clone()),
            None => StressGoal::Search { runs: self.runs.max(keep), keep },
        };
        let reference = match &self.reference {
            Some(file) => ReferenceChoice::File(file.clone()),
            None if self.no_reference => ReferenceChoice::None,
            None => ReferenceChoice::Usual,
        };
        StressOptions {
            goal,
            reference,
            generator: self.generator.clone(),
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            workers: parallel::cores(),
        }
    }
}
