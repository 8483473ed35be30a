//! Builds that behave like release builds, without the time that optimising takes.

use crate::support::{Ran, Sandbox, run};
use std::process::Command;
use tempfile::TempDir;

/// What `cargo run --release` prints.
#[track_caller]
pub fn cargo_output(sandbox: &Sandbox, package: &str, input: &str) -> String {
    let profile = "--config=profile.release.opt-level=0";
    let args = ["run", "--quiet", "--release", profile, "-p", package];
    run(&mut sandbox.command("cargo", &args), input).exits(0).stdout
}

/// A bundle compiled with bare rustc, far from any other file.
pub struct Quick {
    pub warnings: String,
    dir: TempDir,
}

impl Quick {
    #[track_caller]
    pub fn compile(source: &str, edition: &str) -> Self {
        Quick::compile_with(source, edition, &[])
    }

    #[track_caller]
    pub fn compile_with(source: &str, edition: &str, flags: &[String]) -> Self {
        let dir = TempDir::new().unwrap();
        std::fs::write(dir.path().join("Main.rs"), source).unwrap();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition", edition, "-Cdebug-assertions=off", "-Adead_code", "Main.rs"])
            .args(flags)
            .current_dir(&dir);
        Quick { warnings: run(&mut rustc, "").exits(0).stderr, dir }
    }

    pub fn run(&self, input: &str) -> Ran {
        let path = self.dir.path().join("Main").with_extension(std::env::consts::EXE_EXTENSION);
        run(Command::new(path).env_remove("RUST_BACKTRACE"), input)
    }
}
