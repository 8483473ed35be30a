//! Finds the problem that a statement belongs to, or creates it.

use super::statement::{Quirk, Statement};
use super::store::Summary;
use crate::files::{self, Digest};
use crate::problem::scaffold::{self, Heading, New};
use crate::problem::starters::{self, Starter};
use crate::problem::{Address, Problem, Source, Workspace, cases};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// Where a problem is, or where it will be created.
pub enum Destination {
    Existing(Box<Problem>),
    Missing(New),
}

impl Destination {
    /// Finds the program that is for this problem already, or else a name that no other problem has.
    pub fn of_statement(workspace: &Workspace, statement: &Statement) -> Result<Self> {
        let address = statement.address.as_ref();
        let address =
            address.context("that holds no problem's address, so give a number or a name")?;
        if let Some(dir) = workspace.current_package()
            && let Ok(Some(problem)) = described_problem(dir, statement)
        {
            return Ok(Destination::Existing(Box::new(problem)));
        }
        // Two problems can have the same short name. The second one gets four hex digits more.
        let digest = Digest::of((&address.page, &statement.title)).to_string();
        let names = [address.name.clone(), format!("{}-{digest:.4}", address.name)];
        let mut candidates = workspace.members_at(address);
        // A package such as `boj-1000` need not have a `url`.
        candidates.extend(workspace.member(&address.name));
        for dir in candidates {
            if let Some(problem) = described_problem(&dir, statement)? {
                return Ok(Destination::Existing(Box::new(problem)));
            }
        }
        let name = names.iter().find(|name| workspace.member(name).is_none());
        let name = name.with_context(|| format!("{} is another problem's name", address.name))?;
        let address = Some(address.clone());
        Ok(Destination::Missing(New::Package { name: name.parse()?, address }))
    }
}

/// Looks for the statement's problem among the programs of the package in `dir`.
///
/// A program with bad settings may be the one that is meant. So if no other program matches, its
/// error is returned.
fn described_problem(dir: &Path, statement: &Statement) -> Result<Option<Problem>> {
    let mut sources = Source::all_in(dir)?;
    sources.sort_by_key(|source| !source.is_default());
    let mut errors = Vec::new();
    for source in sources {
        match Problem::load(source) {
            Ok(problem) if statement.describes(&problem) => return Ok(Some(problem)),
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None => Ok(None),
    }
}

/// A problem that has just been created.
pub struct Created {
    pub solution: PathBuf,
    pub summary: Summary,
}

/// Creates a problem with the statement's settings and samples, and with these starters.
pub fn create(
    workspace: &Workspace,
    new: &New,
    statement: Option<&Statement>,
    starters: &[Starter],
) -> Result<Created> {
    let mut summary = Summary::default();
    let solution = scaffold::create(workspace, new, &heading(new, statement), |source| {
        summary = fill(workspace, source, statement, starters)?;
        Ok(())
    })?;
    Ok(Created { solution, summary })
}

fn heading(new: &New, statement: Option<&Statement>) -> Heading {
    let mut heading = Heading { address: new.address(), title: None };
    let Some(statement) = statement else { return heading };
    heading.title = statement.title.clone();
    let Some(given) = &statement.address else { return heading };
    // If both addresses are of one kind, the name's stays, so that `store` can refuse the page of
    // another problem.
    let is_same_kind = |own: &Address| {
        own.is_on_same_judge(given) && own.number().is_some() == given.number().is_some()
    };
    if !heading.address.as_ref().is_some_and(is_same_kind) {
        heading.address = Some(given.clone());
    }
    heading
}

/// Adds the samples and the starters to a new solution.
fn fill(
    workspace: &Workspace,
    source: &Source,
    statement: Option<&Statement>,
    starters: &[Starter],
) -> Result<Summary> {
    let problem = Problem::load(source.clone())?;
    let mut summary = Summary::default();
    if let Some(statement) = statement {
        summary = statement.store(problem)?;
        if statement.quirks.contains(&Quirk::Interactive) {
            starters::make_interactive(workspace, source)?;
        }
    } else if !starters.contains(&Starter::Interactor)
        && cases::all_in(&problem.samples_dir())?.is_empty()
    {
        let name = problem.selector();
        summary.lines.push(format!(
            "no samples yet: `import {name} page.html` reads a saved page, \
             `import {name} -` a pasted case"
        ));
    }
    for file in starters::add(workspace, source, starters)? {
        summary.lines.push(format!("with {}", files::display_relative(&file, source.home())));
    }
    Ok(summary)
}
