//! The steps that `new`, `import` and `listen` share when a problem arrives. Each step reports itself.

use crate::import::{Statement, Summary, destination};
use crate::problem::scaffold::New;
use crate::problem::starters::Starter;
use crate::problem::{Problem, Workspace};
use crate::{desktop, files, report};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Adds a statement to a problem that exists.
pub fn update(problem: Problem, statement: &Statement) -> Result<()> {
    let name = problem.name.clone();
    let summary = statement.store(problem)?;
    report::say(&name);
    show(&summary);
    Ok(())
}

/// Creates a problem, and returns the solution's file.
pub fn create(
    workspace: &Workspace,
    new: &New,
    statement: Option<&Statement>,
    starters: &[Starter],
) -> Result<PathBuf> {
    let created = destination::create(workspace, new, statement, starters)?;
    report::say(&format!("created {}", files::display_from_cwd(&created.solution)));
    show(&created.summary);
    Ok(created.solution)
}

/// Opens the solution in the editor. The problem is saved already, so a failure is only a warning.
pub fn edit(solution: &Path) {
    if let Err(error) = desktop::edit(solution) {
        report::warn(&format!("cannot open {}: {error:#}", files::display_from_cwd(solution)));
    }
}

fn show(summary: &Summary) {
    for line in &summary.lines {
        report::say(&format!("  {line}"));
    }
    for warning in &summary.warnings {
        report::warn(warning);
    }
}
