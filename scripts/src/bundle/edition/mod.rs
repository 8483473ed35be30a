//! Gives each library the program's edition without changing what it means.
//!
//! What tokens alone decide is respelt so that it means the same in every edition: [`if_let`],
//! [`tails`], [`captures`] and [`templates`]. What depends on types is left to rustc's migration
//! [`lints`] and their [`fixes`]. The rest, [`findings`] and what is [`unseen`], becomes a [`Caveat`].

mod captures;
mod findings;
mod fixes;
mod if_let;
mod lints;
mod tails;
mod templates;
mod unseen;
mod witnesses;

use super::crates::{Caveat, Crates};
use super::graph::{CrateId, Edition, Graph};
use super::macro_graph::MacroGraph;
use super::syntax::print::SourceMap;
use super::syntax::{Token, mentions};
use crate::toolchain::compile::Compiler;
use anyhow::{Result, ensure};
use if_let::Written;
use lints::{Linter, Outcome};
use witnesses::{Drops, Witnesses};

/// From a library's edition to the program's.
#[derive(Clone, Copy)]
struct Crossing {
    from: Edition,
    to: Edition,
}

impl Crossing {
    fn of(graph: &Graph, library: CrateId) -> Self {
        Crossing { from: graph[library].edition, to: graph[CrateId::PROGRAM].edition }
    }

    fn rises_to(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    fn falls_from(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }

    fn passes(self, edition: Edition) -> bool {
        self.rises_to(edition) || self.falls_from(edition)
    }
}

/// A library that does not compile is left as it is, for the bundle's own compilation to explain.
pub fn unify(crates: &mut Crates, graph: &Graph, compiler: Compiler) -> Result<Vec<Caveat>> {
    let target = graph[CrateId::PROGRAM].edition;
    // There, `use a::b` and `::a` start at the crate's root, which would no longer be the library's.
    ensure!(
        target > Edition::E2015 || crates.libraries.is_empty(),
        "libraries cannot be inlined on edition 2015; set `edition = \"2021\"` in the solution's Cargo.toml"
    );
    let foreign: Vec<_> = crates.ids().filter(|&id| graph[id].edition != target).collect();
    if foreign.is_empty() {
        return Ok(Vec::new());
    }
    // An older compiler would not know the lints, and so would find nothing.
    let needs_2024 = foreign.iter().any(|&id| Crossing::of(graph, id).passes(Edition::E2024));
    ensure!(!needs_2024 || compiler.rustc.minor_version()? >= 85, "edition 2024 needs Rust 1.85");

    let (macros, witnesses) = (MacroGraph::of(crates), Witnesses::of(crates, graph));
    let mut caveats = Vec::new();
    let mut note = |id: CrateId, found: Vec<Caveat>| {
        let (library, edition) = (graph[id].label(), graph[id].edition);
        let cause = format!(", as {library} is on edition {edition} and the solution on {target}");
        caveats.extend(found.into_iter().map(|it| Caveat { text: it.text + &cause, ..it }));
    };
    let calls = templates::calls_with_new_expressions(crates);
    for &id in &foreign {
        let body = &crates.libraries[&id].inner;
        note(id, unseen::caveats(id, body, graph, &macros, witnesses));
        if Crossing::of(graph, id).falls_from(Edition::E2024) {
            note(id, templates::caveats(&calls, body, &macros));
        }
    }
    let mut linted = Vec::new();
    for (&id, body) in crates.libraries.iter_mut().filter(|(id, _)| foreign.contains(id)) {
        let crossing = Crossing::of(graph, id);
        note(id, respell(&mut body.inner, crossing));
        // From 2024 to 2021, that one method is all that depends on types.
        let is_settled = (crossing.from, crossing.to) == (Edition::E2024, Edition::E2021)
            && !(witnesses.boxed_slice && mentions(&body.inner, &["into_iter"]));
        linted.extend((!is_settled).then_some(id));
    }
    let mut linter = Linter::new(graph, compiler.rustc, compiler.cache_dir);
    linted.iter().for_each(|&id| linter.add(id, crates));
    for id in linted {
        let outcome = linter.lint(id, Crossing::of(graph, id))?;
        note(id, follow(outcome, id, crates, &linter.printed(id).map, witnesses)?);
    }
    Ok(caveats)
}

fn respell(tokens: &mut Vec<Token>, crossing: Crossing) -> Vec<Caveat> {
    templates::respell(tokens, crossing);
    if crossing.falls_from(Edition::E2024) {
        captures::capture_all_lifetimes(tokens);
        tails::pin(tokens);
        if_let::pin(tokens, Written::For2024)
    } else if crossing.rises_to(Edition::E2024) {
        if_let::pin(tokens, Written::Before2024)
    } else {
        Vec::new()
    }
}

/// Takes over what the lints have fixed in a library, and returns what they have not.
fn follow(
    outcome: Outcome,
    library: CrateId,
    crates: &mut Crates,
    map: &SourceMap,
    witnesses: Witnesses,
) -> Result<Vec<Caveat>> {
    match outcome {
        Outcome::Linted { fixed, unfixed } => {
            if let Some((text, body)) = fixed.zip(crates.libraries.get_mut(&library)) {
                fixes::adopt(&text, body, map)?;
            }
            Ok(unfixed.iter().filter_map(|found| found.caveat(map, witnesses)).collect())
        }
        Outcome::DoesNotCompile(error) => {
            let text = format!("rustc cannot check that a library keeps its meaning ({error})");
            // The solution's first line is one that no pruning takes away.
            let first = crates.program.inner.first();
            Ok(Vec::from_iter(first.and_then(|token| Caveat::at(token, text))))
        }
    }
}

/// What to tell the user when a library cannot take the program's edition.
pub fn remedy(graph: &Graph, library: CrateId) -> String {
    let (library, program) = (&graph[library], &graph[CrateId::PROGRAM]);
    // What 2024 changes often has no fix, while what 2021 changes nearly always has one.
    let advice = match program.edition >= Edition::E2024 {
        true => "set `edition = \"2021\"` in the solution's Cargo.toml",
        false => "give both the same `edition` in Cargo.toml",
    };
    format!(
        "{} is on edition {} and the solution on {}, but a bundle has one edition; {advice}, or use \
         another release of the library",
        library.label(),
        library.edition,
        program.edition
    )
}
