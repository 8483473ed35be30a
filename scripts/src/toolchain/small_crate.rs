//! Compiles the crates whose text the tool carries, and which some builds of a bundle get.

use super::rustc::Rustc;
use crate::files::{self, CacheFolder};
use anyhow::{Result, ensure};
use cargo_metadata::Edition;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Hash)]
pub struct SmallCrate {
    pub name: &'static str,
    pub edition: Edition,
    pub root: &'static str,
    /// Each module has a file name and a text.
    pub modules: &'static [(&'static str, &'static str)],
}

impl SmallCrate {
    /// Returns the flag that gives this crate to a program under `name`.
    pub fn extern_flag(&self, name: &str, rustc: &Rustc, cache_dir: &Path) -> Result<OsString> {
        let mut flag = OsString::from(format!("--extern={name}="));
        flag.push(self.library(rustc, cache_dir)?);
        Ok(flag)
    }

    /// Returns the path of the compiled crate. It is compiled once for each rustc.
    fn library(&self, rustc: &Rustc, cache_dir: &Path) -> Result<PathBuf> {
        let entry = CacheFolder::new(&cache_dir.join("crates"), (rustc.version()?, self));
        let dir = entry.get_or_fill(|dir| {
            let root_file = dir.join(self.name).with_extension("rs");
            files::write_scratch(&root_file, self.root)?;
            for (name, text) in self.modules {
                files::write_scratch(&dir.join(name), text)?;
            }
            let flags = ["--crate-type=rlib", "-O", &format!("--edition={}", self.edition)];
            let compilation = rustc.compile(&root_file, &flags)?;
            ensure!(compilation.succeeded, "rustc failed:\n{}", compilation.summary());
            Ok(())
        })?;
        Ok(dir.join(format!("lib{}.rlib", self.name)))
    }
}
