//! Finding where items and statements end, and what they are, with syn.
//!
//! syn sees each item with its braces emptied. That keeps the time linear, and leaves the bodies,
//! and any mistakes in them, to rustc.

use super::{Kind, Token, attributes, ends_with, starts_with};

/// More blocks than this in one header means that it is no header.
const MOST_BLOCKS: usize = 32;
/// Bounds how deep syn can recurse. A longer header counts as not understood.
const MOST_HEADER_BYTES: usize = 16 << 10;
/// Brackets with more tokens hold a table, whose content says nothing about the item.
const MOST_LIST_TOKENS: usize = 200;

/// The item that `tokens` start with, and its length with its attributes.
pub fn item(tokens: &[Token]) -> Option<(usize, syn::Item)> {
    shortest(tokens, |_| true)
}

/// The length of the item or statement that `tokens` start with.
pub fn statement_len(tokens: &[Token]) -> Option<usize> {
    // After a block, `else`, `.`, `,` and the like show that there is more to come.
    let is_end = |rest: &[Token]| {
        rest.first()
            .is_none_or(|next| !next.is("else") && (next.kind != Kind::Punct || next.is("#")))
    };
    item(tokens).map(|(len, _)| len).or_else(|| Some(shortest::<syn::Stmt>(tokens, is_end)?.0))
}

fn shortest<T: syn::parse::Parse>(
    tokens: &[Token],
    may_end_before: impl Fn(&[Token]) -> bool,
) -> Option<(usize, T)> {
    let mut header = String::new();
    let mut blocks = 0;
    for (index, token) in tokens.iter().enumerate().skip(attributes::leading_len(tokens)) {
        write_header(token, &mut header);
        if header.len() > MOST_HEADER_BYTES {
            break;
        }
        let is_end = token.is(";") || (token.is("{") && may_end_before(&tokens[index + 1..]));
        if is_end && let Ok(parsed) = syn::parse_str(&header) {
            return Some((index + 1, parsed));
        }
        blocks += usize::from(token.is("{"));
        if token.is(";") || blocks > MOST_BLOCKS {
            break;
        }
    }
    None
}

fn write_header(token: &Token, header: &mut String) {
    if matches!(token.kind, Kind::Doc | Kind::Raw | Kind::Fragment(_)) {
        return;
    }
    if !token.place.trivia.is_empty() || token.kind != Kind::Punct {
        header.push(' ');
    }
    // A long string says as little as a table does.
    *header += if token.text.len() > MOST_LIST_TOKENS && token.kind == Kind::Literal {
        "\"\""
    } else {
        &token.text
    };
    if token.kind == Kind::Group {
        if token.is("[") && (token.inner.len() > MOST_LIST_TOKENS) {
            header.push('_');
        } else if !token.is("{") {
            token.inner.iter().for_each(|token| write_header(token, header));
        }
        *header += token.closer();
    }
}

/// One entry in the body of a module, an `impl` or a trait.
pub struct Entry<'a> {
    pub tokens: &'a [Token],
    /// `None` for what syn does not understand.
    pub syntax: Option<syn::Item>,
}

/// Splits a body that has no inner attributes.
pub fn split(mut tokens: &[Token]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    while !tokens.is_empty() {
        let (len, syntax) = match item(tokens) {
            Some((len, syntax)) => (len, Some(syntax)),
            None => (rough_len(tokens), None),
        };
        entries.push(Entry { tokens: &tokens[..len], syntax });
        tokens = &tokens[len..];
    }
    entries
}

/// Up to the first `;` or block.
pub fn rough_len(tokens: &[Token]) -> usize {
    tokens.iter().position(|token| token.is(";") || token.is("{")).map_or(tokens.len(), |at| at + 1)
}

/// The module's name, if `before` ends with `mod name`, so that a `{` here is its body.
pub fn module_name(before: &[Token]) -> Option<&str> {
    match before {
        [.., keyword, name] if keyword.is("mod") => name.name(),
        [.., keyword, dollar, name] if keyword.is("mod") && dollar.is("$") => name.name(),
        _ => None,
    }
}

/// `extern crate name as alias;`
pub struct ExternCrate<'a> {
    pub name: &'a str,
    /// The alias, or the name again.
    pub binding: &'a Token,
    pub len: usize,
}

impl<'a> ExternCrate<'a> {
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let rest = starts_with(tokens, &["extern", "crate"]).then(|| &tokens[2..])?;
        let (name, binding, len) = match rest {
            [name, end, ..] if end.is(";") => (name, name, 4),
            [name, rename, alias, end, ..] if rename.is("as") && end.is(";") => (name, alias, 6),
            _ => return None,
        };
        Some(ExternCrate { name: name.name()?, binding, len })
    }
}

/// What comes before the `pub mod name` that `before` ends with.
pub fn before_module(before: &[Token]) -> &[Token] {
    let head = &before[..before.iter().rposition(|token| token.is("mod")).unwrap_or(0)];
    let visibility = head.iter().rev().take(2).position(|token| token.is("pub"));
    &head[..head.len() - visibility.map_or(0, |at| at + 1)]
}

/// The length of a field or a parameter: up to the next comma that is outside `<..>`.
pub fn field_len(tokens: &[Token]) -> usize {
    let mut depths = angle_depths(tokens).zip(tokens);
    depths.position(|(depth, token)| depth <= 0 && token.is(",")).unwrap_or(tokens.len())
}

/// How many tokens a leading `<..>` takes.
pub fn generics_len(tokens: &[Token]) -> usize {
    let closed = angle_depths(tokens).position(|depth| depth <= 0);
    closed.filter(|_| starts_with(tokens, &["<"])).map_or(0, |last| last + 1)
}

/// How many `<` are open after each token.
fn angle_depths(tokens: &[Token]) -> impl Iterator<Item = i32> {
    tokens.iter().enumerate().scan(0, |depth, (at, token)| {
        let is_arrow = ends_with(&tokens[..at], &["-"]);
        *depth += i32::from(token.is("<")) - i32::from(token.is(">") && !is_arrow);
        Some(*depth)
    })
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
