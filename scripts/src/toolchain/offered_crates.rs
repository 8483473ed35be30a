//! Imitates the crates that a judge such as AtCoder gives to every submission.
//!
//! A bundle does not use those crates, but their names can clash with its own. An empty crate under
//! each name causes the same clashes here.

use super::compile::Compiler;
use crate::files::{self, Digest};
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::path::PathBuf;

const LIBRARY_FILE: &str = "liboffered.rlib";

/// Returns an `--extern` flag for each offered crate whose name is in `source`.
pub fn extern_flags(compiler: &Compiler, source: &str) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for name in compiler.offered_crates {
        if source.contains(name) {
            let mut flag = OsString::from(format!("--extern={name}="));
            flag.push(empty_library(compiler)?);
            flags.push(flag);
        }
    }
    Ok(flags)
}

/// Returns the path of a compiled crate with nothing in it. It is compiled once for each rustc.
fn empty_library(compiler: &Compiler) -> Result<PathBuf> {
    let key = Digest::of(compiler.rustc.version()?);
    let dir = compiler.cache_dir.join("offered").join(key.to_string());
    let library = dir.join(LIBRARY_FILE);
    if library.is_file() {
        return Ok(library);
    }
    let scratch = compiler.scratch_dir()?;
    let source_file = scratch.path().join("offered.rs");
    files::write_scratch(&source_file, "")?;
    let compilation = compiler.rustc.compile(&source_file, &["--crate-type=rlib"])?;
    ensure!(compilation.succeeded, "rustc failed:\n{}", compilation.summary());
    files::create_dir(&dir)?;
    files::move_into_cache(&scratch.path().join(LIBRARY_FILE), &library)?;
    Ok(library)
}
