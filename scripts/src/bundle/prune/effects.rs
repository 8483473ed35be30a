//! Finds code that matters although nothing names it, such as a global allocator or an `impl`
//! inside a function.

use super::expand::Expander;
use super::survey::Survey;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::macros::{self, Call};
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, at_statement_start, mentions, shapes};
use std::cell::LazyCell;
use std::collections::HashSet;

/// A macro call that is nested deeper than this is assumed to have an effect.
const MAX_CALL_DEPTH: usize = 8;

/// A macro with one of these words anywhere in its body may have an effect. The place does not
/// matter, because the macro may hand the word to another macro.
#[rustfmt::skip]
const EFFECT_WORDS: &[&str] = &[
    "impl", "macro_rules", "global_allocator", "no_mangle", "export_name", "link_section",
    "panic_handler", "global_asm", "macro_export",
];

/// An item with one of these attributes affects the whole program.
#[rustfmt::skip]
const GLOBAL_ATTRIBUTES: &[&str] = &[
    "global_allocator", "no_mangle", "export_name", "link_section", "panic_handler", "used",
    "macro_export", "ctor", "dtor",
];

pub struct Effects<'a> {
    expander: &'a Expander<'a>,
    macros: &'a MacroGraph,
    /// These macros may expand to an `impl`, a macro, or an item that affects the whole program.
    macros_with_effects: HashSet<&'a str>,
}

impl<'a> Effects<'a> {
    pub fn of(survey: &Survey<'a>, macros: &'a MacroGraph, expander: &'a Expander<'a>) -> Self {
        let mut with_own_effects = Vec::new();
        for definition in survey.outer_macros.iter().chain(&survey.nested_macros) {
            let arms = &definition.arms.inner;
            if mentions(arms, EFFECT_WORDS) || affects_whole_program(arms) {
                with_own_effects.push(definition.name);
            }
        }
        Effects { expander, macros, macros_with_effects: macros.leading_to(with_own_effects) }
    }

    /// Tells whether the macro is known, and its body holds only code that must be named to matter.
    pub fn is_macro_without_effects(&self, name: &str) -> bool {
        let is_known = self.macros.defines(name) || macros::is_std(name);
        is_known && !self.macros_with_effects.contains(name)
    }

    /// Tells whether the brackets of `item` may hold an `impl` for a type from outside them. Such an
    /// `impl` applies everywhere, even if it stands in a function that nobody calls.
    pub fn may_implement_outer_type(&self, item: &[Token]) -> bool {
        for cursor in walk::top_level_cursors(item, Region::Code) {
            let content = &cursor.token().inner;
            if !content.is_empty() && self.has_outer_impl(content, cursor.inside(), 0) {
                return true;
            }
        }
        false
    }

    /// `depth` counts the macro calls that were expanded to get `code`.
    fn has_outer_impl(&self, code: &[Token], region: Region, depth: usize) -> bool {
        // Few bodies hold an `impl`, so this is computed only when it is needed.
        let local_types = LazyCell::new(|| declared_types(code));
        for cursor in walk::cursors_in(code, region) {
            if !cursor.token().is_ident() {
                continue;
            }
            if let Some(call) = cursor.call()
                && self.macros_with_effects.contains(call.name)
                && self.may_expand_to_outer_impl(call, cursor.region, depth)
            {
                return true;
            }
            if let Some(header) = impl_header(cursor)
                && !header.iter().any(|token| local_types.contains(token.text))
            {
                return true;
            }
        }
        false
    }

    fn may_expand_to_outer_impl(&self, call: Call, region: Region, depth: usize) -> bool {
        if region != Region::Code || depth >= MAX_CALL_DEPTH {
            return true;
        }
        match self.expander.expand(call) {
            Some(expansion) => self.has_outer_impl(&expansion.inner, Region::Code, depth + 1),
            None => true,
        }
    }
}

/// Returns the names of the structs, enums and traits in `code`, at any depth.
fn declared_types(code: &[Token]) -> HashSet<&str> {
    let mut names = HashSet::new();
    for cursor in walk::cursors(code) {
        if cursor.token().is_any(&["struct", "enum", "trait"]) {
            names.extend(cursor.after().first().and_then(Token::name));
        }
    }
    names
}

/// Returns the tokens from `impl` up to the body, if an `impl` item may start at `cursor`.
fn impl_header<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    if !cursor.token().is("impl") || !may_start_impl_item(cursor) {
        return None;
    }
    let body_index = cursor.rest.iter().position(Token::is_block)?;
    Some(&cursor.rest[..body_index])
}

/// Tells an `impl` item from the type `impl Trait`.
fn may_start_impl_item(cursor: Cursor) -> bool {
    if at_statement_start(cursor.before) || cursor.follows(&["unsafe"]) {
        return true;
    }
    // A macro may take an item after any token, but after `->` it is surely a type.
    cursor.region != Region::Code && !follows_thin_arrow(cursor)
}

fn follows_thin_arrow(cursor: Cursor) -> bool {
    cursor.follows(&["-", ">"])
}

/// Tells whether `code` holds one of the [`GLOBAL_ATTRIBUTES`] or `global_asm!`, at any depth.
pub fn affects_whole_program(code: &[Token]) -> bool {
    for (index, token) in code.iter().enumerate() {
        if !token.is_group() {
            continue;
        }
        let before = &code[..index];
        let is_global_attribute = shapes::is_attribute_brackets(before, token)
            && mentions(&token.inner, GLOBAL_ATTRIBUTES);
        if is_global_attribute
            || macros::callee(before) == Some("global_asm")
            || affects_whole_program(&token.inner)
        {
            return true;
        }
    }
    false
}
