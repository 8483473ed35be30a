//! Running Cargo. Each call costs tens of milliseconds, so the path from edit to verdict makes none.

use crate::terminal::Step;
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, Metadata};
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The user's own code does not compile. Holds the compiler's messages.
#[derive(Debug)]
pub struct CompileError(pub String);

impl std::fmt::Display for CompileError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// Cargo, for one workspace.
#[derive(Clone, Copy)]
pub struct Cargo<'a> {
    /// Where it runs, which decides its configuration and toolchain.
    pub dir: &'a Path,
    pub manifest: &'a Path,
}

/// What `cargo check` or `cargo build` did.
pub struct Built {
    pub scripts: Vec<BuildScript>,
    pub artifacts: Vec<Artifact>,
    /// A [`CompileError`] if some source is at fault.
    pub outcome: Result<()>,
}

impl Cargo<'_> {
    fn run(self, args: &[impl AsRef<OsStr>]) -> Result<Output> {
        let _step = Step::start(format!("waiting for `cargo {}`", args[0].as_ref().display()));
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        // `RUSTC` stands for the judge's compiler, which may be too old for this Cargo.
        command.current_dir(self.dir).stdin(Stdio::null()).env_remove("RUSTC");
        command.args(args).arg("--color=never").arg("--manifest-path").arg(self.manifest);
        crate::files::retry_if_locked(|| command.output()).context("cannot run cargo")
    }

    pub fn stdout(self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        let output = self.run(args)?;
        ensure!(output.status.success(), failure(args[0].as_ref(), &output));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn metadata(self, options: &[&str]) -> Result<Metadata> {
        let json = self.stdout(&[&["metadata", "--format-version=1"], options].concat())?;
        serde_json::from_str(&json).context("cannot understand `cargo metadata`")
    }

    /// Builds in a folder of the tool's own, as an editor may hold the lock on Cargo's.
    pub fn compile(self, args: &[String], cache_dir: &Path) -> Result<Built> {
        let target_dir = cache_dir.join("cargo");
        let mut args: Vec<&OsStr> = args.iter().map(AsRef::as_ref).collect();
        args.extend([
            "--message-format=json".as_ref(),
            "--target-dir".as_ref(),
            target_dir.as_os_str(),
        ]);
        let output = self.run(&args)?;
        let (mut scripts, mut artifacts) = (Vec::new(), Vec::new());
        let (mut errors, mut is_in_code) = (String::new(), false);
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::BuildScriptExecuted(script) => scripts.push(script),
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    // A failed link has neither a place nor a code, and is the machine's trouble.
                    is_in_code |= !said.message.spans.is_empty() || said.message.code.is_some();
                    errors += &said.message.rendered.unwrap_or(said.message.message);
                }
                _ => {}
            }
        }
        // A file outside the manifest's folder is named in full.
        let errors = errors.replace(&format!("{}{MAIN_SEPARATOR}", self.dir.display()), "");
        let outcome = match output.status.success() {
            true => Ok(()),
            false if is_in_code => Err(CompileError(errors).into()),
            false => Err(anyhow!("{errors}{}", failure(args[0], &output))),
        };
        Ok(Built { scripts, artifacts, outcome })
    }
}

fn failure(verb: &OsStr, output: &Output) -> String {
    format!(
        "`cargo {}` failed:\n{}",
        verb.display(),
        String::from_utf8_lossy(&output.stderr).trim()
    )
}

/// Every place where Cargo looks for a configuration file, the most specific first.
pub fn config_files(root: &Path) -> Vec<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let dirs = root.ancestors().map(|dir| dir.join(".cargo")).chain(home);
    dirs.flat_map(|dir| [dir.join("config"), dir.join("config.toml")]).collect()
}

/// Where Cargo builds the workspace at `root`.
pub fn target_dir(root: &Path) -> Result<PathBuf> {
    let variables = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].map(std::env::var_os);
    let configured = |file: PathBuf| {
        let config = read_config(&file)?;
        // A path in `.cargo/config.toml` starts beside `.cargo`.
        Some(file.ancestors().nth(2)?.join(lookup(&config, "build.target-dir")?.as_str()?))
    };
    let dir = (variables.into_iter().flatten().find(|dir| !dir.is_empty()).map(PathBuf::from))
        .or_else(|| config_files(root).into_iter().find_map(configured));
    Ok(std::path::absolute(dir.unwrap_or_else(|| root.join("target")))?)
}

pub fn read_config(file: &Path) -> Option<toml_edit::DocumentMut> {
    std::fs::read_to_string(file).ok()?.parse().ok()
}

/// The configuration files that exist. Cargo itself reports the broken ones.
pub fn configs(root: &Path) -> Vec<toml_edit::DocumentMut> {
    config_files(root).iter().filter_map(|file| read_config(file)).collect()
}

/// The value at a dotted path of a manifest or a configuration file.
pub fn lookup<'a>(document: &'a toml_edit::DocumentMut, path: &str) -> Option<&'a toml_edit::Item> {
    path.split_terminator('.').try_fold(document.as_item(), |item, key| item.get(key))
}

/// The values of a table, if it is one.
pub fn entries(table: Option<&toml_edit::Item>) -> impl Iterator<Item = &toml_edit::Item> {
    let table = table.and_then(toml_edit::Item::as_table_like);
    table.into_iter().flat_map(|it| it.iter().map(|(_, item)| item))
}
