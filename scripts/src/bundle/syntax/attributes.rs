//! Reads and builds `#[..]`, `#![..]` and doc comments.

use super::{Kind, Token, at_statement_start, parse_code, starts_with};

#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// The tokens between the brackets. A doc comment has none.
    pub content: &'a [Token],
    /// This is true for `#![..]` and `//!`, which describe the item that they are in.
    pub is_inner: bool,
    /// The number of tokens that the attribute takes.
    pub len: usize,
}

impl<'a> Attribute<'a> {
    /// Reads the attribute that `tokens` start with.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        match tokens {
            [comment, ..] if comment.is_doc() => {
                let is_inner = comment.text.starts_with("//!") || comment.text.starts_with("/*!");
                Some(Attribute { content: &[], is_inner, len: 1 })
            }
            [hash, group, ..] if group.is_bracketed() && hash.is("#") => {
                Some(Attribute { content: &group.inner, is_inner: false, len: 2 })
            }
            [hash, bang, group, ..] if group.is_bracketed() && hash.is("#") && bang.is("!") => {
                Some(Attribute { content: &group.inner, is_inner: true, len: 3 })
            }
            _ => None,
        }
    }

    /// Tells whether the attribute has this name.
    pub fn is(&self, name: &str) -> bool {
        starts_with(self.content, &[name])
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        self.content.first().is_some_and(|name| name.is_any(names))
    }

    /// Returns the tokens inside the brackets of `name(..)`.
    pub fn list(&self) -> &'a [Token] {
        match self.content {
            [_name, group, ..] => &group.inner,
            _ => &[],
        }
    }

    /// Returns the string of `name = ".."`.
    pub fn value(&self) -> Option<String> {
        match self.content {
            [_name, _equals, value, ..] => value.string_value(),
            _ => None,
        }
    }
}

/// Returns the attributes that `tokens` start with.
pub fn leading(mut tokens: &[Token]) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::from_fn(move || {
        let attribute = Attribute::at(tokens)?;
        tokens = &tokens[attribute.len..];
        Some(attribute)
    })
}

/// Counts the tokens of the attributes that `tokens` start with.
pub fn leading_len(tokens: &[Token]) -> usize {
    let mut len = 0;
    while let Some(attribute) = Attribute::at(&tokens[len..]) {
        len += attribute.len;
    }
    len
}

/// Counts the tokens of the `#![..]` and `//!` that `tokens` start with.
pub fn inner_len(tokens: &[Token]) -> usize {
    let mut len = 0;
    while let Some(attribute) = Attribute::at(&tokens[len..])
        && attribute.is_inner
    {
        len += attribute.len;
    }
    len
}

/// Returns the outer attributes that `tokens` end with, from the last to the first.
pub fn preceding(mut tokens: &[Token]) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::from_fn(move || {
        let attribute = last_outer(tokens)?;
        tokens = &tokens[..tokens.len() - attribute.len];
        Some(attribute)
    })
}

fn last_outer(tokens: &[Token]) -> Option<Attribute<'_>> {
    let len = match tokens {
        [.., comment] if comment.is_doc() => 1,
        [.., _hash, group] if group.is_bracketed() => 2,
        _ => return None,
    };
    let attribute = Attribute::at(&tokens[tokens.len() - len..])?;
    if attribute.is_inner || attribute.len != len {
        return None;
    }
    Some(attribute)
}

/// Tells whether the item after `before` has the attribute `name`.
pub fn has_preceding(before: &[Token], name: &str) -> bool {
    preceding(before).any(|attribute| attribute.is(name))
}

/// Tells whether the item that `tokens` start with has the attribute `name`.
pub fn has_leading(tokens: &[Token], name: &str) -> bool {
    leading(tokens).any(|attribute| attribute.is(name))
}

/// Tells whether an item that starts with `rest` would have all of its own attributes, and none of
/// its parent's. Ask this first, so that a long doc comment is not scanned once for each line.
pub fn may_start_item(before: &[Token], rest: &[Token]) -> bool {
    let starts_with_inner = Attribute::at(rest).is_some_and(|attribute| attribute.is_inner);
    !starts_with_inner && last_outer(before).is_none()
}

/// Tells whether `rest` starts with an item or a statement, including all of its attributes.
pub fn starts_item(before: &[Token], rest: &[Token]) -> bool {
    at_statement_start(before) && may_start_item(before, rest)
}

/// Counts the tokens of the `pub` or `pub(..)` that `tokens` start with.
pub fn visibility_len(tokens: &[Token]) -> usize {
    match tokens {
        [keyword, scope, ..] if keyword.is("pub") && scope.is_parenthesized() => 2,
        [keyword, ..] if keyword.is("pub") => 1,
        _ => 0,
    }
}

/// Returns the item from its keyword on, without its attributes and its visibility.
pub fn past_visibility(item: &[Token]) -> &[Token] {
    let item = &item[leading_len(item)..];
    &item[visibility_len(item)..]
}

/// Builds `#[content]`.
pub fn build_outer(content: Vec<Token>) -> Vec<Token> {
    vec![Token::new(Kind::Punct, "#"), Token::group("[", content)]
}

/// Builds `#![content]`.
pub fn build_inner(content: Vec<Token>) -> Vec<Token> {
    let mut tokens = parse_code("#!");
    tokens.push(Token::group("[", content));
    tokens
}

/// Copies each `cfg` among `attributes`, as an outer attribute.
pub fn conditions<'a>(attributes: impl Iterator<Item = Attribute<'a>>) -> Vec<Token> {
    let mut copies = Vec::new();
    for attribute in attributes {
        if attribute.is("cfg") {
            copies.extend(build_outer(attribute.content.to_vec()));
        }
    }
    copies
}

/// Inserts `items` after a module's inner attributes. They share the line of the module's first
/// item, so that no line moves.
pub fn prepend_items(module: &mut Vec<Token>, mut items: Vec<Token>) {
    let start = inner_len(module);
    if let Some(old_first) = module.get_mut(start)
        && let Some(new_first) = items.first_mut()
    {
        new_first.place = old_first.place;
        old_first.place.trivia = " ";
    }
    module.splice(start..start, items);
}
