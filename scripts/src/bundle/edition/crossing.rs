//! Describes the step from a library's edition to the program's.

use crate::bundle::graph::{CrateId, Edition, Graph};

#[derive(Clone, Copy)]
pub struct Crossing {
    /// The library was written for this edition.
    pub from: Edition,
    /// The bundle is compiled on this edition.
    pub to: Edition,
}

impl Crossing {
    pub fn of(graph: &Graph, library: CrateId) -> Self {
        Crossing { from: graph[library].edition, to: graph[CrateId::PROGRAM].edition }
    }

    /// Tells whether the library is older than the program.
    pub fn is_upgrade(self) -> bool {
        self.from < self.to
    }

    /// Tells whether the bundle has the rules of `edition`, and the library did not.
    pub fn gains(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    /// Tells whether the library had the rules of `edition`, and the bundle does not.
    pub fn loses(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }

    /// Tells whether exactly one of the library and the bundle has the rules of `edition`.
    pub fn crosses(self, edition: Edition) -> bool {
        self.gains(edition) || self.loses(edition)
    }
}
