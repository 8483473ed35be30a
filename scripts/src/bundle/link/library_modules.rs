//! Chooses the module in which each library lives.

use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::{escaped, is_std_crate};
use std::collections::BTreeMap;

/// The name of the module that holds all the libraries.
pub const LIBS: &str = "__libs";

/// The name of each library's module inside [`LIBS`].
pub struct LibraryModules {
    names: BTreeMap<CrateId, String>,
}

impl LibraryModules {
    /// A library keeps its name if it can. A second version of `rand` becomes `rand_2`.
    pub(super) fn new(crates: &Crates, graph: &Graph) -> Self {
        let mut names: BTreeMap<CrateId, String> = BTreeMap::new();
        for &id in crates.libraries.keys() {
            let crate_name = graph[id].name();
            let mut name = escaped(&crate_name);
            let mut number = 2;
            while is_std_crate(&name) || names.values().any(|taken| *taken == name) {
                name = format!("{crate_name}_{number}");
                number += 1;
            }
            names.insert(id, name);
        }
        LibraryModules { names }
    }

    pub fn name(&self, library: CrateId) -> &str {
        &self.names[&library]
    }

    /// Returns the path of the crate's root, or `None` if the crate is not in the bundle.
    pub(super) fn path(&self, id: CrateId) -> Option<String> {
        if id == CrateId::PROGRAM {
            return Some("crate".to_owned());
        }
        let name = self.names.get(&id)?;
        Some(format!("crate::{LIBS}::{name}"))
    }
}
