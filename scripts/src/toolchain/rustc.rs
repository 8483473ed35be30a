//! Running the compiler that `RUSTC` names, and reading its diagnostics.

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

pub struct Rustc {
    program: OsString,
    /// rustup picks the toolchain by folder, so every call runs in the same one.
    dir: PathBuf,
    /// Or why rustc could not tell it.
    version: OnceLock<Result<String, String>>,
}

/// What one compilation said.
pub struct Compilation {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compilation {
    fn read(output: &std::process::Output) -> Result<Self> {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics = stderr.lines().filter_map(|line| serde_json::from_str(line).ok());
        let done =
            Compilation { succeeded: output.status.success(), diagnostics: diagnostics.collect() };
        if !done.succeeded && done.errors().next().is_none() {
            bail!("rustc failed ({}): {:.2000}", output.status, stderr.trim());
        }
        Ok(done)
    }

    pub fn with_primary_spans(&self) -> impl Iterator<Item = (&Diagnostic, &DiagnosticSpan)> {
        self.diagnostics.iter().filter_map(|found| Some((found, primary_span(found)?)))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.level == DiagnosticLevel::Error)
    }

    /// Whether an error is about the source. Those of the linker and the disk have no place or code.
    pub fn blames_source(&self) -> bool {
        self.errors().any(|error| !error.spans.is_empty() || error.code.is_some())
    }

    /// The first error and its notes, for a failure that has no place.
    pub fn summary(&self) -> String {
        let rendered = self.errors().find_map(|error| error.rendered.as_deref());
        // A linker's command line runs to thousands of characters.
        let lines = rendered.unwrap_or_default().trim_end().lines().take(30);
        lines.map(|line| format!("{line:.300}")).collect::<Vec<_>>().join("\n")
    }
}

pub fn primary_span(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

/// The error's number, or the lint's name.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// `span`, and then each macro call that led to it, from the inside out.
pub fn call_chain(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

/// The `RUSTC` variable, if the user set it.
pub fn chosen() -> Option<OsString> {
    std::env::var_os("RUSTC").filter(|program| !program.is_empty())
}

impl Rustc {
    pub fn new(dir: &Path) -> Self {
        let program = match chosen().map(PathBuf::from) {
            Some(path) if path.components().count() > 1 => {
                std::path::absolute(&path).unwrap_or(path).into()
            }
            Some(name) => name.into(),
            None => "rustc".into(),
        };
        Rustc { program, dir: dir.to_owned(), version: OnceLock::new() }
    }

    /// All that `rustc -vV` prints. It runs once; other threads wait for that answer.
    pub fn version(&self) -> Result<&str> {
        let known =
            self.version.get_or_init(|| self.ask_version().map_err(|error| format!("{error:#}")));
        known.as_deref().map_err(|cause| anyhow!("{cause}"))
    }

    fn ask_version(&self) -> Result<String> {
        let output = self.output(self.command().arg("-vV"))?;
        if !output.status.success() {
            bail!("`rustc -vV` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn host(&self) -> Result<&str> {
        self.version_field("host: ")
    }

    /// The 70 of 1.70.
    pub fn minor_version(&self) -> Result<u32> {
        let minor = self.version_field("release: ")?.split('.').nth(1);
        minor.and_then(|text| text.parse().ok()).context("`rustc -vV` names no version")
    }

    fn version_field(&self, label: &str) -> Result<&str> {
        let value = self.version()?.lines().find_map(|line| line.strip_prefix(label));
        value.with_context(|| format!("`rustc -vV` prints no line that starts with `{label}`"))
    }

    /// Compiles `source` into its own folder, which diagnostics and panics do not mention.
    pub fn compile(
        &self,
        source: &Path,
        args: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<Compilation> {
        let dir = source.parent().context("a source file has a folder")?;
        let mut remap = dir.as_os_str().to_owned();
        remap.push("=");
        let mut command = self.command();
        command.arg(source).arg("--out-dir").arg(dir).arg("--remap-path-prefix").arg(remap);
        let output = self.output(command.arg("--error-format=json").args(args))?;
        Compilation::read(&output)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // The variable unlocks nightly features, which the judge does not have.
        command.current_dir(&self.dir).stdin(Stdio::null()).env_remove("RUSTC_BOOTSTRAP");
        command
    }

    fn output(&self, command: &mut Command) -> Result<std::process::Output> {
        let output = crate::files::retry_if_locked(|| command.output());
        output.with_context(|| format!("cannot run {}", self.program.display()))
    }
}
