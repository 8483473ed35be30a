//! Keeps each built helper in a folder that is named after everything that went into it.

use crate::files::{self, Digest};
use anyhow::{Context, Result};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An entry that has not been used for this long is removed.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Returns the folder for `key`. If there is none yet, `fill` writes its files first.
pub fn entry(
    cache_dir: &Path,
    key: impl Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let entries = cache_dir.join("helpers");
    let entry = entries.join(Digest::of((files::tool_build(), key)).to_string());
    if entry.is_dir() {
        // Creating and deleting a file updates the folder's date, so that the sweep keeps it.
        drop(tempfile::NamedTempFile::new_in(&entry));
        return Ok(entry);
    }
    let scratch = files::scratch_dir(&entries)?;
    fill(scratch.path())?;
    files::sweep(&entries, LIFETIME);
    let moved = files::rename(scratch.path(), &entry);
    // If another run has made the entry meanwhile, that one is as good.
    if !entry.is_dir() {
        moved.with_context(|| format!("cannot create {}", files::display_from_cwd(&entry)))?;
    }
    Ok(entry)
}
