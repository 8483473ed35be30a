//! Names, stores and removes the entries of the cache. Every entry can be made again.

use super::{display_from_cwd, rename, replace};
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fmt, fs};

/// A [`CacheFile`] may be removed this long after it was written.
const FILE_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A 128-bit hash that names a cache entry after everything that it was made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(u128);

impl Digest {
    pub fn of(parts: impl Hash) -> Self {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        parts.hash(&mut hasher);
        Digest(hasher.digest128())
    }

    /// Returns a number below `count`. Digests are spread evenly over those numbers.
    pub fn bucket(self, count: usize) -> usize {
        (self.0 % count as u128) as usize
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

/// Returns a digest that differs between builds of this tool, so that a cache never hides a fix.
pub fn tool_build() -> Digest {
    static BUILD: LazyLock<Digest> = LazyLock::new(|| {
        let executable = std::env::current_exe().and_then(fs::metadata).ok();
        let stamp = executable.map(|metadata| (metadata.len(), metadata.modified().ok()));
        Digest::of((env!("CARGO_PKG_VERSION"), stamp))
    });
    *BUILD
}

/// One entry that is a file. A damaged file counts as a missing one, and a failed write is ignored.
pub struct CacheFile(PathBuf);

impl CacheFile {
    /// Returns the entry for `key`. The folder `dir` must hold nothing but cache entries.
    pub fn new(dir: &Path, key: impl Hash) -> Self {
        CacheFile(dir.join(Digest::of(key).to_string()))
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        fs::read(&self.0).ok()
    }

    pub fn read_json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.read()?).ok()
    }

    /// Returns the value, if [`write_json_of`](Self::write_json_of) was given the same `inputs`.
    pub fn read_json_of<T: DeserializeOwned>(&self, inputs: Digest) -> Option<T> {
        serde_json::from_slice(self.read()?.strip_prefix(inputs.to_string().as_bytes())?).ok()
    }

    pub fn write_json_of(&self, inputs: Digest, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_string(value) {
            self.write(format!("{inputs}{json}").as_bytes());
        }
    }

    pub fn write(&self, content: &[u8]) {
        // The folder grows only by new entries, so that is the time to remove old ones.
        if !self.0.exists()
            && let Some(dir) = self.0.parent()
        {
            sweep(dir, FILE_LIFETIME);
        }
        let _ = replace(&self.0, content);
    }

    pub fn write_json(&self, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.write(&json);
        }
    }
}

/// Moves a finished file or folder to its place in the cache. If another run has put its own there
/// first, that one stays: it is as good, and on Windows it may be in use.
pub fn move_into_cache(from: &Path, to: &Path) -> Result<()> {
    if to.exists() {
        return Ok(());
    }
    match rename(from, to) {
        Err(_) if to.exists() => Ok(()),
        result => result.with_context(|| format!("cannot write {}", display_from_cwd(to))),
    }
}

/// Removes all in `dir` that has not changed for `age`. A failure is harmless, and ignored.
pub fn sweep(dir: &Path, age: Duration) {
    let Ok(entries) = fs::read_dir(dir) else {
        return;
    };
    for entry in entries.flatten() {
        if let Ok(metadata) = entry.metadata()
            && let Ok(modified) = metadata.modified()
            && modified.elapsed().is_ok_and(|elapsed| elapsed > age)
        {
            let _ = if metadata.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn a_new_entry_removes_the_old_ones() {
        let dir = tempfile::tempdir().unwrap();
        let entry = |key| CacheFile::new(dir.path(), key);
        entry("old").write_json(&1);
        entry("recent").write_json(&2);
        let old_file = fs::File::options().write(true).open(entry("old").0).unwrap();
        old_file.set_modified(SystemTime::now() - 2 * FILE_LIFETIME).unwrap();
        entry("new").write_json(&3);
        let values = ["old", "recent", "new"].map(|key| entry(key).read_json::<u8>());
        assert_eq!(values, [None, Some(2), Some(3)]);
    }
}
