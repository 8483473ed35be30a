//! Runs Cargo, and reads its configuration files.
//!
//! Each call of Cargo costs tens of milliseconds, so the path from an edit to the verdict makes none.

use super::BuildError;
use crate::subprocess;
use crate::terminal::Step;
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, Message, Metadata};
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Output};
use toml_edit::{DocumentMut, Item};

/// An older Cargo prints package ids that it does not take as arguments.
const OLDEST_USABLE_CARGO: u32 = 77;

/// The features that the user has asked for, as with Cargo's flags of the same names.
#[derive(Clone, Default, Hash)]
pub struct Features {
    /// Each entry may hold several names, separated by commas or spaces.
    pub named: Vec<String>,
    pub no_default_features: bool,
}

impl Features {
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        for names in &self.named {
            flags.push(format!("--features={names}"));
        }
        if self.no_default_features {
            flags.push("--no-default-features".to_owned());
        }
        flags
    }
}

/// Runs Cargo for one workspace.
#[derive(Clone, Copy)]
pub struct Cargo<'a> {
    /// Cargo runs in this folder, which decides its configuration and its toolchain.
    pub dir: &'a Path,
    pub manifest: &'a Path,
}

/// What `cargo check` or `cargo build` did.
#[derive(Default)]
pub struct CargoBuild {
    pub scripts: Vec<BuildScript>,
    pub artifacts: Vec<Artifact>,
    /// A build that has failed may still have run scripts and made artifacts.
    pub failure: Option<BuildError>,
}

impl Cargo<'_> {
    /// Runs the command that `args` starts with, and returns what it prints.
    pub fn stdout(self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        let output = self.run(args)?;
        if !output.status.success() {
            bail!(self.describe_failure(args[0].as_ref(), &output));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn metadata(self, options: &[&str]) -> Result<Metadata> {
        let mut args = vec!["metadata", "--format-version=1"];
        args.extend(options);
        serde_json::from_str(&self.stdout(&args)?).context("cannot understand `cargo metadata`")
    }

    /// Builds in a folder of the tool's own, because an editor may hold the lock on Cargo's folder.
    pub fn compile(self, args: &[String], cache_dir: &Path) -> Result<CargoBuild> {
        let target_dir = own_target_dir(cache_dir);
        let verb = OsStr::new(&args[0]);
        let mut all_args = vec![verb];
        all_args.extend(["--message-format=json", "--target-dir"].map(OsStr::new));
        all_args.push(target_dir.as_os_str());
        all_args.extend(args[1..].iter().map(OsStr::new));
        let output = self.run(&all_args)?;

        let mut build = CargoBuild::default();
        let mut errors = Vec::new();
        for message in Message::parse_stream(output.stdout.as_slice()).flatten() {
            match message {
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::CompilerMessage(note) if note.message.level == DiagnosticLevel::Error => {
                    errors.push(note.message);
                }
                _ => {}
            }
        }
        if !output.status.success() {
            build.failure = Some(self.build_error(verb, &errors, &output));
        }
        Ok(build)
    }

    /// Deletes what [`compile`](Self::compile) has built of the packages that `flags` choose.
    pub fn clean(self, flags: &[String], cache_dir: &Path) -> Result<()> {
        let target_dir = own_target_dir(cache_dir);
        let mut args =
            vec![OsStr::new("clean"), OsStr::new("--target-dir"), target_dir.as_os_str()];
        args.extend(flags.iter().map(OsStr::new));
        self.stdout(&args)?;
        Ok(())
    }

    fn build_error(self, verb: &OsStr, errors: &[Diagnostic], output: &Output) -> BuildError {
        let mut text = String::new();
        for error in errors {
            text += error.rendered.as_ref().unwrap_or(&error.message);
        }
        // Cargo names a file in full if it is outside the manifest's folder.
        let text = text.replace(&format!("{}{MAIN_SEPARATOR}", self.dir.display()), "");
        if errors.iter().any(super::rustc::is_about_source) {
            BuildError::Compile(text.trim_end().to_owned())
        } else {
            BuildError::Tool(anyhow!("{text}{}", self.describe_failure(verb, output)))
        }
    }

    fn describe_failure(self, verb: &OsStr, output: &Output) -> String {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let failure = format!("`cargo {}` failed:\n{}", verb.display(), stderr.trim());
        match self.minor_version() {
            Some(minor) if minor < OLDEST_USABLE_CARGO => format!(
                "{failure}\npskit needs Cargo 1.{OLDEST_USABLE_CARGO} or later, but this folder uses \
                 1.{minor}. Choose a newer one in `rust-toolchain` or with `rustup override`. To test \
                 with the old compiler, set `RUSTC` to it."
            ),
            _ => failure,
        }
    }

    fn minor_version(self) -> Option<u32> {
        let output = subprocess::output(self.command().arg("--version")).ok()?;
        super::rustc::minor_version_in(&String::from_utf8_lossy(&output.stdout))
    }

    fn run(self, args: &[impl AsRef<OsStr>]) -> Result<Output> {
        let _step = Step::start(format!("waiting for `cargo {}`", args[0].as_ref().display()));
        let mut command = self.command();
        // Our own options follow the verb, because `args` may end with `-- FLAGS` for rustc.
        command.arg(&args[0]).arg("--color=never").arg("--manifest-path").arg(self.manifest);
        command.args(&args[1..]);
        subprocess::output(&mut command).context("cannot run cargo")
    }

    fn command(self) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        // `RUSTC` stands for the judge's compiler, which may be too old for this Cargo.
        command.current_dir(self.dir).env_remove("RUSTC");
        command
    }
}

fn own_target_dir(cache_dir: &Path) -> PathBuf {
    cache_dir.join("cargo")
}

/// One of Cargo's configuration files.
pub struct CargoConfig {
    /// Relative paths in the file start here, in the folder that holds `.cargo`.
    pub base: PathBuf,
    pub document: DocumentMut,
}

impl CargoConfig {
    fn read(file: &Path) -> Option<Self> {
        let document = std::fs::read_to_string(file).ok()?.parse().ok()?;
        let base = file.parent()?.parent()?.to_owned();
        Some(CargoConfig { base, document })
    }
}

/// Lists every place where Cargo looks for a configuration file, the most specific first.
pub fn config_files(root: &Path) -> Vec<PathBuf> {
    let mut dirs: Vec<PathBuf> = root.ancestors().map(|dir| dir.join(".cargo")).collect();
    if let Some(cargo_home) = std::env::var_os("CARGO_HOME") {
        dirs.push(cargo_home.into());
    } else if let Some(home) = std::env::home_dir() {
        dirs.push(home.join(".cargo"));
    }
    dirs.iter().flat_map(|dir| [dir.join("config"), dir.join("config.toml")]).collect()
}

/// Reads the configuration files that exist. Broken ones are skipped, as Cargo itself reports them.
pub fn configs(root: &Path) -> Vec<CargoConfig> {
    config_files(root).iter().filter_map(|file| CargoConfig::read(file)).collect()
}

/// Returns the folder in which Cargo builds the workspace at `root`.
pub fn target_dir(root: &Path) -> Result<PathBuf> {
    let dir = configured_target_dir(root).unwrap_or_else(|| root.join("target"));
    Ok(std::path::absolute(dir)?)
}

fn configured_target_dir(root: &Path) -> Option<PathBuf> {
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"] {
        if let Some(dir) = std::env::var_os(variable)
            && !dir.is_empty()
        {
            return Some(dir.into());
        }
    }
    for config in configs(root) {
        if let Some(dir) = lookup(&config.document, "build.target-dir").and_then(Item::as_str) {
            return Some(config.base.join(dir));
        }
    }
    None
}

/// Returns the value at a dotted path, such as `package.name`, of a manifest or a configuration file.
pub fn lookup<'a>(document: &'a DocumentMut, path: &str) -> Option<&'a Item> {
    let mut item = document.as_item();
    for key in path.split_terminator('.') {
        item = item.get(key)?;
    }
    Some(item)
}

/// Lists the keys and values of a table. Anything that is not a table has none.
pub fn named_entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
}

/// Lists the values of a table. Anything that is not a table has none.
pub fn entries(table: Option<&Item>) -> impl Iterator<Item = &Item> {
    named_entries(table).map(|(_, value)| value)
}
