use super::choice::announced;
use super::{Outcome, arrival};
use crate::import::{self, Sample, Statement};
use crate::problem::{Problem, Workspace};
use crate::report;
use crate::text;
use anyhow::{Context, Result, ensure};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// Ends the pasted input, and then the answer. Grids are often made of `-` or `=`, but not of this.
const SEPARATOR: &str = "%%";

#[derive(clap::Args)]
#[command(override_usage = "pskit import [OPTIONS] [PROBLEM] <SOURCE>")]
pub struct Args {
    /// A number, a package name, a folder or a .rs file
    #[arg(value_name = "PROBLEM")]
    first: String,
    /// A saved problem page, a Companion JSON file, a folder of cases, or `-` to paste one case
    source: Option<PathBuf>,
    /// Which of the package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (selector, source) = match &args.source {
        Some(source) => (Some(&*args.first), &**source),
        None => (None, Path::new(&args.first)),
    };
    let is_pasted = source == Path::new("-");
    ensure!(
        selector.is_some() || is_pasted || source.exists(),
        "say what to import: a saved page, a folder of cases, or `-` to paste one"
    );
    let workspace = Workspace::find(selector)?;
    let problem = Problem::load(announced(workspace.select(selector, args.bin.as_deref())?))?;
    let statement = if is_pasted { paste()? } else { arrival::read(source)? };
    let _lock = workspace.lock()?;
    arrival::update(problem, &statement)?;
    Ok(Outcome::Success)
}

fn paste() -> Result<Statement> {
    let parts = if std::io::stdin().is_terminal() { typed_parts()? } else { piped_parts()? };
    let has_extra = parts.iter().skip(2).any(|part| !part.trim().is_empty());
    ensure!(
        !has_extra && !parts.concat().trim().is_empty(),
        "expected the input, and then perhaps a line with only {SEPARATOR} and the answer; nothing was saved"
    );
    let sample = Sample::new("pasted".to_owned(), parts[0].clone(), parts.get(1).cloned());
    Ok(Statement { samples: vec![sample], ..Statement::default() })
}

fn typed_parts() -> Result<Vec<String>> {
    let ask = |what| {
        report::prompt(&format!("Paste {what}, then type a line with only {SEPARATOR}"));
        let lines = std::io::stdin()
            .lines()
            .take_while(|line| !line.as_ref().is_ok_and(|line| line.trim() == SEPARATOR));
        lines.map(|line| Ok(line? + "\n")).collect::<Result<String>>()
    };
    let (input, answer) = (ask("the input")?, ask("the answer, or nothing if you have none")?);
    Ok(if answer.trim().is_empty() { vec![input] } else { vec![input, answer] })
}

fn piped_parts() -> Result<Vec<String>> {
    let piped = import::read_capped(std::io::stdin()).context("cannot import standard input")?;
    let mut parts = vec![String::new()];
    for line in text::with_plain_lines(piped).lines() {
        match parts.last_mut() {
            Some(part) if line.trim() != SEPARATOR => part.extend([line, "\n"]),
            _ => parts.push(String::new()),
        }
    }
    Ok(parts)
}
