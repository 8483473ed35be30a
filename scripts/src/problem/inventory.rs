//! Finds every problem of a workspace.

use super::source::{self, Chosen};
use super::workspace::dir_of;
use super::{Source, Workspace, cases};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use cargo_metadata::Package;
use std::path::Path;

impl Workspace {
    /// Returns the packages that are called `boj-*` or have settings or cases, and every other
    /// program that has cases. They are sorted by name.
    pub fn all_problems(&self) -> Result<Vec<Chosen>> {
        let mut problems = Vec::new();
        for member in self.members()? {
            problems.extend(problems_in(member));
        }
        self.add_loose_files(&self.root, &mut problems)?;
        problems.sort_by_cached_key(|Chosen { source, .. }| {
            (cases::natural_key(&source.name()), source.file.clone())
        });
        problems.dedup_by(|one, other| one.source.file == other.source.file);
        Ok(problems)
    }

    /// Adds each `STEM.rs` in or below `dir` that has a `samples/STEM/` beside it.
    fn add_loose_files(&self, dir: &Path, problems: &mut Vec<Chosen>) -> Result<()> {
        for path in files::list(dir).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(stem) = name.strip_suffix(".rs") {
                if dir.join("samples").join(stem).is_dir() {
                    problems.push(Source::of_file(&path)?.into());
                }
            } else if self.may_hold_loose_files(&path, &name) {
                self.add_loose_files(&path, problems)?;
            }
        }
        Ok(())
    }

    fn may_hold_loose_files(&self, path: &Path, name: &str) -> bool {
        if name.starts_with('.') || name == "target" || name == "samples" {
            return false;
        }
        // A symbolic link is not followed, because it could lead in a circle.
        let is_real_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        is_real_folder && !Manifest::is_in(path) && !self.cache_dir.starts_with(path)
    }
}

fn problems_in(member: &Package) -> Vec<Chosen> {
    let dir = dir_of(member);
    let samples = dir.join("samples");
    let sources = Source::all_in(&dir).unwrap_or_default();
    let tasks = with_own_cases(&sources);
    let is_contest = !tasks.is_empty() && !cases::any_in(&samples);
    let is_problem =
        member.name.starts_with("boj-") || member.metadata.get("ps").is_some() || samples.is_dir();
    if is_contest || !is_problem {
        return tasks;
    }
    let mut problems = match source::choose_default(&member.name, &sources) {
        Ok(default_binary) => vec![default_binary],
        // No binary is the default, so each one is an attempt at the package's problem.
        Err(_) => sources.into_iter().map(Chosen::from).collect(),
    };
    problems.extend(tasks);
    problems
}

/// Returns those of a package's binaries that have a folder of cases named after them.
pub(super) fn with_own_cases(sources: &[Source]) -> Vec<Chosen> {
    let tasks = sources.iter().filter(|source| source.own_samples_dir().is_some());
    tasks.cloned().map(Chosen::from).collect()
}
