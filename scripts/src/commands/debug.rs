//! Starts gdb or lldb on an unoptimised build of the solution, with a case as its input.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::debug_build;
use crate::problem::cases::{self, CaseFiles};
use crate::problem::{Problem, Workspace};
use crate::testing::debugger::{self, DebugInput, Debugger};
use crate::{files, report, text};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// The input: a case's name, or the path of a file; the first case by default
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Start no debugger, but leave the program and its input in this folder for an editor
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    // An editor passes an empty name if the user types none.
    let case = choose_case(&problem, args.case.as_deref().unwrap_or_default())?;
    match &args.out_dir {
        Some(dir) => prepare_for_editor(&workspace, &problem, case, dir),
        None => start_debugger(&workspace, &problem, case),
    }
}

/// Returns `None` if the program has to read what the user types.
fn choose_case(problem: &Problem, name: &str) -> Result<Option<CaseFiles>> {
    if problem.settings.judging.interactor().is_some() {
        ensure!(
            name.is_empty(),
            "the cases of an interactive problem are the interactor's input, and not the \
             solution's; leave out --case, and type what the interactor would say"
        );
        return Ok(None);
    }
    let dir = problem.samples_dir();
    let candidates = if name.is_empty() {
        cases::all_in(&dir)?
    } else {
        cases::by_name_or_path(&dir, &[name.into()])?
    };
    Ok(candidates.into_iter().next())
}

fn start_debugger(
    workspace: &Workspace,
    problem: &Problem,
    case: Option<CaseFiles>,
) -> Result<Outcome> {
    let debugger = Debugger::find()?;
    let dir = files::scratch_dir(&workspace.cache_dir.join("tmp"))?;
    let executable = match debug_build::build_into(dir.path(), workspace, problem) {
        Ok(executable) => executable,
        Err(error) => return Outcome::of_failed_build(error),
    };
    let input = match &case {
        Some(case) => {
            write_input(case, dir.path())?;
            DebugInput::File
        }
        None => {
            report::prompt("there is no case to read, so the program reads what you type");
            DebugInput::Terminal
        }
    };
    let file_name = problem.source.file.file_name().unwrap_or_default().display();
    report::prompt(&format!("type `break {file_name}:LINE` and then `run`; `quit` leaves"));
    debugger.run(&executable, input, problem.settings.limits)?;
    Ok(Outcome::Success)
}

fn prepare_for_editor(
    workspace: &Workspace,
    problem: &Problem,
    case: Option<CaseFiles>,
    dir: &Path,
) -> Result<Outcome> {
    let Some(case) = case else {
        bail!(
            "{} has no case that could be its input; use `debug` in a terminal",
            problem.source.name()
        );
    };
    files::create_dir(dir)?;
    if let Err(error) = debug_build::build_into(dir, workspace, problem) {
        return Outcome::of_failed_build(error);
    }
    write_input(&case, dir)?;
    Ok(Outcome::Success)
}

/// The program gets the same text as under `test`, without a byte-order mark or a `\r`.
fn write_input(case: &CaseFiles, dir: &Path) -> Result<()> {
    files::replace(&dir.join(debugger::INPUT_NAME), text::read(&case.input)?)?;
    report::prompt(&format!("the input is {}", files::display_from_cwd(&case.input)));
    Ok(())
}
