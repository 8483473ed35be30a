//! Stores each binary in a folder of its own, with the warnings that rustc gave for it.

use super::rustc::Compilation;
use crate::files::{self, CacheFile, Digest};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Windows and macOS keep debug information beside the binary.
const DEBUG_FILES: [&str; 2] = ["Main.pdb", "Main.dSYM"];
const UNUSED_ENTRY_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Returns the path of the binary whose inputs have the digest `key`. It may not exist yet.
pub fn executable(cache_dir: &Path, key: Digest) -> PathBuf {
    let entry = cache_dir.join("bin").join(key.to_string());
    entry.join("Main").with_extension(std::env::consts::EXE_EXTENSION)
}

/// Returns rustc's result for the binary, if the binary is in the cache.
pub fn load(executable: &Path) -> Option<Compilation> {
    if !executable.is_file() {
        return None;
    }
    let entry = executable.parent()?;
    let compilation = diagnostics_file(entry).read_json()?;
    // Creating and deleting a file updates the folder's date, so that `sweep` keeps it.
    drop(tempfile::NamedTempFile::new_in(entry));
    Some(compilation)
}

/// Moves what rustc wrote to `out_dir` into the cache.
pub fn store(out_dir: &Path, compilation: &Compilation, executable: &Path) -> Result<()> {
    let entry = executable.parent().context("a binary has a folder")?;
    let name = executable.file_name().context("a binary has a name")?;
    files::create_dir(entry)?;
    diagnostics_file(entry).write_json(compilation);
    for debug_file in DEBUG_FILES {
        if out_dir.join(debug_file).exists() {
            files::move_into_cache(&out_dir.join(debug_file), &entry.join(debug_file))?;
        }
    }
    // The binary moves last, because an entry counts as soon as it has one.
    files::move_into_cache(&out_dir.join(name), executable)
}

fn diagnostics_file(entry: &Path) -> CacheFile {
    CacheFile::new(entry, "diagnostics")
}

/// Removes the binaries that were not used for a week, and what interrupted runs left behind.
pub fn sweep(cache_dir: &Path) {
    for folder in ["bin", "tmp"] {
        files::sweep(&cache_dir.join(folder), UNUSED_ENTRY_LIFETIME);
    }
}
