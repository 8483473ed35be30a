//! Keeps a graph for as long as every file that Cargo made it from is unchanged.

use super::Graph;
use crate::files::{self, Digest};
use crate::problem::Workspace;
use crate::toolchain::cargo;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use toml_edit::{DocumentMut, Item};

pub struct Cache<'a> {
    pub file: PathBuf,
    pub workspace: &'a Workspace,
    pub compiler: &'a str,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    graph: Graph,
    inputs: Digest,
}

impl Cache<'_> {
    pub fn load(&self) -> Option<Graph> {
        let Entry { graph, inputs } = serde_json::from_slice(&fs::read(&self.file).ok()?).ok()?;
        let sources_exist = graph.crates()[1..].iter().all(|found| found.root_file.exists());
        (sources_exist && inputs == self.digest(&graph, &input_files(&graph, self.workspace)))
            .then_some(graph)
    }

    /// `asked` is when Cargo was started: a manifest saved since then may not be in the graph.
    pub fn store(&self, graph: &Graph, asked: SystemTime) {
        let files = input_files(graph, self.workspace);
        let entry = Entry { inputs: self.digest(graph, &files), graph: graph.clone() };
        let edited = |path: &PathBuf| {
            let time = fs::metadata(path).and_then(|file| file.modified());
            time.is_ok_and(|time| time >= asked && time <= SystemTime::now())
        };
        if !files.iter().any(edited) {
            // Another run may hold the entry. Without it, Cargo is only asked again.
            let _ = serde_json::to_vec(&entry).map(|json| files::replace(&self.file, json));
        }
    }

    fn digest(&self, graph: &Graph, files: &BTreeSet<PathBuf>) -> Digest {
        let lock = self.workspace.root.join("Cargo.lock");
        let contents: Vec<_> =
            files.iter().chain([&lock]).map(|path| fs::read(path).ok()).collect();
        // Cargo finds these targets without being told.
        let discovered: Vec<_> = graph
            .local_dirs()
            .map(|dir| ["build.rs", "src/lib.rs"].map(|file| dir.join(file).exists()))
            .collect();
        let tools = (files::tool_build(), self.compiler, std::env::var_os("CARGO_HOME"));
        Digest::of((tools, contents, discovered))
    }
}

/// The files that decide a graph. Enclosing folders count, as a package may inherit from them.
pub fn input_files(graph: &Graph, workspace: &Workspace) -> BTreeSet<PathBuf> {
    let configs = cargo::config_files(&workspace.root);
    let mut patches = patch_dirs(&workspace.manifest.document, &workspace.root);
    for file in &configs {
        let (config, base) = (cargo::read_config(file), file.ancestors().nth(2));
        patches.extend(config.zip(base).into_iter().flat_map(|(it, base)| patch_dirs(&it, base)));
    }
    let dirs = graph.local_dirs().chain(patches.iter().map(PathBuf::as_path));
    let dirs = dirs.chain([&*workspace.root]).flat_map(Path::ancestors);
    let local = graph.crates().iter().filter(|found| found.is_local);
    let of_scripts = local.flat_map(|found| found.script_inputs.clone());
    dirs.map(|dir| dir.join("Cargo.toml")).chain(configs).chain(of_scripts).collect()
}

/// A patch that is not in the graph may start to apply when its version changes.
fn patch_dirs(file: &DocumentMut, base: &Path) -> Vec<PathBuf> {
    let patches =
        cargo::entries(file.get("patch")).flat_map(|registry| cargo::entries(Some(registry)));
    patches.filter_map(|patch| Some(base.join(patch.get("path").and_then(Item::as_str)?))).collect()
}
