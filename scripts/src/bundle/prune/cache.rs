//! Keeps the result of pruning by names, so that an edit need not take the libraries apart again.
//!
//! The result holds while the libraries are the same, and the program gives the same facts. Only facts
//! about a name that some rule waits for are compared. So a new variable or a new number changes nothing.

use super::PrunedLibraries;
use super::facts::Fact;
use super::names::NameSet;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::stored_code;
use crate::bundle::syntax::{Token, codec};
use crate::files::{CacheFile, Digest};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// All programs share this many files, so the cache does not grow with the workspace.
const FILES: usize = 16;

pub struct PruningCache {
    file: CacheFile,
    code: Digest,
}

#[derive(Serialize, Deserialize)]
struct Header {
    /// This covers the libraries, the program's macros, and the dependencies among the crates.
    code: Digest,
    /// Spaces separate these names, because one text is much quicker to read than a list.
    awaited_names: String,
    facts: Digest,
    kept: Vec<CrateId>,
}

impl PruningCache {
    /// `macro_parts` stands in for the program of `crates`.
    pub fn of(macro_parts: &Token, crates: &Crates, graph: &Graph, cache_dir: &Path) -> Self {
        let mut relations = Vec::new();
        for id in crates.ids() {
            relations.push((id, &graph[id].form, &graph[id].dependencies));
        }
        let tokens = codec::encode(crates.libraries.values().chain([macro_parts]));
        let number = Digest::of(&graph[CrateId::PROGRAM].root_file).bucket(FILES);
        PruningCache {
            file: CacheFile::new(&cache_dir.join("pruned"), number),
            code: Digest::of((relations, tokens)),
        }
    }

    pub fn load(&self, facts: &[Fact]) -> Option<BTreeMap<CrateId, Token>> {
        let stored = stored_code::read(&self.file, |header: &Header| {
            header.code == self.code && header.facts == digest_of(facts, &header.awaited_names)
        })?;
        Some(stored.header.kept.into_iter().zip(stored.roots).collect())
    }

    pub fn store(&self, facts: &[Fact], pruned: &PrunedLibraries) {
        let header = Header {
            code: self.code,
            awaited_names: pruned.awaited_names.clone(),
            facts: digest_of(facts, &pruned.awaited_names),
            kept: pruned.libraries.keys().copied().collect(),
        };
        stored_code::write(&self.file, &header, pruned.libraries.values());
    }
}

/// Leaves out the facts about any name that is not among `awaited_names`.
fn digest_of(facts: &[Fact], awaited_names: &str) -> Digest {
    let awaited: NameSet = awaited_names.split(' ').collect();
    let mut that_matter = BTreeSet::new();
    for fact in facts {
        if fact.name().is_none_or(|name| awaited.contains(name)) {
            that_matter.insert(fact);
        }
    }
    Digest::of(that_matter)
}
