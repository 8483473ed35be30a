//! Turns a problem into the plain data that the bundler takes.

use crate::bundle::graph::{BinaryTarget, GraphRequest, ProgramOwner, WorkspaceRoot};
use crate::problem::{Source, Workspace};
use std::path::Path;

pub fn workspace_root(workspace: &Workspace) -> WorkspaceRoot<'_> {
    WorkspaceRoot {
        dir: &workspace.root,
        manifest: &workspace.manifest,
        cache_dir: &workspace.cache_dir,
    }
}

pub fn for_solution<'a>(workspace: &'a Workspace, source: &Source) -> GraphRequest<'a> {
    let owner = match &source.package {
        Some(package) => {
            ProgramOwner::Package { name: package.name.clone(), dir: package.dir.clone() }
        }
        None => ProgramOwner::LooseFile(source.file.clone()),
    };
    let name = match &source.binary {
        Some(binary) => binary.name.clone(),
        None => source.stem(),
    };
    let binary = source.binary.as_ref().map(|binary| BinaryTarget {
        root_file: source.file.clone(),
        edition: binary.edition.clone(),
        required_features: binary.required_features.clone(),
    });
    GraphRequest {
        workspace: workspace_root(workspace),
        owner,
        root_file: source.file.clone(),
        name,
        binary,
        features: source.features.clone(),
        uses_dev_dependencies: false,
    }
}

/// A helper has the solution's dependencies. Like an example, it has the dev-dependencies too.
pub fn for_helper<'a>(workspace: &'a Workspace, source: &Source, file: &Path) -> GraphRequest<'a> {
    let package = source.package.as_ref();
    GraphRequest {
        root_file: file.to_owned(),
        uses_dev_dependencies: package.is_some_and(|package| package.has_dev_dependencies),
        ..for_solution(workspace, source)
    }
}
