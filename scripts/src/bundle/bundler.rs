//! Runs the passes in their order.

use super::crates::{Caveat, Crates};
use super::graph::{CrateId, Edition, Environment, Form, Graph};
use super::layout::{self, Layout, LibraryFormat};
use super::prune::{self, Draft, DraftPruning};
use super::syntax::{Token, mentions};
use super::{
    Bundle, LoadError, Sources, cfg, edition, licence, link, load, native, self_descriptions,
};
use crate::toolchain::compile::Compiler;
use anyhow::{Context, Result, anyhow};
use std::collections::HashSet;

/// The passes recurse, and so does syn. Stack that is never touched costs no memory.
const STACK_BYTES: usize = 256 << 20;

/// Holds a program's crates as they were written, and makes bundles of them.
pub struct Bundler {
    graph: Graph,
    crates: Crates,
    /// This is what is left of `crates` after pruning by names.
    reached_by_names: Crates,
    sources: Sources,
}

/// Says how much of the libraries' unused code is dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum PruningLevel {
    /// rustc has said what each name refers to. This gives the smallest bundle.
    ByRustc,
    /// Everything stays that a name in the kept code could refer to.
    ByNames,
    Whole,
}

/// The code that is to go into a bundle, all on the program's edition.
pub struct Selection {
    crates: Crates,
    caveats: Vec<Caveat>,
    pruning: PruningLevel,
}

/// What came of asking rustc which library code is used.
pub enum RustcPruning {
    Pruned(Selection),
    /// There is no library, or the libraries have code that only another platform compiles.
    NotApplicable,
    /// The draft does not compile. The text is rustc's first error.
    Failed(String),
}

impl Bundler {
    /// Reads the crates that the program names. Each file goes into `sources`, even if this fails.
    pub fn load(
        graph: &Graph,
        environment: &Environment,
        sources: &mut Sources,
    ) -> Result<Self, LoadError> {
        on_big_stack(|| {
            let crates = load::load(graph, environment, sources)?;
            let reached_by_names = prune::by_names(&crates, graph);
            let unread =
                Vec::from_iter(reached_by_names.ids().filter(|&id| graph[id].is_postponed));
            if !unread.is_empty() {
                return Err(LoadError::PostponedCratesNeeded(unread));
            }
            Ok(Bundler { graph: graph.clone(), crates, reached_by_names, sources: sources.clone() })
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Returns the edition of the program, which is also that of its bundle.
    pub fn edition(&self) -> Edition {
        self.graph[CrateId::PROGRAM].edition
    }

    /// Selects every library that the program names, whole.
    pub fn select_whole(&self, compiler: Compiler) -> Result<Selection> {
        on_big_stack(|| self.unify_editions(self.crates.clone(), PruningLevel::Whole, compiler))
    }

    /// Selects what the program may reach, as far as names alone can tell.
    pub fn select_by_names(&self, compiler: Compiler) -> Result<Selection> {
        on_big_stack(|| {
            let crates = self.reached_by_names.clone();
            self.unify_editions(crates, PruningLevel::ByNames, compiler)
        })
    }

    fn unify_editions(
        &self,
        mut crates: Crates,
        pruning: PruningLevel,
        compiler: Compiler,
    ) -> Result<Selection> {
        let caveats = edition::unify(&mut crates, &self.graph, compiler)?;
        Ok(Selection { crates, caveats, pruning })
    }

    /// Compiles a draft of `by_names`, and selects the part of it that rustc sees in use.
    pub fn select_by_rustc(
        &self,
        by_names: &Selection,
        compiler: Compiler,
    ) -> Result<RustcPruning> {
        on_big_stack(|| {
            let Some(draft) = Draft::new(&by_names.crates, &self.graph) else {
                return Ok(RustcPruning::NotApplicable);
            };
            let linked = link::link(draft.marked(), &self.graph);
            let layout = layout::lay_out_draft(linked, &self.graph, &self.sources);
            Ok(match draft.prune(&layout.text, &layout.map, compiler)? {
                DraftPruning::Pruned(crates) => RustcPruning::Pruned(Selection {
                    crates,
                    caveats: by_names.caveats.clone(),
                    pruning: PruningLevel::ByRustc,
                }),
                DraftPruning::Failed(error) => RustcPruning::Failed(error),
            })
        })
    }

    /// Links and prints a selection. `allowed_lints` are lints that are errors by default. They are
    /// allowed in the libraries, because Cargo never applies them to a dependency.
    pub fn write(
        &self,
        selection: &Selection,
        format: LibraryFormat,
        allowed_lints: &[String],
    ) -> Result<Bundle> {
        on_big_stack(|| {
            let mut crates = selection.crates.clone();
            let notice = self.licence_notice(&crates);
            let mut caveats = self_descriptions::find(&crates, &self.graph);
            caveats.extend_from_slice(&selection.caveats);
            native::refuse_libraries(&mut crates, &self.graph);
            let needs_linker = native::needs_linker(&crates, &self.graph);
            let builds_cfgs = cfg::may_build_predicates(&crates);

            let mut linked = link::link(crates, &self.graph);
            linked.allowed_lints.extend_from_slice(allowed_lints);
            let mut layout = layout::lay_out(linked, &self.graph, &self.sources, format);
            layout.text += &notice.text;
            Ok(Bundle {
                warnings: self.warnings(&caveats, &layout),
                licence_warnings: notice.warnings,
                layout,
                sources: self.sources.clone(),
                edition: self.edition(),
                pruning: selection.pruning,
                format,
                needs_linker,
                builds_cfgs,
            })
        })
    }

    fn licence_notice(&self, crates: &Crates) -> licence::Notice {
        let mut used = Vec::new();
        for (&id, body) in &crates.libraries {
            if self.graph[id].form == Form::Source && has_code(body) {
                used.push(&self.graph[id]);
            }
        }
        licence::Notice::of(used.into_iter())
    }

    /// Turns the caveats whose lines are in the bundle into warnings. Each text is given only once.
    fn warnings(&self, caveats: &[Caveat], layout: &Layout) -> Vec<String> {
        if caveats.is_empty() {
            return Vec::new();
        }
        let kept_lines: HashSet<_> =
            layout.map.origins().map(|origin| (origin.file, origin.line)).collect();
        let mut seen = HashSet::new();
        let mut warnings = Vec::new();
        for Caveat { origin, text } in caveats {
            if kept_lines.contains(&(origin.file, origin.line)) && seen.insert(text) {
                warnings.push(format!("{}: {text}", self.sources.describe(Some(*origin))));
            }
        }
        warnings
    }
}

/// A glob import keeps a library's modules in the bundle, even when nothing is left in them.
fn has_code(body: &Token) -> bool {
    mentions(&body.inner, &["fn", "const", "static", "struct", "enum", "trait", "type", "!"])
}

fn on_big_stack<T, E>(work: impl FnOnce() -> Result<T, E> + Send) -> Result<T, E>
where
    T: Send,
    E: Send + From<anyhow::Error>,
{
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let worker = worker.context("cannot start a thread")?;
        worker.join().map_err(|_| anyhow!("the bundler crashed"))?
    })
}
