//! Finds out which libraries a new program may use, so that it starts from a text that compiles.

use super::{Source, Workspace};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

#[derive(Default)]
pub struct Libraries {
    pub has_proconio: bool,
    /// Whether `common::prelude` offers `input!` and `Output`.
    pub has_prelude: bool,
    /// Whether `common::prelude` offers `flush_each_line`.
    pub has_flush_each_line: bool,
    /// Whether `common::random::Random::from_args` exists.
    pub has_random: bool,
}

impl Libraries {
    pub fn of(workspace: &Workspace, source: &Source) -> Result<Self> {
        let mut libraries = Libraries {
            has_proconio: depends_on(workspace, source, "proconio")?,
            ..Libraries::default()
        };
        // A user's own `common` may have modules with the same names and other contents.
        if depends_on(workspace, source, "common")?
            && let Some(common) = workspace.member("common")
        {
            let prelude = common.join("src/prelude.rs");
            libraries.has_prelude = mentions_all(&prelude, &["input", "Output"]);
            libraries.has_flush_each_line = mentions_all(&prelude, &["flush_each_line"]);
            libraries.has_random =
                mentions_all(&common.join("src/random.rs"), &["Random", "from_args"]);
        }
        Ok(libraries)
    }
}

/// A loose file may use the workspace's dependencies.
fn depends_on(workspace: &Workspace, source: &Source, name: &str) -> Result<bool> {
    let Some(package) = &source.package else {
        return Ok(workspace.manifest.get(&format!("workspace.dependencies.{name}")).is_some());
    };
    Ok(Manifest::read(&package.dir)?.get(&format!("dependencies.{name}")).is_some())
}

/// Returns whether the file has each of `names` outside its line comments.
fn mentions_all(file: &Path, names: &[&str]) -> bool {
    let text = files::read_utf8(file).unwrap_or_default();
    let mut words = HashSet::new();
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        words.extend(code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    }
    names.iter().all(|name| words.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_in_code_count() {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("prelude.rs");
        files::create(&file, "pub use a::{read as input, OutputFile}; // Output").unwrap();
        assert!(mentions_all(&file, &["input", "read"]));
        assert!(!mentions_all(&file, &["input", "Output"]));
    }
}
