//! Crate attributes, of which a bundle can have only one set.

use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Edition, Graph};
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{Edit, rewrite};
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::{Token, arguments, parse_code};

const DEFAULT_RECURSION_LIMIT: u64 = 128;
#[rustfmt::skip]
const CRATE_ONLY: &[&str] = &[
    "no_std", "no_builtins", "no_main", "crate_name", "crate_type", "recursion_limit",
    "type_length_limit", "feature",
];

/// Moves what libraries need to the program's root, and returns the lints to allow in them.
pub fn merge(crates: &mut Crates, graph: &Graph) -> Vec<String> {
    let mut allowed = vec!["warnings".to_owned()];
    if graph[CrateId::PROGRAM].edition >= Edition::E2024 {
        allowed.push("static_mut_refs".to_owned());
    }
    let limits = crates.libraries.values().map(|body| recursion_limit(&body.inner));
    let Some(limit) = limits.max() else { return allowed };
    let program = &mut crates.program.inner;
    allowed.extend(soften_lints(program));
    if recursion_limit(program) < limit {
        take_inner(program, &["recursion_limit"]);
        program.splice(..0, parse_code(&format!("#![recursion_limit = \"{limit}\"]")));
    }
    for library in crates.libraries.values_mut() {
        let taken = take_inner(&mut library.inner, CRATE_ONLY).into_iter();
        let features = taken.filter(|content| content.starts_with("feature"));
        program.splice(..0, features.flat_map(|content| parse_code(&format!("#![{content}]"))));
    }
    allowed
}

/// Removes the `#![..]` with these names, and returns their contents.
fn take_inner(root: &mut Vec<Token>, names: &[&str]) -> Vec<String> {
    let mut taken = Vec::new();
    rewrite(root, |_, rest| {
        let found = Attribute::at(rest).filter(|found| found.is_inner && found.is_any(names))?;
        taken.push(to_text(found.content, ONE_LINE));
        Some(Edit::remove(found.len))
    });
    taken
}

/// Returns the lints that the program turns on. The libraries never agreed to them, and nothing could
/// lift a `forbid`, so that becomes a `deny`.
fn soften_lints(program: &mut Vec<Token>) -> Vec<String> {
    let mut lints = Vec::new();
    rewrite(program, |_, rest| {
        let found = Attribute::at(rest)
            .filter(|it| it.is_inner && it.is_any(&["warn", "deny", "forbid"]))?;
        let named = arguments(found.list()).filter(|lint| !lint[0].is("reason"));
        lints.extend(named.map(|lint| to_text(lint, ONE_LINE)));
        let denial = attributes::build([&parse_code("deny"), &found.content[1..]].concat(), true);
        found.is("forbid").then(|| Some(Edit::replace(found.len, denial)))?
    });
    lints
}

fn recursion_limit(root: &[Token]) -> u64 {
    let mut limits =
        attributes::leading(root).filter(|found| found.is_inner && found.is("recursion_limit"));
    limits.find_map(|found| found.value()?.parse().ok()).unwrap_or(DEFAULT_RECURSION_LIMIT)
}
