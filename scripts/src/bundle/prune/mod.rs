//! Drops the library code that the program cannot reach.
//!
//! That a pruned bundle compiles proves nothing, so this never guesses. [`by_names`] drops a piece only
//! if no kept code could refer to it under any reading of its names. [`Draft`] then lets rustc say
//! what each name does refer to.

mod effects;
mod expand;
mod facts;
mod implementations;
mod imports;
mod mentions;
mod names;
mod outline;
mod plan;
mod platform;
mod rules;
#[cfg(test)]
mod tests;
mod usage;

use super::crates::Crates;
use super::graph::{CrateId, Graph};
use super::macro_graph::MacroGraph;
use super::syntax::macros::Call;
use super::syntax::print::SourceMap;
use super::syntax::{Region, attributes};
use crate::toolchain::rustc::Compilation;
use effects::Effects;
use facts::{Fact, Solver};
use names::Names;
use outline::{Declaration, Item};
use platform::View;
use rules::Rules;
use std::collections::BTreeSet;
use usage::Usage;

/// The program is kept whole. A library that nothing reaches is left out.
pub fn by_names(crates: &Crates, graph: &Graph) -> Crates {
    prune(crates, graph, &BTreeSet::new(), &Usage::default())
}

/// Crates that are put before rustc, to learn what more can go.
pub struct Draft<'a> {
    crates: &'a Crates,
    graph: &'a Graph,
    view: View,
}

impl<'a> Draft<'a> {
    /// `None` if rustc could tell nothing that is sure to hold on the judge.
    pub fn new(crates: &'a Crates, graph: &'a Graph) -> Option<Self> {
        let view = View::of(crates, graph);
        (!view.clear.is_empty()).then_some(Draft { crates, graph, view })
    }

    /// The crates to link and compile.
    pub fn marked(&self) -> Crates {
        let (outlines, _) = outline_libraries(self.crates, &self.view.clear);
        let Crates { program, libraries } = self.crates;
        let marked = outlines.iter().map(|(id, items)| (*id, usage::mark(&libraries[id], items)));
        let mut draft = Crates { program: program.clone(), libraries: marked.collect() };
        self.view.prepare(&mut draft);
        draft
    }

    /// The flags for each run of rustc that is needed.
    pub fn runs(&self) -> Vec<Vec<String>> {
        self.view
            .settings()
            .into_iter()
            .map(|flags| [flags, usage::lint_flags()].concat())
            .collect()
    }

    /// `said` holds the result of each of the [`runs`](Self::runs) on the text that `map` describes.
    pub fn prune(&self, said: &[Compilation], map: &SourceMap) -> Crates {
        prune(self.crates, self.graph, &self.view.clear, &Usage::read(said, map))
    }
}

type Outlines<'a> = Vec<(CrateId, Vec<Item<'a>>)>;

/// Numbers the items of the `clear` libraries, the same way each time.
fn outline_libraries<'a>(
    crates: &'a Crates,
    clear: &BTreeSet<CrateId>,
) -> (Outlines<'a>, Vec<Declaration<'a>>) {
    let libraries = crates.libraries.iter();
    let mut outlines: Vec<_> = libraries.map(|(&id, body)| (id, Item::all_in(body))).collect();
    let mut declarations = Vec::new();
    for (_, items) in outlines.iter_mut().filter(|(id, _)| clear.contains(id)) {
        outline::number(items, &mut declarations);
    }
    (outlines, declarations)
}

/// `usage` decides in the `clear` libraries, and names do in the others.
fn prune(crates: &Crates, graph: &Graph, clear: &BTreeSet<CrateId>, usage: &Usage) -> Crates {
    let (mut outlines, declarations) = outline_libraries(crates, clear);
    let macros = MacroGraph::of(crates);
    let effects = Effects::of(crates, &macros);
    let calls: Vec<_> = outlines.iter_mut().flat_map(|(_, it)| outline::macro_calls(it)).collect();
    let expand = |call: &Item| {
        effects.expander.expand(Call::with_path(attributes::past_visibility(call.tokens))?)
    };
    let expansions: Vec<_> = calls.iter().map(|call| expand(call)).collect();
    for (call, made) in calls.into_iter().zip(&expansions) {
        call.made = made.as_ref().map(Item::all_in);
    }

    let names = Names::of(&outlines, crates, graph);
    let mut rules =
        Rules { solver: Solver::default(), names, effects: &effects, usage, declarations };
    let Crates { program, libraries } = crates;
    let start = rules.solver.piece(&program.inner, Region::Code);
    rules.solver.rule(&[], Fact::Kept(start));
    usage.roots.iter().for_each(|&item| rules.solver.rule(&[], Fact::Used(item)));
    // The one method that the standard macros call without naming its trait.
    for name in ["write", "writeln"] {
        rules.solver.rule(&[Fact::Named(name)], Fact::Member("write_fmt"));
    }
    let mut plans = Vec::new();
    for (id, items) in &outlines {
        let edges = crates.ids().flat_map(|user| &graph[user].dependencies);
        let known_as = edges.filter(|(_, target)| *target == id).map(|(name, _)| name.as_str());
        plans.push((*id, rules.library(items, known_as, clear.contains(id))));
    }

    let known = rules.solver.solve(usage);
    plans.retain(|(_, (root, _))| known.contains(&Fact::Kept(*root)));
    let kept =
        plans.iter().map(|(id, (_, parts))| (*id, plan::rebuild(&libraries[id], parts, &known)));
    Crates { program: program.clone(), libraries: kept.collect() }
}
