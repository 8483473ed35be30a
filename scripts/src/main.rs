//! pskit bundles, judges and stress-tests Rust solutions. `scripts/docs/architecture.md` has the map.

mod builder;
mod bundle;
mod cli;
mod commands;
mod desktop;
mod files;
mod helper;
mod import;
mod judge;
mod problem;
mod report;
mod site;
mod stress;
mod subprocess;
mod terminal;
mod testing;
mod text;
mod toolchain;

use anyhow::Result;
use commands::Outcome;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = match run() {
        Ok(outcome) => outcome,
        Err(error) => Outcome::reported(&error),
    };
    ExitCode::from(outcome as u8)
}

/// Acts as the supervisor if the tool has started itself as one, and runs a command otherwise.
fn run() -> Result<Outcome> {
    let args: Vec<_> = std::env::args_os().collect();
    if let [_, first, dir] = &args[..]
        && first == judge::runner::SUPERVISE
    {
        judge::supervisor::serve(Path::new(dir))?;
        return Ok(Outcome::Success);
    }
    cli::run()
}
