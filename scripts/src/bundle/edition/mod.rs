//! Gives each library the program's edition without changing what it means.
//!
//! | Difference | Older library | Newer library |
//! |---|---|---|
//! | The temporaries of an [`if_let`] | It becomes a `match` | It becomes a labelled block |
//! | The temporaries of a block's last expression | A caveat | A caveat |
//! | The lifetimes that an `impl Trait` [`captures`] | rustc's fix | A marker trait |
//! | `expr`, `pat` and `panic!` in [`macro_rules`] | They are rewritten | A caveat at the call |
//! | What depends on types, such as `.into_iter()` | rustc's fix | rustc's fix |
//!
//! For the last row, rustc's migration [`lints`] run on each library, and their [`fixes`] are
//! applied. What they cannot fix ([`findings`]) or cannot see ([`blind_spots`]) becomes a
//! [`Caveat`]. A caveat about the time of a drop also depends on the user's [`destructors`].

mod blind_spots;
mod boxed_slices;
mod captures;
mod crossing;
mod destructors;
mod findings;
mod fixes;
mod if_let;
mod lints;
mod loops;
mod macro_rules;

use super::crates::{Caveat, Crates};
use super::graph::{CrateId, Edition, Graph};
use super::macro_graph::MacroGraph;
use super::syntax::print::Printer;
use crate::toolchain::compile::Compiler;
use anyhow::{Result, ensure};
use blind_spots::BundleTraits;
use crossing::Crossing;
use destructors::OwnDestructors;
use if_let::WrittenFor;
use lints::{LintReport, Linter};

/// Edition 2024 and its migration lints came with Rust 1.85.
const FIRST_RUST_WITH_2024: u32 = 85;

/// Rewrites the libraries for the program's edition. Returns the places that may still differ.
pub fn unify(crates: &mut Crates, graph: &Graph, compiler: Compiler) -> Result<Vec<Caveat>> {
    ensure_editions_can_mix(crates, graph, compiler)?;
    let program_edition = graph[CrateId::PROGRAM].edition;
    let libraries: Vec<CrateId> =
        crates.ids().filter(|&id| graph[id].edition != program_edition).collect();
    if libraries.is_empty() {
        return Ok(Vec::new());
    }

    let bundle = BundleTraits {
        macros: &MacroGraph::of(crates),
        destructors: OwnDestructors::of(crates, graph),
        may_have_boxed_slices: boxed_slices::may_occur_in(crates),
    };
    let mut caveats = caveats_by_tokens(&libraries, crates, graph, &bundle);
    caveats.extend(rewrite_by_tokens(crates, graph));

    let mut linter = Linter::new(&libraries, crates, graph, compiler);
    for id in libraries {
        let report = linter.lint(id)?;
        let not_fixed = apply_report(report, id, crates, linter.printed(id), bundle.destructors)?;
        caveats.extend(with_cause(not_fixed, id, graph));
    }
    Ok(caveats)
}

fn ensure_editions_can_mix(crates: &Crates, graph: &Graph, compiler: Compiler) -> Result<()> {
    // On 2015, `use a::b` and `::a` start at the crate's root. In a bundle that is not the library's.
    ensure!(
        graph[CrateId::PROGRAM].edition > Edition::E2015 || crates.libraries.is_empty(),
        "libraries cannot be inlined on edition 2015; \
         set `edition = \"2021\"` in the solution's Cargo.toml"
    );
    // An older compiler does not know the lints, so it would find nothing.
    if crates.ids().any(|id| Crossing::of(graph, id).crosses(Edition::E2024)) {
        ensure!(
            compiler.rustc.minor_version()? >= FIRST_RUST_WITH_2024,
            "edition 2024 needs Rust 1.{FIRST_RUST_WITH_2024}"
        );
    }
    Ok(())
}

/// Ends the text of each caveat with the two editions.
fn with_cause(mut caveats: Vec<Caveat>, library: CrateId, graph: &Graph) -> Vec<Caveat> {
    let label = graph[library].label();
    let Crossing { from, to } = Crossing::of(graph, library);
    for caveat in &mut caveats {
        caveat.text += &format!(", as {label} is on edition {from} and the solution on {to}");
    }
    caveats
}

/// Returns the places in `libraries` that neither a rewrite nor a lint will see to.
fn caveats_by_tokens(
    libraries: &[CrateId],
    crates: &Crates,
    graph: &Graph,
    bundle: &BundleTraits,
) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for &id in libraries {
        let body = &crates.libraries[&id].inner;
        let mut in_library = blind_spots::caveats(id, body, graph, bundle);
        if Crossing::of(graph, id).loses(Edition::E2024) {
            in_library.extend(macro_rules::new_expression_caveats(body, crates, bundle.macros));
        }
        caveats.extend(with_cause(in_library, id, graph));
    }
    caveats
}

/// Makes the changes that need no types. Returns the places that it could not rewrite.
fn rewrite_by_tokens(crates: &mut Crates, graph: &Graph) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for (id, body) in crates.iter_mut() {
        let library = &mut body.inner;
        let crossing = Crossing::of(graph, id);
        macro_rules::keep_old_meaning(library, crossing);
        let written_for = if crossing.loses(Edition::E2024) {
            captures::capture_all_lifetimes(library);
            WrittenFor::Edition2024
        } else if crossing.gains(Edition::E2024) {
            WrittenFor::OlderEdition
        } else {
            continue;
        };
        let not_rewritten = if_let::preserve_drop_order(library, written_for);
        caveats.extend(with_cause(not_rewritten, id, graph));
    }
    caveats
}

/// Puts the fixed text in the library's place, and returns what the lints could not fix. A library
/// that does not compile stays as it is, so that the errors of the bundle can explain why.
fn apply_report(
    report: LintReport,
    library: CrateId,
    crates: &mut Crates,
    printed: &Printer,
    destructors: OwnDestructors,
) -> Result<Vec<Caveat>> {
    let mut caveats = Vec::new();
    match report {
        LintReport::Linted { fixed_text, findings } => {
            if let Some(text) = fixed_text
                && let Some(body) = crates.libraries.get_mut(&library)
            {
                *body = fixes::read_back(&text, body, printed)?;
            }
            for finding in findings {
                caveats.extend(finding.caveat(&printed.map, destructors));
            }
        }
        LintReport::DoesNotCompile { first_error } => {
            // A caveat shows only if its line is in the bundle. The solution's first line always is.
            if let Some(first_token) = crates.program.inner.first() {
                let text =
                    format!("rustc cannot check that a library keeps its meaning ({first_error})");
                caveats.extend(Caveat::at(first_token, text));
            }
        }
    }
    Ok(caveats)
}
