//! Reading `#[..]` and `#![..]`.

use super::{Kind, Token, at_statement_start, starts_with};

#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// What is between the brackets. Empty for a doc comment.
    pub content: &'a [Token],
    pub is_inner: bool,
    /// In tokens.
    pub len: usize,
}

impl<'a> Attribute<'a> {
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let first = tokens.first()?;
        if first.kind == Kind::Doc {
            Some(Attribute { content: &[], is_inner: first.text[2..].starts_with('!'), len: 1 })
        } else if starts_with(tokens, &["#", "["]) {
            Some(Attribute { content: &tokens[1].inner, is_inner: false, len: 2 })
        } else if starts_with(tokens, &["#", "!", "["]) {
            Some(Attribute { content: &tokens[2].inner, is_inner: true, len: 3 })
        } else {
            None
        }
    }

    pub fn is(&self, name: &str) -> bool {
        starts_with(self.content, &[name])
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// What is inside `name(..)`.
    pub fn list(&self) -> &'a [Token] {
        self.content.get(1).map_or(&[], |group| &group.inner)
    }

    /// The string of `name = ".."`.
    pub fn value(&self) -> Option<String> {
        self.content.get(2)?.string_value()
    }
}

/// The attributes that `tokens` start with.
pub fn leading(mut tokens: &[Token]) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::from_fn(move || Attribute::at(tokens).inspect(|found| tokens = &tokens[found.len..]))
}

/// How many tokens the leading attributes take.
pub fn leading_len(tokens: &[Token]) -> usize {
    leading(tokens).map(|found| found.len).sum()
}

/// How many tokens the leading `#![..]` and `//!` take.
pub fn inner_len(tokens: &[Token]) -> usize {
    leading(tokens).take_while(|found| found.is_inner).map(|found| found.len).sum()
}

/// The outer attributes that `tokens` end with, the last first.
pub fn preceding(mut tokens: &[Token]) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::from_fn(move || {
        let len = if tokens.last()?.kind == Kind::Doc { 1 } else { 2 };
        let (before, last) = tokens.split_at(tokens.len().checked_sub(len)?);
        tokens = before;
        Attribute::at(last).filter(|found| !found.is_inner)
    })
}

/// Whether what follows `before` has the attribute `name`.
pub fn has_preceding(before: &[Token], name: &str) -> bool {
    preceding(before).any(|found| found.is(name))
}

/// Whether the item that `tokens` start with has the attribute `name`.
pub fn has_leading(tokens: &[Token], name: &str) -> bool {
    leading(tokens).any(|found| found.is(name))
}

/// Whether an item that starts with `rest` would have all its attributes, and none of its parent's.
/// Asking this first keeps a long doc comment from being scanned once for each of its lines.
pub fn may_start_item(before: &[Token], rest: &[Token]) -> bool {
    preceding(before).next().is_none() && Attribute::at(rest).is_none_or(|found| !found.is_inner)
}

/// Whether an item or a statement begins with `rest`, with all its attributes.
pub fn starts_item(before: &[Token], rest: &[Token]) -> bool {
    at_statement_start(before) && may_start_item(before, rest)
}

/// How many tokens a leading `pub` or `pub(..)` takes.
pub fn visibility_len(tokens: &[Token]) -> usize {
    usize::from(starts_with(tokens, &["pub"])) + usize::from(starts_with(tokens, &["pub", "("]))
}

/// An item from its keyword on: without attributes and visibility.
pub fn past_visibility(item: &[Token]) -> &[Token] {
    let item = &item[leading_len(item)..];
    &item[visibility_len(item)..]
}

/// `#[content]` or `#![content]`.
pub fn build(content: Vec<Token>, is_inner: bool) -> Vec<Token> {
    let mut tokens = super::parse_code(if is_inner { "#!" } else { "#" });
    tokens.push(Token::group("[", content));
    tokens
}

/// Copies of the outer `#[cfg(..)]`s among `attributes`.
pub fn conditions<'a>(attributes: impl Iterator<Item = Attribute<'a>>) -> Vec<Token> {
    let conditions = attributes.filter(|found| found.is("cfg"));
    conditions.flat_map(|found| build(found.content.to_vec(), false)).collect()
}

/// Puts `items` after a module's inner attributes, on the line of its first item.
pub fn prepend_items(module: &mut Vec<Token>, mut items: Vec<Token>) {
    let start = inner_len(module);
    if let Some((old, new)) = module.get_mut(start).zip(items.first_mut()) {
        new.place = old.place.clone();
        old.place.trivia = " ".to_owned();
    }
    module.splice(start..start, items);
}
