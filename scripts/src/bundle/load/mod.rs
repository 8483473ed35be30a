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
//! [`named_crates`] chooses the crates, and the [`Loader`] takes each through the first four steps.
//! The last two steps run once all crates are loaded.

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
mod named_crates;
mod proconio;

use super::LoadError;
use super::cfg;
use super::crates::Crates;
use super::graph::{Environment, Graph};
use super::macro_graph::MacroGraph;
use super::sources::Sources;
use known_macros::KnownMacros;
use loader::Loader;

pub fn load(
    graph: &Graph,
    environment: &Environment,
    sources: &mut Sources,
) -> Result<Crates, LoadError> {
    let sources_at_start = sources.clone();
    let mut known_macros = KnownMacros::default();
    loop {
        let mut loader = Loader { graph, environment, known_macros: &known_macros, sources };
        let mut crates = named_crates::load(&mut loader)?;
        let macros = MacroGraph::of(&crates);

        // A macro can change the meaning of code that was read before its definition. Everything is
        // then read again. Most programs have no such macro, and are read once.
        let has_learned = known_macros.learn(&crates, &macros, graph);
        if has_learned {
            *sources = sources_at_start.clone();
            continue;
        }

        attributes::remove_docs_and_tests_from_macros(&mut crates, graph);
        cfg::resolve_passed_features(&mut crates, graph);
        let mut loader = Loader { graph, environment, known_macros: &known_macros, sources };
        macro_bodies::resolve(&mut crates, &macros, graph, &mut loader)?;
        declaring_macros::patch_definitions(&mut crates, &macros);
        proconio::expand_attributes(&mut crates, &macros, graph);
        return Ok(crates);
    }
}
