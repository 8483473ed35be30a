//! Merges the crates' `#![..]` attributes, because a bundle can have only one set of them.

use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{Edition, Graph};
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{Edit, rewrite};
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::{Token, arguments, parse_code};

const DEFAULT_RECURSION_LIMIT: u64 = 128;

/// These attributes are allowed on a crate but not on a module.
#[rustfmt::skip]
const CRATE_ONLY: &[&str] = &[
    "no_std", "no_builtins", "no_main", "crate_name", "crate_type", "recursion_limit",
    "type_length_limit", "feature",
];

/// Moves what the libraries need to the program's root, and returns the lints to allow in them.
pub fn merge(crates: &mut Crates, graph: &Graph) -> Vec<String> {
    let mut allowed_lints = vec!["warnings".to_owned()];
    if graph[CrateId::PROGRAM].edition >= Edition::E2024 {
        // On 2024 this lint is an error by default, so `warnings` does not cover it.
        allowed_lints.push("static_mut_refs".to_owned());
    }
    if crates.libraries.is_empty() {
        return allowed_lints;
    }
    let program = &mut crates.program.inner;
    allowed_lints.extend(enabled_lints(program));
    replace_forbid_by_deny(program);
    let limits = crates.libraries.values().map(|library| recursion_limit(&library.inner));
    raise_recursion_limit(program, limits.max().unwrap_or(DEFAULT_RECURSION_LIMIT));
    for library in crates.libraries.values_mut() {
        let mut features = Vec::new();
        for content in remove_inner(&mut library.inner, CRATE_ONLY) {
            if content.starts_with("feature") {
                features.extend(parse_code(&format!("#![{content}]")));
            }
        }
        program.splice(..0, features);
    }
    allowed_lints
}

/// Reads the `#![..]` that `tokens` start with, if it has one of these names.
fn inner_named<'a>(tokens: &'a [Token], names: &[&str]) -> Option<Attribute<'a>> {
    Attribute::at(tokens).filter(|attribute| attribute.is_inner && attribute.is_any(names))
}

/// Removes each `#![..]` that has one of these names, and returns their contents.
fn remove_inner(root: &mut Vec<Token>, names: &[&str]) -> Vec<String> {
    let mut contents = Vec::new();
    rewrite(root, |_, rest| {
        let attribute = inner_named(rest, names)?;
        contents.push(to_text(attribute.content, ONE_LINE));
        Some(Edit::remove(attribute.len))
    });
    contents
}

/// Returns the lints that the program turns on. Under Cargo they would not apply to its libraries.
fn enabled_lints(program: &[Token]) -> Vec<String> {
    let mut lints = Vec::new();
    for index in 0..program.len() {
        let Some(attribute) = inner_named(&program[index..], &["warn", "deny", "forbid"]) else {
            continue;
        };
        for lint in arguments(attribute.list()) {
            if !lint[0].is("reason") {
                lints.push(to_text(lint, ONE_LINE));
            }
        }
    }
    lints
}

/// The libraries could not `allow` a lint that the program forbids.
fn replace_forbid_by_deny(program: &mut Vec<Token>) {
    rewrite(program, |_, rest| {
        let attribute = inner_named(rest, &["forbid"])?;
        let mut content = parse_code("deny");
        content.extend_from_slice(&attribute.content[1..]);
        Some(Edit::replace(attribute.len, attributes::build_inner(content)))
    });
}

fn raise_recursion_limit(program: &mut Vec<Token>, limit: u64) {
    if recursion_limit(program) < limit {
        remove_inner(program, &["recursion_limit"]);
        program.splice(..0, parse_code(&format!("#![recursion_limit = \"{limit}\"]")));
    }
}

fn recursion_limit(root: &[Token]) -> u64 {
    for attribute in attributes::leading(root) {
        if attribute.is_inner
            && attribute.is("recursion_limit")
            && let Some(value) = attribute.value()
            && let Ok(limit) = value.parse()
        {
            return limit;
        }
    }
    DEFAULT_RECURSION_LIMIT
}
