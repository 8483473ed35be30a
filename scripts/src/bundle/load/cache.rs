//! Keeps each library as it was loaded, so that an edit of the solution does not load it again.
//!
//! An entry is named after all that loading is told. It also lists all that loading then read, and it
//! counts only while that is unchanged. The file is one line of JSON, and then the tokens.

use super::known_macros::KnownMacros;
use crate::bundle::graph::{CrateId, Environment, Graph};
use crate::bundle::sources::{Sources, SourcesMark, SourcesRecord};
use crate::bundle::syntax::{Token, codec};
use crate::files::{self, CacheFile, Digest};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The place in the cache of a library that is about to be loaded.
pub struct LibraryCache {
    file: CacheFile,
    start: SourcesMark,
}

#[derive(Serialize, Deserialize)]
struct Header {
    /// This covers the tool's build and the bytes of the tokens.
    checksum: Digest,
    read: SourcesRecord,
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
        let content = self.file.read()?;
        let (header, tokens) = content.split_at(content.iter().position(|&byte| byte == b'\n')?);
        let tokens = &tokens[1..];
        let header: Header = serde_json::from_slice(header).ok()?;
        if header.checksum != checksum(tokens) || !header.read.is_unchanged(environment) {
            return None;
        }
        let body = codec::decode(tokens)?;
        sources.replay(header.read);
        Some(body)
    }

    pub fn store(&self, body: &Token, sources: &Sources) {
        let Some(tokens) = codec::encode(body) else { return };
        let header = Header { checksum: checksum(&tokens), read: sources.record_since(self.start) };
        if let Ok(header) = serde_json::to_vec(&header) {
            self.file.write(&[header, tokens].join(&b'\n'));
        }
    }
}

fn checksum(tokens: &[u8]) -> Digest {
    Digest::of((files::tool_build(), tokens))
}
