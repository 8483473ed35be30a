//! Finds and builds the programs that help to judge a solution.
//!
//! A helper is a reference, a generator, a validator, a checker or an interactor. It may be written
//! in Rust, C++, C, Python or Java. [`HelperBuilder::build`] turns a [`HelperFile`] into a
//! [`Helper`], which is started in the same way whatever its language.

pub mod collection;
mod file;
mod java;
mod metadata;
mod native;
mod python;
mod referees;
mod tool;

pub use file::{HelperFile, Language, Provider, Role};
pub use native::relies_on_wide_long;
pub use referees::RefereeFiles;

use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::files::{self, CacheFolder, Digest};
use crate::judge::Limits;
use crate::judge::protocol::Launch;
use crate::problem::Problem;
use crate::terminal::Step;
use crate::text;
use anyhow::{Context, Result, ensure};
use native::Testlib;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// A helper that is ready to run.
pub struct Helper {
    pub file: HelperFile,
    launch: Launch,
    /// A Rust helper has a bundle, which maps the positions in a panic back to its source.
    pub bundle: Option<Bundle>,
}

impl Helper {
    /// Returns the command that starts the helper within its own limits.
    pub fn launch(&self) -> Launch {
        self.launch.clone()
    }

    /// Adds `args` after those that an interpreter needs.
    pub fn launch_with(&self, args: Vec<OsString>) -> Launch {
        self.launch().with_args(args)
    }

    /// This changes whenever the helper's code does, because its folder is named after that code.
    pub fn identity(&self) -> Digest {
        Digest::of((
            &self.launch.program,
            &self.launch.args,
            self.bundle.as_ref().map(Bundle::text),
        ))
    }
}

/// Builds the helpers of one problem.
#[derive(Clone, Copy)]
pub struct HelperBuilder<'a> {
    pub builder: &'a Builder<'a>,
    pub problem: &'a Problem,
}

impl HelperBuilder<'_> {
    /// Compiles the helper, unless the cache has it. No error here is the solution's fault.
    pub fn build(&self, file: &HelperFile) -> Result<Helper> {
        let _step = Step::start(format!("compiling the {} {}", file.role, file.file_name()));
        let workspace = self.builder.workspace;
        let full_name = workspace.display_relative(&file.path);
        ensure!(file.path.is_file(), "the {} {full_name} is missing", file.role);
        let cache_dir = &workspace.cache_dir;
        let limits = self.problem.settings.limits.for_helpers();
        let launch = match file.language {
            Language::Rust => return self.build_rust(file, limits),
            Language::Cpp | Language::C => native::build(file, Testlib::Real, limits, workspace),
            Language::Python => python::build(file, slowed(limits), cache_dir),
            Language::Java => java::build(file, slowed(limits), cache_dir),
        };
        let launch = launch.with_context(|| format!("cannot build {file}"))?;
        Ok(Helper { file: file.clone(), launch, bundle: None })
    }

    /// Compiles a testlib validator so that it prints an input, where it would read one.
    pub fn build_backwards(&self, file: &HelperFile) -> Result<Helper> {
        let _step = Step::start(format!("compiling {} to run backwards", file.file_name()));
        let limits = self.problem.settings.limits.for_helpers();
        let launch = native::build(file, Testlib::Backwards, limits, self.builder.workspace)?;
        Ok(Helper { file: file.clone(), launch, bundle: None })
    }

    fn build_rust(&self, file: &HelperFile, limits: Limits) -> Result<Helper> {
        let program = self.builder.helper(self.problem, &file.role.to_string(), &file.path)?;
        let launch = Launch::new(&program.executable, limits);
        Ok(Helper { file: file.clone(), launch, bundle: Some(program.bundle) })
    }
}

/// Returns the cache's folder for `key`. If there is none yet, `fill` writes its files first.
fn cached(
    cache_dir: &Path,
    key: impl Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    CacheFolder::new(&cache_dir.join("helpers"), (files::tool_build(), key)).get_or_fill(fill)
}

/// Widens the limits for a program that is interpreted.
fn slowed(limits: Limits) -> Limits {
    Limits { time: limits.time * 3, memory: limits.memory * 2, ..limits }
}

/// Reads source code that may have been pasted from a web page.
fn read_source(path: &Path) -> Result<String> {
    Ok(with_plain_spaces(&text::read(path)?))
}

/// Blogs indent code with no-break spaces and fill empty lines with zero-width spaces.
/// Compilers reject both.
fn with_plain_spaces(source: &str) -> String {
    source.replace('\u{a0}', " ").replace('\u{200b}', "")
}
