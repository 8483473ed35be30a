use crate::import::{self, Sample, Statement};
use crate::problem::{Problem, Workspace, text};
use crate::{cli, report};
use anyhow::{Context, Result, bail};
use std::io::IsTerminal;
use std::path::Path;

/// Ends the pasted input, and then the answer. Grids are often made of `-` or `=`, but not of this.
const SEPARATOR: &str = "%%";

pub fn run(args: &cli::Import) -> Result<()> {
    let problem = Workspace::find(Some(&args.problem))?.problem(Some(&args.problem))?;
    let statement = if args.source == Path::new("-") { paste()? } else { read(&args.source)? };
    update(&problem, &statement)
}

pub fn read(source: &Path) -> Result<Statement> {
    let mut warnings = Vec::new();
    let statement = Statement::read(source, &mut warnings);
    warnings.iter().for_each(|warning| report::warn(warning));
    statement
}

pub fn update(problem: &Problem, statement: &Statement) -> Result<()> {
    let notes = statement.store(problem)?;
    report::say(&problem.name);
    show(&notes);
    Ok(())
}

pub fn show(notes: &[String]) {
    notes.iter().for_each(|note| report::say(&format!("  {note}")));
}

fn paste() -> Result<Statement> {
    let stdin = std::io::stdin();
    let parts = if stdin.is_terminal() {
        let ask = |what| {
            report::prompt(&format!("Paste the {what}, then type a line with only {SEPARATOR}"));
            let lines = std::io::stdin()
                .lines()
                .take_while(|line| !line.as_ref().is_ok_and(|line| line.trim() == SEPARATOR));
            lines.map(|line| Ok(line? + "\n")).collect::<Result<String>>()
        };
        vec![ask("input")?, ask("answer")?]
    } else {
        let mut parts = vec![String::new()];
        for line in text::with_plain_lines(
            import::read_capped(stdin).context("cannot import standard input")?,
        )
        .lines()
        {
            match parts.last_mut() {
                Some(part) if line.trim() != SEPARATOR => part.extend([line, "\n"]),
                _ => parts.push(String::new()),
            }
        }
        parts
    };
    match &parts[..] {
        [input, answer, rest @ ..]
            if rest.concat().trim().is_empty() && !parts.concat().trim().is_empty() =>
        {
            Ok(Statement {
                samples: vec![Sample::new("pasted".to_owned(), input.clone(), answer.clone())],
                ..Statement::default()
            })
        }
        _ => bail!(
            "expected the input, a line with only {SEPARATOR}, and the answer; nothing was saved"
        ),
    }
}
