//! Runs the build scripts of the crates that a program names.

use super::script_inputs::{self, InputRecord};
use super::{CargoProject, Crate, CrateId, Form, Graph};
use crate::bundle::LoadError;
use crate::toolchain::BuildError;
use crate::toolchain::cargo::CargoBuild;
use anyhow::{Result, anyhow};
use cargo_metadata::{BuildScript, PackageId};
use std::collections::BTreeSet;

impl Graph {
    /// Fails if some build scripts must run before the source of `id` is read.
    pub fn ensure_scripts_have_run(&self, id: CrateId) -> Result<(), LoadError> {
        // A published crate names all that it depends on, and one call of Cargo is quicker than five.
        let mut crates =
            if self[id].is_local { vec![id] } else { Vec::from_iter(self.closure(id)) };
        crates.retain(|&id| self[id].pending_script.is_some() && !self[id].is_postponed);
        if crates.is_empty() { Ok(()) } else { Err(LoadError::ScriptsNeeded(crates)) }
    }
}

/// Runs the build scripts of `crates`, and writes what they set into the graph.
pub fn run(
    project: &CargoProject,
    graph: &mut Graph,
    crates: &[CrateId],
) -> Result<(), BuildError> {
    let wanted: Vec<&Crate> = crates.iter().map(|&id| &graph[id]).collect();
    let build = run_on_current_inputs(project, &wanted)?;
    for &id in crates {
        // A library and a binary of one package share their script, so it may be applied already.
        if graph[id].pending_script.is_none() {
            continue;
        }
        // An error in other code, such as a half-written binary, does not matter if the script ran.
        let Some(script) = script_of(&graph[id], &build) else {
            let error = anyhow!("Cargo did not run the build script of {}", graph[id].label());
            return Err(build.failure.unwrap_or(BuildError::Tool(error)));
        };
        for krate in &mut graph.0 {
            if awaits_script_of(krate, &script.package_id) {
                apply(script, krate);
            }
        }
    }
    Ok(())
}

/// Runs the scripts. If Cargo has kept a result whose inputs have changed, that script runs again.
fn run_on_current_inputs(project: &CargoProject, wanted: &[&Crate]) -> Result<CargoBuild> {
    let mut build = check_crates(project, wanted)?;
    // The files of a published crate never change.
    for &krate in wanted.iter().filter(|krate| krate.is_local) {
        let Some(script) = script_of(krate, &build) else { continue };
        let record = InputRecord::of(script, krate, project.request.workspace.cache_dir);
        if record.has_changed() && !was_script_compiled(krate, &build) {
            project.clean([krate], &["--release", "--target", project.rustc.host()?])?;
            build = check_crates(project, wanted)?;
        }
        record.store();
    }
    Ok(build)
}

/// Tells whether this build has compiled the crate's script. If so, it has run the script too.
fn was_script_compiled(krate: &Crate, build: &CargoBuild) -> bool {
    build.artifacts.iter().any(|artifact| {
        awaits_script_of(krate, &artifact.package_id)
            && artifact.target.is_custom_build()
            && !artifact.fresh
    })
}

/// Has Cargo check as little as it can to run the scripts of `wanted` with the program's features.
fn check_crates(project: &CargoProject, wanted: &[&Crate]) -> Result<CargoBuild> {
    let command = ["check", "--release", "--keep-going", "--target", project.rustc.host()?];
    if wanted.iter().all(|krate| krate.dir != project.package_dir) {
        let packages = wanted.iter().flat_map(|krate| &krate.pending_script);
        let build =
            project.compile(&command, packages.map(|id| format!("--package={id}")).collect())?;
        // When it is asked for by itself, a crate gets the features that the whole workspace gives it.
        if wanted.iter().all(|krate| ran_with_same_features(krate, &build)) {
            return Ok(build);
        }
    }
    let mut selection = project.program_flags();
    if project.request.uses_dev_dependencies {
        selection.push("--examples".to_owned());
    }
    project.compile(&command, selection)
}

fn awaits_script_of(krate: &Crate, package: &PackageId) -> bool {
    krate.pending_script.as_ref() == Some(&package.repr)
}

fn script_of<'a>(krate: &Crate, build: &'a CargoBuild) -> Option<&'a BuildScript> {
    let scripts = build.scripts.iter().filter(|script| awaits_script_of(krate, &script.package_id));
    // A package that a build script also uses is built twice. The copy for the target is in a folder
    // that is named after the target, and so its path is the longer one.
    scripts.max_by_key(|script| script.out_dir.iter().count())
}

fn ran_with_same_features(krate: &Crate, build: &CargoBuild) -> bool {
    for artifact in &build.artifacts {
        let features = BTreeSet::from_iter(artifact.features.iter().cloned());
        if awaits_script_of(krate, &artifact.package_id) && features != krate.features {
            return false;
        }
    }
    script_of(krate, build).is_some()
}

fn apply(script: &BuildScript, krate: &mut Crate) {
    krate.pending_script = None;
    krate.script_inputs.extend(script_inputs::watched_by(script, krate));
    krate.cfgs.extend(script.cfgs.iter().cloned());
    krate.env.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
    krate.env.extend(script.env.iter().cloned());
    if !script.linked_libs.is_empty() {
        krate.form = Form::Native(script.linked_libs.iter().map(ToString::to_string).collect());
    }
}
