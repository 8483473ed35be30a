//! Visiting and rewriting token lists, knowing whether they are inside a macro.

use super::{Kind, Token, attributes, ends};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Region {
    Code,
    /// The arguments of a macro call in ordinary code.
    Call,
    /// A `macro_rules!` body: the list of its arms.
    Arms {
        exported: bool,
    },
    /// The left side of an arm.
    Matcher,
    /// The right side of an arm.
    Template {
        exported: bool,
    },
    /// The arguments of `stringify!`, which are text and must not change.
    Quoted,
}

impl Region {
    /// The region inside the group that stands between `before` and `after`.
    pub fn inside(self, before: &[Token], after: &[Token]) -> Region {
        match self {
            Region::Matcher | Region::Quoted => self,
            Region::Arms { .. } if after.first().is_some_and(|next| next.is("=")) => {
                Region::Matcher
            }
            Region::Arms { exported } => Region::Template { exported },
            _ if ends(before, &["stringify", "!"]) => Region::Quoted,
            _ => match definition_start(before) {
                Some(start) => {
                    let exported = attributes::preceding(&before[..start])
                        .any(|found| found.is("macro_export"));
                    Region::Arms {
                        exported: exported || self == Region::Template { exported: true },
                    }
                }
                None if self == Region::Code && called_macro(before).is_some() => Region::Call,
                None => self,
            },
        }
    }

    /// Whether the tokens here end up as code, rather than being matched or quoted.
    pub fn is_compiled(self) -> bool {
        matches!(self, Region::Code | Region::Call | Region::Template { .. })
    }
}

/// Where `macro_rules` stands, if `before` ends with `macro_rules! name` or `macro_rules! $name`.
pub fn definition_start(before: &[Token]) -> Option<usize> {
    let (_, head) = before.split_last()?;
    let head = if ends(head, &["$"]) { &head[..head.len() - 1] } else { head };
    ends(head, &["macro_rules", "!"]).then(|| head.len() - 2)
}

/// The name, if `before` ends with `name!`.
pub fn called_macro(before: &[Token]) -> Option<&str> {
    match before {
        [.., name, bang] if bang.is("!") => name.name(),
        _ => None,
    }
}

/// The name, if `tokens` start with `name!(..)` in any brackets.
pub fn macro_call(tokens: &[Token]) -> Option<&str> {
    tokens.get(2).filter(|group| group.kind == Kind::Group).and_then(|_| called_macro(&tokens[..2]))
}

/// Calls `visit` with the tokens before and from each position, at every depth.
pub fn each<'a>(
    tokens: &'a [Token],
    region: Region,
    visit: &mut impl FnMut(&'a [Token], &'a [Token], Region),
) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = tokens.split_at(index);
        visit(before, rest, region);
        if !token.inner.is_empty() {
            each(&token.inner, region.inside(before, &rest[1..]), visit);
        }
    }
}

/// Calls `visit` for each group directly in `tokens`, with the tokens before it.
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

/// Replaces the next `take` tokens.
pub struct Edit {
    pub take: usize,
    pub with: Vec<Token>,
}

impl Edit {
    pub fn new(take: usize, with: Vec<Token>) -> Option<Edit> {
        Some(Edit { take, with })
    }

    pub fn remove(take: usize) -> Option<Edit> {
        Edit::new(take, Vec::new())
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
        let Some(Edit { take, mut with }) =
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
                place.before += &next.place.before;
                next.place.before = place.before;
            }
            (None, None) => {}
        }
        tokens.append(&mut with);
    }
}

/// [`rewrite`] at every depth, inner lists first.
pub fn rewrite_deep(
    tokens: &mut Vec<Token>,
    region: Region,
    rule: &mut impl FnMut(&[Token], &[Token], Region) -> Option<Edit>,
) {
    each_group(tokens, region, |_, group, region| rewrite_deep(&mut group.inner, region, rule));
    rewrite(tokens, |before, rest| rule(before, rest, region));
}
