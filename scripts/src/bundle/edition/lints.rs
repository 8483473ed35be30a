//! Runs rustc's migration lints on each library, for the differences that depend on types.

use super::Crossing;
use super::findings::{FILE_PREFIX, Finding};
use super::fixes;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Edition, Graph};
use crate::bundle::syntax::print::{Printer, Style};
use crate::files::{self, Digest};
use crate::toolchain::rustc::{Compilation, Rustc};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const EDITIONS: [Edition; 4] = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];

/// Overlapping fixes wait for the next round.
const MOST_ROUNDS: usize = 4;

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Linted {
        /// `None` if nothing had to change.
        fixed: Option<String>,
        unfixed: Vec<Finding>,
    },
    /// With the first error.
    DoesNotCompile(String),
}

/// A crate as one text.
struct Library {
    printed: Printer,
    digest: Digest,
    /// What rustc said on the library's own edition, when it wrote the metadata for dependents.
    said: Option<Compilation>,
}

/// Compiles each library at most once as it is, and again only to cross a further edition or to
/// check a fix.
pub struct Linter<'a> {
    graph: &'a Graph,
    rustc: &'a Rustc,
    cache_dir: &'a Path,
    libraries: BTreeMap<CrateId, Library>,
    scratch: Option<TempDir>,
}

impl<'a> Linter<'a> {
    pub fn new(graph: &'a Graph, rustc: &'a Rustc, cache_dir: &'a Path) -> Self {
        Linter { graph, rustc, cache_dir, libraries: BTreeMap::new(), scratch: None }
    }

    /// Takes the text of a library and of those below it, before any of them is fixed.
    pub fn add(&mut self, id: CrateId, crates: &Crates) {
        let Some(body) = crates.libraries.get(&id).filter(|_| !self.libraries.contains_key(&id))
        else {
            return;
        };
        let owner = &self.graph[id];
        owner.dependencies.values().for_each(|&below| self.add(below, crates));
        let below: Vec<_> =
            self.dependencies(id).map(|(name, id)| (name, self.libraries[&id].digest)).collect();
        let mut printed = Printer::new();
        printed.tokens(&body.inner, Style::Compact);
        let digest = Digest::of((owner.label(), owner.edition, &printed.text, below));
        self.libraries.insert(id, Library { printed, digest, said: None });
    }

    /// What the positions in an [`Outcome`] refer to.
    pub fn printed(&self, id: CrateId) -> &Printer {
        &self.libraries[&id].printed
    }

    pub fn lint(&mut self, id: CrateId, crossing: Crossing) -> Result<Outcome> {
        let key =
            (files::tool_build(), self.rustc.version()?, self.libraries[&id].digest, crossing.to);
        let file = self.cache_dir.join(format!("editions/{}.json", Digest::of(key)));
        let cached = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(outcome) = cached {
            return Ok(outcome);
        }
        let outcome = self.cross(id, crossing)?;
        files::replace(&file, serde_json::to_vec(&outcome)?)?;
        Ok(outcome)
    }

    fn cross(&mut self, id: CrateId, crossing: Crossing) -> Result<Outcome> {
        let dir = match &self.scratch {
            Some(dir) => dir,
            None => self.scratch.insert(files::scratch_dir(&self.cache_dir.join("tmp"))?),
        };
        let dir = dir.path().to_owned();
        self.compile_as_written(id, &dir)?;
        let (library, file) = (&self.libraries[&id], self.file_name(id));
        let (mut text, mut unfixed) = (library.printed.text.clone(), Vec::new());
        let between = crossing.from.min(crossing.to)..crossing.from.max(crossing.to);
        for edition in EDITIONS.into_iter().filter(|edition| between.contains(edition)) {
            for round in 0..=MOST_ROUNDS {
                let fresh;
                let said = match &library.said {
                    Some(said) if round == 0 && edition == crossing.from => said,
                    _ => {
                        fresh = self.compile(id, &text, edition, &dir, &dir.join("fixed"))?;
                        &fresh
                    }
                };
                if let Some(error) = said.errors().next() {
                    return Ok(Outcome::DoesNotCompile(error.message.clone()));
                }
                match fixes::apply(&text, &file, said, crossing).filter(|_| round < MOST_ROUNDS) {
                    Some(fixed) => text = fixed,
                    None => {
                        let found = said.diagnostics.iter();
                        unfixed.extend(found.filter_map(|it| Finding::read(it, &file, crossing)));
                        break;
                    }
                }
            }
        }
        Ok(Outcome::Linted { fixed: (text != library.printed.text).then_some(text), unfixed })
    }

    fn compile_as_written(&mut self, id: CrateId, dir: &Path) -> Result<()> {
        if self.libraries[&id].said.is_none() {
            for (_, below) in self.dependencies(id).collect::<Vec<_>>() {
                self.compile_as_written(below, dir)?;
            }
            let said =
                self.compile(id, &self.printed(id).text, self.graph[id].edition, dir, dir)?;
            self.libraries.entry(id).and_modify(|library| library.said = Some(said));
        }
        Ok(())
    }

    fn dependencies(&self, id: CrateId) -> impl Iterator<Item = (&'a String, CrateId)> {
        let all = self.graph[id].dependencies.iter().map(|(name, &id)| (name, id));
        all.filter(|(_, id)| self.libraries.contains_key(id))
    }

    fn file_name(&self, id: CrateId) -> String {
        format!("{FILE_PREFIX}{}.rs", id.0)
    }

    fn metadata_file(&self, id: CrateId, dir: &Path) -> PathBuf {
        dir.join(format!("lib{}-{}.rmeta", self.graph[id].name(), id.0))
    }

    /// Reports only what the edition after `edition` changes.
    fn compile(
        &self,
        id: CrateId,
        text: &str,
        edition: Edition,
        metadata_dir: &Path,
        out_dir: &Path,
    ) -> Result<Compilation> {
        let next = EDITIONS.into_iter().find(|&next| next > edition);
        let flags = [
            format!("--edition={edition}"),
            format!("--crate-name={}", self.graph[id].name()),
            format!("-Cmetadata={}", id.0),
            format!("-Cextra-filename=-{}", id.0),
        ];
        let mut args = Vec::from(flags.map(OsString::from));
        let fixed = ["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
        args.extend(fixed.into_iter().chain(["-Cdebug-assertions=off", "-L"]).map(Into::into));
        args.push(metadata_dir.into());
        args.extend(next.map(|next| format!("--force-warn=rust-{next}-compatibility").into()));
        for (name, below) in self.dependencies(id) {
            let mut spec = OsString::from(format!("--extern={name}="));
            spec.push(self.metadata_file(below, metadata_dir));
            args.push(spec);
        }
        let source = out_dir.join(self.file_name(id));
        files::create_dir(out_dir)?;
        files::write_scratch(&source, text)?;
        self.rustc.compile(&source, &args)
    }
}
