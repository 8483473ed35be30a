//! Asks Cargo for a package's graph.
//!
//! `cargo metadata` knows the packages but merges features across the workspace, so the edges and
//! features come from `cargo tree -p`. Build scripts' results come from `cargo check`.

use super::units::{Unit, assemble};
use super::{Graph, cache};
use crate::files::{self, Digest};
use crate::{cargo, rustc::Rustc};
use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Node, Package, PackageId};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

/// Remembers Cargo's answers, so that a thousand problems ask it twice, not two thousand times.
#[derive(Default)]
pub struct Resolver(Mutex<Answers>);

#[derive(Default)]
struct Answers {
    first_asked: Option<SystemTime>,
    metadata: HashMap<Vec<String>, Arc<Metadata>>,
    trees: HashMap<Digest, String>,
}

#[derive(Clone, Copy)]
struct Query<'a> {
    root: &'a Path,
    package_dir: &'a Path,
    with_dev: bool,
}

impl Resolver {
    /// The graph of the package's binary. `with_dev` adds the dev-dependencies, as for an example.
    pub fn graph(
        &self,
        root: &Path,
        cache_dir: &Path,
        rustc: &Rustc,
        package_dir: &Path,
        with_dev: bool,
    ) -> Result<Graph> {
        let file = cache_dir.join(format!("graphs/{}.json", Digest::of((package_dir, with_dev))));
        if let Some(graph) = cache::load(&file, root) {
            return Ok(graph);
        }
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = *answers.first_asked.get_or_insert_with(SystemTime::now);
        let query = Query { root, package_dir, with_dev };
        let host = rustc.host()?;
        let mut units = answers.units(query, &[host])?;
        if host != JUDGE_PLATFORM && units.iter().any(Unit::depends_on_platform) {
            let both = answers.units(query, &[host, JUDGE_PLATFORM])?;
            check_same_features(&units, &both)?;
            units = both;
        }
        drop(answers);
        if !units.iter().any(Unit::has_build_script) {
            let graph = assemble(&units, &[])?;
            cache::store(&file, root, &graph, asked)?;
            return Ok(graph);
        }
        // Only Cargo knows when a build script must run again, so this graph is not kept.
        let package = &units[0].package;
        let mut options = vec!["check", "--release", "--target", host, "-p", &package.id.repr];
        options.extend(with_dev.then_some("--examples"));
        let mut scripts = cargo::compile(root, &options)?;
        // A package that a build script also uses is built twice; the target's copy comes first.
        scripts.sort_by_key(|script| !script.out_dir.iter().any(|part| part == host));
        assemble(&units, &scripts)
    }
}

fn check_same_features(here: &[Unit], with_judge: &[Unit]) -> Result<()> {
    for unit in here {
        let twin = with_judge.iter().find(|other| other.package.id == unit.package.id);
        if twin.is_some_and(|twin| twin.features != unit.features) {
            bail!(
                "`{}` gets other features on the judge's platform than here, and one file cannot have both",
                unit.package.name
            );
        }
    }
    Ok(())
}

impl Answers {
    fn metadata(&mut self, root: &Path, platforms: &[&str]) -> Result<Arc<Metadata>> {
        let options: Vec<_> =
            platforms.iter().map(|name| format!("--filter-platform={name}")).collect();
        if !self.metadata.contains_key(&options) {
            let found =
                cargo::metadata(root, &options.iter().map(String::as_str).collect::<Vec<_>>())?;
            self.metadata.insert(options.clone(), Arc::new(found));
        }
        Ok(Arc::clone(&self.metadata[&options]))
    }

    fn units(&mut self, query: Query, platforms: &[&str]) -> Result<Vec<Unit>> {
        let metadata = self.metadata(query.root, platforms)?;
        let mut members = metadata.packages.iter().filter(|package| package.source.is_none());
        let manifest = query.package_dir.join("Cargo.toml");
        let package = (members.clone().find(|package| package.manifest_path == manifest))
            .or_else(|| {
                members.find(|package| files::same(package.manifest_path.as_ref(), &manifest))
            })
            .with_context(|| format!("{} is not a member of the workspace", manifest.display()))?;
        let declared =
            (&package.dependencies, &package.features, &node(&metadata, &package.id)?.deps);
        let key = Digest::of((serde_json::to_string(&declared)?, query.with_dev, platforms));
        if let std::collections::hash_map::Entry::Vacant(slot) = self.trees.entry(key) {
            let edges = if query.with_dev { "--edges=normal,dev" } else { "--edges=normal" };
            let mut args = vec!["tree", "-p", &package.id.repr, edges, "--no-dedupe"];
            args.extend(["--prefix=depth", "--format=|{f}|{p}"]);
            args.extend(platforms.iter().flat_map(|platform| ["--target", platform]));
            slot.insert(cargo::stdout(query.root, &args)?);
        }
        read_tree(&self.trees[&key], package, &metadata)
    }
}

fn node<'a>(metadata: &'a Metadata, id: &PackageId) -> Result<&'a Node> {
    let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    nodes.find(|node| node.id == *id).with_context(|| format!("Cargo did not resolve {id}"))
}

/// Reads lines of the form `depth|features|name v1.2.3 (source)`.
fn read_tree(tree: &str, root: &Package, metadata: &Metadata) -> Result<Vec<Unit>> {
    let mut units: Vec<Unit> = Vec::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for line in tree.lines() {
        let [depth, features, label] = line.splitn(3, '|').collect::<Vec<_>>()[..] else {
            continue;
        };
        let depth = depth.parse().with_context(|| format!("`cargo tree` printed `{line}`"))?;
        ancestors.truncate(depth);
        // A procedural macro's own dependencies run in the compiler, not in the program.
        if ancestors.iter().any(|&index| units[index].is_proc_macro()) {
            continue;
        }
        let (name, package) = match ancestors.last() {
            Some(&parent) => find_dependency(label, &units[parent].package, metadata)?,
            None => ("", root),
        };
        let index =
            units.iter().position(|unit| unit.package.id == package.id).unwrap_or_else(|| {
                let is_member = metadata.workspace_members.contains(&package.id);
                let (features, dependencies) = Default::default();
                units.push(Unit { package: package.clone(), is_member, features, dependencies });
                units.len() - 1
            });
        units[index].features.extend(features.split_terminator(',').map(str::to_owned));
        if let Some(&parent) =
            ancestors.last().filter(|&&parent| parent != index && !name.is_empty())
        {
            units[parent].dependencies.insert(name.to_owned(), index);
        }
        ancestors.push(index);
    }
    anyhow::ensure!(!units.is_empty(), "`cargo tree` printed nothing for `{}`", root.name);
    Ok(units)
}

fn find_dependency<'a>(
    label: &str,
    parent: &Package,
    metadata: &'a Metadata,
) -> Result<(&'a str, &'a Package)> {
    let label = format!("{label} ");
    let edges = node(metadata, &parent.id)?.deps.iter();
    let mut found: Vec<_> = edges.map(|edge| (edge.name.as_str(), &metadata[&edge.pkg])).collect();
    found.retain(|(_, package)| {
        label.starts_with(&format!("{} v{} ", package.name, package.version))
    });
    if found.len() > 1 {
        found.retain(|(_, package)| match &package.source {
            None => package
                .manifest_path
                .parent()
                .is_some_and(|dir| label.contains(&format!("({dir})"))),
            Some(source) => source.is_crates_io() != label.contains('('),
        });
    }
    match found[..] {
        [only] => Ok(only),
        _ => bail!("cannot tell which dependency of `{}` is {label}", parent.name),
    }
}
