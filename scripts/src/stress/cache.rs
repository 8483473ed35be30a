//! Keeps the largest inputs and their answers, which take seconds to make.

use crate::files::{self, CacheFolder};
use anyhow::Result;
use std::hash::Hash;
use std::path::{Path, PathBuf};

pub fn dir(cache_dir: &Path) -> PathBuf {
    cache_dir.join("largest")
}

/// Returns the text that the cache holds for `key`. If there is none yet, `make` makes it.
pub fn text(
    cache_dir: &Path,
    key: impl Hash,
    make: impl FnOnce() -> Result<String>,
) -> Result<String> {
    const NAME: &str = "text";
    let entry = CacheFolder::new(&dir(cache_dir), key);
    let folder = entry.get_or_fill(|folder| files::write_scratch(&folder.join(NAME), make()?))?;
    files::read_utf8(&folder.join(NAME))
}
