//! Stores each binary in a folder of its own, with the warnings that rustc gave for it.

use super::rustc::Compilation;
use crate::files::{self, CacheFolder, Digest};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// Windows and macOS keep debug information beside the binary.
const DEBUG_FILES: [&str; 2] = ["Main.pdb", "Main.dSYM"];
const DIAGNOSTICS: &str = "diagnostics.json";

/// Returns the path of the binary whose inputs have the digest `key`. It may not exist yet.
pub fn executable(cache_dir: &Path, key: Digest) -> PathBuf {
    let entry = CacheFolder::new(&cache_dir.join("bin"), key);
    entry.path().join("Main").with_extension(std::env::consts::EXE_EXTENSION)
}

/// Returns rustc's result for the binary, if the binary is in the cache.
pub fn load(executable: &Path) -> Option<Compilation> {
    let entry = executable.parent()?;
    if !CacheFolder::at(entry).is_usable() {
        return None;
    }
    serde_json::from_slice(&files::read(&entry.join(DIAGNOSTICS)).ok()?).ok()
}

/// Moves what rustc wrote to `out_dir` into the cache.
pub fn store(out_dir: &Path, compilation: &Compilation, executable: &Path) -> Result<()> {
    let entry = executable.parent().context("a binary has a folder")?;
    let binary = executable.file_name().context("a binary has a name")?;
    CacheFolder::at(entry).get_or_fill(|dir| {
        files::write_scratch(&dir.join(DIAGNOSTICS), serde_json::to_vec(compilation)?)?;
        for debug_file in DEBUG_FILES {
            if out_dir.join(debug_file).exists() {
                files::rename(&out_dir.join(debug_file), &dir.join(debug_file))?;
            }
        }
        files::rename(&out_dir.join(binary), &dir.join(binary))
            .with_context(|| format!("cannot write {}", files::display_from_cwd(executable)))
    })?;
    Ok(())
}
