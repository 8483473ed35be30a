//! Compiles a bundle as the judge does, and keeps the binary under a hash of all that went into it.

use super::Limits;
use crate::files::{self, Digest};
use crate::rustc::{Compilation, Rustc, Waiting};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Edition;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// The judge's name for a submission.
pub const SOURCE_NAME: &str = "Main.rs";

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Judge,
    /// With overflow checks and debug assertions.
    Checked,
}

/// The product, or what rustc said against the source.
pub type Compiled<T> = Result<T, Compilation>;

pub struct Compiler<'a> {
    pub rustc: &'a Rustc,
    pub cache_dir: &'a Path,
}

impl Compiler<'_> {
    pub fn build(
        &self,
        source: &str,
        edition: Edition,
        flavour: Flavour,
        limits: Limits,
    ) -> Result<Compiled<PathBuf>> {
        let mut flags =
            vec![format!("--edition={edition}"), "-O".into(), "--emit=link,dep-info".into()];
        // Makes each cached binary a tenth of the size, and changes nothing that a program can see.
        flags.push("-Cstrip=debuginfo".into());
        if flavour == Flavour::Checked {
            flags.extend(["-Coverflow-checks=on".into(), "-Cdebug-assertions=on".into()]);
        }
        flags.extend(stack_flag(self.rustc.host()?, limits.memory));
        let binaries = self.cache_dir.join("bin");
        let entry = binaries.join(Digest::of((source, self.rustc.version()?, &flags)).to_string());
        let executable = entry.join("Main").with_extension(std::env::consts::EXE_EXTENSION);
        if executable.is_file() {
            // A passing file renews the folder's date, which saves it from the sweep.
            drop(tempfile::NamedTempFile::new_in(&entry));
            return Ok(Ok(executable));
        }
        let (scratch, said) = self.compile(source, &flags)?;
        if !said.succeeded {
            return Ok(Err(said));
        }
        ensure_self_contained(scratch.path())?;
        files::sweep(&binaries, 7 * DAY);
        files::sweep(&self.cache_dir.join("tmp"), 7 * DAY);
        files::create_dir(&entry)?;
        let built = scratch.path().join(executable.file_name().unwrap_or_default());
        // If another run got there first, its binary is as good, and on Windows cannot be replaced.
        let moved = std::fs::rename(built, &executable)
            .or_else(|error| if executable.is_file() { Ok(()) } else { Err(error) });
        moved.with_context(|| format!("cannot write {}", executable.display()))?;
        Ok(Ok(executable))
    }

    /// Starts a check that runs every stage that can reject a program, short of the linker.
    /// `--emit=metadata` would miss `255_u8 + 1` and any failed assertion in a generic constant.
    pub fn start_check(&self, edition: Edition) -> Result<Check> {
        let scratch = files::scratch_dir(&self.cache_dir.join("tmp"))?;
        let edition = format!("--edition={edition}");
        let flags = [
            &edition,
            "--crate-name=Main",
            "--emit=llvm-bc,dep-info",
            "-Cno-prepopulate-passes",
            "-Ccodegen-units=4",
            "-Cdebug-assertions=off",
        ];
        Ok(Check { rustc: self.rustc.start(scratch.path(), &flags)?, scratch })
    }

    /// What rustc says under `flags`.
    pub fn lint(&self, source: &str, flags: &[impl AsRef<std::ffi::OsStr>]) -> Result<Compilation> {
        Ok(self.compile(source, flags)?.1)
    }

    fn compile(
        &self,
        source: &str,
        flags: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<(TempDir, Compilation)> {
        let scratch = files::scratch_dir(&self.cache_dir.join("tmp"))?;
        let file = scratch.path().join(SOURCE_NAME);
        files::write_scratch(&file, source)?;
        let said = self.rustc.compile(&file, flags)?;
        Ok((scratch, said))
    }
}

/// A compiler that loads while the bundle is still being made.
pub struct Check {
    rustc: Waiting,
    scratch: TempDir,
}

impl Check {
    pub fn run(self, source: &str) -> Result<Compiled<()>> {
        let said = self.rustc.compile(source, SOURCE_NAME)?;
        if !said.succeeded {
            return Ok(Err(said));
        }
        ensure_self_contained(self.scratch.path()).map(Ok)
    }
}

/// Makes sure, from rustc's own record in `dir`, that the source needed nothing else on this machine.
fn ensure_self_contained(dir: &Path) -> Result<()> {
    let record = files::read_utf8(&dir.join("Main.d"))?;
    let sources = record.lines().filter_map(|line| line.strip_suffix(':'));
    // The source itself and rustc's outputs. The record escapes spaces, so only the ends are compared.
    let is_own =
        |file: &&str| Path::new(file).parent().and_then(Path::file_name) == dir.file_name();
    let variables =
        record.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    let outside: Vec<_> = sources.filter(|file| !is_own(file)).chain(variables).collect();
    ensure!(
        outside.is_empty(),
        "the bundle would read {} when the judge compiles it; give `include!` and `env!` a plain string",
        outside.join(", ")
    );
    Ok(())
}

/// Linux sets the stack's size when a program starts; the others, when it is linked.
fn stack_flag(host: &str, bytes: u64) -> Option<String> {
    let argument = if host.contains("windows-msvc") {
        format!("/STACK:{bytes}")
    } else if host.contains("windows") {
        format!("-Wl,--stack,{bytes}")
    } else if host.contains("apple") {
        // The most that Apple's linker allows on Arm.
        format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20))
    } else {
        return None;
    };
    Some(format!("-Clink-arg={argument}"))
}
