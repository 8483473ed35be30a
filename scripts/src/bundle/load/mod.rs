//! Turns each crate that the program names into one tree of tokens that needs no other file.
//!
//! | Step | Before | After |
//! |---|---|---|
//! | [`attributes`] | `#[cfg(test)] mod tests;` | |
//! | [`declaring_calls`] | `modules!(a);` | `mod a;` |
//! | [`modules`] | `mod a;` | `mod a { .. }` |
//! | [`builtins`] | `include_str!("a.txt")` | `"its text"` |
//! | [`macro_bodies`] | `cfg!(feature = "a")` in a macro | What its caller has |
//! | [`proconio`] | `#[fastout] fn main() { .. }` | A `main` with a buffer |
//!
//! The [`Loader`] takes each list of tokens through the first four steps. The last two steps run
//! once all crates are loaded.

mod attributes;
mod builtins;
mod context;
mod crate_names;
mod declaring_calls;
mod declaring_macros;
mod known_macros;
mod loader;
mod macro_bodies;
mod modules;
mod per_caller_macros;
mod proconio;

use super::LoadError;
use super::cfg;
use super::crates::Crates;
use super::graph::{CrateId, Environment, Graph};
use super::macro_graph::MacroGraph;
use super::sources::Sources;
use known_macros::KnownMacros;
use loader::Loader;
use std::collections::{BTreeMap, HashSet};

pub fn load(
    graph: &Graph,
    environment: &Environment,
    sources: &mut Sources,
) -> Result<Crates, LoadError> {
    let sources_at_start = sources.clone();
    let mut known_macros = KnownMacros::default();
    loop {
        let mut loader = Loader::new(graph, environment, &known_macros, sources);
        let mut crates = load_named_crates(&mut loader, &known_macros, graph)?;
        let macros = MacroGraph::of(&crates);

        // A macro can change the meaning of code that was read before its definition. Everything is
        // then read again. Most programs have no such macro, and are read once.
        let has_learned = known_macros.learn(&crates, &macros, graph, sources);
        if has_learned {
            *sources = sources_at_start.clone();
            continue;
        }

        attributes::remove_docs_and_tests_from_macros(&mut crates, graph);
        cfg::resolve_passed_features(&mut crates, graph);
        let mut loader = Loader::new(graph, environment, &known_macros, sources);
        macro_bodies::resolve(&mut crates, &macros, graph, &mut loader)?;
        declaring_macros::patch_definitions(&mut crates, &macros);
        proconio::expand_attributes(&mut crates, &macros, graph);
        return Ok(crates);
    }
}

/// Loads the program and each dependency that loaded code names. Like rustc, it ignores the others.
fn load_named_crates(
    loader: &mut Loader,
    known_macros: &KnownMacros,
    graph: &Graph,
) -> Result<Crates, LoadError> {
    let program = loader.load_crate(CrateId::PROGRAM)?;
    let mut names = crate_names::path_roots(&program.inner);
    names.extend(known_macros.crates_in_arguments().iter().cloned());
    let mut crates = Crates { program, libraries: BTreeMap::new() };
    while let Some(id) = next_named_dependency(&crates, &names, graph) {
        let body = loader.load_crate(id)?;
        names.extend(crate_names::path_roots(&body.inner));
        crates.libraries.insert(id, body);
    }
    Ok(crates)
}

/// Returns a dependency that has one of `names` and is not loaded yet.
fn next_named_dependency(
    crates: &Crates,
    names: &HashSet<String>,
    graph: &Graph,
) -> Option<CrateId> {
    for loaded in crates.ids() {
        for (name, dependency) in &graph[loaded].dependencies {
            if names.contains(name) && !crates.libraries.contains_key(dependency) {
                return Some(*dependency);
            }
        }
    }
    None
}
