//! Drops the library code that the program cannot reach.
//!
//! That a pruned bundle compiles proves nothing, so this never guesses: a piece goes only if no kept
//! code could refer to it under any reading of its names.

mod facts;
mod names;
mod outline;
mod plan;
mod rules;

use super::graph::{CrateId, Graph};
use super::load::Crates;
use super::macros::Definitions;
use super::syntax::walk::Region;
use facts::{Fact, Solver};
use names::Names;
use outline::Item;
use rules::Rules;

/// The program is kept whole. A library that nothing reaches is left out.
pub fn prune(crates: &Crates, graph: &Graph) -> Crates {
    let libraries = crates.iter().filter(|(id, _)| **id != CrateId::PROGRAM);
    let outlines: Vec<_> = libraries.map(|(&id, body)| (id, Item::all_in(body))).collect();
    let mut names = Names::default();
    for (id, items) in &outlines {
        names.add_items(items);
        names.add_imports(&crates[id].inner);
    }
    names.add_crates(crates.keys().flat_map(|&id| graph[id].dependencies.keys()));
    let macros = Definitions::collect(crates);
    let (known_macros, macros_with_effects) = (macros.all_names(), macros.with_effects());
    let mut rules = Rules { solver: Solver::default(), names, known_macros, macros_with_effects };

    let program = &crates[&CrateId::PROGRAM];
    let start = rules.solver.piece(&program.inner, Region::Code);
    rules.solver.rule(&[], Fact::Kept(start));
    // The one method that the standard macros call without naming its trait.
    for name in ["write", "writeln"] {
        rules.solver.rule(&[Fact::Named(name)], Fact::Member("write_fmt"));
    }
    let mut plans = Vec::new();
    for (id, items) in &outlines {
        let root = rules.solver.piece(&[], Region::Code);
        let edges = crates.keys().flat_map(|&user| &graph[user].dependencies);
        for (name, _) in edges.filter(|(_, target)| *target == id) {
            rules.solver.rule(&[Fact::Entered(name)], Fact::Kept(root));
        }
        plans.push((*id, root, rules.module(items, root, root)));
    }

    let known = rules.solver.solve();
    plans.retain(|(_, root, _)| known.contains(&Fact::Kept(*root)));
    let kept = plans.iter().map(|(id, _, parts)| (*id, plan::rebuild(&crates[id], parts, &known)));
    kept.chain([(CrateId::PROGRAM, program.clone())]).collect()
}
