use super::Outcome;
use super::choice::announced;
use super::import;
use crate::files::{self, Digest};
use crate::import::Statement;
use crate::problem::scaffold::{self, Heading, New};
use crate::problem::starters::{self, Starter};
use crate::problem::{Address, Problem, Source, Workspace, is_file_name};
use crate::{desktop, report};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A number on Baekjoon, a package name or a .rs file; with --from, the page's own by default
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Take the title, limits and samples from a saved page, a Companion JSON file or a folder
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Add a generator and a reference, also to an existing problem
    #[arg(long)]
    stress: bool,
    /// Add a checker, for a problem with several right answers
    #[arg(long, conflicts_with = "interactor")]
    checker: bool,
    /// Add an interactor, which plays the judge of an interactive problem
    #[arg(long)]
    interactor: bool,
    /// Open the solution in the editor that VISUAL or EDITOR names
    #[arg(long)]
    edit: bool,
    /// Which of an existing package's binaries
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    bin: Option<String>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::find(args.name.as_deref())?;
    let statement = args.from.as_deref().map(import::read).transpose()?;
    let asked = [
        (args.checker, Starter::Checker),
        (args.interactor, Starter::Interactor),
        (args.stress, Starter::Stress),
    ];
    let starters: Vec<_> =
        asked.into_iter().filter_map(|(is_on, it)| is_on.then_some(it)).collect();
    let only_adds = statement.is_none() && (args.edit || !starters.is_empty());
    ensure!(
        args.name.is_some() || statement.is_some() || only_adds,
        "give a problem's number, or a saved page with --from"
    );
    let turn = workspace.lock()?;
    let place = match (&args.name, &statement) {
        (None, Some(statement)) => Destination::of_statement(&workspace, statement)?,
        (name, _) => Destination::of_name(&workspace, name.as_deref(), args.bin.as_deref())?,
    };
    let solution = match place {
        Destination::Free(new) => create(&workspace, &new, statement.as_ref(), &starters)?,
        // Without a name, `--from` does what `listen` does.
        Destination::Taken(problem) if only_adds || args.name.is_none() => {
            let source = problem.source.clone();
            statement.map_or(Ok(()), |statement| import::update(*problem, &statement))?;
            let created = starters::add(&workspace, &source, &starters)?;
            created.iter().for_each(|file| {
                report::say(&format!("created {}", files::display_from_cwd(file)))
            });
            source.file
        }
        Destination::Taken(problem) => bail!(
            "{} exists already; `import {} FILE` adds samples to it",
            problem.name,
            problem.selector()
        ),
    };
    drop(turn);
    if args.edit {
        edit(&solution);
    }
    Ok(Outcome::Success)
}

/// The problem is there whether or not an editor is, so a failure is only a warning.
pub fn edit(solution: &Path) {
    if let Err(error) = desktop::edit(solution).and_then(|mut editor| Ok(editor.wait()?)) {
        report::warn(&format!("cannot open {}: {error:#}", files::display_from_cwd(solution)));
    }
}

/// Where a problem is, or is to be.
pub enum Destination {
    Taken(Box<Problem>),
    Free(New),
}

impl Destination {
    fn of_name(workspace: &Workspace, name: Option<&str>, bin: Option<&str>) -> Result<Self> {
        let missing = match (workspace.select(name, bin), name.filter(|_| bin.is_none())) {
            (Ok(chosen), _) => {
                return Ok(Destination::Taken(Problem::load(announced(chosen))?.into()));
            }
            (Err(error), None) => return Err(error),
            (Err(error), Some(name)) if workspace.member(name).is_some() => return Err(error),
            (Err(_), Some(name)) => name,
        };
        Ok(Destination::Free(match is_file_name(missing) {
            true => New::File(missing.into()),
            false => New::Package(missing.parse()?),
        }))
    }

    /// The program that is for this problem already, or else a name that no other problem has.
    pub fn of_statement(workspace: &Workspace, statement: &Statement) -> Result<Self> {
        let address = statement.address.as_ref();
        let address =
            address.context("that holds no problem's address, so give a number or a name")?;
        // Bad settings must not pass for another problem's, so their error counts if none matches.
        let described = |dir: &Path| -> Result<Option<Destination>> {
            let mut sources = Source::all_in(dir)?;
            sources.sort_by_key(|source| !source.is_default());
            let mut first_error = None;
            for problem in sources.into_iter().map(Problem::load) {
                match problem {
                    Ok(it) if statement.describes(&it) => {
                        return Ok(Some(Destination::Taken(it.into())));
                    }
                    Ok(_) => {}
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
            first_error.map_or(Ok(None), Err)
        };
        if let Some(taken) = workspace.current_package().and_then(|dir| described(dir).ok()?) {
            return Ok(taken);
        }
        let (mut free, mark) = (None, Digest::of((&address.page, &statement.title)));
        for name in [address.name.clone(), format!("{}-{:.4}", address.name, mark.to_string())] {
            let Some(dir) = workspace.member(&name) else {
                free = free.or(Some(name));
                continue;
            };
            if let Some(taken) = described(&dir)? {
                return Ok(taken);
            }
        }
        let name = free.with_context(|| format!("{} is another problem's name", address.name))?;
        Ok(Destination::Free(New::Package(name.parse()?)))
    }
}

/// Returns the solution's file.
pub fn create(
    workspace: &Workspace,
    new: &New,
    statement: Option<&Statement>,
    starters: &[Starter],
) -> Result<PathBuf> {
    let by_number = new.number().map(Address::from);
    let given = statement.and_then(|statement| statement.address.clone());
    // Another Baekjoon problem's page is a mistake, which storing it reports.
    let is_mistaken = |given: &Address| given.number().is_some() && by_number.is_some();
    let heading = Heading {
        address: given.filter(|given| !is_mistaken(given)).or(by_number.clone()),
        title: statement.and_then(|statement| statement.title.clone()),
    };
    let mut notes = Vec::new();
    let solution = scaffold::create(workspace, new, &heading, |source| {
        let problem = Problem::load(source.clone())?;
        let name = problem.selector();
        notes = match statement {
            Some(statement) => statement.store(problem)?,
            None if starters.contains(&Starter::Interactor) => Vec::new(),
            None => vec![format!(
                "no samples yet: `import {name} page.html` reads a saved page, `import {name} -` a pasted case"
            )],
        };
        let created = starters::add(workspace, source, starters)?;
        notes.extend(
            created
                .iter()
                .map(|file| format!("with {}", files::display_relative(file, source.home()))),
        );
        Ok(())
    })?;
    report::say(&format!("created {}", files::display_from_cwd(&solution)));
    import::show(&notes);
    Ok(solution)
}
