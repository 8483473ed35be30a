//! Turns a problem into the plain data that the bundler takes.

use crate::bundle::graph::{BinaryTarget, GraphRequest, ProgramOwner, WorkspaceRoot};
use crate::files;
use crate::problem::{Problem, Source, Workspace};
use crate::toolchain::manifest::Manifest;
use std::path::Path;
use toml_edit::Item;

/// Targets of these kinds may use the dev-dependencies. Each has its table in a manifest, and the folder
/// in which Cargo finds it without one.
const DEV_TARGETS: [(&str, &str); 3] =
    [("example", "examples"), ("test", "tests"), ("bench", "benches")];

pub fn workspace_root(workspace: &Workspace) -> WorkspaceRoot<'_> {
    WorkspaceRoot {
        dir: &workspace.root,
        manifest: &workspace.manifest,
        cache_dir: &workspace.cache_dir,
    }
}

pub fn for_solution<'a>(workspace: &'a Workspace, problem: &Problem) -> GraphRequest<'a> {
    let source = &problem.source;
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
        judge_platform: problem.site().platform,
        uses_dev_dependencies: needs_dev_dependencies(source),
    }
}

/// A helper has the solution's dependencies. Like an example, it has the dev-dependencies too.
pub fn for_helper<'a>(
    workspace: &'a Workspace,
    problem: &Problem,
    file: &Path,
) -> GraphRequest<'a> {
    let package = problem.source.package.as_ref();
    GraphRequest {
        root_file: file.to_owned(),
        uses_dev_dependencies: package.is_some_and(|package| package.has_dev_dependencies),
        ..for_solution(workspace, problem)
    }
}

/// Tells whether the source is an example, a test or a benchmark of a package with dev-dependencies.
fn needs_dev_dependencies(source: &Source) -> bool {
    let Some(package) = &source.package else {
        return false;
    };
    if source.binary.is_some() || !package.has_dev_dependencies {
        return false;
    }
    let Ok(manifest) = Manifest::read(&package.dir) else {
        return false;
    };
    for (table, folder) in DEV_TARGETS {
        let mut declared =
            manifest.tables(table).filter_map(|target| target.get("path").and_then(Item::as_str));
        if source.file.starts_with(package.dir.join(folder))
            || declared.any(|path| files::same(&package.dir.join(path), &source.file))
        {
            return true;
        }
    }
    false
}
