//! Reads the parts of items and statements.
//!
//! syn sees only a header: the code with its braces emptied. That keeps the time linear, and leaves
//! the bodies, and any mistakes in them, to rustc.

use super::{ItemShape, Token, attributes, shapes, starts_with};

/// No real header holds more blocks than this, so the search for its end stops there.
const MOST_BLOCKS: usize = 32;
/// This bounds how deep syn can recurse. A longer header counts as not understood.
const MOST_HEADER_BYTES: usize = 16 << 10;
/// Square brackets with more tokens hold a table, whose content says nothing about the item.
const MOST_LIST_TOKENS: usize = 200;
/// A longer literal is left out of the header too.
const MOST_LITERAL_BYTES: usize = 200;

/// Parses all of an `impl` except its attributes and its members.
pub fn impl_header(item: &[Token]) -> Option<syn::ItemImpl> {
    let mut header = String::new();
    for token in &item[attributes::leading_len(item)..] {
        write_header(token, &mut header);
    }
    if header.len() > MOST_HEADER_BYTES {
        return None;
    }
    syn::parse_str(&header).ok()
}

/// Returns the length of the item or statement that `tokens` start with.
pub fn statement_len(tokens: &[Token]) -> Option<usize> {
    if let Some(item) = ItemShape::at(tokens) {
        return Some(item.tokens.len());
    }
    let mut header = String::new();
    let mut blocks = 0;
    for index in attributes::leading_len(tokens)..tokens.len() {
        let token = &tokens[index];
        let len = index + 1;
        write_header(token, &mut header);
        if header.len() > MOST_HEADER_BYTES || blocks > MOST_BLOCKS {
            return None;
        }
        let may_end = token.is(";") || (token.is_block() && !continues_statement(&tokens[len..]));
        if may_end && syn::parse_str::<syn::Stmt>(&header).is_ok() {
            return Some(len);
        }
        if token.is(";") {
            return None;
        }
        if token.is_block() {
            blocks += 1;
        }
    }
    None
}

/// Tells whether the tokens after a block, such as `else` or `.`, belong to the same statement.
fn continues_statement(rest: &[Token]) -> bool {
    let Some(next) = rest.first() else { return false };
    next.is("else") || (next.is_punct() && !next.is("#"))
}

/// Appends the token's text to `header`, without the content of blocks, tables and long literals.
fn write_header(token: &Token, header: &mut String) {
    if token.is_opaque() {
        return;
    }
    // Marks that touch must go on touching, as they may form one operator.
    if !token.is_punct() || !token.place.trivia.is_empty() {
        header.push(' ');
    }
    if token.is_literal() && token.text.len() > MOST_LITERAL_BYTES {
        header.push_str("\"\"");
        return;
    }
    header.push_str(token.text);
    if !token.is_group() {
        return;
    }
    if token.is_bracketed() && token.inner.len() > MOST_LIST_TOKENS {
        header.push('_');
    } else if !token.is_block() {
        for inner in &token.inner {
            write_header(inner, header);
        }
    }
    header.push_str(token.closer());
}

/// Returns the index of the item's `{..}`, or `None` if a `;` ends the item first.
pub fn body_index(item: &[Token]) -> Option<usize> {
    let end = item.iter().position(|token| token.is_block() || token.is(";"))?;
    if item[end].is_block() { Some(end) } else { None }
}

/// Returns the item's `{..}`, or `None` if a `;` ends the item first.
pub fn body(item: &[Token]) -> Option<&Token> {
    Some(&item[body_index(item)?])
}

/// Returns the tokens in front of the item's `{..}`, or `None` if a `;` ends the item first.
pub fn header(item: &[Token]) -> Option<&[Token]> {
    Some(&item[..body_index(item)?])
}

/// Tells whether the item has `pub` or `pub(..)` after its attributes.
pub fn has_visibility(item: &[Token]) -> bool {
    starts_with(&item[attributes::leading_len(item)..], &["pub"])
}

/// Tells whether `keyword` follows the item's attributes and visibility.
pub fn has_keyword(item: &[Token], keyword: &str) -> bool {
    starts_with(attributes::past_visibility(item), &[keyword])
}

/// `mod name;` or `mod name { .. }`.
#[derive(Clone, Copy)]
pub struct ModuleItem<'a> {
    pub name: &'a str,
    pub name_token: &'a Token,
    /// This is `None` for `mod name;`.
    pub body: Option<&'a Token>,
}

impl<'a> ModuleItem<'a> {
    /// The number of tokens, from `mod` to the `;` or the body.
    pub const LEN: usize = 3;

    /// Reads the module if `tokens` start with its `mod`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [keyword, name_token, end, ..] = tokens else { return None };
        if !keyword.is("mod") || !(end.is_block() || end.is(";")) {
            return None;
        }
        let body = if end.is_block() { Some(end) } else { None };
        Some(ModuleItem { name: name_token.name()?, name_token, body })
    }
}

/// Returns the module's name if `before` ends with `mod name` or `mod $name`, so that a block after
/// it is the module's body.
pub fn module_name(before: &[Token]) -> Option<&str> {
    match before {
        [.., keyword, name] if keyword.is("mod") => name.name(),
        [.., keyword, dollar, name] if dollar.is("$") && keyword.is("mod") => name.name(),
        _ => None,
    }
}

/// Removes the `mod name` that `before` ends with, and its visibility. The module's attributes are
/// then at the end.
pub fn before_module(before: &[Token]) -> &[Token] {
    let keyword = before.iter().rposition(|token| token.is("mod")).unwrap_or(0);
    match &before[..keyword] {
        [head @ .., visibility] if visibility.is("pub") => head,
        [head @ .., visibility, _scope] if visibility.is("pub") => head,
        head => head,
    }
}

/// `extern crate name;` or `extern crate name as alias;`.
pub struct ExternCrate<'a> {
    pub name: &'a str,
    /// The alias, or the name if there is no alias.
    pub binding: &'a Token,
    /// The number of tokens, from `extern` to the `;`.
    pub len: usize,
}

impl<'a> ExternCrate<'a> {
    /// Reads the item if `tokens` start with its `extern`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        if !starts_with(tokens, &["extern", "crate"]) {
            return None;
        }
        match tokens {
            [_extern, _crate, name, end, ..] if end.is(";") => {
                Some(ExternCrate { name: name.name()?, binding: name, len: 4 })
            }
            [_extern, _crate, name, keyword, alias, end, ..] if keyword.is("as") && end.is(";") => {
                Some(ExternCrate { name: name.name()?, binding: alias, len: 6 })
            }
            _ => None,
        }
    }
}

/// Counts the tokens of a field or a parameter, up to the next comma that is outside `<..>`.
pub fn field_len(tokens: &[Token]) -> usize {
    let mut open_angles = 0;
    for (index, token) in tokens.iter().enumerate() {
        open_angles += shapes::angle_change(&tokens[..index], token);
        if open_angles <= 0 && token.is(",") {
            return index;
        }
    }
    tokens.len()
}

/// Counts the tokens of the `<..>` that `tokens` start with. It returns 0 if there is none.
pub fn generics_len(tokens: &[Token]) -> usize {
    if !starts_with(tokens, &["<"]) {
        return 0;
    }
    let mut open_angles = 0;
    for (index, token) in tokens.iter().enumerate() {
        open_angles += shapes::angle_change(&tokens[..index], token);
        if open_angles == 0 {
            return index + 1;
        }
    }
    0
}
