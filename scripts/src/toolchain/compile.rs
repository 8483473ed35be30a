//! Compiles a bundle as the judge does. Each binary is kept under a hash of all that went into it.

use super::incremental::IncrementalDir;
use super::rustc::{Compilation, Rustc};
use super::small_crate::SmallCrate;
use super::{binary_cache, dep_info, linker};
use crate::files::{self, Digest};
use anyhow::{Result, bail};
use cargo_metadata::Edition;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The judge gives a submission this name.
pub const SOURCE_NAME: &str = "Main.rs";
/// `-Ccollapse-macro-debuginfo` came with Rust 1.79.
const FIRST_RUST_WITH_COLLAPSED_MACROS: u32 = 79;
/// A judge such as AtCoder gives crates to every submission. A bundle does not use them, but their
/// names can clash with its own. This empty crate under each name causes the same clashes here.
const OFFERED_CRATE: SmallCrate =
    SmallCrate { name: "offered", edition: Edition::E2021, root: "", modules: &[] };

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Judge,
    /// This adds overflow checks and debug assertions.
    Checked,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BuildMode {
    /// rustc compiles everything anew, as it does on the judge.
    FromScratch,
    /// rustc reuses its work on the code that has not changed. A tight loop may be much slower.
    Incremental,
}

/// A second binary of one text, which shows something that the first cannot.
#[derive(Clone, Copy)]
pub enum Variant {
    /// It is as fast as on the judge, which an incremental build need not be.
    FromScratch,
    /// This crate is linked into it, and its debug information has line numbers.
    Probed(&'static SmallCrate),
    /// Its backtraces have line numbers.
    Backtrace,
    /// Its main thread has this many bytes of stack, on the systems where the linker decides that.
    Stack(u64),
    /// An integer overflow makes it panic. Unlike [`Profile::Checked`], it runs no debug-only code.
    OverflowChecks,
}

/// Says how a text becomes a binary.
#[derive(Clone, Copy)]
pub struct BuildOptions {
    pub edition: Edition,
    pub profile: Profile,
    pub mode: BuildMode,
    /// The main thread gets this many bytes of stack.
    pub stack: u64,
    pub has_debug_info: bool,
    pub has_overflow_checks: bool,
    /// This crate is linked in, although the text does not name it.
    pub probe: Option<&'static SmallCrate>,
}

impl BuildOptions {
    pub fn varied(mut self, variant: Variant) -> Self {
        match variant {
            Variant::FromScratch => {}
            Variant::Probed(probe) => {
                self.probe = Some(probe);
                self.has_debug_info = true;
            }
            Variant::Backtrace => self.has_debug_info = true,
            Variant::Stack(stack) => self.stack = stack,
            Variant::OverflowChecks => self.has_overflow_checks = true,
        }
        // With other flags, rustc would throw away what it has kept for the ordinary build.
        self.mode = BuildMode::FromScratch;
        self
    }
}

/// Compiles the bundles of one program for one judge.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub rustc: &'a Rustc,
    pub cache_dir: &'a Path,
    /// The program's root file. It chooses the folder for incremental compilation.
    pub program: &'a Path,
    /// The judge passes these names with `--cfg`.
    pub cfgs: &'a [&'a str],
    /// The judge passes crates of these names with `--extern`.
    pub offered_crates: &'a [&'a str],
}

/// One run of rustc. Its files stay in `dir` until this value is dropped.
struct RustcOutput {
    compilation: Compilation,
    dir: WorkDir,
}

enum WorkDir {
    Scratch(TempDir),
    Incremental(IncrementalDir),
}

impl WorkDir {
    fn path(&self) -> &Path {
        match self {
            WorkDir::Scratch(dir) => dir.path(),
            WorkDir::Incremental(dir) => dir.path(),
        }
    }
}

impl Compiler<'_> {
    /// Returns the place where [`build`](Self::build) puts the binary.
    pub fn executable(&self, source: &str, options: BuildOptions) -> Result<PathBuf> {
        let tools = (files::tool_build(), self.rustc.version()?);
        let judge = (self.cfgs, self.offered_crates);
        let key = Digest::of((tools, judge, self.build_flags(options)?, options.probe, source));
        Ok(binary_cache::executable(self.cache_dir, key))
    }

    /// Trouble with the machine is an error. A fault in the source is in the [`Compilation`].
    pub fn build(&self, source: &str, options: BuildOptions) -> Result<Compilation> {
        let executable = self.executable(source, options)?;
        if let Some(compilation) = binary_cache::load(&executable) {
            return Ok(compilation);
        }
        let mut args = self.with_judge_flags(source, &self.build_flags(options)?)?;
        let mut source = source.to_owned();
        if let Some(probe) = options.probe {
            args.push(probe.extern_flag(probe.name, self.rustc, self.cache_dir)?);
            source += &format!("\nextern crate {} as _;\n", probe.name);
        }
        let output = match (options.mode, options.profile) {
            (BuildMode::FromScratch, _) => self.compile(&source, &args)?,
            (_, Profile::Judge) => self.compile_incrementally("judge", &source, &args)?,
            (_, Profile::Checked) => self.compile_incrementally("checked", &source, &args)?,
        };
        if output.compilation.succeeded {
            dep_info::ensure_self_contained(output.dir.path())?;
            files::trim(self.cache_dir);
            binary_cache::store(output.dir.path(), &output.compilation, &executable)?;
        } else if !output.compilation.blames_source() {
            self.ensure_linker_works(&args, &output.compilation)?;
        }
        Ok(output.compilation)
    }

    /// Runs every stage that can reject a program, except the linker.
    pub fn check(&self, source: &str, edition: Edition) -> Result<Compilation> {
        let flags = [
            &format!("--edition={edition}"),
            // `--emit=metadata` would miss `255_u8 + 1`, and a failed assertion in a generic constant.
            "--emit=llvm-bc,dep-info",
            "-Cno-prepopulate-passes",
            "-Ccodegen-units=4",
            "-Cdebug-assertions=off",
        ];
        let output = self.compile(source, &self.with_judge_flags(source, &flags)?)?;
        if output.compilation.succeeded {
            dep_info::ensure_self_contained(output.dir.path())?;
        } else if !output.compilation.blames_source() {
            bail!("rustc failed:\n{}", output.compilation.summary());
        }
        Ok(output.compilation)
    }

    /// Returns rustc's diagnostics under `flags` and the judge's flags.
    pub fn lint(&self, source: &str, flags: &[impl AsRef<str>]) -> Result<Compilation> {
        Ok(self.compile(source, &self.with_judge_flags(source, flags)?)?.compilation)
    }

    /// Returns rustc's diagnostics under `flags` alone. This follows every edit, so it is incremental.
    /// `run` tells apart the runs on one draft.
    pub fn check_draft(&self, source: &str, flags: &[String], run: usize) -> Result<Compilation> {
        let args: Vec<OsString> = flags.iter().map(OsString::from).collect();
        Ok(self.compile_incrementally(&format!("draft{run}"), source, &args)?.compilation)
    }

    fn build_flags(&self, options: BuildOptions) -> Result<Vec<String>> {
        let edition = format!("--edition={}", options.edition);
        let mut flags = vec![edition.as_str(), "-O", "--emit=link,dep-info"];
        if options.profile == Profile::Checked {
            flags.extend(["-Coverflow-checks=on", "-Cdebug-assertions=on"]);
        } else if options.has_overflow_checks {
            flags.push("-Coverflow-checks=on");
        }
        if options.mode == BuildMode::Incremental {
            // With the judge's 16 units, an edit would also recompile the code that shares its unit.
            flags.push("-Ccodegen-units=256");
        }
        if options.has_debug_info {
            flags.push("-Cdebuginfo=1");
            // Without this, a frame would point into a library's macro, and not at its call.
            if self.rustc.minor_version()? >= FIRST_RUST_WITH_COLLAPSED_MACROS {
                flags.push("-Ccollapse-macro-debuginfo=yes");
            }
        } else {
            // Stripping makes a cached binary a tenth of the size, and changes nothing that it can see.
            flags.push("-Cstrip=debuginfo");
        }
        let mut flags: Vec<String> = flags.into_iter().map(str::to_owned).collect();
        flags.extend(linker::stack_flag(self.rustc.host()?, options.stack));
        Ok(flags)
    }

    fn with_judge_flags(&self, source: &str, flags: &[impl AsRef<str>]) -> Result<Vec<OsString>> {
        let mut args: Vec<OsString> = flags.iter().map(|flag| flag.as_ref().into()).collect();
        for name in self.cfgs {
            args.push(format!("--cfg={name}").into());
        }
        for name in self.offered_crates {
            if source.contains(name) {
                args.push(OFFERED_CRATE.extern_flag(name, self.rustc, self.cache_dir)?);
            }
        }
        Ok(args)
    }

    fn compile(&self, source: &str, args: &[OsString]) -> Result<RustcOutput> {
        let dir = files::scratch_dir(&self.cache_dir.join("tmp"))?;
        let source_file = dir.path().join(SOURCE_NAME);
        files::write_scratch(&source_file, source)?;
        let compilation = self.rustc.compile(&source_file, args)?;
        Ok(RustcOutput { compilation, dir: WorkDir::Scratch(dir) })
    }

    /// Compiles from scratch if another run is using the incremental folder, or if rustc fails there
    /// for any reason but the source. `purpose` keeps runs with different flags apart.
    fn compile_incrementally(
        &self,
        purpose: &str,
        source: &str,
        args: &[OsString],
    ) -> Result<RustcOutput> {
        let Some(dir) = IncrementalDir::try_lock(self.cache_dir, self.program, purpose) else {
            return self.compile(source, args);
        };
        let source_file = dir.path().join(SOURCE_NAME);
        files::write_scratch(&source_file, source)?;
        let mut incremental_args = args.to_vec();
        incremental_args.push(dir.rustc_flag());
        match self.rustc.compile_with_stdin(&source_file, &incremental_args, dir.share_lock()) {
            Ok(compilation) if compilation.succeeded || compilation.blames_source() => {
                Ok(RustcOutput { compilation, dir: WorkDir::Incremental(dir) })
            }
            _ => {
                dir.clear();
                self.compile(source, args)
            }
        }
    }

    /// Fails if `failed` is the machine's fault. An error without a place comes from the linker or the
    /// disk. If an empty program links, the linker may have been right about the program.
    fn ensure_linker_works(&self, args: &[OsString], failed: &Compilation) -> Result<()> {
        let cause = failed.summary();
        if linker::reports_full_disk(&cause) {
            bail!("the disk is full:\n{cause}");
        }
        if !self.compile("fn main() {}", args)?.compilation.succeeded {
            bail!(
                "rustc cannot link any program on this machine:\n{cause}\n\
                 If the disk has room, get a linker: {}",
                linker::how_to_install(self.rustc.host()?)
            );
        }
        Ok(())
    }
}
