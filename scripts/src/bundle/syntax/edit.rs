//! Changes a tree of tokens, while each line stays where it was.

use super::walk::Cursor;
use super::{Kind, Region, Token, any_token, intern};

/// An instruction to put `replacement` in the place of the next `len` tokens. `len` is at least 1.
pub struct Edit {
    pub len: usize,
    pub replacement: Vec<Token>,
}

impl Edit {
    pub fn replace(len: usize, replacement: Vec<Token>) -> Edit {
        Edit { len, replacement }
    }

    pub fn remove(len: usize) -> Edit {
        Edit::replace(len, Vec::new())
    }
}

/// A list that is part of the way through [`rewrite`].
struct Rewriting<'a> {
    done: &'a mut Vec<Token>,
    rest: std::vec::IntoIter<Token>,
    /// The comments and line breaks in front of removed tokens go in front of the next token.
    removed_trivia: String,
}

impl Rewriting<'_> {
    fn apply(&mut self, edit: Edit) {
        let place = self.rest.as_slice()[0].place;
        self.rest.nth(edit.len - 1);
        let mut replacement = edit.replacement.into_iter();
        let Some(mut first) = replacement.next() else {
            self.removed_trivia += place.trivia;
            return;
        };
        first.place = place;
        self.push(first);
        self.done.extend(replacement);
    }

    fn push(&mut self, mut token: Token) {
        if !self.removed_trivia.is_empty() {
            self.removed_trivia += token.place.trivia;
            token.place.trivia = intern(&self.removed_trivia);
            self.removed_trivia.clear();
        }
        self.done.push(token);
    }
}

/// Asks `rule` for an edit at each position of one list, and applies it. This takes linear time.
///
/// `rule` gets the finished tokens and the rest, which is never empty. A replacement inherits the
/// placement of the first token that it replaces, and `rule` is not asked about it again.
pub fn rewrite(tokens: &mut Vec<Token>, mut rule: impl FnMut(&[Token], &[Token]) -> Option<Edit>) {
    // Most lists need no change, so no token is moved before there is an edit.
    let Some((start, edit)) = first_edit(tokens, &mut rule) else { return };
    let rest = tokens.split_off(start).into_iter();
    let mut list = Rewriting { done: tokens, rest, removed_trivia: String::new() };
    list.apply(edit);
    while !list.rest.as_slice().is_empty() {
        if let Some(edit) = rule(list.done, list.rest.as_slice()) {
            list.apply(edit);
        } else if let Some(unchanged) = list.rest.next() {
            list.push(unchanged);
        }
    }
}

fn first_edit(
    tokens: &[Token],
    rule: &mut impl FnMut(&[Token], &[Token]) -> Option<Edit>,
) -> Option<(usize, Edit)> {
    let mut rest = tokens;
    while let [_, after @ ..] = rest {
        let index = tokens.len() - rest.len();
        if let Some(edit) = rule(&tokens[..index], rest) {
            return Some((index, edit));
        }
        rest = after;
    }
    None
}

/// Works like [`rewrite`], but stops at the first error.
pub fn try_rewrite<E>(
    tokens: &mut Vec<Token>,
    mut rule: impl FnMut(&[Token], &[Token]) -> Result<Option<Edit>, E>,
) -> Result<(), E> {
    let mut result = Ok(());
    rewrite(tokens, |before, rest| {
        if result.is_err() {
            return None;
        }
        match rule(before, rest) {
            Ok(edit) => edit,
            Err(error) => {
                result = Err(error);
                None
            }
        }
    });
    result
}

/// Works like [`rewrite`] at every depth. Inner lists come first.
pub fn rewrite_deep(
    tokens: &mut Vec<Token>,
    region: Region,
    rule: &mut impl FnMut(Cursor) -> Option<Edit>,
) {
    rewrite_around(tokens, region, &|_| true, rule);
}

/// Works like [`rewrite_deep`] on ordinary code, but asks `rule` only at the tokens that have one of
/// these texts. That is several times quicker.
pub fn rewrite_at(
    tokens: &mut Vec<Token>,
    texts: &[&str],
    mut rule: impl FnMut(Cursor) -> Option<Edit>,
) {
    rewrite_around(tokens, Region::Code, &|token| token.is_any(texts), &mut |cursor| {
        if cursor.token().is_any(texts) { rule(cursor) } else { None }
    });
}

/// Works like [`rewrite_deep`], but skips each list in which no token at any depth passes `test`.
pub fn rewrite_around(
    tokens: &mut Vec<Token>,
    region: Region,
    test: &impl Fn(&Token) -> bool,
    rule: &mut impl FnMut(Cursor) -> Option<Edit>,
) {
    if !any_token(tokens, test) {
        return;
    }
    each_group(tokens, region, |_, group, inside| {
        rewrite_around(&mut group.inner, inside, test, rule)
    });
    rewrite(tokens, |before, rest| rule(Cursor { before, rest, region }));
}

/// Calls `visit` for each group directly in `tokens`. It also passes the tokens in front of the
/// group, and the region inside the group.
pub fn each_group(
    tokens: &mut [Token],
    region: Region,
    mut visit: impl FnMut(&[Token], &mut Token, Region),
) {
    // In the unoptimised build of `cargo ps`, each step of a `for` would cost more than the test.
    let mut index = 0;
    while index < tokens.len() {
        if matches!(tokens[index].kind, Kind::Group)
            && let (before, [group, after @ ..]) = tokens.split_at_mut(index)
        {
            visit(before, group, region.inside(before, after));
        }
        index += 1;
    }
}

/// Works like [`each_group`], but stops at the first error.
pub fn try_each_group<E>(
    tokens: &mut [Token],
    region: Region,
    mut visit: impl FnMut(&[Token], &mut Token, Region) -> Result<(), E>,
) -> Result<(), E> {
    let mut result = Ok(());
    each_group(tokens, region, |before, group, inside| {
        if result.is_ok() {
            result = visit(before, group, inside);
        }
    });
    result
}
