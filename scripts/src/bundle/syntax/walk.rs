//! Reading a tree of tokens, one position at a time.

use super::macros::{Call, Definition};
use super::use_tree::{self, Import};
use super::{Region, Token, ends_with, starts_with};

/// A token with its surroundings.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The tokens in front of it, within its brackets.
    pub before: &'a [Token],
    /// The token itself and those after it.
    pub rest: &'a [Token],
    pub region: Region,
}

impl<'a> Cursor<'a> {
    pub fn token(self) -> &'a Token {
        &self.rest[0]
    }

    /// Returns the tokens after this one, within its brackets.
    pub fn after(self) -> &'a [Token] {
        &self.rest[1..]
    }

    /// Tells whether the token after this one has this text.
    pub fn next_is(self, text: &str) -> bool {
        starts_with(self.after(), &[text])
    }

    pub fn starts_with(self, texts: &[&str]) -> bool {
        starts_with(self.rest, texts)
    }

    pub fn follows(self, texts: &[&str]) -> bool {
        ends_with(self.before, texts)
    }

    /// The region inside this token's brackets.
    pub fn inside(self) -> Region {
        self.region.inside(self.before, &self.rest[1..])
    }

    /// The call whose name this token is.
    pub fn call(self) -> Option<Call<'a>> {
        Call::at(self.rest)
    }

    pub fn definition(self) -> Option<Definition<'a>> {
        Definition::at(self.rest)
    }

    /// Empty unless a `use` item starts here.
    pub fn imports(self) -> Vec<Import<'a>> {
        use_tree::imports_at(self.rest)
    }
}

/// Every position in `tokens`, at any depth, in the order of the text.
pub fn cursors(tokens: &[Token]) -> Cursors<'_> {
    cursors_in(tokens, Region::Code)
}

pub fn cursors_in(list: &[Token], region: Region) -> Cursors<'_> {
    Cursors { level: Level { list, next: 0, region }, outer: Vec::new() }
}

/// The positions of one list, and none inside its brackets.
pub fn top_level_cursors(list: &[Token], region: Region) -> impl Iterator<Item = Cursor<'_>> {
    (0..list.len()).map(move |at| Cursor { before: &list[..at], rest: &list[at..], region })
}

pub struct Cursors<'a> {
    level: Level<'a>,
    outer: Vec<Level<'a>>,
}

struct Level<'a> {
    list: &'a [Token],
    next: usize,
    region: Region,
}

impl<'a> Iterator for Cursors<'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        while self.level.next == self.level.list.len() {
            self.level = self.outer.pop()?;
        }
        let (before, rest) = self.level.list.split_at(self.level.next);
        let cursor = Cursor { before, rest, region: self.level.region };
        self.level.next += 1;
        if !rest[0].inner.is_empty() {
            let inner = Level { list: &rest[0].inner, next: 0, region: cursor.inside() };
            self.outer.push(std::mem::replace(&mut self.level, inner));
        }
        Some(cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    #[test]
    fn each_token_knows_its_region() {
        let tokens = parse_code("x; m!(x, stringify!(x)); macro_rules! m { (x) => { x } }");
        let found = cursors(&tokens).filter(|cursor| cursor.token().is("x"));
        let template = Region::Template { exported: false };
        assert_eq!(
            Vec::from_iter(found.map(|cursor| cursor.region)),
            [Region::Code, Region::Call, Region::Quoted, Region::Matcher, template]
        );
    }
}
