//! Running the compiler that `RUSTC` names, and reading its diagnostics.

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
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
}

pub fn primary_span(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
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

    /// Starts a compilation into `dir` whose source comes later, on standard input.
    pub fn start(&self, dir: &Path, args: &[impl AsRef<std::ffi::OsStr>]) -> Result<Waiting> {
        let mut command = self.command();
        command.args(["-", "--error-format=json", "--out-dir"]).arg(dir).args(args);
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        Ok(Waiting(Some(child.with_context(|| format!("cannot run {}", self.program.display()))?)))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // The variable unlocks nightly features, which the judge does not have.
        command.current_dir(&self.dir).stdin(Stdio::null()).env_remove("RUSTC_BOOTSTRAP");
        command
    }

    fn output(&self, command: &mut Command) -> Result<std::process::Output> {
        command.output().with_context(|| format!("cannot run {}", self.program.display()))
    }
}

/// A compiler that has started, and waits for its source.
pub struct Waiting(Option<Child>);

impl Waiting {
    /// Diagnostics call the source `name`.
    pub fn compile(mut self, source: &str, name: &str) -> Result<Compilation> {
        let mut child = self.0.take().context("rustc is not running")?;
        let sent = child.stdin.take().context("rustc has no input")?.write_all(source.as_bytes());
        let mut done = Compilation::read(&child.wait_with_output()?)?;
        ensure!(sent.is_ok() || !done.succeeded, "rustc did not read the whole source");
        for rendered in done.diagnostics.iter_mut().filter_map(|found| found.rendered.as_mut()) {
            *rendered = rendered.replace("<anon>", name);
        }
        Ok(done)
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            // Waiting closes its input, and an empty source is soon rejected.
            let _ = child.wait();
        }
    }
}
