//! `import` adds cases and settings to a problem that exists.

use super::choice::announced;
use super::{Outcome, arrival};
use crate::import::{self, Statement, paste};
use crate::problem::{Number, Problem, Workspace, is_file_name};
use crate::report;
use anyhow::{Context, Result, ensure};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// The source that stands for standard input.
const PASTE: &str = "-";

#[derive(clap::Args)]
#[command(override_usage = "pskit import [OPTIONS] [PROBLEM] <SOURCE> [ANSWER]")]
pub struct Args {
    /// A number, an address, a package name, a folder or a .rs file
    #[arg(value_name = "PROBLEM")]
    first: PathBuf,
    /// A saved page, a Companion JSON file, a folder or zip of cases, one input, or `-` to paste
    #[arg(value_name = "SOURCE")]
    second: Option<PathBuf>,
    /// The answer's file, if SOURCE is one input
    #[arg(value_name = "ANSWER")]
    third: Option<PathBuf>,
    /// Which of the package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
}

/// What the arguments mean. Their places shift when the problem is left out.
struct Operands<'a> {
    problem: Option<&'a str>,
    source: &'a Path,
    answer: Option<&'a Path>,
}

impl Args {
    fn operands(&self) -> Result<Operands<'_>> {
        let Some(second) = &self.second else {
            ensure!(
                self.first == Path::new(PASTE) || self.first.exists(),
                "say what to import: a saved page, a folder or zip of cases, or `-` to paste one"
            );
            return Ok(Operands { problem: None, source: &self.first, answer: None });
        };
        let first = self.first.to_str().context("the problem's name is not UTF-8")?;
        if self.third.is_none() && self.starts_with_input(first, second) {
            return Ok(Operands { problem: None, source: &self.first, answer: Some(second) });
        }
        Ok(Operands { problem: Some(first), source: second, answer: self.third.as_deref() })
    }

    /// Whether two arguments are an input and its answer, for the problem in the current folder.
    /// A number always names a problem, even beside a file of that name.
    fn starts_with_input(&self, first: &str, second: &Path) -> bool {
        let names_problem = is_file_name(first) || first.parse::<Number>().is_ok();
        !names_problem && self.first.is_file() && second.is_file()
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let operands = args.operands()?;
    let workspace = Workspace::find(operands.problem)?;
    let chosen = workspace.select(operands.problem, args.bin.as_deref())?;
    let problem = Problem::load(announced(chosen))?;
    let statement = read(&operands)?;
    let _lock = workspace.lock()?;
    arrival::update(problem, &statement)?;
    Ok(Outcome::Success)
}

fn read(operands: &Operands) -> Result<Statement> {
    if let Some(answer) = operands.answer {
        import::read_case(operands.source, answer)
    } else if operands.source != Path::new(PASTE) {
        import::read(operands.source)
    } else if io::stdin().is_terminal() {
        paste::from_terminal(io::stdin().lock(), report::prompt)
    } else {
        paste::from_pipe(io::stdin())
    }
}
