//! Writes a bundle or a list to a file that the user names, and never over the user's own work.

use crate::bundle::Bundle;
use crate::files::{self, Digest};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

pub fn write_bundle(bundle: &Bundle, output: &Path, cache_dir: &Path) -> Result<()> {
    if bundle.source_files().any(|source| files::same(source, output)) {
        let shown = files::display_from_cwd(output);
        bail!("{shown} is one of the bundle's own sources; choose another file");
    }
    write(bundle.text(), output, cache_dir)
}

/// Creates `output`, or replaces it if it still holds what this function last wrote there.
pub fn write(text: &str, output: &Path, cache_dir: &Path) -> Result<()> {
    // A device or a pipe, such as /dev/null, must be written to and not replaced.
    if output.exists() && !output.is_file() {
        return files::write_scratch(output, text);
    }
    let record = record_file(output, cache_dir)?;
    ensure!(
        !output.is_file() || may_replace(output, text, &record)?,
        "{} exists, and may hold text of yours; choose another file, or delete it first",
        files::display_from_cwd(output)
    );
    files::replace(output, text)?;
    files::replace(&record, Digest::of(text.as_bytes()).to_string())
}

/// This file in the cache holds the digest of what was last written to `output`.
fn record_file(output: &Path, cache_dir: &Path) -> Result<PathBuf> {
    // The same file may be named from another folder next time, as in `../Main.rs`.
    let whole = std::path::absolute(output)?;
    let dir = whole.parent().unwrap_or(&whole);
    files::create_dir(dir)?;
    let path = files::absolute(dir)?.join(whole.file_name().unwrap_or_default());
    Ok(cache_dir.join("written").join(Digest::of(path).to_string()))
}

fn may_replace(output: &Path, text: &str, record: &Path) -> Result<bool> {
    let old = files::read(output)?;
    if old.is_empty() || old == text.as_bytes() {
        return Ok(true);
    }
    Ok(files::read_utf8(record).is_ok_and(|written| written == Digest::of(&old).to_string()))
}
