//! Keeps each library as it was loaded, so that an edit of the solution does not load it again.
//!
//! An entry is named after all that loading is told. It also lists all that loading then read, and it
//! counts only while that is unchanged.

use super::known_macros::KnownMacros;
use crate::bundle::graph::{CrateId, Environment, Graph};
use crate::bundle::sources::{Sources, SourcesMark, SourcesRecord};
use crate::bundle::stored_code;
use crate::bundle::syntax::Token;
use crate::files::CacheFile;
use std::path::Path;

/// The place in the cache of a library that is about to be loaded.
pub struct LibraryCache {
    file: CacheFile,
    start: SourcesMark,
}

impl LibraryCache {
    pub fn of(
        id: CrateId,
        graph: &Graph,
        known_macros: &KnownMacros,
        sources: &Sources,
        cache_dir: &Path,
    ) -> Self {
        // These decide whether a macro of another crate is expanded in this one.
        let mut relations = Vec::new();
        for krate in graph.crates() {
            relations.push((krate.edition, &krate.dependencies));
        }
        let start = sources.mark();
        // Tokens name their files by number, and the numbers start after the files read so far.
        let naming = (start.files, sources.workspace());
        let key = (id, &graph[id], relations, known_macros.digest(), naming);
        LibraryCache { file: CacheFile::new(&cache_dir.join("libraries"), key), start }
    }

    /// Returns the library's code, and adds its files to `sources`.
    pub fn load(&self, sources: &mut Sources, environment: &Environment) -> Option<Token> {
        let is_current = |record: &SourcesRecord| record.is_unchanged(environment);
        let mut stored = stored_code::read(&self.file, is_current)?;
        sources.replay(stored.header);
        stored.roots.pop()
    }

    pub fn store(&self, body: &Token, sources: &Sources) {
        stored_code::write(&self.file, &sources.record_since(self.start), [body]);
    }
}
