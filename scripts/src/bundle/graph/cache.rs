//! Keeps a graph for as long as every file that Cargo made it from is unchanged.

use super::Graph;
use crate::files::{self, Digest};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Serialize, Deserialize)]
struct Entry {
    graph: Graph,
    inputs: Digest,
}

pub fn load(file: &Path, root: &Path) -> Option<Graph> {
    let entry: Entry = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
    let sources_exist = entry.graph.crates().iter().all(|found| found.root_file.exists());
    (sources_exist && entry.inputs == digest(&entry.graph, root)).then_some(entry.graph)
}

/// `asked` is when Cargo was started: a manifest saved since then may not be in the graph.
pub fn store(file: &Path, root: &Path, graph: &Graph, asked: SystemTime) -> Result<()> {
    let inputs = digest(graph, root);
    let edited = |path: &PathBuf| {
        let time = fs::metadata(path).and_then(|file| file.modified());
        time.is_ok_and(|time| time >= asked && time <= SystemTime::now())
    };
    if manifests(graph, root).iter().any(edited) {
        return Ok(());
    }
    files::replace(file, serde_json::to_vec(&Entry { graph: graph.clone(), inputs })?)
}

/// With those of enclosing folders, from which a package may inherit.
fn manifests(graph: &Graph, root: &Path) -> BTreeSet<PathBuf> {
    let dirs = graph.local_dirs().chain([root]).flat_map(Path::ancestors);
    dirs.map(|dir| dir.join("Cargo.toml")).chain(crate::cargo::config_files(root)).collect()
}

fn digest(graph: &Graph, root: &Path) -> Digest {
    let paths = manifests(graph, root).into_iter().chain([root.join("Cargo.lock")]);
    let contents: Vec<_> = paths.map(|path| fs::read(path).ok()).collect();
    // Cargo finds these targets without being told.
    let discovered: Vec<_> = graph
        .local_dirs()
        .map(|dir| {
            let present =
                ["build.rs", "src/lib.rs", "src/main.rs"].map(|file| dir.join(file).exists());
            (present, files::list(&dir.join("src/bin")).ok())
        })
        .collect();
    Digest::of((env!("CARGO_PKG_VERSION"), std::env::var_os("CARGO_HOME"), contents, discovered))
}
