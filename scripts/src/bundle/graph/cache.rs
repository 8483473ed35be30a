//! Keeps a graph for as long as every file that Cargo made it from is unchanged.

use super::{CargoProject, Graph, WorkspaceRoot};
use crate::files::{self, CacheFile, Digest};
use crate::toolchain::cargo;
use crate::toolchain::lock_file::LockFile;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use toml_edit::{DocumentMut, Item};

/// Cargo finds these files of a package without being told.
const DISCOVERED_TARGETS: [&str; 2] = ["build.rs", "src/lib.rs"];

/// The place of one package's graph in the cache.
pub struct GraphCache<'a> {
    file: CacheFile,
    workspace: WorkspaceRoot<'a>,
    rustc_version: &'a str,
}

#[derive(Serialize, Deserialize)]
struct CachedGraph {
    graph: Graph,
    /// This is the digest of everything that the graph was made from.
    inputs: Digest,
}

impl<'a> GraphCache<'a> {
    pub fn of(project: &CargoProject<'a>) -> Result<Self> {
        let request = &project.request;
        let key = (
            &project.package_dir,
            request.uses_dev_dependencies,
            &request.features,
            request.judge_platform,
        );
        Ok(GraphCache {
            file: CacheFile::new(&request.workspace.cache_dir.join("graphs"), key),
            workspace: request.workspace,
            rustc_version: project.rustc.version()?,
        })
    }

    /// Returns the stored graph, unless it is missing or out of date.
    pub fn load(&self) -> Option<Graph> {
        let CachedGraph { graph, inputs } = self.file.read_json()?;
        // The user may have cleared Cargo's downloads.
        let mut libraries = graph.crates().iter().skip(1);
        if !libraries.all(|library| library.root_file.exists()) {
            return None;
        }
        if inputs != self.digest(&graph, &input_files(&graph, self.workspace)) {
            return None;
        }
        Some(graph)
    }

    /// `asked` is when Cargo was started. If a manifest was saved since then, the graph may be out of
    /// date already, and so it is not stored.
    pub fn store(&self, graph: &Graph, asked: SystemTime) {
        let input_files = input_files(graph, self.workspace);
        let inputs = self.digest(graph, &input_files);
        if !input_files.iter().any(|file| was_edited_since(file, asked)) {
            self.file.write_json(&CachedGraph { graph: graph.clone(), inputs });
        }
    }

    fn digest(&self, graph: &Graph, input_files: &BTreeSet<PathBuf>) -> Digest {
        let contents: Vec<_> = input_files.iter().map(|file| self.content_of(file)).collect();
        let packages: Vec<&str> =
            graph.crates().iter().map(|krate| krate.package.as_str()).collect();
        let lock = LockFile::read(self.workspace.dir);
        let locked = lock.as_ref().map(|lock| lock.entries_of(&packages));
        let mut discovered = Vec::new();
        for dir in graph.local_dirs() {
            discovered.push(DISCOVERED_TARGETS.map(|file| dir.join(file).exists()));
        }
        let tools = (files::tool_build(), self.rustc_version, std::env::var_os("CARGO_HOME"));
        Digest::of((tools, contents, locked, discovered))
    }

    /// The workspace's list of members is left out, because a new problem may be added to it.
    fn content_of(&self, file: &Path) -> Option<Vec<u8>> {
        if file != self.workspace.manifest.path {
            return fs::read(file).ok();
        }
        let mut document = self.workspace.manifest.document.clone();
        if let Some(table) = document.get_mut("workspace").and_then(Item::as_table_like_mut) {
            table.remove("members");
        }
        Some(document.to_string().into_bytes())
    }
}

fn was_edited_since(file: &Path, time: SystemTime) -> bool {
    let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
    // A date in the future is no edit. It comes from a wrong clock.
    modified.is_ok_and(|modified| (time..=SystemTime::now()).contains(&modified))
}

/// Lists the files that decide a graph, whether they exist or not.
pub fn input_files(graph: &Graph, workspace: WorkspaceRoot) -> BTreeSet<PathBuf> {
    let mut package_dirs = vec![workspace.dir.to_owned()];
    package_dirs.extend(graph.local_dirs().map(Path::to_owned));
    // A patch that is not in the graph may start to apply when its version changes.
    package_dirs.extend(patch_dirs(&workspace.manifest.document, workspace.dir));
    for config in cargo::configs(workspace.dir) {
        package_dirs.extend(patch_dirs(&config.document, &config.base));
    }

    let mut inputs = BTreeSet::from_iter(cargo::config_files(workspace.dir));
    for dir in &package_dirs {
        // A package may inherit from a manifest in any folder above it.
        inputs.extend(dir.ancestors().map(|ancestor| ancestor.join("Cargo.toml")));
    }
    for krate in graph.local_crates() {
        inputs.extend(krate.script_inputs.iter().cloned());
    }
    inputs
}

/// Lists the folders that the `[patch]` tables of a manifest or a configuration file point to.
fn patch_dirs(document: &DocumentMut, base: &Path) -> Vec<PathBuf> {
    let mut dirs = Vec::new();
    for registry in cargo::entries(document.get("patch")) {
        for patch in cargo::entries(Some(registry)) {
            if let Some(path) = patch.get("path").and_then(Item::as_str) {
                dirs.push(base.join(path));
            }
        }
    }
    dirs
}
