//! Writes a bundle to a file that the user names, and never over the user's own work.

use crate::bundle::Bundle;
use crate::files::{self, Digest};
use crate::problem::{Problem, Source};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// Every bundle with libraries holds this text.
const LIBRARIES_MARKER: &str = "\nmod __libs";

/// Creates `output`, or replaces it if it is an earlier bundle.
pub fn write(bundle: &Bundle, output: &Path, cache_dir: &Path) -> Result<()> {
    // A device or a pipe, such as /dev/null, must be written to and not replaced.
    if output.exists() && !output.is_file() {
        return files::write_scratch(output, bundle.text());
    }
    let record = record_file(output, cache_dir)?;
    if output.is_file() {
        let shown = files::display_from_cwd(output);
        if bundle.source_files().any(|source| files::same(source, output)) {
            bail!("{shown} is one of the bundle's own sources; choose another file");
        }
        if !may_replace(output, bundle, &record)? {
            bail!(
                "{shown} exists, and is not an earlier bundle; choose another file, or delete it first"
            );
        }
    }
    files::replace(output, bundle.text())?;
    files::replace(&record, Digest::of(bundle.text().as_bytes()).to_string())
}

/// A bundle without libraries looks like any solution. So this file in the cache holds the digest of
/// what was last written to `output`.
fn record_file(output: &Path, cache_dir: &Path) -> Result<PathBuf> {
    let name = Digest::of(std::path::absolute(output)?).to_string();
    Ok(cache_dir.join("written").join(name))
}

fn may_replace(output: &Path, bundle: &Bundle, record: &Path) -> Result<bool> {
    let old = files::read(output)?;
    if old.is_empty() || old == bundle.text().as_bytes() {
        return Ok(true);
    }
    if files::read_utf8(record).is_ok_and(|written| written == Digest::of(&old).to_string()) {
        return Ok(true);
    }
    // A solution may have started as a copy of a bundle, and then it has the marker too.
    Ok(String::from_utf8_lossy(&old).contains(LIBRARIES_MARKER) && !is_solution(output))
}

fn is_solution(file: &Path) -> bool {
    let source = files::absolute(file).and_then(|file| Source::of_file(&file));
    source.and_then(Problem::load).is_ok_and(|problem| problem.owns_cases())
}
