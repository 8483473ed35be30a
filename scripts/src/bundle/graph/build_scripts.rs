//! Runs the build scripts of the crates that a program names. Only Cargo knows when one must run
//! again, so their results are never kept.

use super::request::Located;
use super::{Crate, CrateId, Form, Graph};
use crate::toolchain::cargo::Built;
use anyhow::{Result, bail};
use cargo_metadata::BuildScript;

/// Loading cannot go on until these crates' build scripts have run.
#[derive(Debug)]
pub(super) struct ScriptsNeeded(pub Vec<CrateId>);

impl std::fmt::Display for ScriptsNeeded {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a build script has not run")
    }
}

impl std::error::Error for ScriptsNeeded {}

impl Graph {
    /// To be called before a crate's source is read. Its error is for [`super::Resolver::with_graph`].
    pub fn require(&self, id: CrateId) -> Result<()> {
        // A published crate names all that it depends on, and one call of Cargo is quicker than five.
        let mut crates =
            if self[id].is_local { vec![id] } else { Vec::from_iter(self.closure(id)) };
        crates.retain(|&id| self[id].pending_script.is_some());
        if crates.is_empty() { Ok(()) } else { Err(ScriptsNeeded(crates).into()) }
    }
}

pub(super) fn run(located: &Located, graph: &mut Graph, crates: &[CrateId]) -> Result<()> {
    let host = located.request.rustc.host()?;
    let check = |selection: Vec<String>| {
        let command = ["check", "--release", "--keep-going", "--target", host].map(str::to_owned);
        located
            .cargo()
            .compile(&[&command[..], &selection].concat(), &located.request.workspace.cache_dir)
    };
    let wanted: Vec<&Crate> = crates.iter().map(|&id| &graph[id]).collect();
    // Asked for by itself, a crate gets the features that the whole workspace gives it.
    let packages =
        wanted.iter().flat_map(|it| &it.pending_script).map(|id| format!("--package={id}"));
    let is_own = |it: &&Crate| it.dir == located.package_dir;
    let alone = (!wanted.iter().any(is_own)).then(|| check(packages.collect())).transpose()?;
    let mut built = match alone {
        Some(built) if wanted.iter().all(|it| has_same_features(it, &built)) => built,
        _ => {
            let examples = located.request.with_dev().then(|| "--examples".to_owned());
            check(located.program_flags().into_iter().chain(examples).collect())?
        }
    };
    // A package that a build script also uses is built twice; the target's copy comes first.
    built.scripts.sort_by_key(|script| !script.out_dir.iter().any(|part| part == host));
    let script_of =
        |package: &String| built.scripts.iter().find(|it| it.package_id.repr == *package);
    for &id in crates {
        // A library and a binary of one package share their script.
        let Some(package) = graph[id].pending_script.clone() else { continue };
        // A fault in other code, such as a half-written sibling, does not matter here.
        let Some(script) = script_of(&package) else {
            built.outcome?;
            bail!("Cargo did not run the build script of {}", graph[id].label());
        };
        let users = graph.0.iter_mut().filter(|it| it.pending_script.as_ref() == Some(&package));
        users.for_each(|user| apply(script, user));
    }
    Ok(())
}

fn has_same_features(wanted: &Crate, built: &Built) -> bool {
    let is_its = |id: &cargo_metadata::PackageId| wanted.pending_script.as_ref() == Some(&id.repr);
    let mut builds = built.artifacts.iter().filter(|artifact| is_its(&artifact.package_id));
    built.scripts.iter().any(|script| is_its(&script.package_id))
        && builds.all(|artifact| wanted.features == artifact.features.iter().cloned().collect())
}

fn apply(script: &BuildScript, owner: &mut Crate) {
    owner.pending_script = None;
    // Cargo's messages leave these out. A script that names none depends on its whole package.
    let printed =
        std::fs::read_to_string(script.out_dir.with_file_name("output")).unwrap_or_default();
    let named: Vec<_> =
        printed.lines().filter_map(|line| line.split_once(":rerun-if-changed=")).collect();
    owner.script_inputs.extend(named.iter().map(|(_, path)| owner.dir.join(path)));
    owner.script_inputs.extend(named.is_empty().then(|| owner.dir.clone()));
    owner.cfgs.extend(script.cfgs.iter().cloned());
    owner.env.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
    owner.env.extend(script.env.iter().cloned());
    if !script.linked_libs.is_empty() {
        owner.form = Form::Native(script.linked_libs.iter().map(ToString::to_string).collect());
    }
}
