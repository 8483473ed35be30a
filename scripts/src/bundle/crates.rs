//! The data that the passes hand to each other.

use super::crate_id::CrateId;
use super::syntax::macros::Definition;
use super::syntax::walk::{self, Cursor};
use super::syntax::{Origin, Region, Token};
use std::collections::BTreeMap;

/// The code of each crate. A crate's root is a `{` group that holds its items.
#[derive(Clone)]
pub struct Crates {
    pub program: Token,
    pub libraries: BTreeMap<CrateId, Token>,
}

impl Crates {
    /// Returns the root of each crate. The program comes first.
    pub fn iter(&self) -> impl Iterator<Item = (CrateId, &Token)> {
        let libraries = self.libraries.iter().map(|(&id, root)| (id, root));
        std::iter::once((CrateId::PROGRAM, &self.program)).chain(libraries)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (CrateId, &mut Token)> {
        let libraries = self.libraries.iter_mut().map(|(&id, root)| (id, root));
        std::iter::once((CrateId::PROGRAM, &mut self.program)).chain(libraries)
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> {
        self.iter().map(|(id, _)| id)
    }

    /// Visits every token of every crate.
    pub fn cursors(&self) -> impl Iterator<Item = Cursor<'_>> {
        self.iter().flat_map(|(_, root)| walk::cursors(&root.inner))
    }

    /// Finds the tokens of every crate that have one of these texts.
    pub fn cursors_at(&self, texts: &[&str]) -> Vec<Cursor<'_>> {
        self.iter().flat_map(|(_, root)| walk::cursors_at(&root.inner, texts)).collect()
    }

    /// Finds each `macro_rules!` of every crate.
    pub fn definitions(&self) -> Vec<Definition<'_>> {
        self.iter().flat_map(|(_, root)| walk::definitions(&root.inner)).collect()
    }

    /// Finds the name of each macro call in every crate.
    pub fn call_names(&self) -> Vec<Cursor<'_>> {
        self.iter().flat_map(|(_, root)| walk::call_names(&root.inner, Region::Code)).collect()
    }

    /// Builds a program with one library, to go with `Graph::example`.
    #[cfg(test)]
    pub fn of(program: &str, library: &str) -> Self {
        let root = |source| Token::block(super::syntax::parse_code(source));
        Crates { program: root(program), libraries: [(CrateId::LIBRARY, root(library))].into() }
    }
}

/// Code that may mean something else in one file. It becomes a warning if its line is in the bundle.
#[derive(Clone, Debug, PartialEq)]
pub struct Caveat {
    pub origin: Origin,
    pub text: String,
}

impl Caveat {
    /// Returns `None` for a token that the bundler wrote, because that has no line to warn about.
    pub fn at(token: &Token, text: impl Into<String>) -> Option<Self> {
        Some(Caveat { origin: token.place.origin?, text: text.into() })
    }
}
