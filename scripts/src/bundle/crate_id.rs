//! The number by which every pass refers to a crate.

use serde::{Deserialize, Serialize};

/// An index into the [`Graph`](super::graph::Graph) of a program's crates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CrateId(pub usize);

impl CrateId {
    /// The binary that is being bundled.
    pub const PROGRAM: CrateId = CrateId(0);
    /// The one library of the examples in the unit tests.
    #[cfg(test)]
    pub const LIBRARY: CrateId = CrateId(1);
}
