//! Changing a tree of tokens, while each line stays where it was.

use super::walk::Cursor;
use super::{Kind, Region, Token};
use anyhow::Result;

/// Replaces the next `len` tokens.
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

/// Offers `rule` the finished tokens and the rest, at each position of one list, in linear time.
/// A replacement takes over the place of what it replaces, and is not offered again.
pub fn rewrite(tokens: &mut Vec<Token>, mut rule: impl FnMut(&[Token], &[Token]) -> Option<Edit>) {
    // Most lists have nothing to change, and are left where they are.
    let first = (0..tokens.len()).find_map(|at| Some((at, rule(&tokens[..at], &tokens[at..])?)));
    let Some((start, edit)) = first else { return };
    let mut rest = tokens.split_off(start).into_iter();
    let mut pending = Some(edit);
    while !rest.as_slice().is_empty() {
        let Some(Edit { len: take, replacement: mut with }) =
            pending.take().or_else(|| rule(tokens, rest.as_slice()))
        else {
            tokens.extend(rest.next());
            continue;
        };
        let mut place = std::mem::take(&mut rest.as_mut_slice()[0].place);
        rest.nth(take - 1);
        match (with.first_mut(), rest.as_mut_slice().first_mut()) {
            (Some(first), _) => first.place = place,
            (None, Some(next)) => {
                place.trivia += &next.place.trivia;
                next.place.trivia = place.trivia;
            }
            (None, None) => {}
        }
        tokens.append(&mut with);
    }
}

/// [`rewrite`] up to the first edit that cannot be made.
pub fn try_rewrite(
    tokens: &mut Vec<Token>,
    mut rule: impl FnMut(&[Token], &[Token]) -> Option<Result<Edit>>,
) -> Result<()> {
    let mut failure = None;
    rewrite(tokens, |before, rest| match failure {
        None => rule(before, rest)?.map_err(|error| failure = Some(error)).ok(),
        Some(_) => None,
    });
    failure.map_or(Ok(()), Err)
}

/// [`rewrite`] at every depth, inner lists first.
pub fn rewrite_deep(
    tokens: &mut Vec<Token>,
    region: Region,
    rule: &mut impl FnMut(Cursor) -> Option<Edit>,
) {
    each_group(tokens, region, |_, group, inside| rewrite_deep(&mut group.inner, inside, rule));
    rewrite(tokens, |before, rest| rule(Cursor { before, rest, region }));
}

/// Calls `visit` for each group directly in `tokens`, with the tokens before it and the region inside.
pub fn each_group(
    tokens: &mut [Token],
    region: Region,
    mut visit: impl FnMut(&[Token], &mut Token, Region),
) {
    for index in 0..tokens.len() {
        if let (before, [group, after @ ..]) = tokens.split_at_mut(index)
            && group.kind == Kind::Group
        {
            visit(before, group, region.inside(before, after));
        }
    }
}

/// [`each_group`] up to the first error.
pub fn try_each_group(
    tokens: &mut [Token],
    region: Region,
    mut visit: impl FnMut(&[Token], &mut Token, Region) -> Result<()>,
) -> Result<()> {
    let mut result = Ok(());
    each_group(tokens, region, |before, group, inside| {
        if result.is_ok() {
            result = visit(before, group, inside);
        }
    });
    result
}
