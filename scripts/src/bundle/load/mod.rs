//! Turns each crate that the program names into one tree of tokens that needs no other file.
//!
//! | Step | Before | After |
//! |---|---|---|
//! | [`attributes`] | `#[cfg(test)] mod tests;` | |
//! | [`declarations`] | `modules!(a);` | `mod a;` |
//! | [`modules`] | `mod a;` | `mod a { .. }` |
//! | [`builtins`] | `include_str!("a.txt")` | `"its text"` |
//! | [`macro_bodies`] | `cfg!(feature = "a")` in a macro | What its caller has |
//! | [`proconio_macros`] | `#[fastout] fn main() { .. }` | A `main` with a buffer |
//!
//! The [`Loader`] takes the first four for each list of tokens. The last two need all crates.

mod attributes;
mod builtins;
mod declarations;
mod loader;
mod macro_bodies;
mod modules;
mod picker;
mod proconio_macros;
mod scope;

use super::cfg;
use super::crates::Crates;
use super::graph::{CrateId, Environment, Graph};
use super::macro_graph::MacroGraph;
use super::sources::Sources;
use super::syntax::items::ExternCrate;
use super::syntax::{Token, ends_with, starts_with, walk};
use anyhow::Result;
use declarations::Declaring;
use loader::Loader;
use scope::Scope;
use std::collections::{BTreeMap, HashSet};

/// What is the same for every crate of a bundle.
struct Context<'a> {
    graph: &'a Graph,
    environment: &'a Environment,
    /// The [`builtins`] whose name some crate has given to a macro of its own.
    redefined: Vec<&'static str>,
    declaring: Declaring,
}

impl Context<'_> {
    /// That `line!()` is not the standard one, or that a macro declares modules, shows only once its
    /// definition has been read. Returns whether `crates` were loaded without knowing such a thing.
    fn learn(&mut self, crates: &Crates, macros: &MacroGraph, sources: &Sources) -> bool {
        let known = self.redefined.len();
        self.redefined = (builtins::NAMES.iter().copied())
            .filter(|name| macros.defines(name) || self.redefined.contains(name))
            .collect();
        self.declaring.learn(crates, macros, sources) || self.redefined.len() > known
    }
}

pub fn load(graph: &Graph, environment: &Environment, sources: &mut Sources) -> Result<Crates> {
    let (redefined, declaring) = Default::default();
    let mut context = Context { graph, environment, redefined, declaring };
    let unread = sources.clone();
    let (mut crates, macros) = loop {
        let crates = load_named(&context, sources)?;
        let macros = MacroGraph::of(&crates);
        if !context.learn(&crates, &macros, sources) {
            break (crates, macros);
        }
        *sources = unread.clone();
    };
    attributes::tidy_macros(&mut crates);
    cfg::resolve_passed_features(&mut crates, graph);
    macro_bodies::resolve(&mut crates, &macros, &context, sources)?;
    declarations::settle(&mut crates, &macros);
    proconio_macros::expand(&mut crates, &macros, graph, sources)?;
    Ok(crates)
}

/// Like rustc, this ignores a dependency that no code names.
fn load_named(context: &Context, sources: &mut Sources) -> Result<Crates> {
    let program = Loader::new(context, CrateId::PROGRAM, sources).load_crate()?;
    let mut named = path_roots(&program.inner);
    let mut crates = Crates { program, libraries: BTreeMap::new() };
    loop {
        let next = (crates.ids().flat_map(|id| &context.graph[id].dependencies))
            .find(|(name, id)| named.contains(*name) && !crates.libraries.contains_key(id));
        let Some((_, &id)) = next else { return Ok(crates) };
        let body = Loader::new(context, id, sources).load_crate()?;
        named.extend(path_roots(&body.inner));
        crates.libraries.insert(id, body);
    }
}

/// The names that may be those of crates.
fn path_roots(tokens: &[Token]) -> HashSet<String> {
    let mut roots = HashSet::new();
    for cursor in walk::cursors(tokens) {
        match cursor.token().text.as_str() {
            "use" => roots.extend(cursor.imports().iter().map(|import| import.root())),
            "extern" => roots.extend(ExternCrate::at(cursor.rest).map(|declared| declared.name)),
            _ if starts_with(&cursor.rest[1..], &["::"]) && !continues_path(cursor.before) => {
                roots.extend(cursor.token().name())
            }
            _ => {}
        }
    }
    roots.into_iter().map(str::to_owned).collect()
}

/// `std::num::Wrapping` does not name the crate `num`.
fn continues_path(before: &[Token]) -> bool {
    let [head @ .., segment, colons] = before else { return false };
    // After a macro's `$name`, the `::` may just as well begin a path.
    colons.is("::") && segment.name().is_some() && (segment.is("crate") || !ends_with(head, &["$"]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    #[test]
    fn only_the_first_segment_of_a_path_names_a_crate() {
        let source = "use a::b; extern crate c; fn f(e: u8) -> ::d::T { std::num::Wrapping(e) }";
        assert_eq!(
            path_roots(&parse_code(source)),
            ["a", "c", "d", "std"].map(String::from).into()
        );
    }
}
