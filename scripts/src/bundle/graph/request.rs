//! Which program a graph is for, and how Cargo is told about it.

use super::{CrateId, Graph, stand_in};
use crate::files;
use crate::problem::source::Binary;
use crate::problem::{Source, Workspace};
use crate::toolchain::cargo::Cargo;
use crate::toolchain::rustc::Rustc;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub workspace: &'a Workspace,
    pub rustc: &'a Rustc,
    pub source: &'a Source,
    /// A checker or the like, to build instead. It may use the dev-dependencies too, as an example may.
    pub helper: Option<&'a Path>,
}

/// A request with the package that answers it. For a loose file, that is its stand-in.
pub(super) struct Located<'a> {
    pub request: Request<'a>,
    pub package_dir: PathBuf,
    pub root_manifest: PathBuf,
}

impl<'a> Request<'a> {
    /// Has Cargo build the program, to learn whose fault an error is. `None` if it is no target of Cargo's.
    pub fn ask_cargo(self, is_release: bool) -> Option<Result<()>> {
        let is_target = self.source.binary.is_some() || self.source.package.is_none();
        (is_target && self.helper.is_none()).then(|| {
            let located = self.locate()?;
            let profile = if is_release { "--profile=release" } else { "--profile=dev" };
            let mut args = vec!["build".to_owned(), profile.to_owned()];
            args.extend(located.program_flags());
            located.cargo().compile(&args, &self.workspace.cache_dir)?.outcome
        })
    }

    pub(super) fn locate(self) -> Result<Located<'a>> {
        let (package_dir, root_manifest) = match &self.source.package {
            Some(package) => (package.dir.clone(), self.workspace.manifest.path.clone()),
            None => {
                let dir = stand_in::package_for(&self.source.file, self.workspace)?;
                (dir.clone(), dir.join("Cargo.toml"))
            }
        };
        Ok(Located { request: self, package_dir, root_manifest })
    }

    pub(super) fn with_dev(self) -> bool {
        self.helper.is_some()
            && self.source.package.as_ref().is_some_and(|it| it.has_dev_dependencies)
    }

    /// A package's graph is the same for all of its programs, but for this.
    pub(super) fn name_program(self, graph: &mut Graph) -> Result<()> {
        let Request { source, workspace, .. } = self;
        if source.package.is_none() {
            // To the stand-in they are strangers, but they are the user's own.
            let own =
                graph.0.iter_mut().filter(|it| it.is_local && it.dir.starts_with(&workspace.root));
            own.for_each(|found| found.is_member = true);
            graph.0[CrateId::PROGRAM.0].dir = source.folder().to_owned();
        }
        let program = &mut graph.0[CrateId::PROGRAM.0];
        program.root_file = self.helper.unwrap_or(&source.file).to_owned();
        program.target = source.binary.as_ref().map_or_else(|| source.stem(), |it| it.name.clone());
        program.env.insert("CARGO_BIN_NAME".to_owned(), program.target.clone());
        program.env.insert("CARGO_CRATE_NAME".to_owned(), program.name());
        program.env.insert("CARGO_MANIFEST_DIR".to_owned(), source.home().display().to_string());
        let Some(Binary { edition, required_features, .. }) = &source.binary else { return Ok(()) };
        if let Some(edition) = edition {
            program.edition =
                serde_json::from_value(edition.as_str().into()).context("the binary's edition")?;
        }
        let is_missing = |name: &&String| !name.contains('/') && !program.features.contains(*name);
        if let Some(name) = required_features.iter().find(is_missing) {
            bail!("{} requires `--features {name}`", files::display_from_cwd(&source.file));
        }
        Ok(())
    }
}

impl Located<'_> {
    pub fn cargo(&self) -> Cargo<'_> {
        Cargo { dir: &self.request.workspace.root, manifest: &self.root_manifest }
    }

    /// Makes Cargo build the program and none of its siblings, if it is a target.
    pub fn program_flags(&self) -> Vec<String> {
        let source = self.request.source;
        let package = source.package.iter().map(|package| format!("--package={}", package.name));
        let binary = source.binary.iter().map(|binary| format!("--bin={}", binary.name));
        package.chain(binary).chain(source.features.flags()).collect()
    }
}
