//! The arguments that choose a problem, which most verbs share.

use crate::problem::source::{Chosen, Features};
use crate::problem::{Problem, Source, Workspace};
use crate::report;
use anyhow::Result;

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// A number, a package name, a folder or a .rs file
    problem: Option<String>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
pub struct ProblemListArgs {
    /// Numbers, package names, folders or .rs files; at the workspace's root, all problems by default
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
struct Target {
    /// Which of the package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    #[command(flatten)]
    features: Features,
}

impl ProblemArgs {
    pub fn open(&self) -> Result<(Workspace, Problem)> {
        let workspace = Workspace::find(self.problem.as_deref())?;
        let chosen = workspace.select(self.problem.as_deref(), self.target.bin.as_deref())?;
        Ok((workspace, Problem::load(self.target.apply(chosen))?))
    }
}

impl ProblemListArgs {
    /// The problems are not loaded yet, so that one with bad settings need not stop the others.
    pub fn open(&self) -> Result<(Workspace, Vec<Source>)> {
        let (workspace, chosen) = self.select()?;
        Ok((workspace, chosen.into_iter().map(|chosen| self.target.apply(chosen)).collect()))
    }

    /// Says nothing.
    pub fn select(&self) -> Result<(Workspace, Vec<Chosen>)> {
        let workspace = Workspace::find(self.problems.first().map(String::as_str))?;
        let chosen = workspace.select_all(&self.problems, self.target.bin.as_deref())?;
        Ok((workspace, chosen))
    }
}

impl Target {
    fn apply(&self, chosen: Chosen) -> Source {
        Source { features: self.features.clone(), ..announced(chosen) }
    }
}

/// Says which binary was taken, where there was a choice.
pub fn announced(chosen: Chosen) -> Source {
    chosen.note.iter().for_each(|note| report::prompt(&format!("note: {note}")));
    chosen.source
}
