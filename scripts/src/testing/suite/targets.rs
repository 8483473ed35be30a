//! Decides which problems `test` is about, when the user may have named a library's files.

use crate::builder::Builder;
use crate::files;
use crate::problem::{Problem, Source, Workspace};
use crate::toolchain::compile::Profile;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, ensure};
use std::path::PathBuf;

pub struct TestTargets {
    pub sources: Vec<Source>,
    /// If this is not empty, `sources` has every problem, and only those that use one of these
    /// files are tested.
    pub library_files: Vec<PathBuf>,
}

impl TestTargets {
    pub fn new(workspace: &Workspace, named: Vec<Source>) -> Result<Self> {
        let mut library_files = Vec::new();
        for source in &named {
            if is_in_library(source) {
                library_files.push(source.file.clone());
            }
        }
        if library_files.is_empty() {
            return Ok(TestTargets { sources: named, library_files });
        }
        ensure!(
            library_files.len() == named.len(),
            "{} is part of a library; name either problems or such files, and not both",
            files::display_from_cwd(&library_files[0])
        );
        let mut sources = Vec::new();
        for problem in workspace.all_problems()? {
            sources.push(Source { features: named[0].features.clone(), ..problem.source });
        }
        Ok(TestTargets { sources, library_files })
    }

    /// Says whether one of `sources` is to be tested. The build that this needs is cached for the test.
    pub fn includes(&self, problem: &Problem, builder: &Builder, profile: Profile) -> bool {
        if self.library_files.is_empty() {
            return true;
        }
        // The library's file may be the reason why there is no bundle, so the user must see the error.
        let Ok(solution) = builder.solution(problem, profile) else { return true };
        let code_files = solution.bundle.code_files();
        self.library_files.iter().any(|file| code_files.iter().any(|used| files::same(file, used)))
    }
}

/// A library's file lies in or below the folder of its package's `lib.rs`, and is no program itself.
fn is_in_library(source: &Source) -> bool {
    let Some(package) = &source.package else { return false };
    if source.binary.is_some() {
        return false;
    }
    let Ok(manifest) = Manifest::read(&package.dir) else { return false };
    let declared_root = manifest.get("lib.path").and_then(|path| path.as_str());
    let Ok(root) = files::absolute(&package.dir.join(declared_root.unwrap_or("src/lib.rs"))) else {
        return false;
    };
    let is_beside_root = root.parent().is_some_and(|dir| source.file.starts_with(dir));
    root.is_file()
        && is_beside_root
        && !files::read_utf8(&source.file).is_ok_and(|code| has_main(&code))
}

/// Looks line by line, because the file may not parse. An example in a doc comment does not count.
fn has_main(code: &str) -> bool {
    code.lines().any(|line| !line.trim_start().starts_with("//") && line.contains("fn main("))
}
