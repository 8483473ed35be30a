//! Reads a tree of tokens, one position at a time.

use super::macros::{Call, Definition};
use super::use_tree::{self, Import};
use super::{Kind, Region, Token, ends_with, items, starts_with};
use std::collections::HashSet;

/// A position at one token, from which its neighbours within the same brackets can be seen.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The tokens in front of the token.
    pub before: &'a [Token],
    /// The token itself and those after it.
    pub rest: &'a [Token],
    pub region: Region,
}

impl<'a> Cursor<'a> {
    fn at(list: &'a [Token], index: usize, region: Region) -> Self {
        Cursor { before: &list[..index], rest: &list[index..], region }
    }

    pub fn token(&self) -> &'a Token {
        &self.rest[0]
    }

    /// Returns the tokens after this one.
    pub fn after(&self) -> &'a [Token] {
        &self.rest[1..]
    }

    /// Tells whether the token after this one has this text.
    pub fn next_is(&self, text: &str) -> bool {
        matches!(self.rest, [_, next, ..] if next.is(text))
    }

    /// Tells whether this token and those after it have these texts.
    pub fn starts_with(&self, texts: &[&str]) -> bool {
        starts_with(self.rest, texts)
    }

    /// Tells whether the tokens just in front of this one have these texts.
    pub fn follows(&self, texts: &[&str]) -> bool {
        ends_with(self.before, texts)
    }

    /// Returns the region inside this token's brackets.
    pub fn inside(&self) -> Region {
        self.region.inside(self.before, self.after())
    }

    /// Returns the macro call whose name is this token.
    pub fn call(self) -> Option<Call<'a>> {
        Call::at(self.rest)
    }

    /// Returns the `macro_rules!` that starts here.
    pub fn definition(self) -> Option<Definition<'a>> {
        Definition::at(self.rest)
    }

    /// Returns the imports of the `use` item that starts here, and nothing at any other token.
    pub fn imports(&self) -> Vec<Import<'a>> {
        use_tree::imports_at(self.rest)
    }
}

/// Visits every token of ordinary code, at any depth, in the order of the text.
pub fn cursors(tokens: &[Token]) -> Cursors<'_> {
    cursors_in(tokens, Region::Code)
}

/// Works like [`cursors`] for tokens that stand in `region`.
pub fn cursors_in(list: &[Token], region: Region) -> Cursors<'_> {
    Cursors { current: OpenList { list, rest: list, region }, enclosing: Vec::new() }
}

/// Visits every token of a macro's arms.
pub fn cursors_in_arms(definition: Definition<'_>) -> Cursors<'_> {
    cursors_in(&definition.arms.inner, Region::Arms { exported: false })
}

/// Finds the tokens of ordinary code that have one of these texts, at any depth. This is several times
/// quicker than to filter [`cursors`].
pub fn cursors_at<'a>(tokens: &'a [Token], texts: &[&str]) -> Vec<Cursor<'a>> {
    let mut found = Vec::new();
    find(tokens, Region::Code, &|rest| rest[0].is_any(texts), &mut found);
    found
}

/// Finds each `macro_rules!`, at any depth.
pub fn definitions(tokens: &[Token]) -> Vec<Definition<'_>> {
    cursors_at(tokens, &["macro_rules"]).into_iter().filter_map(Cursor::definition).collect()
}

/// Returns the names of the macros that `tokens` define. It leaves out those in a block, such as a
/// function's body, because their scope ends with the block.
pub fn macros_outside_blocks(tokens: &[Token]) -> HashSet<&str> {
    let mut names = HashSet::new();
    for cursor in top_level_cursors(tokens, Region::Code) {
        if let Some(definition) = cursor.definition() {
            names.insert(definition.name);
        }
        let inner = &cursor.token().inner;
        if inner.is_empty() {
            continue;
        }
        if items::module_name(cursor.before).is_some() {
            names.extend(macros_outside_blocks(inner));
        } else if cursor.inside() != Region::Code {
            // Inside a macro, braces need not be a block, so every definition counts.
            for definition in definitions(inner) {
                names.insert(definition.name);
            }
        }
    }
    names
}

/// Finds the name of each macro call among tokens that stand in `region`, at any depth.
pub fn call_names(tokens: &[Token], region: Region) -> Vec<Cursor<'_>> {
    let mut names = Vec::new();
    find(tokens, region, &|rest| matches!(rest, [_, bang, ..] if bang.is("!")), &mut names);
    names.retain(|name| name.call().is_some());
    names
}

/// `test` gets each token together with those after it.
fn find<'a>(
    list: &'a [Token],
    region: Region,
    test: &impl Fn(&[Token]) -> bool,
    found: &mut Vec<Cursor<'a>>,
) {
    // In the unoptimised build of `cargo ps`, each step of a `for` would cost more than the test.
    let mut rest = list;
    while let [token, after @ ..] = rest {
        if test(rest) {
            found.push(Cursor::at(list, list.len() - rest.len(), region));
        }
        if matches!(token.kind, Kind::Group | Kind::Fragment(_)) {
            let before = &list[..list.len() - rest.len()];
            find(&token.inner, region.inside(before, after), test, found);
        }
        rest = after;
    }
}

/// Visits the tokens of one list, and none inside its groups.
pub fn top_level_cursors(list: &[Token], region: Region) -> impl Iterator<Item = Cursor<'_>> {
    (0..list.len()).map(move |index| Cursor::at(list, index, region))
}

pub struct Cursors<'a> {
    current: OpenList<'a>,
    /// The lists to return to, with the innermost last.
    enclosing: Vec<OpenList<'a>>,
}

/// A list of tokens that has been visited up to `rest`.
#[derive(Clone, Copy)]
struct OpenList<'a> {
    list: &'a [Token],
    rest: &'a [Token],
    region: Region,
}

impl<'a> Iterator for Cursors<'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        loop {
            let OpenList { list, rest, region } = self.current;
            let [token, after @ ..] = rest else {
                self.current = self.enclosing.pop()?;
                continue;
            };
            let before = &list[..list.len() - rest.len()];
            self.current.rest = after;
            if matches!(token.kind, Kind::Group | Kind::Fragment(_)) {
                self.enclosing.push(self.current);
                let list = token.inner.as_slice();
                self.current = OpenList { list, rest: list, region: region.inside(before, after) };
            }
            return Some(Cursor { before, rest, region });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    #[test]
    fn each_token_knows_its_region() {
        let tokens = parse_code("x; m!(x, stringify!(x)); macro_rules! m { (x) => { x } }");
        let at_x = cursors(&tokens).filter(|cursor| cursor.token().is("x"));
        let regions: Vec<Region> = at_x.map(|cursor| cursor.region).collect();
        let template = Region::Template { exported: false };
        assert_eq!(
            regions,
            [Region::Code, Region::Call, Region::Quoted, Region::Matcher, template]
        );
    }
}
