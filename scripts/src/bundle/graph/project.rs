//! Tells Cargo which program is meant, and asks it whether that program compiles.

use super::{Crate, Graph, GraphRequest, ProgramOwner, stand_in};
use crate::files;
use crate::toolchain::BuildError;
use crate::toolchain::cargo::{Cargo, CargoBuild};
use crate::toolchain::compile::Profile;
use crate::toolchain::rustc::Rustc;
use anyhow::{Result, anyhow};
use cargo_metadata::Artifact;
use std::path::PathBuf;

/// This command builds under a profile of our own, because the user's `dev` profile may optimise or
/// leave out the debug information.
const BUILD_FOR_DEBUGGER: [&str; 6] = [
    "rustc",
    "--profile=pskit-debug",
    "--config=profile.pskit-debug.inherits='dev'",
    "--config=profile.pskit-debug.opt-level=0",
    "--config=profile.pskit-debug.debug=true",
    "--config=profile.pskit-debug.strip=false",
];

/// A request, with the package that Cargo is asked about. For a loose file that is a stand-in.
pub struct CargoProject<'a> {
    pub(super) request: GraphRequest<'a>,
    pub(super) rustc: &'a Rustc,
    pub(super) package_dir: PathBuf,
    pub(super) root_manifest: PathBuf,
}

/// What Cargo says about a program as it was written. This shows whose fault an error in a bundle is.
#[derive(PartialEq)]
pub enum CargoVerdict {
    Accepts,
    /// The text holds the compiler's messages.
    Rejects(String),
    NotAsked,
}

impl<'a> CargoProject<'a> {
    pub fn open(request: GraphRequest<'a>, rustc: &'a Rustc) -> Result<Self> {
        let package_dir;
        let root_manifest;
        match &request.owner {
            ProgramOwner::Package { dir, .. } => {
                package_dir = dir.clone();
                root_manifest = request.workspace.manifest.path.clone();
            }
            ProgramOwner::LooseFile(file) => {
                package_dir = stand_in::package_for(file, request.workspace)?;
                root_manifest = package_dir.join("Cargo.toml");
            }
        }
        Ok(CargoProject { request, rustc, package_dir, root_manifest })
    }

    /// Has Cargo build the program, if the program is one of its targets.
    pub fn ask_cargo(&self, graph: &Graph, profile: Profile) -> Result<CargoVerdict> {
        if !self.request.is_cargo_target() {
            return Ok(CargoVerdict::NotAsked);
        }
        let profile_flag = match profile {
            Profile::Judge => "--profile=release",
            Profile::Checked => "--profile=dev",
        };
        let mut build = self.compile(&["build", profile_flag], self.program_flags())?;
        // Cargo goes by dates, and so it misses a file that was restored from a backup or an archive.
        // It is asked only after a bundle has failed, so a second build to confirm a success is rare.
        if build.failure.is_none() && reuses_local_crate(&build, graph) {
            self.clean(graph.local_crates(), &[profile_flag])?;
            build = self.compile(&["build", profile_flag], self.program_flags())?;
        }
        match build.failure {
            None => Ok(CargoVerdict::Accepts),
            Some(BuildError::Compile(messages)) => Ok(CargoVerdict::Rejects(messages)),
            Some(BuildError::Tool(error)) => Err(error),
        }
    }

    /// Deletes what Cargo has built of `crates` under these flags.
    pub(super) fn clean<'b>(
        &self,
        crates: impl IntoIterator<Item = &'b Crate>,
        build_flags: &[&str],
    ) -> Result<()> {
        let mut flags: Vec<String> = build_flags.iter().map(ToString::to_string).collect();
        for krate in crates {
            flags.push(format!("--package={}@{}", krate.package, krate.version));
        }
        self.cargo().clean(&flags, self.request.workspace.cache_dir)
    }

    /// Has Cargo build the program with debug information. Only the program gets `rustc_flags`.
    pub fn build_for_debugger(&self, rustc_flags: &[String]) -> Result<Artifact, BuildError> {
        let file = files::display_from_cwd(&self.request.root_file);
        if !self.request.is_cargo_target() {
            return Err(BuildError::Tool(anyhow!(
                "Cargo cannot build {file} for the debugger, because it is not one of its \
                 package's binaries; move it into the package's src/bin/"
            )));
        }
        let mut flags = self.program_flags();
        flags.push("--".to_owned());
        flags.extend_from_slice(rustc_flags);
        let build = self.compile(&BUILD_FOR_DEBUGGER, flags)?;
        if let Some(failure) = build.failure {
            return Err(failure);
        }
        let program = build.artifacts.into_iter().rfind(|artifact| artifact.target.is_bin());
        program.ok_or_else(|| BuildError::Tool(anyhow!("Cargo built no program from {file}")))
    }

    pub(super) fn cargo(&self) -> Cargo<'_> {
        Cargo { dir: self.request.workspace.dir, manifest: &self.root_manifest }
    }

    /// Runs `command` on the packages and targets that the flags in `selection` name.
    pub(super) fn compile(&self, command: &[&str], selection: Vec<String>) -> Result<CargoBuild> {
        let mut args: Vec<String> = command.iter().map(ToString::to_string).collect();
        args.extend(selection);
        self.cargo().compile(&args, self.request.workspace.cache_dir)
    }

    /// Returns the flags that make Cargo build the solution, and no other binary of its package.
    pub(super) fn program_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if let ProgramOwner::Package { name, .. } = &self.request.owner {
            flags.push(format!("--package={name}"));
        }
        if self.request.binary.is_some() {
            flags.push(format!("--bin={}", self.request.name));
        }
        flags.extend(self.request.features.flags());
        flags
    }
}

/// Tells whether Cargo took one of the user's own crates from an earlier build.
fn reuses_local_crate(build: &CargoBuild, graph: &Graph) -> bool {
    let mut reused = build.artifacts.iter().filter(|artifact| artifact.fresh);
    reused.any(|artifact| {
        graph.local_crates().any(|krate| artifact.target.src_path == krate.root_file)
    })
}
