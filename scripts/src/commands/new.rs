//! `new` creates a problem, or adds a helper program to one.

use super::choice::announced;
use super::{Outcome, arrival};
use crate::import::Statement;
use crate::import::destination::Destination;
use crate::problem::scaffold::New;
use crate::problem::starters::{self, Starter};
use crate::problem::{Address, Problem, Workspace, is_file_name};
use crate::{files, import, report};
use anyhow::{Result, bail, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A number on Baekjoon, a problem's address, a package name or a .rs file; with --from, the
    /// page's own by default
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Take the title, limits and samples from a saved page, a Companion JSON file, a folder or a zip
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Add a generator and a reference, also to an existing problem
    #[arg(long)]
    stress: bool,
    /// Add a checker, for a problem with several right answers
    #[arg(long, conflicts_with = "interactor")]
    checker: bool,
    /// Add an interactor, which plays the judge of an interactive problem
    #[arg(long)]
    interactor: bool,
    /// Open the solution in the editor that VISUAL or EDITOR names
    #[arg(long)]
    edit: bool,
    /// Which of an existing package's binaries
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    bin: Option<String>,
}

impl Args {
    fn starters(&self) -> Vec<Starter> {
        let mut starters = Vec::new();
        if self.checker {
            starters.push(Starter::Checker);
        }
        if self.interactor {
            starters.push(Starter::Interactor);
        }
        if self.stress {
            starters.push(Starter::Stress);
        }
        starters
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::find(args.name.as_deref())?;
    let statement = match &args.from {
        Some(file) => Some(import::read(file)?),
        None => None,
    };
    let starters = args.starters();
    let only_adds = statement.is_none() && (args.edit || !starters.is_empty());
    ensure!(
        args.name.is_some() || statement.is_some() || only_adds,
        "give a problem's number or address, or a saved page with --from"
    );
    let lock = workspace.lock()?;
    let destination = match (&args.name, &statement) {
        (None, Some(statement)) => Destination::of_statement(&workspace, statement)?,
        _ => named_destination(&workspace, args)?,
    };
    let solution = match destination {
        Destination::Missing(new) => {
            arrival::create(&workspace, &new, statement.as_ref(), &starters)?
        }
        // Without a name, `--from` imports into the problem that exists, as `listen` does.
        Destination::Existing(problem) if only_adds || args.name.is_none() => {
            let source = problem.source.clone();
            if let Some(statement) = &statement {
                arrival::update(*problem, statement)?;
            }
            for file in starters::add(&workspace, &source, &starters)? {
                report::say(&format!("created {}", files::display_from_cwd(&file)));
            }
            source.file
        }
        Destination::Existing(problem) => bail!(
            "{} exists already; `import {} FILE` adds samples to it",
            problem.name,
            problem.selector()
        ),
    };
    drop(lock);
    if args.edit {
        arrival::edit(&solution);
    }
    Ok(Outcome::Success)
}

/// Finds the problem that the arguments name. If there is none, the name is that of a new one.
fn named_destination(workspace: &Workspace, args: &Args) -> Result<Destination> {
    let error = match workspace.select(args.name.as_deref(), args.bin.as_deref()) {
        Ok(chosen) => {
            let problem = Problem::load(announced(chosen))?;
            return Ok(Destination::Existing(Box::new(problem)));
        }
        Err(error) => error,
    };
    let Some(name) = &args.name else { return Err(error) };
    if args.bin.is_some() || workspace.member(name).is_some() {
        return Err(error);
    }
    if is_file_name(name) {
        return Ok(Destination::Missing(New::File(name.into())));
    }
    if let Some(address) = Address::of_selector(name) {
        let statement = Statement { address: Some(address), ..Statement::default() };
        return Destination::of_statement(workspace, &statement);
    }
    Ok(Destination::Missing(New::Package { name: name.parse()?, address: None }))
}
