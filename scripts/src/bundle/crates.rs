//! What the passes hand to each other.

use super::graph::CrateId;
use super::syntax::walk::{self, Cursor};
use super::syntax::{Origin, Token};
use std::collections::BTreeMap;

/// Each crate's code, as a `{` group.
#[derive(Clone)]
pub struct Crates {
    pub program: Token,
    pub libraries: BTreeMap<CrateId, Token>,
}

impl Crates {
    /// The program comes first.
    pub fn iter(&self) -> impl Iterator<Item = (CrateId, &Token)> {
        let libraries = self.libraries.iter().map(|(&id, body)| (id, body));
        [(CrateId::PROGRAM, &self.program)].into_iter().chain(libraries)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (CrateId, &mut Token)> {
        let libraries = self.libraries.iter_mut().map(|(&id, body)| (id, body));
        [(CrateId::PROGRAM, &mut self.program)].into_iter().chain(libraries)
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> {
        self.iter().map(|(id, _)| id)
    }

    pub fn cursors(&self) -> impl Iterator<Item = Cursor<'_>> {
        self.iter().flat_map(|(_, body)| walk::cursors(&body.inner))
    }

    #[cfg(test)]
    pub fn of(program: &str, library: &str) -> Self {
        let body = |source| Token::group("{", super::syntax::parse_code(source));
        Crates { program: body(program), libraries: [(CrateId::LIBRARY, body(library))].into() }
    }
}

/// Code that may mean something else in one file. It becomes a warning if its line is in the bundle.
#[derive(Clone, Debug, PartialEq)]
pub struct Caveat {
    pub origin: Origin,
    pub text: String,
}

impl Caveat {
    /// `None` for a token that the bundler made.
    pub fn at(token: &Token, text: impl Into<String>) -> Option<Self> {
        Some(Caveat { origin: token.place.origin?, text: text.into() })
    }
}
