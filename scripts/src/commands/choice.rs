//! The arguments that choose a problem, which most commands share.

use crate::problem::source::{Chosen, Features};
use crate::problem::{Problem, Source, Workspace};
use crate::report;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// A number, an address, a package name, a folder or a .rs file
    problem: Option<String>,
    #[command(flatten)]
    cargo: CargoArgs,
}

#[derive(clap::Args)]
pub struct ProblemListArgs {
    /// Numbers, addresses, package names, folders or .rs files; a library's file means the problems that use it.
    /// At the workspace's root, all problems by default
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    cargo: CargoArgs,
}

// These flags mean what they do in Cargo.
#[derive(clap::Args)]
struct CargoArgs {
    /// Which of the package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Features to turn on, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Leave the package's `default` feature off
    #[arg(long)]
    no_default_features: bool,
}

impl ProblemArgs {
    pub fn open(&self) -> Result<(Workspace, Problem)> {
        let workspace = Workspace::find(self.problem.as_deref())?;
        let chosen = workspace.select(self.problem.as_deref(), self.cargo.bin.as_deref())?;
        let problem = Problem::load(self.cargo.with_features(announced(chosen)))?;
        for warning in &problem.warnings {
            report::warn(warning);
        }
        Ok((workspace, problem))
    }
}

impl ProblemListArgs {
    /// The problems are not loaded yet, so that one with bad settings need not stop the others.
    pub fn open(&self) -> Result<(Workspace, Vec<Source>)> {
        let (workspace, all_chosen) = self.select()?;
        let mut sources = Vec::new();
        for chosen in all_chosen {
            sources.push(self.cargo.with_features(announced(chosen)));
        }
        Ok((workspace, sources))
    }

    /// Lists the folders in which a new problem would join the chosen ones.
    pub fn folders_searched(&self, workspace: &Workspace) -> Vec<PathBuf> {
        if self.problems.is_empty() {
            return vec![workspace.current_package().unwrap_or(&workspace.root).to_owned()];
        }
        self.problems.iter().map(PathBuf::from).filter(|path| path.is_dir()).collect()
    }

    /// Finds the same programs as [`Self::open`], but prints nothing.
    pub fn select(&self) -> Result<(Workspace, Vec<Chosen>)> {
        let workspace = Workspace::find(self.problems.first().map(String::as_str))?;
        let chosen = workspace.select_all(&self.problems, self.cargo.bin.as_deref())?;
        Ok((workspace, chosen))
    }
}

impl CargoArgs {
    fn with_features(&self, mut source: Source) -> Source {
        source.features = Features {
            named: self.features.clone(),
            no_default_features: self.no_default_features,
        };
        source
    }
}

/// Returns the chosen source. If there was a choice of binaries, it says which one was taken.
pub fn announced(chosen: Chosen) -> Source {
    if let Some(note) = &chosen.note {
        report::prompt(&format!("note: {note}"));
    }
    chosen.source
}
