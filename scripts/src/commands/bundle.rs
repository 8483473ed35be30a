use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::bundle::{Bundle, Options};
use crate::files::{self, Digest};
use crate::problem::{Problem, Source, Workspace};
use crate::report;
use anyhow::{Result, ensure};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// Write to this file instead of standard output; only an earlier bundle is replaced
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Squeeze the libraries; your own source stays as it is
    #[arg(long)]
    minify: bool,
    /// Keep the library code that the program cannot reach
    #[arg(long)]
    no_prune: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    let bundle = Builder::new(&workspace)?
        .bundle(&problem, Options { minify: args.minify, prune: !args.no_prune })?;
    bundle.warnings.iter().for_each(|warning| report::warn(warning));
    match &args.output {
        Some(output) => write(&bundle, output, &workspace)?,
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

fn write(bundle: &Bundle, output: &Path, workspace: &Workspace) -> Result<()> {
    // A device or a pipe, such as /dev/null, must be written to and not replaced.
    if output.exists() && !output.is_file() {
        return files::write_scratch(output, bundle.text());
    }
    let shown = files::display_from_cwd(output);
    let is_source =
        bundle.source_files().any(|source| source.exists() && files::same(source, output));
    ensure!(!is_source, "{shown} is one of the bundle's own sources; choose another file");
    // A bundle without libraries looks like any solution, so the cache remembers what went where.
    let record = workspace
        .cache_dir
        .join("written")
        .join(Digest::of(std::path::absolute(output)?).to_string());
    let mark = |content: &[u8]| Digest::of(content).to_string();
    if output.is_file() {
        let old = files::read(output)?;
        let is_earlier_bundle = files::read_utf8(&record).is_ok_and(|known| known == mark(&old))
            || (String::from_utf8_lossy(&old).contains("\nmod __libs") && !is_solution(output));
        ensure!(
            old.is_empty() || old == bundle.text().as_bytes() || is_earlier_bundle,
            "{shown} exists, and is not an earlier bundle; choose another file, or delete it first"
        );
    }
    files::replace(output, bundle.text())?;
    files::replace(&record, mark(bundle.text().as_bytes()))
}

/// A solution may well have started as a copy of a bundle.
fn is_solution(file: &Path) -> bool {
    let problem = files::absolute(file).and_then(|file| Problem::load(Source::of_file(&file)?));
    problem.is_ok_and(|problem| problem.owns_cases())
}
