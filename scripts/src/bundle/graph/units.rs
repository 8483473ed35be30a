//! Turns Cargo's packages into the crates of a [`Graph`].

use super::{Crate, CrateId, Form, Graph};
use anyhow::{Context, Result, bail};
use cargo_metadata::{BuildScript, DependencyKind, Package, Target};
use std::collections::{BTreeMap, BTreeSet};

/// A package with the features and dependencies that this one build gives it.
pub struct Unit {
    pub package: Package,
    pub is_member: bool,
    pub features: BTreeSet<String>,
    /// Indices of other units.
    pub dependencies: BTreeMap<String, usize>,
}

impl Unit {
    pub fn depends_on_platform(&self) -> bool {
        let mut declared = self.package.dependencies.iter();
        declared.any(|found| found.target.is_some() && found.kind == DependencyKind::Normal)
    }

    pub fn is_proc_macro(&self) -> bool {
        self.package.targets.iter().any(Target::is_proc_macro)
    }

    pub fn has_build_script(&self) -> bool {
        !self.is_proc_macro() && self.package.targets.iter().any(Target::is_custom_build)
    }
}

/// Crate 0 is the binary. The units' libraries follow in order, the root package's first if it has one.
pub fn assemble(units: &[Unit], scripts: &[BuildScript]) -> Result<Graph> {
    let own_library = library(&units[0].package);
    let offset = usize::from(own_library.is_some());
    let mut program = describe(&units[0], binary(&units[0].package)?, scripts, offset);
    program.env.insert("CARGO_BIN_NAME".to_owned(), program.target.clone());
    program.dependencies.extend(own_library.map(|own| (own.name.replace('-', "_"), CrateId(1))));
    let mut crates = vec![program];
    for unit in &units[1 - offset..] {
        let target = library(&unit.package);
        let target = target.with_context(|| format!("`{}` has no library", unit.package.name))?;
        crates.push(describe(unit, target, scripts, offset));
    }
    Ok(Graph(crates))
}

fn library(package: &Package) -> Option<&Target> {
    let linkable =
        |it: &&Target| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro();
    package.targets.iter().find(linkable)
}

fn binary(package: &Package) -> Result<&Target> {
    let binaries: Vec<_> = package.targets.iter().filter(|target| target.is_bin()).collect();
    let preferred = package.default_run.as_deref().unwrap_or(&package.name);
    match binaries[..] {
        [] => bail!("`{}` has no binary to bundle", package.name),
        [only] => Ok(only),
        _ => binaries.into_iter().find(|target| target.name == preferred).with_context(|| {
            format!("`{}` has several binaries; choose one with `default-run`", package.name)
        }),
    }
}

fn describe(unit: &Unit, target: &Target, scripts: &[BuildScript], offset: usize) -> Crate {
    let package = &unit.package;
    let script = scripts.iter().find(|script| script.package_id == package.id);
    let dir = package.manifest_path.parent().unwrap_or(&package.manifest_path);
    let mut env = package_variables(package);
    env.insert("CARGO_CRATE_NAME".to_owned(), target.name.replace('-', "_"));
    env.insert("CARGO_MANIFEST_DIR".to_owned(), dir.to_string());
    env.extend(script.map(|script| ("OUT_DIR".to_owned(), script.out_dir.to_string())));
    env.extend(script.iter().flat_map(|script| script.env.clone()));
    let form = match script {
        _ if target.is_proc_macro() => Form::ProcMacro,
        Some(script) if !script.linked_libs.is_empty() => {
            Form::Native(script.linked_libs.iter().map(ToString::to_string).collect())
        }
        None if unit.has_build_script() => Form::Unbuilt,
        _ => Form::Source,
    };
    let edges = unit.dependencies.iter();
    Crate {
        target: target.name.clone(),
        package: package.name.to_string(),
        version: package.version.to_string(),
        edition: target.edition,
        dir: dir.into(),
        root_file: target.src_path.clone().into(),
        features: unit.features.clone(),
        cfgs: script.iter().flat_map(|script| script.cfgs.clone()).collect(),
        env,
        dependencies: edges.map(|(name, index)| (name.clone(), CrateId(index + offset))).collect(),
        form,
        is_local: package.source.is_none(),
        is_member: unit.is_member,
        licence: package.license.clone(),
        authors: package.authors.clone(),
    }
}

fn package_variables(package: &Package) -> BTreeMap<String, String> {
    fn or_empty(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let version = &package.version;
    let variables = [
        ("MANIFEST_PATH", package.manifest_path.to_string()),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", or_empty(&package.description)),
        ("PKG_HOMEPAGE", or_empty(&package.homepage)),
        ("PKG_REPOSITORY", or_empty(&package.repository)),
        ("PKG_LICENSE", or_empty(&package.license)),
        ("PKG_LICENSE_FILE", or_empty(&package.license_file)),
        ("PKG_README", or_empty(&package.readme)),
        ("PKG_RUST_VERSION", or_empty(&package.rust_version)),
    ];
    variables.into_iter().map(|(name, value)| (format!("CARGO_{name}"), value)).collect()
}
