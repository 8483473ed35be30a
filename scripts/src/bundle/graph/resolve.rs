//! Asks Cargo for a program's graph.
//!
//! `cargo metadata` knows the packages but merges features across the workspace, so the edges and
//! features come from `cargo tree -p`.

use super::build_scripts::{self, ScriptsNeeded};
use super::request::{Located, Request};
use super::units::{Unit, assemble};
use super::{Graph, cache, tree};
use crate::files::{self, Digest};
use anyhow::{Context, Result, bail};
use cargo_metadata::Metadata;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

/// Remembers Cargo's answers, so that a thousand problems ask it twice, not two thousand times.
#[derive(Default)]
pub struct Resolver(Mutex<Answers>);

#[derive(Default)]
struct Answers {
    first_asked: Option<SystemTime>,
    metadata: HashMap<Digest, Arc<Metadata>>,
    trees: HashMap<Digest, String>,
}

impl Resolver {
    /// Gives `load` the program's graph. Where that reaches a crate whose build script has not run,
    /// the script is run and `load` starts over, so a dependency that no code names costs nothing.
    pub fn with_graph<T>(
        &self,
        request: Request,
        mut load: impl FnMut(Graph) -> Result<T>,
    ) -> Result<T> {
        let located = request.locate()?;
        let mut graph = self.package_graph(&located)?;
        request.name_program(&mut graph)?;
        loop {
            match load(graph.clone()).map_err(anyhow::Error::downcast) {
                Ok(loaded) => return Ok(loaded),
                Err(Ok(ScriptsNeeded(crates))) => {
                    build_scripts::run(&located, &mut graph, &crates)?
                }
                Err(Err(error)) => return Err(error),
            }
        }
    }

    fn package_graph(&self, located: &Located) -> Result<Graph> {
        let Request { workspace, rustc, source, .. } = located.request;
        let asked_for = (&located.package_dir, located.request.with_dev(), &source.features);
        let file = workspace.cache_dir.join(format!("graphs/{}.json", Digest::of(asked_for)));
        let cache = cache::Cache { file, workspace, compiler: rustc.version()? };
        if let Some(graph) = cache.load() {
            return Ok(graph);
        }
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = *answers.first_asked.get_or_insert_with(SystemTime::now);
        let host = rustc.host()?;
        let mut units = answers.units(located, &[host])?;
        if host != JUDGE_PLATFORM && units.iter().any(Unit::depends_on_platform) {
            let mut both = answers.units(located, &[host, JUDGE_PLATFORM])?;
            check_same_features(&units, &both)?;
            for unit in &mut both {
                unit.is_needed_here = units.iter().any(|here| here.package.id == unit.package.id);
            }
            units = both;
        }
        drop(answers);
        let graph = assemble(&units)?;
        cache.store(&graph, asked);
        Ok(graph)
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
    fn metadata(&mut self, located: &Located, platforms: &[&str]) -> Result<Arc<Metadata>> {
        let mut options: Vec<_> =
            platforms.iter().map(|name| format!("--filter-platform={name}")).collect();
        // A feature may bring in a dependency.
        let has_features = !located.request.source.features.named.is_empty();
        options.extend(has_features.then(|| "--all-features".to_owned()));
        let known = match self.metadata.entry(Digest::of((&located.root_manifest, &options))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let options: Vec<_> = options.iter().map(String::as_str).collect();
                slot.insert(located.cargo().metadata(&options)?.into())
            }
        };
        Ok(Arc::clone(known))
    }

    fn units(&mut self, located: &Located, platforms: &[&str]) -> Result<Vec<Unit>> {
        let metadata = self.metadata(located, platforms)?;
        let mut members = metadata.packages.iter().filter(|package| package.source.is_none());
        let manifest = located.package_dir.join("Cargo.toml");
        let package = (members.clone().find(|package| package.manifest_path == manifest))
            .or_else(|| {
                members.find(|package| files::same(package.manifest_path.as_ref(), &manifest))
            })
            .with_context(|| {
                format!("{} is not a member of the workspace", files::display_from_cwd(&manifest))
            })?;
        let edges =
            if located.request.with_dev() { "--edges=normal,dev" } else { "--edges=normal" };
        let mut options = vec![edges.to_owned()];
        options.extend(platforms.iter().map(|platform| format!("--target={platform}")));
        options.extend(located.request.source.features.flags());
        let declared =
            (&package.dependencies, &package.features, &tree::node(&metadata, &package.id)?.deps);
        let printed =
            match self.trees.entry(Digest::of((serde_json::to_string(&declared)?, &options))) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => {
                    let mut args = vec!["tree", "-p", &package.id.repr];
                    args.extend(options.iter().map(String::as_str).chain(tree::FORMAT));
                    slot.insert(located.cargo().stdout(&args)?)
                }
            };
        tree::read(printed, package, &metadata)
    }
}
