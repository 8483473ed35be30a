//! Turns Cargo's packages into the crates of a [`Graph`].

use super::{Crate, CrateId, Form, Graph};
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, Package, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A package with the features and dependencies that this one build gives it.
pub struct Unit {
    pub package: Package,
    pub is_member: bool,
    /// This is false for a package that only the judge's platform needs.
    pub is_needed_here: bool,
    pub features: BTreeSet<String>,
    /// The values are the indices of other units.
    pub dependencies: BTreeMap<String, usize>,
}

impl Unit {
    pub fn new(package: &Package, metadata: &Metadata) -> Self {
        Unit {
            package: package.clone(),
            is_member: metadata.workspace_members.contains(&package.id),
            is_needed_here: true,
            features: BTreeSet::new(),
            dependencies: BTreeMap::new(),
        }
    }

    /// Tells whether the package has a dependency that only some platforms get.
    pub fn depends_on_platform(&self) -> bool {
        self.package.dependencies.iter().any(|dependency| {
            dependency.target.is_some() && dependency.kind == DependencyKind::Normal
        })
    }

    pub fn is_proc_macro(&self) -> bool {
        self.package.targets.iter().any(Target::is_proc_macro)
    }

    fn build_script(&self) -> Option<&Target> {
        self.package.targets.iter().find(|target| target.is_custom_build())
    }

    fn library(&self) -> Option<&Target> {
        self.package.targets.iter().find(|target| {
            target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
        })
    }
}

/// Makes a graph whose first crate is a program of the first unit. The program has no file yet.
/// The libraries of all units follow it in order. Only the first unit may be without one.
pub fn assemble(units: &[Unit]) -> Result<Graph> {
    let (root, dependencies) = units.split_first().context("Cargo listed no package")?;
    let id_offset = if root.library().is_some() { 1 } else { 0 };

    let any_target = root.package.targets.first().context("the package has no target")?;
    let mut program = to_crate(root, any_target, id_offset);
    program.edition = root.package.edition;
    program.form = Form::Source;
    let mut crates = vec![program];

    if let Some(target) = root.library() {
        let own_library = to_crate(root, target, id_offset);
        crates[CrateId::PROGRAM.0].dependencies.insert(own_library.name(), CrateId(id_offset));
        crates.push(own_library);
    }
    for unit in dependencies {
        let target = unit.library();
        let target = target.with_context(|| format!("`{}` has no library", unit.package.name))?;
        crates.push(to_crate(unit, target, id_offset));
    }
    let mut graph = Graph(crates);
    graph.postpone_huge_crates();
    Ok(graph)
}

/// The library of the unit at index `i` has the id `i + id_offset`.
fn to_crate(unit: &Unit, target: &Target, id_offset: usize) -> Crate {
    let package = &unit.package;
    let dir = package.manifest_path.parent().unwrap_or(&package.manifest_path);
    let mut env = package_variables(package);
    env.insert("CARGO_CRATE_NAME".to_owned(), target.name.replace('-', "_"));
    env.insert("CARGO_MANIFEST_DIR".to_owned(), dir.to_string());
    let mut dependencies = BTreeMap::new();
    for (name, index) in &unit.dependencies {
        dependencies.insert(name.clone(), CrateId(index + id_offset));
    }

    let mut form = if target.is_proc_macro() { Form::ProcMacro } else { Form::Source };
    let mut pending_script = None;
    if unit.build_script().is_some() && !unit.is_proc_macro() {
        if unit.is_needed_here {
            pending_script = Some(package.id.repr.clone());
        } else {
            form = Form::Unbuilt;
        }
    }
    let script_source = unit.build_script().map(|script| PathBuf::from(&script.src_path));

    Crate {
        target: target.name.clone(),
        package: package.name.to_string(),
        version: package.version.to_string(),
        edition: target.edition,
        dir: dir.into(),
        root_file: PathBuf::from(&target.src_path),
        features: unit.features.clone(),
        cfgs: BTreeSet::new(),
        env,
        dependencies,
        form,
        is_local: package.source.is_none(),
        is_member: unit.is_member,
        is_postponed: false,
        licence: package.license.clone(),
        authors: package.authors.clone(),
        pending_script,
        script_inputs: Vec::from_iter(script_source),
    }
}

/// Returns the variables that Cargo sets for every crate of a package.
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
