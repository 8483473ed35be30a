//! Chooses a problem's checker and interactor.

use super::collection::CollectionEntry;
use super::{HelperFile, Role, native};
use crate::problem::{Problem, Workspace};
use anyhow::Result;
use std::path::PathBuf;

pub struct RefereeFiles {
    pub checker: Option<HelperFile>,
    pub interactor: Option<HelperFile>,
}

impl RefereeFiles {
    /// Takes the collection's checker only if the problem's settings say nothing about judging.
    pub fn find(workspace: &Workspace, problem: &Problem) -> Result<Self> {
        let judging = &problem.settings.judging;
        let mut referees = RefereeFiles { checker: None, interactor: None };
        if let Some(path) = judging.checker() {
            referees.checker = Some(HelperFile::of_problem(problem, Role::Checker, path)?);
        }
        if let Some(path) = judging.interactor() {
            referees.interactor = Some(HelperFile::of_problem(problem, Role::Interactor, path)?);
        }
        if judging.is_plain() {
            referees.checker = CollectionEntry::read(workspace, problem)?.checker;
        }
        Ok(referees)
    }

    /// Lists their source files, with the C and C++ headers that lie beside them.
    pub fn source_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for file in self.checker.iter().chain(&self.interactor) {
            paths.push(file.path.clone());
            paths.extend(native::own_headers(file).into_keys());
        }
        paths
    }
}
