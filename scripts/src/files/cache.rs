//! Names and stores the entries of the cache. Every entry can be made again.

use super::{display_from_cwd, read, rename, replace, scratch_dir, write_scratch};
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fmt, fs};
use walkdir::WalkDir;

/// This file lists the other files of a [`CacheFolder`], each with the digest of its content.
const CHECKSUMS: &str = "checksums.json";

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
    /// Returns the entry for `key` in the folder `dir`.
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
        let _ = replace(&self.0, content);
    }

    pub fn write_json(&self, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.write(&json);
        }
    }
}

/// One entry that is a folder, for files that another program reads or runs.
///
/// After a power cut, a file may be short or full of zeros although it was moved into place whole.
/// So the entry counts only while each of its files matches its checksum.
pub struct CacheFolder(PathBuf);

impl CacheFolder {
    /// Returns the entry for `key` in the folder `dir`.
    pub fn new(dir: &Path, key: impl Hash) -> Self {
        CacheFolder(dir.join(Digest::of(key).to_string()))
    }

    /// Returns the entry that has this [`path`](Self::path).
    pub fn at(path: &Path) -> Self {
        CacheFolder(path.to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Tells whether the entry exists and is undamaged. If so, it counts as used just now.
    pub fn is_usable(&self) -> bool {
        let checksums = CacheFile(self.0.join(CHECKSUMS)).read_json::<Vec<(PathBuf, Digest)>>();
        let Some(checksums) = checksums else { return false };
        for (name, digest) in checksums {
            if fs::read(self.0.join(name)).ok().map(Digest::of) != Some(digest) {
                return false;
            }
        }
        // Creating and deleting a file updates the folder's date, by which `trim` goes.
        drop(tempfile::NamedTempFile::new_in(&self.0));
        true
    }

    /// Returns the entry's path. Unless the entry is usable, `fill` first writes its files into an
    /// empty folder, which then moves there. If `fill` fails, nothing is kept.
    pub fn get_or_fill(self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if self.is_usable() {
            return Ok(self.0);
        }
        let scratch = scratch_dir(self.0.parent().context("an entry is in a folder")?)?;
        fill(scratch.path())?;
        write_checksums(scratch.path())?;
        // If another run has made the entry meanwhile, that one is as good, and it may be in use.
        if self.0.exists() && !self.is_usable() {
            let _ = fs::remove_dir_all(&self.0);
        }
        if !self.is_usable()
            && let Err(error) = rename(scratch.path(), &self.0)
            && !self.is_usable()
        {
            return Err(error).context(format!("cannot create {}", display_from_cwd(&self.0)));
        }
        Ok(self.0)
    }
}

fn write_checksums(dir: &Path) -> Result<()> {
    let mut checksums = Vec::new();
    for entry in WalkDir::new(dir) {
        let path = entry?.into_path();
        if path.is_file() {
            checksums.push((path.strip_prefix(dir)?.to_owned(), Digest::of(read(&path)?)));
        }
    }
    write_scratch(&dir.join(CHECKSUMS), serde_json::to_vec(&checksums)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_filled_again_only_if_a_file_is_damaged() {
        let dir = tempfile::tempdir().unwrap();
        let content = |new: &str| {
            let entry = CacheFolder::new(dir.path(), "key");
            let entry = entry.get_or_fill(|dir| write_scratch(&dir.join("file"), new)).unwrap();
            fs::read_to_string(entry.join("file")).unwrap()
        };
        assert_eq!([content("first"), content("second")], ["first", "first"]);
        let entry = CacheFolder::new(dir.path(), "key");
        for (name, damaged) in [("file", "fir"), ("file", "\0\0\0\0"), (CHECKSUMS, "")] {
            fs::write(entry.path().join(name), damaged).unwrap();
            assert_eq!(content(name), name);
        }
    }
}
