//! Finds the macros that declare modules or import crates. This module calls them *declaring*.
//!
//! ```text
//! macro_rules! modules { ($($name:ident)*) => { $(pub mod $name;)* } }
//! macro_rules! reexport { ($library:ident) => { pub use $library::*; } }
//! ```
//!
//! Nothing shows which files and dependencies a crate needs until the calls of such macros are
//! expanded. [`declaring_calls`](super::declaring_calls) does that with the definitions from here.

use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Region, Token, attributes, mentions, parse_code, refusal_item, shapes,
};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// This holds the declaring macros that are called, and the macros that call those.
#[derive(Default)]
pub struct DeclaringMacros {
    /// A name has all its definitions here, even those that declare nothing. Otherwise a call of
    /// one of them would be expanded with the wrong definition.
    by_name: BTreeMap<String, Vec<StoredMacro>>,
}

/// This is a macro's definition, kept from one round of loading to the next.
pub struct StoredMacro {
    pub owner: CrateId,
    /// These are the arms with their brackets.
    pub arms: Token,
    position: FilePosition,
    is_exported: bool,
}

/// This names the file by its path, because a file's number changes from one round to the next.
#[derive(PartialEq)]
struct FilePosition {
    file: PathBuf,
    line: u32,
    column: u32,
}

impl FilePosition {
    fn of(token: &Token, sources: &Sources) -> Option<Self> {
        let origin = token.place.origin?;
        let file = sources.file(origin.file).path.clone();
        Some(FilePosition { file, line: origin.line, column: origin.column })
    }

    fn is_above(&self, other: &FilePosition) -> bool {
        self.file == other.file && self.line <= other.line
    }
}

impl DeclaringMacros {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Stores the definitions that `crates` need. Returns whether any of them is new.
    pub fn learn(&mut self, crates: &Crates, macros: &MacroGraph, sources: &Sources) -> bool {
        let inventory = MacroInventory::of(crates);
        let mut declaring_names = Vec::new();
        for defined in &inventory.definitions {
            if is_declaring(defined.definition) {
                declaring_names.push(defined.definition.name);
            }
        }
        let leading_to_declaring = macros.leading_to(declaring_names);

        let mut has_learned = false;
        for defined in &inventory.definitions {
            let name = defined.definition.name;
            let is_needed = leading_to_declaring.contains(name) && inventory.called.contains(name);
            // The calls of a stored name are expanded, so they no longer show. A newly read macro
            // of that name must still be stored, because they may have meant that one.
            if is_needed || self.by_name.contains_key(name) {
                has_learned |= self.store(defined, sources);
            }
        }
        has_learned
    }

    /// Returns whether the definition is new.
    fn store(&mut self, defined: &DefinedMacro, sources: &Sources) -> bool {
        let Definition { name, arms } = defined.definition;
        let Some(position) = FilePosition::of(arms, sources) else { return false };
        let same_name = self.by_name.entry(name.to_owned()).or_default();
        for stored in same_name.iter() {
            if stored.owner == defined.owner && stored.position == position {
                return false;
            }
        }
        same_name.push(StoredMacro {
            owner: defined.owner,
            arms: arms.clone(),
            position,
            is_exported: defined.is_exported,
        });
        true
    }

    /// Returns the definition that a call in the crate `caller` means, if only one can be meant.
    pub fn definition_for(
        &self,
        call: Call,
        caller: CrateId,
        graph: &Graph,
        sources: &Sources,
    ) -> Option<&StoredMacro> {
        let same_name = self.by_name.get(call.name)?;
        let call_position = FilePosition::of(call.token, sources)?;
        let dependencies = graph.closure(caller);

        let mut above_the_call = Vec::new();
        let mut visible = Vec::new();
        for stored in same_name {
            if call.path.is_empty() && stored.position.is_above(&call_position) {
                above_the_call.push(stored);
            }
            let is_importable = stored.is_exported && dependencies.contains(&stored.owner);
            if stored.owner == caller || is_importable {
                visible.push(stored);
            }
        }
        // A definition above the call, in the same file, hides all others.
        let candidates = if above_the_call.is_empty() { visible } else { above_the_call };
        match candidates[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// This lists the macros that ordinary code defines and calls, outside all other macros.
struct MacroInventory<'a> {
    definitions: Vec<DefinedMacro<'a>>,
    called: HashSet<&'a str>,
}

struct DefinedMacro<'a> {
    definition: Definition<'a>,
    owner: CrateId,
    is_exported: bool,
}

impl<'a> MacroInventory<'a> {
    fn of(crates: &'a Crates) -> Self {
        let mut definitions = Vec::new();
        let mut called = HashSet::new();
        for (owner, body) in crates.iter() {
            for cursor in walk::cursors_at(&body.inner, &["macro_rules"]) {
                if cursor.region == Region::Code
                    && let Some(definition) = cursor.definition()
                {
                    let is_exported = attributes::has_preceding(cursor.before, "macro_export");
                    definitions.push(DefinedMacro { definition, owner, is_exported });
                }
            }
        }
        for cursor in crates.call_names() {
            if cursor.region == Region::Code {
                called.extend(cursor.token().name());
            }
        }
        MacroInventory { definitions, called }
    }
}

/// Tells whether a template holds `mod ..;`, or an import that starts with one of its arguments.
fn is_declaring(definition: Definition) -> bool {
    mentions(&definition.arms.inner, &["mod", "use", "extern"])
        && definition
            .cursors()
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
    const CAUSE: &str = "this macro is too involved to tell which module it declares; \
                         if it is yours, write `mod` out";
    edit::rewrite_deep(arms, Region::Arms { exported: false }, &mut |cursor| {
        let head = module_declaration_head(cursor)?;
        let mut module = head.to_vec();
        module.push(Token::block(refusal_item(CAUSE)));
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
