//! Runs the compiler that `RUSTC` names, and reads its diagnostics.

use super::rustup;
use crate::subprocess;
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

pub struct Rustc {
    program: PathBuf,
    /// rustup picks the toolchain by folder, so every call runs in this one.
    dir: PathBuf,
    /// This is set if `program` is Clippy, which reads its `clippy.toml` from this folder.
    clippy_settings_dir: Option<PathBuf>,
    /// Holds what `rustc -vV` printed, or the reason why it failed.
    version: OnceLock<Result<String, String>>,
}

/// The result of one run of rustc.
#[derive(Serialize, Deserialize)]
pub struct Compilation {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compilation {
    /// Reads each diagnostic as rustc prints it. A draft has hundreds, and so they are read by the
    /// time that rustc ends.
    fn read(mut rustc: Child) -> Result<Self> {
        let stderr = rustc.stderr.take().context("rustc's messages are piped")?;
        let mut diagnostics = Vec::new();
        let mut other_output = String::new();
        for line in BufReader::new(stderr).split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            match serde_json::from_str(&line) {
                Ok(diagnostic) => diagnostics.push(diagnostic),
                Err(_) => other_output += &format!("{line}\n"),
            }
        }
        let status = rustc.wait()?;
        let compilation = Compilation { succeeded: status.success(), diagnostics };
        if !compilation.succeeded && compilation.errors().next().is_none() {
            for diagnostic in &compilation.diagnostics {
                other_output += diagnostic.rendered.as_deref().unwrap_or_default();
            }
            bail!("rustc failed ({status}): {:.2000}", other_output.trim());
        }
        Ok(compilation)
    }

    /// Lists the diagnostics that have a place in the source, each with that place.
    pub fn with_primary_spans(&self) -> impl Iterator<Item = (&Diagnostic, &DiagnosticSpan)> {
        let diagnostics = self.diagnostics.iter();
        diagnostics.filter_map(|diagnostic| Some((diagnostic, primary_span(diagnostic)?)))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error)
    }

    /// Tells whether some error is about the source, and not about the linker or the disk.
    pub fn blames_source(&self) -> bool {
        self.errors().any(is_about_source)
    }

    /// Returns the first error with its notes. This suits a failure that has no place in the source.
    pub fn summary(&self) -> String {
        let rendered = self.errors().find_map(|error| error.rendered.as_deref());
        // A linker's command line runs to thousands of characters.
        let lines = rendered.unwrap_or_default().trim_end().lines().take(30);
        lines.map(|line| format!("{line:.300}")).collect::<Vec<_>>().join("\n")
    }
}

/// An error of the linker or the disk has neither a place nor a code.
pub fn is_about_source(error: &Diagnostic) -> bool {
    !error.spans.is_empty() || error.code.is_some()
}

pub fn primary_span(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

/// Returns the error's number or the lint's name. The text is empty if it has neither.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// Returns the code that `span` marks, as far as its first line goes.
pub fn marked_text(span: &DiagnosticSpan) -> String {
    let Some(line) = span.text.first() else { return String::new() };
    let up_to_end = line.text.chars().take(line.highlight_end.saturating_sub(1));
    up_to_end.skip(line.highlight_start.saturating_sub(1)).collect()
}

/// Lists `span`, and then each macro call that led to it, from the inside out.
pub fn call_chain(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

/// Returns the macro call that `span` was expanded from, or `span` itself outside of macros.
pub fn outermost_call(span: &DiagnosticSpan) -> &DiagnosticSpan {
    call_chain(span).last().unwrap_or(span)
}

/// Returns the `RUSTC` variable, if the user has set it.
pub fn chosen() -> Option<OsString> {
    std::env::var_os("RUSTC").filter(|program| !program.is_empty())
}

impl Rustc {
    pub fn new(dir: &Path) -> Self {
        let mut program = match chosen() {
            Some(chosen) => PathBuf::from(chosen),
            None => rustup::rustc_behind_proxy().unwrap_or_else(|| "rustc".into()),
        };
        // A relative path starts in the current folder, but rustc runs in `dir`.
        if program.components().count() > 1 {
            program = std::path::absolute(&program).unwrap_or(program);
        }
        Rustc { program, dir: dir.to_owned(), clippy_settings_dir: None, version: OnceLock::new() }
    }

    /// Returns the Clippy of the same toolchain, which takes rustc's arguments. It may not be installed.
    pub fn clippy(&self, settings_dir: &Path) -> Self {
        Rustc {
            program: self.program.with_file_name("clippy-driver"),
            dir: self.dir.clone(),
            clippy_settings_dir: Some(settings_dir.to_owned()),
            version: OnceLock::new(),
        }
    }

    /// Returns all that `rustc -vV` prints. It runs once, and other threads wait for that answer.
    pub fn version(&self) -> Result<&str> {
        let ask = || self.ask_version().map_err(|error| format!("{error:#}"));
        match self.version.get_or_init(ask) {
            Ok(version) => Ok(version),
            Err(cause) => Err(anyhow!("{cause}")),
        }
    }

    fn ask_version(&self) -> Result<String> {
        let rustc = self.start(self.command().arg("-vV").stdout(Stdio::piped()))?;
        let output = rustc.wait_with_output()?;
        if !output.status.success() {
            bail!("`rustc -vV` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Returns this machine's platform, such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> Result<&str> {
        self.version_field("host: ")
    }

    /// Returns 70 for Rust 1.70.
    pub fn minor_version(&self) -> Result<u32> {
        minor_version_in(self.version_field("release: ")?).context("`rustc -vV` names no version")
    }

    fn version_field(&self, label: &str) -> Result<&str> {
        let value = self.version()?.lines().find_map(|line| line.strip_prefix(label));
        value.with_context(|| format!("`rustc -vV` prints no line that starts with `{label}`"))
    }

    /// Compiles `source` into the folder that it is in. Diagnostics and panics do not name that folder.
    pub fn compile(&self, source: &Path, args: &[impl AsRef<OsStr>]) -> Result<Compilation> {
        self.compile_with_stdin(source, args, Stdio::null())
    }

    /// Works like [`compile`](Self::compile). rustc does not read `stdin`, but keeps it open.
    pub fn compile_with_stdin(
        &self,
        source: &Path,
        args: &[impl AsRef<OsStr>],
        stdin: Stdio,
    ) -> Result<Compilation> {
        let dir = source.parent().context("a source file has a folder")?;
        let mut remap = dir.as_os_str().to_owned();
        remap.push("=");
        let mut command = self.command();
        command.stdin(stdin).stdout(Stdio::null());
        command.arg(source).arg("--out-dir").arg(dir).arg("--remap-path-prefix").arg(remap);
        command.arg("--error-format=json").args(args);
        Compilation::read(self.start(&mut command)?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // `RUSTC_BOOTSTRAP` unlocks nightly features, which the judge does not have.
        command.current_dir(&self.dir).stdin(Stdio::null()).env_remove("RUSTC_BOOTSTRAP");
        if let Some(dir) = &self.clippy_settings_dir {
            command.env("CLIPPY_CONF_DIR", dir);
        }
        command
    }

    fn start(&self, command: &mut Command) -> Result<Child> {
        subprocess::spawn(command.stderr(Stdio::piped()))
            .with_context(|| format!("cannot run {}", self.program.display()))
    }
}

/// Returns 70 for a text such as `1.70.0` or `cargo 1.70.0`.
pub fn minor_version_in(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}
