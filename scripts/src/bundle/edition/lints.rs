//! Runs rustc's migration lints on each library, for the differences that depend on types.
//!
//! A library is printed as one text and checked as a crate of its own. Its report is cached under
//! that text and the texts of its dependencies, so rustc runs again only when one of them changes.

use super::crossing::Crossing;
use super::findings::{FILE_PREFIX, Finding};
use super::fixes;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Edition, Graph};
use crate::bundle::syntax::print::{Printer, Style};
use crate::files::{self, CacheFile, Digest};
use crate::toolchain::compile::Compiler;
use crate::toolchain::rustc::Compilation;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const EDITIONS: [Edition; 4] = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];

/// A fix that overlaps another one waits for the next round of linting.
const MOST_FIX_ROUNDS: usize = 4;

#[derive(Serialize, Deserialize)]
pub enum LintReport {
    Linted {
        /// This is `None` if nothing had to change.
        fixed_text: Option<String>,
        findings: Vec<Finding>,
    },
    DoesNotCompile {
        first_error: String,
    },
}

/// This is a library as one text, before any fix.
struct PrintedLibrary {
    printed: Printer,
    /// This covers the library's text and those of its dependencies.
    digest: Digest,
    /// These are the dependencies that are in the bundle, by the name that the library uses.
    dependencies: BTreeMap<String, CrateId>,
}

pub struct Linter<'a> {
    graph: &'a Graph,
    compiler: Compiler<'a>,
    libraries: BTreeMap<CrateId, PrintedLibrary>,
    /// Each library is compiled at most once as it is written. That run gives both its first
    /// diagnostics and the metadata that its dependents need.
    as_written: BTreeMap<CrateId, Compilation>,
    /// This is created for the first report that is not in the cache.
    scratch_dir: Option<TempDir>,
}

impl<'a> Linter<'a> {
    /// Takes the texts of the libraries `to_lint` and of their dependencies, before any is fixed.
    pub fn new(
        to_lint: &[CrateId],
        crates: &Crates,
        graph: &'a Graph,
        compiler: Compiler<'a>,
    ) -> Self {
        let mut linter = Linter {
            graph,
            compiler,
            libraries: BTreeMap::new(),
            as_written: BTreeMap::new(),
            scratch_dir: None,
        };
        for &id in to_lint {
            linter.print_library(id, crates);
        }
        linter
    }

    fn print_library(&mut self, id: CrateId, crates: &Crates) {
        if self.libraries.contains_key(&id) {
            return;
        }
        let owner = &self.graph[id];
        let mut dependencies = BTreeMap::new();
        let mut dependency_digests = Vec::new();
        for (name, &dependency) in &owner.dependencies {
            if crates.libraries.contains_key(&dependency) {
                self.print_library(dependency, crates);
                dependencies.insert(name.clone(), dependency);
                dependency_digests.push((name, self.libraries[&dependency].digest));
            }
        }
        let mut printed = Printer::new();
        printed.tokens(&crates.libraries[&id].inner, Style::Compact);
        let digest = Digest::of((owner.label(), owner.edition, &printed.text, dependency_digests));
        self.libraries.insert(id, PrintedLibrary { printed, digest, dependencies });
    }

    /// Returns the text that the positions in the library's [`LintReport`] refer to.
    pub fn printed(&self, id: CrateId) -> &Printer {
        &self.libraries[&id].printed
    }

    pub fn lint(&mut self, id: CrateId) -> Result<LintReport> {
        let cache_file = self.cache_file(id)?;
        if let Some(report) = cache_file.read_json() {
            return Ok(report);
        }
        let dir = self.scratch_dir()?;
        self.compile_as_written(id, &dir)?;
        let report = self.fix_and_report(id, &dir)?;
        // A failure may come from the machine, and so it is not kept.
        if matches!(report, LintReport::Linted { .. }) {
            cache_file.write_json(&report);
        }
        Ok(report)
    }

    fn cache_file(&self, id: CrateId) -> Result<CacheFile> {
        let key = (
            files::tool_build(),
            self.compiler.rustc.version()?,
            self.libraries[&id].digest,
            self.graph[CrateId::PROGRAM].edition,
        );
        Ok(CacheFile::new(&self.compiler.cache_dir.join("editions"), key))
    }

    fn scratch_dir(&mut self) -> Result<PathBuf> {
        if let Some(dir) = &self.scratch_dir {
            return Ok(dir.path().to_owned());
        }
        let dir = files::scratch_dir(&self.compiler.cache_dir.join("tmp"))?;
        Ok(self.scratch_dir.insert(dir).path().to_owned())
    }

    /// Compiles the library on its own edition into `dir`, after its dependencies.
    fn compile_as_written(&mut self, id: CrateId, dir: &Path) -> Result<()> {
        if self.as_written.contains_key(&id) {
            return Ok(());
        }
        for dependency in self.libraries[&id].dependencies.clone().into_values() {
            self.compile_as_written(dependency, dir)?;
        }
        let text = &self.libraries[&id].printed.text;
        let arguments = self.rustc_arguments(id, self.graph[id].edition, dir);
        let compilation = self.compile(id, text, &arguments, dir)?;
        self.as_written.insert(id, compilation);
        Ok(())
    }

    /// Takes the library across one edition at a time. On each, it applies rustc's fixes until none
    /// is left, and then notes what the lints still report.
    fn fix_and_report(&self, id: CrateId, dir: &Path) -> Result<LintReport> {
        let crossing = Crossing::of(self.graph, id);
        let file = source_file_name(id);
        let original_text = &self.libraries[&id].printed.text;
        let mut text = original_text.clone();
        let mut findings = Vec::new();
        for edition in editions_to_lint_on(crossing) {
            for round in 0..=MOST_FIX_ROUNDS {
                let recompiled;
                let compilation = if round == 0 && edition == crossing.from {
                    &self.as_written[&id]
                } else {
                    // The metadata in `dir` must stay as it is, because dependents may still need it.
                    let arguments = self.rustc_arguments(id, edition, dir);
                    recompiled = self.compile(id, &text, &arguments, &dir.join("fixed"))?;
                    &recompiled
                };
                if let Some(error) = compilation.errors().next() {
                    return Ok(LintReport::DoesNotCompile { first_error: error.message.clone() });
                }
                if round < MOST_FIX_ROUNDS
                    && let Some(fixed) = fixes::apply(&text, &file, compilation, crossing)
                {
                    text = fixed;
                    continue;
                }
                for diagnostic in &compilation.diagnostics {
                    findings.extend(Finding::read(diagnostic, &file));
                }
                break;
            }
        }
        let fixed_text = if text == *original_text { None } else { Some(text) };
        Ok(LintReport::Linted { fixed_text, findings })
    }

    fn compile(
        &self,
        id: CrateId,
        text: &str,
        arguments: &[OsString],
        out_dir: &Path,
    ) -> Result<Compilation> {
        let source = out_dir.join(source_file_name(id));
        files::create_dir(out_dir)?;
        files::write_scratch(&source, text)?;
        let compilation = self.compiler.rustc.compile(&source, arguments)?;
        if !compilation.succeeded && !compilation.blames_source() {
            bail!("rustc failed:\n{}", compilation.summary());
        }
        Ok(compilation)
    }

    /// With these arguments, rustc reports only what the edition after `edition` changes.
    fn rustc_arguments(&self, id: CrateId, edition: Edition, metadata_dir: &Path) -> Vec<OsString> {
        let CrateId(number) = id;
        let mut arguments: Vec<OsString> = vec![
            format!("--edition={edition}").into(),
            format!("--crate-name={}", self.graph[id].name()).into(),
            // The number keeps two releases of one crate apart.
            format!("-Cmetadata={number}").into(),
            format!("-Cextra-filename=-{number}").into(),
            "--crate-type=lib".into(),
            "--emit=metadata".into(),
            "--cap-lints=allow".into(),
            "-Cdebug-assertions=off".into(),
            "-L".into(),
            metadata_dir.into(),
        ];
        if let Some(next) = EDITIONS.into_iter().find(|&next| next > edition) {
            arguments.push(format!("--force-warn=rust-{next}-compatibility").into());
        }
        for (name, &dependency) in &self.libraries[&id].dependencies {
            let mut argument = OsString::from(format!("--extern={name}="));
            argument.push(metadata_dir.join(self.metadata_file_name(dependency)));
            arguments.push(argument);
        }
        arguments
    }

    fn metadata_file_name(&self, id: CrateId) -> String {
        format!("lib{}-{}.rmeta", self.graph[id].name(), id.0)
    }
}

fn source_file_name(CrateId(number): CrateId) -> String {
    format!("{FILE_PREFIX}{number}.rs")
}

/// The lints for an edition run on the edition before it. So for 2018 and 2024, in either
/// direction, this returns 2018 and 2021.
fn editions_to_lint_on(crossing: Crossing) -> Vec<Edition> {
    let older = crossing.from.min(crossing.to);
    let newer = crossing.from.max(crossing.to);
    EDITIONS.into_iter().filter(|edition| (older..newer).contains(edition)).collect()
}
