//! The editions' differences in how a `macro_rules!` matches and panics.

use super::Crossing;
use crate::bundle::crates::{Caveat, Crates};
use crate::bundle::graph::Edition;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, arguments, at_argument_start, parse_code, starts_with};

/// Gives an older library's fragments and `panic!`s the spelling that keeps their meaning.
pub fn respell(tokens: &mut Vec<Token>, crossing: Crossing) {
    let (to_2021, to_2024) = (crossing.rises_to(Edition::E2021), crossing.rises_to(Edition::E2024));
    edit::rewrite_deep(tokens, Region::Code, &mut |cursor| match cursor.region {
        Region::Matcher if to_2021 && is_fragment(cursor, "pat") => {
            Some(Edit::replace(1, parse_code("pat_param")))
        }
        Region::Matcher if to_2024 && is_fragment(cursor, "expr") => {
            Some(Edit::replace(1, parse_code("expr_2021")))
        }
        Region::Template { .. } if to_2021 && cursor.follows(&["panic", "!"]) => {
            // Before 2021, a lone argument was a message and not a format string.
            let message = cursor.token().is("(").then_some(&cursor.token().inner)?;
            let is_plain = message.len() == 1
                && !message[0].text.contains(['{', '}'])
                && message[0].string_value().is_some();
            let is_list = message.windows(2).any(|pair| starts_with(pair, &["$", "("]));
            let arguments_with_format = [parse_code(r#""{}","#), message.clone()].concat();
            (arguments(message).count() == 1 && !is_plain && !is_list)
                .then(|| Some(Edit::replace(1, vec![Token::group("(", arguments_with_format)])))?
        }
        _ => None,
    });
}

fn is_fragment(cursor: Cursor, kind: &str) -> bool {
    cursor.token().is(kind)
        && matches!(cursor.before, [.., dollar, _, colon] if dollar.is("$") && colon.is(":"))
}

/// The calls that pass what `expr` matches only since edition 2024.
pub fn calls_with_new_expressions(crates: &Crates) -> Vec<Call<'_>> {
    let is_new = |cursor: Cursor| {
        let is_alone =
            at_argument_start(cursor.before) && cursor.rest.get(1).is_none_or(|it| it.is(","));
        cursor.starts_with(&["const", "{"]) || (cursor.token().is("_") && is_alone)
    };
    let calls = crates.cursors().filter_map(Cursor::call);
    calls.filter(|call| walk::top_level_cursors(call.arguments, Region::Call).any(is_new)).collect()
}

/// For those of such `calls` that may reach an `expr` in a newer `library`.
pub fn caveats(calls: &[Call], library: &[Token], macros: &MacroGraph) -> Vec<Caveat> {
    let takers = (walk::cursors(library).filter_map(Cursor::definition))
        .filter(|found| found.cursors().any(|cursor| is_fragment(cursor, "expr")));
    let entries = macros.leading_to(takers.map(|found| found.name));
    let text = "may no longer take `const { .. }` or `_` as an `expr`";
    let affected = calls.iter().filter(|call| entries.contains(call.name));
    affected.filter_map(|call| Caveat::at(call.token, format!("`{}!` {text}", call.name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn an_old_macro_keeps_its_fragments_and_messages() {
        let mut tokens = parse_code("macro_rules! m { ($p:pat, $e:expr) => { panic!($e) } }");
        respell(&mut tokens, Crossing { from: Edition::E2018, to: Edition::E2024 });
        let expected = r#"macro_rules! m { ($p:pat_param, $e:expr_2021) => { panic!("{}", $e) } }"#;
        assert_same_code(&tokens, expected);
    }
}
