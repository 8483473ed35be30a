//! Drops the library code that the program cannot reach.
//!
//! A pruned bundle that compiles may still be wrong, for example if it lost an `impl Drop`. So the
//! pruner never guesses. It runs twice, with the same rules:
//!
//! 1. [`by_names`] drops a piece only if no kept code could refer to it, whatever its names mean.
//! 2. [`Draft`] asks rustc what each name does mean, and drops more.
//!
//! | Step | Files |
//! |---|---|
//! | Split each library into items | `outline`, `expand` |
//! | Learn about the whole bundle | `survey`, `names`, `effects` |
//! | Ask rustc (second run only) | `cfg_coverage`, `usage`, `draft_lints` |
//! | Write rules for each item | `rules`, `context`, `imports`, `implementations`, `macro_definitions` |
//! | Follow the rules from the program | `facts`, `solver`, `mentions` |
//! | Put the kept pieces together | `plan` |
//!
//! The worked example at the top of `rules.rs` is the best place to start.

mod cfg_coverage;
mod context;
mod draft_lints;
mod effects;
mod expand;
mod facts;
mod implementations;
mod imports;
mod macro_definitions;
mod mentions;
mod names;
mod outline;
mod plan;
mod rules;
mod solver;
mod survey;
#[cfg(test)]
mod tests;
mod usage;

use super::crates::Crates;
use super::graph::{CrateId, Graph};
use super::macro_graph::MacroGraph;
use super::syntax::print::SourceMap;
use crate::toolchain::compile::Compiler;
use anyhow::Result;
use cfg_coverage::CfgCoverage;
use context::Knowledge;
use draft_lints::DraftResult;
use effects::Effects;
use expand::Expander;
use names::NameIndex;
use outline::{Declarations, LibraryOutline};
use solver::Solver;
use std::collections::BTreeMap;
use survey::Survey;
use usage::DraftReport;

/// Prunes the libraries without a compiler. The program itself is kept whole, and a library that
/// nothing reaches is left out.
pub fn by_names(crates: &Crates, graph: &Graph) -> Crates {
    let outlines = LibraryOutline::all_in(crates);
    prune(crates, graph, outlines, &Declarations::default(), &DraftReport::default())
}

/// A bundle that rustc compiles only so that we learn which item each name means.
pub struct Draft<'a> {
    crates: &'a Crates,
    graph: &'a Graph,
    coverage: CfgCoverage,
    libraries: Vec<LibraryOutline<'a>>,
    declarations: Declarations<'a>,
}

impl<'a> Draft<'a> {
    /// Returns `None` if nothing that rustc could report here is sure to hold on the judge.
    pub fn new(crates: &'a Crates, graph: &'a Graph) -> Option<Self> {
        let coverage = CfgCoverage::of(crates, graph);
        if coverage.fully_checked_by_rustc.is_empty() {
            return None;
        }
        let mut libraries = LibraryOutline::all_in(crates);
        let mut declarations = Declarations::default();
        for library in &mut libraries {
            if coverage.fully_checked_by_rustc.contains(&library.id) {
                library.fully_checked_by_rustc = true;
                declarations.number_items(&mut library.items);
            }
        }
        Some(Draft { crates, graph, coverage, libraries, declarations })
    }

    /// Returns the crates to link and compile. Each numbered item has a mark that rustc reports.
    pub fn marked(&self) -> Crates {
        let mut libraries = BTreeMap::new();
        for library in &self.libraries {
            libraries.insert(library.id, usage::mark_items(library.body, &library.items));
        }
        let mut marked = Crates { program: self.crates.program.clone(), libraries };
        self.coverage.adapt_draft(&mut marked);
        marked
    }

    /// Has rustc lint `text`, which is the [`marked`](Self::marked) crates as `map` describes them.
    pub fn prune(self, text: &str, map: &SourceMap, compiler: Compiler) -> Result<DraftPruning> {
        let mut runs = Vec::new();
        // The judge's `--cfg` flags are left out, as these runs try each both on and off.
        for (run, mut flags) in self.coverage.flag_combinations().into_iter().enumerate() {
            flags.extend(draft_lints::flags());
            flags.push(format!("--edition={}", self.graph[CrateId::PROGRAM].edition));
            match draft_lints::lint(text, &flags, run, compiler)? {
                DraftResult::Compiled(lints) => runs.push(lints),
                DraftResult::Failed(error) => return Ok(DraftPruning::Failed(error)),
            }
        }
        let report = DraftReport::read(&runs, map);
        let pruned = prune(self.crates, self.graph, self.libraries, &self.declarations, &report);
        Ok(DraftPruning::Pruned(pruned))
    }
}

pub enum DraftPruning {
    Pruned(Crates),
    /// The draft does not compile. The text is rustc's first error.
    Failed(String),
}

/// Keeps what the program reaches. `report` decides about numbered items, and names decide about
/// all others.
fn prune(
    crates: &Crates,
    graph: &Graph,
    mut libraries: Vec<LibraryOutline>,
    declarations: &Declarations,
    report: &DraftReport,
) -> Crates {
    let survey = Survey::of(crates);
    let expander = Expander::new(&survey);
    let expansions = outline::expand_macro_calls(&mut libraries, &expander);
    let libraries = outline::attach_expansions(libraries, &expansions);

    let macros = MacroGraph::of(crates);
    let knowledge = Knowledge {
        names: NameIndex::of(&libraries, &survey, crates, graph),
        effects: Effects::of(&survey, &macros, &expander),
        macros: &macros,
        declarations,
        report,
    };

    let mut solver = Solver::default();
    rules::add_program(&mut solver, &crates.program, report);
    let mut plans = Vec::new();
    for library in &libraries {
        let crate_names = names::crate_names(library.id, crates, graph);
        plans.push(rules::add_library(&mut solver, library, &crate_names, &knowledge));
    }
    let kept = solver.solve(report);

    let mut pruned = Crates { program: crates.program.clone(), libraries: BTreeMap::new() };
    for (library, plan) in libraries.iter().zip(&plans) {
        if kept.contains(plan.root) {
            pruned.libraries.insert(library.id, plan::rebuild(library.body, &plan.items, &kept));
        }
    }
    pruned
}
