use super::import;
use crate::import::Statement;
use crate::problem::{Number, Problem, Workspace, scaffold};
use crate::{cli, report};
use anyhow::{Result, bail};

pub fn run(args: &cli::New) -> Result<()> {
    let workspace = Workspace::find(None)?;
    let number = args.number;
    match workspace.member(&number.package_name()) {
        None => create(
            &workspace,
            number,
            args.from.as_deref().map(import::read).transpose()?.as_ref(),
            args.stress,
        ),
        Some(dir) if args.stress && args.from.is_none() => {
            let created = scaffold::add_stress(&workspace, &Problem::load(&dir)?)?;
            created
                .iter()
                .for_each(|file| report::say(&format!("created {}", workspace.shown(file))));
            Ok(())
        }
        Some(dir) => bail!(
            "{} exists already; `import {number} FILE` adds samples to it",
            workspace.shown(&dir)
        ),
    }
}

pub fn create(
    workspace: &Workspace,
    number: Number,
    statement: Option<&Statement>,
    with_stress: bool,
) -> Result<()> {
    let mut notes = Vec::new();
    let dir = scaffold::create(
        workspace,
        number,
        statement.and_then(|found| found.title.as_deref()),
        |draft| {
            notes = match statement {
                Some(statement) => statement.store(draft)?,
                None => vec![format!(
                    "no samples yet: `import {number} page.html` reads a saved page, `import {number} -` a pasted case"
                )],
            };
            if with_stress {
                scaffold::add_stress(workspace, draft)?;
                notes.push(
                    "for `stress`, fill in stress/naive.rs and stress/generate.rs".to_owned(),
                );
            }
            Ok(())
        },
    )?;
    report::say(&format!("created {}", workspace.shown(&dir.join("src/main.rs"))));
    import::show(&notes);
    Ok(())
}
