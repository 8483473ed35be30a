//! Finds the macros that declare modules or import crates. This module calls them *declaring*.
//!
//! ```text
//! macro_rules! modules { ($($name:ident)*) => { $(pub mod $name;)* } }
//! macro_rules! reexport { ($library:ident) => { pub use $library::*; } }
//! ```
//!
//! Nothing shows which files and dependencies a crate needs until the calls of such macros are
//! expanded. [`declaring_calls`](super::declaring_calls) does that with the definitions from here.
//! A name that several macros share is not expanded, because nothing here knows about scopes.

use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, mentions, parse_code, refusal_item, shapes};
use std::collections::{BTreeMap, HashSet};

/// This holds the declaring macros that are called, and the macros that call those.
#[derive(Default)]
pub struct DeclaringMacros {
    /// A name with several definitions has `None`.
    by_name: BTreeMap<String, Option<StoredMacro>>,
}

/// This is a macro's definition, kept from one round of loading to the next.
pub struct StoredMacro {
    pub owner: CrateId,
    /// These are the arms with their brackets.
    pub arms: Token,
}

impl DeclaringMacros {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&StoredMacro> {
        self.by_name.get(name)?.as_ref()
    }

    /// Stores the definitions that `crates` need. Returns whether that has changed anything.
    pub fn learn(&mut self, crates: &Crates, macros: &MacroGraph) -> bool {
        let definitions = definitions_in_code(crates);
        let needed = needed_names(&definitions, crates, macros);
        let mut has_learned = false;
        for &(owner, Definition { name, arms }) in &definitions {
            if needed.contains(name) && !self.by_name.contains_key(name) {
                self.by_name
                    .insert(name.to_owned(), Some(StoredMacro { owner, arms: arms.clone() }));
                has_learned = true;
            }
            if self.get(name).is_some()
                && crates.definitions().iter().filter(|other| other.name == name).count() > 1
            {
                self.by_name.insert(name.to_owned(), None);
                has_learned = true;
            }
        }
        has_learned
    }
}

/// Lists the macros that are defined outside all other macros, each with its crate.
fn definitions_in_code(crates: &Crates) -> Vec<(CrateId, Definition<'_>)> {
    let mut definitions = Vec::new();
    for (owner, body) in crates.iter() {
        for cursor in walk::cursors_at(&body.inner, &["macro_rules"]) {
            if cursor.region == Region::Code
                && let Some(definition) = cursor.definition()
            {
                definitions.push((owner, definition));
            }
        }
    }
    definitions
}

/// Returns the names that ordinary code calls, and whose calls may expand a declaring macro.
fn needed_names<'a>(
    definitions: &[(CrateId, Definition<'a>)],
    crates: &'a Crates,
    macros: &'a MacroGraph,
) -> HashSet<&'a str> {
    let mut declaring = Vec::new();
    for &(_, definition) in definitions {
        if is_declaring(definition) {
            declaring.push(definition.name);
        }
    }
    let mut names = macros.leading_to(declaring);
    if !names.is_empty() {
        let calls = crates.call_names();
        names.retain(|name| {
            calls
                .iter()
                .any(|call| call.region == Region::Code && call.token().name() == Some(name))
        });
    }
    names
}

/// Tells whether a template holds `mod ..;`, or an import that starts with one of its arguments.
fn is_declaring(definition: Definition) -> bool {
    mentions(&definition.arms.inner, &["mod", "use", "extern"])
        && walk::cursors_in_arms(definition)
            .any(|cursor| is_imported_argument(cursor) || module_declaration_head(cursor).is_some())
}

/// Tells whether the cursor is at the `$` of `use $name`, `use ::$name` or `extern crate $name`.
fn is_imported_argument(cursor: Cursor) -> bool {
    let is_argument = shapes::macro_variable(cursor.rest).is_some()
        || shapes::starts_with_repetition(cursor.rest);
    if !is_argument || !cursor.region.is_compiled() {
        return false;
    }
    cursor.follows(&["use"])
        || cursor.follows(&["use", "::"])
        || cursor.follows(&["extern", "crate"])
}

/// Returns the tokens in front of the semicolon, if the cursor is at `mod name;` or `mod $name;`.
fn module_declaration_head<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    if !cursor.token().is("mod") || !cursor.region.is_compiled() {
        return None;
    }
    let head = match cursor.after() {
        [dollar, _name, end, ..] if dollar.is("$") && end.is(";") => &cursor.rest[..3],
        [_name, end, ..] if end.is(";") => &cursor.rest[..2],
        _ => return None,
    };
    Some(head)
}

/// Makes the definitions of the declaring macros fit for a bundle, once their calls are expanded.
pub fn patch_definitions(crates: &mut Crates, macros: &MacroGraph) {
    for (owner, body) in crates.iter_mut() {
        edit::rewrite_at(&mut body.inner, &["macro_rules"], |cursor| {
            let definition = cursor.definition()?;
            if !is_declaring(definition) {
                return None;
            }
            let mut tokens = cursor.rest[..Definition::LEN].to_vec();
            let is_still_called = macros.call_sites(definition.name).next().is_some();
            if is_still_called {
                refuse_module_declarations(&mut tokens[Definition::ARMS_INDEX].inner);
            } else if owner == CrateId::PROGRAM {
                // Its calls are gone, so rustc would warn the user of an unused macro.
                tokens[0].place.trivia = " ";
                tokens.splice(..0, parse_code("#[allow(unused_macros)]"));
            }
            Some(Edit::replace(Definition::LEN, tokens))
        });
    }
}

/// Gives each `mod name;` in the arms a body that refuses the bundle. Otherwise a call that could
/// not be expanded would make rustc look for a file beside the bundle.
fn refuse_module_declarations(arms: &mut Vec<Token>) {
    const CAUSE: &str = "this macro is too involved to tell which module it declares, or another \
                         macro has its name; if it is yours, write `mod` out";
    edit::rewrite_deep(arms, Region::Arms { exported: false }, &mut |cursor| {
        let head = module_declaration_head(cursor)?;
        let mut module = head.to_vec();
        // The real module may hold an `impl` that matters although no code names the module. So the
        // refusal stands in an `impl` too, which the pruner keeps.
        let mut body = parse_code("impl Unknown");
        body.push(Token::block(refusal_item(CAUSE)));
        module.push(Token::block(body));
        // The block takes the place of the semicolon, so the number of tokens stays the same.
        Some(Edit::replace(module.len(), module))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_declaring_arm(arms: &str) -> bool {
        is_declaring(Definition { name: "m", arms: &Token::block(parse_code(arms)) })
    }

    #[test]
    fn a_macro_declares_if_it_may_need_a_file_or_a_dependency() {
        assert!(has_declaring_arm("($($name:ident)*) => { $(pub mod $name;)* }"));
        assert!(has_declaring_arm("($from:ident) => { pub use $from::*; }"));
        assert!(!has_declaring_arm("($name:ident) => { mod $name { use $crate::Thing; } }"));
    }
}
