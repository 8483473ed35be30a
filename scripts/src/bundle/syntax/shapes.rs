//! Questions about short sequences of tokens, such as `=>` and `$name`.
//!
//! The lexer makes one token of each punctuation mark, so an operator is a sequence too.

use super::{Token, ends_with, starts_with};

/// Tells whether `tokens` start with `=>`.
pub fn starts_with_fat_arrow(tokens: &[Token]) -> bool {
    starts_with(tokens, &["=", ">"])
}

/// Tells whether `tokens` end with `=>`.
pub fn ends_with_fat_arrow(tokens: &[Token]) -> bool {
    ends_with(tokens, &["=", ">"])
}

/// Tells whether `tokens` start with `->`.
pub fn starts_with_thin_arrow(tokens: &[Token]) -> bool {
    starts_with(tokens, &["-", ">"])
}

/// Tells whether `tokens` start with `#[..]`.
pub fn starts_with_outer_attribute(tokens: &[Token]) -> bool {
    starts_with(tokens, &["#", "["])
}

/// Tells whether `tokens` end with `#[..]` or `#![..]`.
pub fn ends_with_attribute(tokens: &[Token]) -> bool {
    ends_with(tokens, &["#", "["]) || ends_with(tokens, &["#", "!", "["])
}

/// Tells whether `group`, which follows `before`, is the brackets of an attribute.
pub fn is_attribute_brackets(before: &[Token], group: &Token) -> bool {
    group.is_bracketed() && (ends_with(before, &["#"]) || ends_with(before, &["#", "!"]))
}

/// Tells whether `tokens` start with a name that `::` follows, as `a::b` does.
pub fn starts_with_path_segment(tokens: &[Token]) -> bool {
    matches!(tokens, [name, colons, ..] if colons.is("::") && name.name().is_some())
}

/// Tells whether `tokens` end with `$`, so that a name after them is a macro's variable.
pub fn ends_with_dollar(tokens: &[Token]) -> bool {
    ends_with(tokens, &["$"])
}

/// Tells whether `tokens` start with the `$(..)` of a macro's repetition.
pub fn starts_with_repetition(tokens: &[Token]) -> bool {
    starts_with(tokens, &["$", "("])
}

/// Returns the name's token if `tokens` start with `$name`. `$crate` is not a variable.
pub fn macro_variable(tokens: &[Token]) -> Option<&Token> {
    match tokens {
        [dollar, name, ..] if dollar.is("$") && name.is_ident() && !name.is("crate") => Some(name),
        _ => None,
    }
}

/// Tells whether `before` ends with `$name:`, so that the next word is a fragment's kind.
pub fn at_fragment_kind(before: &[Token]) -> bool {
    matches!(before, [.., dollar, _, colon] if dollar.is("$") && colon.is(":"))
}

/// Returns the index of the first token with this text. It does not look into groups.
pub fn position_of(tokens: &[Token], text: &str) -> Option<usize> {
    tokens.iter().position(|token| token.is(text))
}
