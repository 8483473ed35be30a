//! Finds the compilers and interpreters of other languages, and runs them.

use crate::subprocess;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A message shows this many lines of a compiler's errors.
const ERROR_LINES: usize = 30;

/// Describes how to find a compiler or an interpreter.
pub struct ToolSpec {
    /// This completes "cannot find a working ...".
    pub title: &'static str,
    /// This environment variable overrides the usual programs.
    pub variable: &'static str,
    /// If the variable names a folder, this is the program's path inside it.
    pub path_in_home: Option<&'static str>,
    /// These are looked for on the `PATH`, in order.
    pub usual_programs: &'static [&'static str],
    /// With these arguments, a working program prints something about itself and succeeds.
    pub probe: &'static [&'static str],
}

/// A compiler or an interpreter that works.
pub struct ForeignTool {
    pub program: PathBuf,
    /// It printed this when it was probed.
    pub identity: String,
}

/// Says how a compiler's run ended.
pub enum CompilerReply {
    Accepted,
    Rejected { errors: String },
}

impl ToolSpec {
    pub fn find(&self) -> Result<ForeignTool> {
        let candidates = self.candidates();
        for program in &candidates {
            if let Some(identity) = self.identify(program) {
                return Ok(ForeignTool { program: program.clone(), identity });
            }
        }
        let tried: Vec<_> = candidates.iter().map(|path| path.display().to_string()).collect();
        let target = if self.path_in_home.is_some() { "folder" } else { "path" };
        bail!(
            "cannot find a working {} (tried {}); install one, or set {} to its {target}",
            self.title,
            tried.join(", "),
            self.variable
        )
    }

    fn candidates(&self) -> Vec<PathBuf> {
        let mut chosen = PathBuf::from(std::env::var_os(self.variable).unwrap_or_default());
        if chosen.as_os_str().is_empty() {
            return self.usual_programs.iter().map(PathBuf::from).collect();
        }
        chosen.extend(self.path_in_home);
        // The program will be started in another folder. A bare name is for the `PATH`.
        if chosen.components().count() > 1 {
            chosen = std::path::absolute(&chosen).unwrap_or(chosen);
        }
        vec![chosen]
    }

    /// It is not enough that the program exists. Windows and macOS ship stand-ins for `python` and
    /// `java`, which only say that the real one is not installed.
    fn identify(&self, program: &Path) -> Option<String> {
        let output = subprocess::output(Command::new(program).args(self.probe)).ok()?;
        if !output.status.success() {
            return None;
        }
        // Java prints its version to standard error.
        let printed = if output.stdout.is_empty() { output.stderr } else { output.stdout };
        Some(String::from_utf8_lossy(&printed).trim().to_owned())
    }
}

/// Runs a compiler to its end. It is an error only if the compiler cannot be started.
pub fn compile(command: &mut Command) -> Result<CompilerReply> {
    let output = subprocess::output(command);
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if output.status.success() {
        return Ok(CompilerReply::Accepted);
    }
    let printed = [output.stdout, output.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    let mut errors = format!("{} failed", command.get_program().display());
    for line in printed.lines().take(ERROR_LINES) {
        errors += &format!("\n{line:.300}");
    }
    Ok(CompilerReply::Rejected { errors })
}
