//! Prints a problem's bundle, or writes it to a file.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::{Builder, BundleOptions, CheckedBundle, output_file};
use crate::bundle::{LibraryFormat, PruningLevel};
use crate::report;
use anyhow::Result;
use std::io::IsTerminal;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// Write to this file instead of standard output; only an unedited bundle is replaced
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Squeeze the libraries; your own source stays as it is
    #[arg(long)]
    minify: bool,
    /// Keep the library code that the program cannot reach
    #[arg(long)]
    no_prune: bool,
    /// Say how large the bundle is, and how it was pruned
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    let mut options = BundleOptions::default();
    if args.minify {
        options.format = LibraryFormat::Minified;
    }
    if args.no_prune {
        options.pruning = PruningLevel::Whole;
    }
    let builder = Builder::new(&workspace)?;
    let CheckedBundle { bundle, warnings } = match builder.bundle(&problem, options) {
        Ok(checked) => checked,
        Err(error) => return Outcome::of_failed_build(error),
    };
    for warning in &warnings {
        report::warn(warning);
    }
    if args.verbose {
        report::prompt(&format!("note: {}", bundle.summary()));
    }
    match &args.output {
        Some(output) => output_file::write_bundle(&bundle, output, &workspace.cache_dir)?,
        None => print(bundle.text())?,
    }
    Ok(Outcome::Success)
}

fn print(text: &str) -> Result<()> {
    if cfg!(windows) && !text.is_ascii() && !std::io::stdout().is_terminal() {
        report::warn(
            "the bundle holds text that is not ASCII, which PowerShell's `>` and `|` can garble; \
             `-o Main.rs` writes it safely",
        );
    }
    report::emit(text.as_bytes())
}
