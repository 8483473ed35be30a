//! Finds the files that a build script depends on, and notices the changes that Cargo misses.
//!
//! Cargo runs a script again only if such a file is newer than the last run. So it misses a file that
//! was restored from a backup or an archive. This module goes by content.

use super::Crate;
use crate::files::{CacheFile, Digest};
use cargo_metadata::BuildScript;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Cargo's messages leave out what a script watches. Cargo keeps all that the script has printed
/// beside its `OUT_DIR`. The second name is that of Cargo 1.100.
const OUTPUT_FILES: [&str; 2] = ["output", "run/stdout"];

/// Lists the files and folders that the script watches.
pub fn watched_by(script: &BuildScript, krate: &Crate) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for name in OUTPUT_FILES {
        let printed = fs::read_to_string(script.out_dir.with_file_name(name)).unwrap_or_default();
        for line in printed.lines() {
            if let Some((_, path)) = line.split_once(":rerun-if-changed=") {
                inputs.push(krate.dir.join(path));
            }
        }
    }
    // A script that names no input depends on its whole package.
    if inputs.is_empty() {
        inputs.push(krate.dir.clone());
    }
    inputs
}

/// The content of a script's inputs today, and the place that holds it from the script's last run.
pub struct InputRecord {
    file: CacheFile,
    content: Digest,
}

impl InputRecord {
    pub fn of(script: &BuildScript, krate: &Crate, cache_dir: &Path) -> Self {
        let mut files = Vec::new();
        for input in krate.script_inputs.iter().chain(&watched_by(script, krate)) {
            let walk = WalkDir::new(input).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(may_be_input).flatten() {
                let content = fs::read(entry.path()).ok().map(Digest::of);
                files.push((entry.into_path(), content));
            }
        }
        let file = CacheFile::new(&cache_dir.join("scripts"), &script.out_dir);
        InputRecord { file, content: Digest::of(files) }
    }

    pub fn has_changed(&self) -> bool {
        self.file.read_json() != Some(self.content)
    }

    pub fn store(&self) {
        self.file.write_json(&self.content);
    }
}

/// A package's folder may also hold Cargo's output and Git's files.
fn may_be_input(entry: &DirEntry) -> bool {
    entry.depth() == 0 || (entry.file_name() != "target" && entry.file_name() != ".git")
}
