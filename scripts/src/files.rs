//! Reading and writing files so that errors name the file and nothing is left half written.

use anyhow::{Context, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use tempfile::{NamedTempFile, TempDir};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_utf8(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8", path.display()))
}

/// The folder's entries, sorted.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.with_context(|| format!("cannot list {}", dir.display()))?;
    paths.sort();
    Ok(paths)
}

pub fn create_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))
}

/// A new folder inside `parent`, removed on drop.
pub fn scratch_dir(parent: &Path) -> Result<TempDir> {
    create_dir(parent)?;
    tempfile::tempdir_in(parent).with_context(|| format!("cannot write in {}", parent.display()))
}

/// Writes a file that only this process knows about, so not atomically.
pub fn write_scratch(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}

/// Atomically creates or replaces `path`.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    // Through a symbolic link, not over it.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || -> Result<()> {
        let staged = stage(path, content.as_ref())?;
        if let Ok(old) = fs::metadata(path) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Atomically creates `path`, and fails if it exists.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    stage(path, content.as_ref())
        .and_then(|staged| Ok(staged.persist_noclobber(path).map_err(|failure| failure.error)?))
        .map(drop)
        .with_context(|| format!("cannot create {}", path.display()))
}

fn stage(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(dir)?;
    // Opened by hand to get ordinary permissions instead of a temporary file's private ones.
    let mut staged = tempfile::Builder::new().make_in(dir, |path| fs::File::create_new(path))?;
    staged.write_all(content)?;
    Ok(staged)
}

/// `path` relative to `base` with forward slashes, or whole if it lies elsewhere.
pub fn shown(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base) {
        Ok(inside) => {
            inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        Err(_) => path.display().to_string(),
    }
}

/// Whether two paths lead to one existing file or folder.
pub fn same(a: &Path, b: &Path) -> bool {
    a == b || matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// A 128-bit hash that names a cache entry after everything it was made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Digest(u128);

impl Digest {
    pub fn of(parts: impl std::hash::Hash) -> Self {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        parts.hash(&mut hasher);
        Digest(hasher.digest128())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

/// Removes the folders in `dir` that have not changed for `age`. Failing to is harmless.
pub fn sweep(dir: &Path, age: std::time::Duration) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|found| found.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
