//! Questions about short sequences of tokens, such as `=>` and `$name`.
//!
//! The lexer makes one token of each punctuation mark, so an operator is a sequence too.

use super::{Kind, Token};

/// Tells whether `tokens` start with exactly these texts. A text such as `(` stands for a group.
pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    // This is the passes' innermost test, and iterators are slow in an unoptimised build.
    match (tokens, texts) {
        (_, []) => true,
        ([token, tokens @ ..], [text, texts @ ..]) => token.is(text) && starts_with(tokens, texts),
        _ => false,
    }
}

/// Tells whether `tokens` end with exactly these texts.
pub fn ends_with(tokens: &[Token], texts: &[&str]) -> bool {
    match (tokens, texts) {
        (_, []) => true,
        ([tokens @ .., token], [texts @ .., text]) => token.is(text) && ends_with(tokens, texts),
        _ => false,
    }
}

/// Tells whether any token, at any depth, passes `test`.
pub fn any_token(mut tokens: &[Token], test: &impl Fn(&Token) -> bool) -> bool {
    while let [token, rest @ ..] = tokens {
        let has_inner = matches!(token.kind, Kind::Group | Kind::Fragment(_));
        if test(token) || (has_inner && any_token(&token.inner, test)) {
            return true;
        }
        tokens = rest;
    }
    false
}

/// Tells whether any token, at any depth, is one of these words.
pub fn mentions(tokens: &[Token], words: &[&str]) -> bool {
    any_token(tokens, &|token| token.is_any(words))
}

/// Returns the parts between commas. It leaves out empty ones, as after a trailing comma.
pub fn arguments(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// Tells whether one of a list's [`arguments`] begins after `before`.
pub fn at_argument_start(before: &[Token]) -> bool {
    before.is_empty() || ends_with(before, &[","])
}

/// Tells whether an item or a statement may begin after `before`.
pub fn at_statement_start(before: &[Token]) -> bool {
    let [.., last] = before else { return true };
    last.is(";") || last.is_block() || last.is_opaque() || ends_with_attribute(before)
}

/// Tells whether a name after `before` is looked up in the scope where it stands. That is not so
/// in `a::name` or `$name`.
pub fn at_bare_name(before: &[Token]) -> bool {
    !ends_with(before, &["::"]) && !ends_with_dollar(before)
}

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

/// Returns 1 for a `<`, and -1 for a `>` that is not part of `->`.
pub fn angle_change(before: &[Token], token: &Token) -> i32 {
    if token.is("<") {
        1
    } else if token.is(">") && !ends_with(before, &["-"]) {
        -1
    } else {
        0
    }
}
