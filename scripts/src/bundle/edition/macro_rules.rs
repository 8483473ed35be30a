//! Handles the differences between editions in how a `macro_rules!` matches and panics.
//!
//! | Since | Change | The old meaning is written |
//! |---|---|---|
//! | 2021 | `$p:pat` also matches `a \| b` | `$p:pat_param` |
//! | 2021 | The only argument of `panic!(message)` is a format string | `panic!("{}", message)` |
//! | 2024 | `$e:expr` also matches `const { .. }` and `_` | `$e:expr_2021` |
//!
//! An older edition has no way to write the new `expr`, so a call that needs it gets a caveat.

use super::crossing::Crossing;
use crate::bundle::crates::{Caveat, Crates};
use crate::bundle::graph::Edition;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, arguments, at_argument_start, parse_code, shapes};

/// Rewrites the macros of an older library as the table above says.
pub fn keep_old_meaning(library: &mut Vec<Token>, crossing: Crossing) {
    if !crossing.is_upgrade() {
        return;
    }
    let gains_2021 = crossing.gains(Edition::E2021);
    let gains_2024 = crossing.gains(Edition::E2024);
    edit::rewrite_deep(library, Region::Code, &mut |cursor| match cursor.region {
        Region::Matcher if gains_2021 && is_fragment_kind(cursor, "pat") => {
            Some(Edit::replace(1, parse_code("pat_param")))
        }
        Region::Matcher if gains_2024 && is_fragment_kind(cursor, "expr") => {
            Some(Edit::replace(1, parse_code("expr_2021")))
        }
        Region::Template { .. } if gains_2021 && is_unformatted_panic_message(cursor) => {
            let mut with_format = parse_code(r#""{}","#);
            with_format.extend_from_slice(&cursor.token().inner);
            Some(Edit::replace(1, vec![Token::parenthesized(with_format)]))
        }
        _ => None,
    });
}

/// Tells whether the cursor is at the `kind` of a `$name:kind`.
fn is_fragment_kind(cursor: Cursor, kind: &str) -> bool {
    cursor.token().is(kind) && shapes::at_fragment_kind(cursor.before)
}

/// Tells whether the cursor is at the brackets of a `panic!(message)` whose only argument would
/// mean something else as a format string.
fn is_unformatted_panic_message(cursor: Cursor) -> bool {
    if !cursor.token().is_parenthesized() || !cursor.follows(&["panic", "!"]) {
        return false;
    }
    let message = &cursor.token().inner;
    if let [literal] = &message[..]
        && literal.string_value().is_some()
    {
        return literal.text.contains(['{', '}']);
    }
    // A repetition may stand for a format string with its arguments.
    let has_repetition = message.windows(2).any(shapes::starts_with_repetition);
    arguments(message).count() == 1 && !has_repetition
}

/// Returns a caveat for each call that may pass `const { .. }` or `_` to an `expr` in `library`,
/// which was written for edition 2024.
pub fn new_expression_caveats(
    library: &[Token],
    crates: &Crates,
    macros: &MacroGraph,
) -> Vec<Caveat> {
    let names_with_expr = macros_that_match_expr(library);
    if names_with_expr.is_empty() {
        return Vec::new();
    }
    let affected_names = macros.leading_to(names_with_expr);
    let mut caveats = Vec::new();
    for call in crates.call_names().into_iter().filter_map(Cursor::call) {
        if affected_names.contains(call.name) && passes_new_expression(call) {
            let name = call.name;
            let text = format!("`{name}!` may no longer take `const {{ .. }}` or `_` as an `expr`");
            caveats.extend(Caveat::at(call.token, text));
        }
    }
    caveats
}

fn macros_that_match_expr(library: &[Token]) -> Vec<&str> {
    let mut names = Vec::new();
    for definition in walk::definitions(library) {
        if walk::cursors_in_arms(definition).any(|cursor| is_fragment_kind(cursor, "expr")) {
            names.push(definition.name);
        }
    }
    names
}

fn passes_new_expression(call: Call) -> bool {
    walk::top_level_cursors(call.arguments, Region::Call).any(|cursor| {
        let ends_argument = cursor.after().is_empty() || cursor.next_is(",");
        let is_lone_underscore =
            cursor.token().is("_") && at_argument_start(cursor.before) && ends_argument;
        is_lone_underscore || cursor.starts_with(&["const", "{"])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn an_old_macro_keeps_its_fragments_and_messages() {
        let mut tokens = parse_code("macro_rules! m { ($p:pat, $e:expr) => { panic!($e) } }");
        keep_old_meaning(&mut tokens, Crossing { from: Edition::E2018, to: Edition::E2024 });
        let expected = r#"macro_rules! m { ($p:pat_param, $e:expr_2021) => { panic!("{}", $e) } }"#;
        assert_same_code(&tokens, expected);
    }
}
