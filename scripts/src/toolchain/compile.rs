//! Compiles a bundle as the judge does, and keeps the binary under a hash of all that went into it.

use crate::files::{self, Digest};
use crate::toolchain::rustc::{Compilation, Rustc};
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::Edition;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// The judge's name for a submission.
pub const SOURCE_NAME: &str = "Main.rs";
/// What rustc said of a cached binary.
const SAID_NAME: &str = "said.json";
/// Windows and macOS keep debug information beside the binary.
const DEBUG_FILES: [&str; 2] = ["Main.pdb", "Main.dSYM"];

const WEEK: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Judge,
    /// With overflow checks and debug assertions.
    Checked,
}

/// A second binary of one text, to learn something that the first cannot show.
#[derive(Clone, Copy)]
pub enum Variant {
    /// Its backtraces have lines.
    Backtrace,
    /// Its main thread has this many bytes of stack, on the systems where the linker decides that.
    Stack(u64),
}

/// How a text becomes a binary.
#[derive(Clone, Copy)]
pub struct BuildOptions {
    pub edition: Edition,
    pub profile: Profile,
    pub stack: u64,
    pub has_debug_info: bool,
}

impl BuildOptions {
    pub fn varied(self, variant: Variant) -> Self {
        match variant {
            Variant::Backtrace => BuildOptions { has_debug_info: true, ..self },
            Variant::Stack(stack) => BuildOptions { stack, ..self },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub rustc: &'a Rustc,
    pub cache_dir: &'a Path,
    /// What the judge passes with `--cfg`.
    pub cfgs: &'a [&'a str],
}

impl Compiler<'_> {
    /// Where [`build`](Self::build) puts the binary.
    pub fn executable(&self, source: &str, recipe: BuildOptions) -> Result<PathBuf> {
        let (version, flags) = (self.rustc.version()?, self.flags(recipe)?);
        let key = Digest::of((files::tool_build(), version, flags, self.cfgs, source));
        let entry = self.cache_dir.join("bin").join(key.to_string());
        Ok(entry.join("Main").with_extension(std::env::consts::EXE_EXTENSION))
    }

    /// Trouble with the machine is an error. A fault in the source is in the [`Compilation`].
    pub fn build(&self, source: &str, recipe: BuildOptions) -> Result<Compilation> {
        let executable = self.executable(source, recipe)?;
        if let Some(said) = cached(&executable) {
            return Ok(said);
        }
        let (scratch, said) = self.compile(source, &self.flags(recipe)?)?;
        if said.succeeded {
            ensure_self_contained(scratch.path())?;
            files::sweep(&self.cache_dir.join("bin"), WEEK);
            files::sweep(&self.cache_dir.join("tmp"), WEEK);
            store(scratch.path(), &said, &executable)?;
        } else if !said.blames_source() {
            self.ensure_linker(recipe, &said)?;
        }
        Ok(said)
    }

    /// Runs every stage that can reject a program, short of the linker.
    /// `--emit=metadata` would miss `255_u8 + 1` and any failed assertion in a generic constant.
    pub fn check(&self, source: &str, edition: Edition) -> Result<Compilation> {
        let flags = [
            &format!("--edition={edition}"),
            "--emit=llvm-bc,dep-info",
            "-Cno-prepopulate-passes",
            "-Ccodegen-units=4",
            "-Cdebug-assertions=off",
        ];
        let (scratch, said) = self.compile(source, &flags)?;
        ensure!(said.succeeded || said.blames_source(), "rustc failed:\n{}", said.summary());
        if said.succeeded {
            ensure_self_contained(scratch.path())?;
        }
        Ok(said)
    }

    /// What rustc says under `flags`.
    pub fn lint(&self, source: &str, flags: &[impl AsRef<OsStr>]) -> Result<Compilation> {
        Ok(self.compile(source, flags)?.1)
    }

    fn flags(&self, recipe: BuildOptions) -> Result<Vec<String>> {
        let edition = format!("--edition={}", recipe.edition);
        let mut flags = vec![edition.as_str(), "-O", "--emit=link,dep-info"];
        if recipe.profile == Profile::Checked {
            flags.extend(["-Coverflow-checks=on", "-Cdebug-assertions=on"]);
        }
        // Stripping makes a cached binary a tenth of the size, and changes nothing that it can see.
        flags.push(if recipe.has_debug_info { "-Cdebuginfo=1" } else { "-Cstrip=debuginfo" });
        // In one file, a frame would otherwise point into a library's macro, and not at its call.
        if recipe.has_debug_info && self.rustc.minor_version()? >= 79 {
            flags.push("-Ccollapse-macro-debuginfo=yes");
        }
        let flags = flags.into_iter().map(str::to_owned);
        Ok(flags.chain(stack_flag(self.rustc.host()?, recipe.stack)).collect())
    }

    fn compile(&self, source: &str, flags: &[impl AsRef<OsStr>]) -> Result<(TempDir, Compilation)> {
        let scratch = files::scratch_dir(&self.cache_dir.join("tmp"))?;
        let file = scratch.path().join(SOURCE_NAME);
        files::write_scratch(&file, source)?;
        let cfgs = self.cfgs.iter().flat_map(|name| ["--cfg", name]).map(OsStr::new);
        let args: Vec<_> = cfgs.chain(flags.iter().map(AsRef::as_ref)).collect();
        let said = self.rustc.compile(&file, &args)?;
        Ok((scratch, said))
    }

    /// An error without a place comes from the linker or the disk. If an empty program links, the
    /// linker may have been right.
    fn ensure_linker(&self, recipe: BuildOptions, failed: &Compilation) -> Result<()> {
        // Each system's own words, and Rust's numbers for them, which are the same in any language.
        const DISK_FULL: [&str; 4] =
            ["No space left", "not enough space", "os error 28)", "os error 112)"];
        let cause = failed.summary();
        ensure!(!DISK_FULL.iter().any(|words| cause.contains(words)), "the disk is full:\n{cause}");
        match self.compile("fn main() {}", &self.flags(recipe)?)?.1.succeeded {
            true => Ok(()),
            false => Err(anyhow!(
                "rustc cannot link any program on this machine:\n{cause}\n\
                 If the disk has room, get a linker: {}",
                linker_advice(self.rustc.host()?)
            )),
        }
    }
}

fn linker_advice(host: &str) -> &'static str {
    if host.contains("windows-msvc") {
        "install Visual Studio's Build Tools with \"Desktop development with C++\""
    } else if host.contains("windows") {
        "run `rustup component add rust-mingw`, or put MinGW-w64's gcc on the PATH"
    } else if host.contains("apple") {
        "run `xcode-select --install`"
    } else {
        "install gcc, with `sudo apt install build-essential` or the like"
    }
}

fn cached(executable: &Path) -> Option<Compilation> {
    let entry = executable.parent().filter(|_| executable.is_file())?;
    let diagnostics = serde_json::from_slice(&std::fs::read(entry.join(SAID_NAME)).ok()?).ok()?;
    // A passing file renews the folder's date, which saves it from the sweep.
    drop(tempfile::NamedTempFile::new_in(entry));
    Some(Compilation { succeeded: true, diagnostics })
}

/// The binary moves last, as it is what makes the entry count.
fn store(scratch: &Path, said: &Compilation, executable: &Path) -> Result<()> {
    let entry = executable.parent().context("a binary has a folder")?;
    files::create_dir(entry)?;
    files::write_scratch(&scratch.join(SAID_NAME), serde_json::to_vec(&said.diagnostics)?)?;
    let names = DEBUG_FILES.into_iter().chain([SAID_NAME]).map(OsStr::new);
    for name in names.chain(executable.file_name()) {
        let (from, to) = (scratch.join(name), entry.join(name));
        // If another run got there first, its file is as good, and on Windows may be in use.
        if from.exists() && !to.exists() {
            let moved = files::rename(&from, &to);
            let moved = moved.or_else(|error| if to.exists() { Ok(()) } else { Err(error) });
            moved.with_context(|| format!("cannot write {}", files::display_from_cwd(&to)))?;
        }
    }
    Ok(())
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
