//! Asks Cargo for a program's graph.
//!
//! `cargo metadata` knows the packages but merges features across the workspace, so the edges and
//! features come from `cargo tree -p`.

use super::cache::GraphCache;
use super::units::{self, Unit};
use super::{CargoProject, Graph, tree};
use crate::files::{self, Digest};
use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

/// Remembers Cargo's answers, so that a thousand problems ask it twice, and not two thousand times.
#[derive(Default)]
pub struct Resolver {
    answers: Mutex<CargoAnswers>,
}

#[derive(Default)]
struct CargoAnswers {
    first_asked: Option<SystemTime>,
    metadata: HashMap<Digest, Arc<Metadata>>,
    trees: HashMap<Digest, String>,
}

impl Resolver {
    /// Returns the program's graph. Its build scripts may have yet to run.
    pub fn resolve(&self, project: &CargoProject) -> Result<Graph> {
        let mut graph = self.package_graph(project)?;
        project.request.fill_in_program(&mut graph)?;
        Ok(graph)
    }

    fn package_graph(&self, project: &CargoProject) -> Result<Graph> {
        let cache = GraphCache::of(project)?;
        if let Some(graph) = cache.load() {
            return Ok(graph);
        }
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = *answers.first_asked.get_or_insert_with(SystemTime::now);
        let units = answers.units_here_and_on_judge(project)?;
        drop(answers);
        let graph = units::assemble(&units)?;
        cache.store(&graph, asked);
        Ok(graph)
    }
}

impl CargoAnswers {
    /// A bundle is compiled here and on the judge, so it needs the dependencies of both platforms.
    fn units_here_and_on_judge(&mut self, project: &CargoProject) -> Result<Vec<Unit>> {
        let host = project.rustc.host()?;
        let judge = project.request.judge_platform.target();
        let here = self.units(project, &[host])?;
        if host == judge || !here.iter().any(Unit::depends_on_platform) {
            return Ok(here);
        }
        let mut both = self.units(project, &[host, judge])?;
        for unit in &mut both {
            match here.iter().find(|other| other.package.id == unit.package.id) {
                None => unit.is_needed_here = false,
                Some(other) if other.features != unit.features => bail!(
                    "`{}` gets other features on the judge's platform than here, and one file cannot have both",
                    unit.package.name
                ),
                Some(_) => {}
            }
        }
        Ok(both)
    }

    fn units(&mut self, project: &CargoProject, platforms: &[&str]) -> Result<Vec<Unit>> {
        let metadata = self.metadata(project, platforms)?;
        let package = package_in(&project.package_dir, &metadata)?;
        let options = tree_options(project, platforms);
        // Packages that declare the same dependencies and features have the same tree.
        let resolved = &tree::node(&metadata, &package.id)?.deps;
        let declared =
            serde_json::to_string(&(&package.dependencies, &package.features, resolved))?;
        let key = Digest::of((declared, &options));
        if let Some(printed) = self.trees.get(&key) {
            return tree::read(printed, package, &metadata);
        }
        let mut args = vec!["tree", "-p", &package.id.repr];
        args.extend(options.iter().map(String::as_str));
        args.extend(tree::FORMAT);
        let printed = project.cargo().stdout(&args)?;
        let units = tree::read(&printed, package, &metadata);
        self.trees.insert(key, printed);
        units
    }

    fn metadata(&mut self, project: &CargoProject, platforms: &[&str]) -> Result<Arc<Metadata>> {
        let mut options = Vec::new();
        for platform in platforms {
            options.push(format!("--filter-platform={platform}"));
        }
        // A feature may bring in a dependency.
        if !project.request.features.named.is_empty() {
            options.push("--all-features".to_owned());
        }
        let key = Digest::of((&project.root_manifest, &options));
        if let Some(metadata) = self.metadata.get(&key) {
            return Ok(Arc::clone(metadata));
        }
        let options: Vec<&str> = options.iter().map(String::as_str).collect();
        let metadata = Arc::new(project.cargo().metadata(&options)?);
        self.metadata.insert(key, Arc::clone(&metadata));
        Ok(metadata)
    }
}

fn tree_options(project: &CargoProject, platforms: &[&str]) -> Vec<String> {
    let request = &project.request;
    let edges = if request.uses_dev_dependencies { "normal,dev" } else { "normal" };
    let mut options = vec![format!("--edges={edges}")];
    for platform in platforms {
        options.push(format!("--target={platform}"));
    }
    options.extend(request.features.flags());
    options
}

fn package_in<'a>(dir: &Path, metadata: &'a Metadata) -> Result<&'a Package> {
    let manifest = dir.join("Cargo.toml");
    let local_packages = || metadata.packages.iter().filter(|package| package.source.is_none());
    // Comparing the paths as they are is quick. Following links takes system calls for each package.
    if let Some(package) = local_packages().find(|package| package.manifest_path == manifest) {
        return Ok(package);
    }
    let linked =
        local_packages().find(|package| files::same(package.manifest_path.as_ref(), &manifest));
    linked.with_context(|| {
        format!("{} is not a member of the workspace", files::display_from_cwd(&manifest))
    })
}
