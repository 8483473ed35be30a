//! Expands the calls of [declaring macros](super::declaring_macros) among the items of a module.
//!
//! ```text
//! #[cfg(unix)] modules!(a b);
//!
//! #[cfg(unix)] pub mod a; #[cfg(unix)] pub mod b;
//! ```
//!
//! A call stays as it is if plain tokens might mean something else than the macro's expansion.

use super::declaring_macros::{DeclaringMacros, StoredMacro};
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::expand::{self, ExpansionBudget};
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::{
    Origin, Token, any_token, attributes, matcher, mentions, shapes, split_items, walk,
};

/// Expands the calls in `module`, which is code of the crate `caller`. Returns whether it had any.
pub fn expand(
    module: &mut Vec<Token>,
    caller: CrateId,
    declaring: &DeclaringMacros,
    graph: &Graph,
) -> bool {
    if declaring.is_empty() {
        return false;
    }
    let mut has_expanded = false;
    edit::rewrite(module, |before, rest| {
        if !attributes::starts_item(before, rest) {
            return None;
        }
        let (call_attributes, after_attributes) = rest.split_at(attributes::leading_len(rest));
        let call = Call::with_path(after_attributes)?;
        let definition = declaring.get(call.name)?;
        if may_change_meaning(call, caller, definition, graph) {
            return None;
        }
        let expansion = expand_call(call, definition)?;
        has_expanded = true;
        let replacement = with_cfgs_on_each_item(&expansion, call_attributes);
        Some(Edit::replace(call_attributes.len() + call.statement_len(), replacement))
    });
    has_expanded
}

/// Tells whether the expansion needs what rustc remembers about each token of a macro: the crate
/// that it came from, that crate's edition, and its hygiene.
fn may_change_meaning(call: Call, caller: CrateId, stored: &StoredMacro, graph: &Graph) -> bool {
    let arms = &stored.arms;
    if stored.owner != caller && mentions(&arms.inner, &["crate"]) {
        return true;
    }
    // Editions and hygiene matter only in the body of a function or a closure.
    if !mentions(&arms.inner, &["fn", "let", "|"]) {
        return false;
    }
    if graph[stored.owner].edition != graph[caller].edition {
        return true;
    }
    let definition = Definition { name: call.name, arms };
    any_token(call.arguments, &|argument| may_clash(argument, definition))
}

/// Tells whether the macro's own text may have a variable or a label with the argument's name.
/// Hygiene keeps those two apart, and plain tokens would not.
fn may_clash(argument: &Token, definition: Definition) -> bool {
    if argument.name().is_none() && !argument.is_lifetime() {
        return false;
    }
    walk::cursors_in_arms(definition).any(|cursor| {
        cursor.region.is_compiled()
            && cursor.token().is(argument.text)
            && !shapes::ends_with_dollar(cursor.before)
    })
}

/// Returns `None` if no arm matches, or if the expansion is too large.
fn expand_call(call: Call, stored: &StoredMacro) -> Option<Vec<Token>> {
    let mut expansion =
        expand::once(&stored.arms.inner, call.arguments, &mut ExpansionBudget::default())?;
    matcher::bracket_expressions(&mut expansion);
    let mut expansion = matcher::flatten(expansion);
    move_to_line_of_call(&mut expansion, call.token.place.origin);
    Some(expansion)
}

/// Removes all line breaks, so that the code after the call keeps its line numbers. The tokens
/// that came from the macro's own text get the origin of the call.
fn move_to_line_of_call(tokens: &mut [Token], call_origin: Option<Origin>) {
    for token in tokens {
        // A space would split an operator such as `::` or `=>`.
        let may_continue_operator = token.is_punct() && token.place.trivia.is_empty();
        if !may_continue_operator {
            token.place.trivia = " ";
        }
        token.close.trivia = "";
        token.place.origin = token.place.origin.or(call_origin);
        token.close.origin = token.close.origin.or(call_origin);
        move_to_line_of_call(&mut token.inner, call_origin);
    }
}

/// Repeats the call's `cfg` attributes in front of each item that it expanded to.
fn with_cfgs_on_each_item(expansion: &[Token], call_attributes: &[Token]) -> Vec<Token> {
    let cfgs = attributes::conditions(attributes::leading(call_attributes));
    let mut tokens = Vec::new();
    for item in split_items(expansion) {
        tokens.extend_from_slice(&cfgs);
        tokens.extend_from_slice(item.tokens);
    }
    tokens
}
