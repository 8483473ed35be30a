//! Says which program is to be bundled, as plain data.

use super::{CrateId, Edition, Graph};
use crate::files;
use crate::site::Platform;
use crate::toolchain::cargo::Features;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

/// The workspace that a program is built in.
#[derive(Clone, Copy)]
pub struct WorkspaceRoot<'a> {
    pub dir: &'a Path,
    /// Outside a Cargo project this manifest is empty.
    pub manifest: &'a Manifest,
    pub cache_dir: &'a Path,
}

pub struct GraphRequest<'a> {
    pub workspace: WorkspaceRoot<'a>,
    pub owner: ProgramOwner,
    /// This file holds the program's `main`.
    pub root_file: PathBuf,
    /// `env!("CARGO_BIN_NAME")` gives this name.
    pub name: String,
    pub binary: Option<BinaryTarget>,
    pub features: Features,
    pub uses_dev_dependencies: bool,
    /// The graph also holds the dependencies that only this platform needs.
    pub judge_platform: Platform,
}

/// Says whose dependencies a program may use.
pub enum ProgramOwner {
    Package {
        name: String,
        dir: PathBuf,
    },
    /// This solution belongs to no package. It and its helpers may use `[workspace.dependencies]`.
    LooseFile(PathBuf),
}

/// The package's binary that is the solution. A helper takes its settings from it too.
pub struct BinaryTarget {
    pub root_file: PathBuf,
    pub edition: Option<String>,
    pub required_features: Vec<String>,
}

impl Graph {
    /// Makes the program, and so its bundle, use another edition than its manifest says.
    pub fn set_program_edition(&mut self, edition: Edition) {
        self.0[CrateId::PROGRAM.0].edition = edition;
    }
}

impl GraphRequest<'_> {
    /// Tells whether the program is a target that Cargo can be asked to build.
    pub(super) fn is_cargo_target(&self) -> bool {
        match (&self.owner, &self.binary) {
            (ProgramOwner::LooseFile(file), _) => *file == self.root_file,
            (ProgramOwner::Package { .. }, Some(binary)) => binary.root_file == self.root_file,
            (ProgramOwner::Package { .. }, None) => false,
        }
    }

    /// Fills in the program's name, root file and edition. The rest of a graph is the same for every
    /// program of a package.
    pub(super) fn fill_in_program(&self, graph: &mut Graph) -> Result<()> {
        let home = match &self.owner {
            ProgramOwner::Package { dir, .. } => dir,
            ProgramOwner::LooseFile(file) => {
                let folder = file.parent().unwrap_or(file);
                self.mark_members(graph);
                graph.0[CrateId::PROGRAM.0].dir = folder.to_owned();
                folder
            }
        };
        let program = &mut graph.0[CrateId::PROGRAM.0];
        program.root_file = self.root_file.clone();
        program.target = self.name.clone();
        program.env.insert("CARGO_BIN_NAME".to_owned(), self.name.clone());
        program.env.insert("CARGO_CRATE_NAME".to_owned(), program.name());
        program.env.insert("CARGO_MANIFEST_DIR".to_owned(), home.display().to_string());

        let Some(binary) = &self.binary else {
            return Ok(());
        };
        if let Some(edition) = &binary.edition {
            program.edition =
                serde_json::from_value(edition.as_str().into()).context("the binary's edition")?;
        }
        for name in &binary.required_features {
            // A name with a slash is a dependency's feature, which is not in this list.
            if !name.contains('/') && !program.features.contains(name) {
                bail!(
                    "{} requires `--features {name}`",
                    files::display_from_cwd(&binary.root_file)
                );
            }
        }
        Ok(())
    }

    /// Marks the workspace's crates as members. The package made for a loose file does not list them.
    fn mark_members(&self, graph: &mut Graph) {
        for krate in &mut graph.0 {
            if krate.is_local && krate.dir.starts_with(self.workspace.dir) {
                krate.is_member = true;
            }
        }
    }
}
