//! Runs the bundle's binary as a shell would, with no limits and no verdict.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::files;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{INPUT, Limits, system};
use crate::report::{self, streams, verdicts};
use crate::terminal::Step;
use crate::text;
use crate::toolchain::compile::Profile;
use anyhow::Result;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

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
    let input = args.input.as_deref().map(text::read).transpose()?;
    let profile = if args.checked { Profile::Checked } else { Profile::Judge };
    let compiling = Step::start("compiling");
    let solution = match Builder::new(&workspace)?.solution(&problem, profile) {
        Ok(solution) => solution,
        Err(error) => return Outcome::of_failed_build(error),
    };
    drop(compiling);
    report::warn_about(&solution);

    let dir = files::scratch_dir(&workspace.cache_dir.join("tmp"))?;
    let stdin = match input {
        Some(input) => {
            let file = dir.path().join(INPUT);
            files::write_scratch(&file, input)?;
            File::open(file)?.into()
        }
        None => system::duplicate(io::stdin())?,
    };
    if args.input.is_none() && io::stdin().is_terminal() {
        report::prompt(&match problem.settings.interactor {
            Some(_) => "you are the interactor: type what it would say".to_owned(),
            None => format!("type the input; {END_OF_INPUT} ends it"),
        });
    }
    // Standard error comes by here to have its positions put right. Output that is bound for the
    // same place takes the same way, or it would overtake.
    let (passed_on, stderr) = io::pipe()?;
    let stdout = match system::outputs_are_joined() {
        true => system::duplicate(&stderr)?,
        false => system::duplicate(io::stdout())?,
    };
    // The memory limit is left only as the size of the stack.
    let limits = Limits { time: Duration::MAX, ..problem.settings.limits };
    let run = std::thread::scope(|scope| {
        scope.spawn(|| streams::pass_on(passed_on, &solution.bundle));
        let launch = Launch::new(&solution.executable, limits);
        Runner::attached(dir, &launch, [stdin, stdout, stderr.into()])
    })?;
    report::print_aside(&verdicts::ending(&run));
    Ok(if run.succeeded() { Outcome::Success } else { Outcome::SolutionFailed })
}
