//! Runs the passes in their order.

use super::crates::{Caveat, Crates};
use super::graph::{CrateId, Environment, Form, Graph};
use super::layout::{self, Layout};
use super::prune::{self, Draft};
use super::syntax::{Token, mentions};
use super::{Bundle, Sources, edition, exotic, licence, link, load};
use crate::toolchain::compile::Compiler;
use anyhow::{Context, Result, anyhow};
use std::collections::HashSet;

/// A program's crates as they were written.
pub struct Bundler {
    graph: Graph,
    crates: Crates,
    sources: Sources,
}

/// The code that is to go into a bundle, on one edition.
pub struct Selection {
    crates: Crates,
    caveats: Vec<Caveat>,
}

/// The passes recurse, and so does syn. Memory that is not touched costs nothing.
fn on_big_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work);
        worker
            .context("cannot start a thread")?
            .join()
            .map_err(|_| anyhow!("the bundler crashed"))?
    })
}

/// A glob import keeps a library's modules, even with nothing in them.
fn has_code(body: &Token) -> bool {
    mentions(&body.inner, &["fn", "const", "static", "struct", "enum", "trait", "type", "!"])
}

impl Bundler {
    /// `sources` learns of every file that is read, even if this fails.
    pub fn load(graph: Graph, environment: &Environment, sources: &mut Sources) -> Result<Self> {
        let crates = on_big_stack(|| load::load(&graph, environment, sources))?;
        Ok(Bundler { graph, crates, sources: sources.clone() })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Every library that the program names, whole.
    pub fn everything(&self, compiler: Compiler) -> Result<Selection> {
        on_big_stack(|| self.on_one_edition(self.crates.clone(), compiler))
    }

    /// What the program may reach, to judge by names alone. This is quick.
    pub fn reached_by_name(&self, compiler: Compiler) -> Result<Selection> {
        on_big_stack(|| self.on_one_edition(prune::by_names(&self.crates, &self.graph), compiler))
    }

    fn on_one_edition(&self, mut crates: Crates, compiler: Compiler) -> Result<Selection> {
        let caveats = edition::unify(&mut crates, &self.graph, compiler)?;
        Ok(Selection { crates, caveats })
    }

    /// What rustc says that the program reaches of `wide`. `None` if it cannot say.
    pub fn narrow(&self, wide: &Selection, compiler: Compiler) -> Result<Option<Selection>> {
        on_big_stack(|| {
            let Some(draft) = Draft::new(&wide.crates, &self.graph) else { return Ok(None) };
            let linked = link::link(draft.marked(), &self.graph);
            let Layout { text, map, .. } =
                layout::lay_out(linked, &self.graph, &self.sources, false, "");
            // The draft is tried both with and without each of the judge's `--cfg` flags.
            let (compiler, mut said) = (Compiler { cfgs: &[], ..compiler }, Vec::new());
            for mut flags in draft.runs() {
                flags.push(format!("--edition={}", self.graph[CrateId::PROGRAM].edition));
                let run = compiler.lint(&text, &flags)?;
                if !run.succeeded {
                    return Ok(None);
                }
                said.push(run);
            }
            Ok(Some(Selection { crates: draft.prune(&said, &map), caveats: wide.caveats.clone() }))
        })
    }

    /// `lints` are errors by default, and are to be allowed: Cargo never applies them to a dependency.
    pub fn write(&self, selection: &Selection, minify: bool, lints: &[String]) -> Result<Bundle> {
        on_big_stack(|| {
            let (graph, mut crates) = (&self.graph, selection.crates.clone());
            let with_code = (crates.libraries.iter())
                .filter(|&(&id, body)| graph[id].form == Form::Source && has_code(body));
            let licences = licence::Notice::of(with_code.map(|(&id, _)| &graph[id]));
            let mut caveats = exotic::self_descriptions(&crates, graph);
            caveats.extend_from_slice(&selection.caveats);
            exotic::refuse_native_libraries(&mut crates, graph);
            let needs_linker = exotic::needs_linker(&crates);
            let builds_cfgs = exotic::builds_cfgs(&crates);
            let mut linked = link::link(crates, graph);
            linked.allowed_lints.extend_from_slice(lints);
            let layout = layout::lay_out(linked, graph, &self.sources, minify, &licences.text);
            let (warnings, licence_warnings) =
                (self.warnings(&caveats, &layout), licences.warnings);
            let (sources, edition) = (self.sources.clone(), graph[CrateId::PROGRAM].edition);
            Ok(Bundle {
                layout,
                sources,
                edition,
                warnings,
                licence_warnings,
                needs_linker,
                builds_cfgs,
            })
        })
    }

    /// For each text among the caveats, the first line that is in the bundle.
    fn warnings(&self, caveats: &[Caveat], layout: &Layout) -> Vec<String> {
        let lines: HashSet<_> = layout.map.origins().map(|kept| (kept.file, kept.line)).collect();
        let kept = caveats.iter().filter(|it| lines.contains(&(it.origin.file, it.origin.line)));
        let mut texts = HashSet::new();
        let first = kept.filter(|it| texts.insert(&it.text));
        first.map(|it| format!("{}: {}", self.sources.describe(Some(it.origin)), it.text)).collect()
    }
}
