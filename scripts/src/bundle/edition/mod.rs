//! Gives each library the program's edition without changing what it means.
//!
//! rustc's migration lints know where two editions differ. Their fixes are applied to an older
//! library; a difference that has no fix is a [`Hazard`]. A newer library must compile as it is.

mod lints;
mod probes;

use super::graph::{CrateId, Edition, Graph};
use super::load::Crates;
use super::syntax::lex::lex;
use super::syntax::print::{Printer, SourceMap, Style};
use super::syntax::walk::{self, Edit, Region};
use super::syntax::{FileId, Origin, Token, arguments, code, ends, starts};
use crate::files::{self, Digest};
use crate::rustc::Rustc;
use anyhow::{Context, Result, anyhow, ensure};
use lints::{Library, Migration};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

pub use lints::{changes_meaning, lint_flags};
pub use probes::{Doubt, Probe, probes};

/// Library code that would behave differently in the bundle's edition.
pub struct Hazard {
    pub owner: CrateId,
    pub origin: Origin,
    pub lint: String,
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

pub fn migrate(
    crates: &mut Crates,
    graph: &Graph,
    rustc: &Rustc,
    cache_dir: &Path,
) -> Result<Vec<Hazard>> {
    let target = graph[CrateId::PROGRAM].edition;
    // There, `use a::b` and `::a` start at the crate's root, which would no longer be the library's.
    ensure!(
        target > Edition::E2015 || crates.len() == 1,
        "libraries cannot be inlined on edition 2015; set `edition = \"2021\"` in the solution's Cargo.toml"
    );
    let foreign: Vec<_> =
        crates.keys().copied().filter(|&id| graph[id].edition != target).collect();
    let mut flattened = BTreeMap::new();
    foreign.iter().for_each(|&id| flatten(id, crates, graph, &mut flattened));
    let mut hazards = Vec::new();
    for id in foreign {
        let (library, map) = &flattened[&id];
        let file =
            cache_dir.join(format!("editions/{}.json", Digest::of((library.digest, target))));
        let cached = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let migration: Migration = match cached {
            Some(migration) => migration,
            None => {
                let migration =
                    library.migrate(target, rustc, cache_dir).with_context(|| remedy(graph, id))?;
                files::replace(&file, serde_json::to_vec(&migration)?)?;
                migration
            }
        };
        hazards.extend(migration.unfixed.into_iter().filter_map(|found| {
            Some(Hazard {
                owner: id,
                origin: map.origin(found.line, found.column)?,
                lint: found.lint,
            })
        }));
        let Some(body) = crates.get_mut(&id) else { continue };
        if let Some(text) = migration.text {
            *body = lex(&text, Some(FileId(0))).map_err(|_| anyhow!(remedy(graph, id)))?;
            restore_origins(&mut body.inner, map);
        }
        if graph[id].edition < Edition::E2021 && target >= Edition::E2021 {
            migrate_macros_to_2021(&mut body.inner);
        }
    }
    Ok(hazards)
}

type Flattened = BTreeMap<CrateId, (Rc<Library>, SourceMap)>;

fn flatten(id: CrateId, crates: &Crates, graph: &Graph, done: &mut Flattened) {
    if done.contains_key(&id) {
        return;
    }
    let mut dependencies = Vec::new();
    for (name, &dependency) in
        graph[id].dependencies.iter().filter(|(_, id)| crates.contains_key(id))
    {
        flatten(dependency, crates, graph, done);
        dependencies.push((name.clone(), Rc::clone(&done[&dependency].0)));
    }
    let mut printer = Printer::new();
    printer.tokens(&crates[&id].inner, Style::Compact);
    let library = Library::new(graph[id].name(), graph[id].edition, printer.text, dependencies);
    done.insert(id, (Rc::new(library), printer.map));
}

/// Fixes keep the line structure, so the flattened text's map still holds.
fn restore_origins(tokens: &mut [Token], map: &SourceMap) {
    for token in tokens {
        for place in [&mut token.place, &mut token.close] {
            place.origin = place.origin.and_then(|at| map.origin(at.line, at.column));
        }
        restore_origins(&mut token.inner, map);
    }
}

/// The lints see only what the library itself expands; these changes matter to its callers too.
fn migrate_macros_to_2021(tokens: &mut Vec<Token>) {
    walk::rewrite_deep(tokens, Region::Code, &mut |before, rest, region| match region {
        Region::Matcher if rest[0].is("pat") && ends(before, &[":"]) => {
            Edit::new(1, code("pat_param"))
        }
        Region::Template { .. }
            if walk::called_macro(before) == Some("panic") && rest[0].is("(") =>
        {
            // Before 2021, a lone argument was a message and not a format string.
            let message = &rest[0].inner;
            let is_plain = message.len() == 1
                && !message[0].text.contains(['{', '}'])
                && message[0].string_value().is_some();
            let is_list = message.windows(2).any(|pair| starts(pair, &["$", "("]));
            let arguments_with_format = [code(r#""{}","#), message.clone()].concat();
            (arguments(message).count() == 1 && !is_plain && !is_list)
                .then(|| Edit::new(1, vec![Token::group("(", arguments_with_format)]))?
        }
        _ => None,
    });
}
