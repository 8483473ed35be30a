//! Builds a solution for a debugger.
//!
//! This is the only build that does not use the bundle. A debugger must show the user's own files
//! and lines, so Cargo builds the program as it was written.

use super::{BuildError, request};
use crate::bundle::graph::CargoProject;
use crate::files;
use crate::problem::{Problem, Workspace};
use crate::toolchain::linker;
use crate::toolchain::rustc::Rustc;
use anyhow::{Context, Result, anyhow};
use std::fs;
use std::path::{Path, PathBuf};

/// The copy has a fixed name, so that an editor's launch configuration can refer to it.
const PROGRAM_NAME: &str = "pskit-debug";

/// Builds the solution without optimisation, copies it into `dir`, and returns the copy's path.
/// Unlike Cargo's own file, the copy is not replaced when another problem is built.
pub fn build_into(
    dir: &Path,
    workspace: &Workspace,
    problem: &Problem,
) -> Result<PathBuf, BuildError> {
    let rustc = Rustc::new(&workspace.root);
    let mut flags = Vec::new();
    for name in problem.site().cfgs {
        flags.push(format!("--cfg={name}"));
    }
    flags.extend(linker::stack_flag(rustc.host()?, problem.settings.limits.memory));

    let project = CargoProject::open(request::for_solution(workspace, problem), &rustc)?;
    let artifact = project.build_for_debugger(&flags)?;
    let executable = artifact.executable.ok_or_else(|| anyhow!("Cargo built no program"))?;

    let copy = dir.join(PROGRAM_NAME).with_extension(std::env::consts::EXE_EXTENSION);
    copy_file(executable.as_std_path(), &copy)?;
    // On Windows the debug information is a separate file, which is found by its original name.
    for file in &artifact.filenames {
        if file.extension() == Some("pdb")
            && let Some(name) = file.file_name()
        {
            copy_file(file.as_std_path(), &dir.join(name))?;
        }
    }
    Ok(copy)
}

fn copy_file(from: &Path, to: &Path) -> Result<()> {
    // An earlier copy may still be running, and then it can be removed but not overwritten.
    let _ = fs::remove_file(to);
    fs::copy(from, to).with_context(|| format!("cannot write {}", files::display_from_cwd(to)))?;
    Ok(())
}
