//! Lists the workspace's problems. It reads their settings and builds nothing.

use super::Outcome;
use crate::builder::output_file;
use crate::problem::{Address, Problem, Source, Workspace, cases};
use crate::report::front_page;
use crate::report::problem_list::{self, ListedProblem};
use crate::{files, report, text};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Show only the problems with a tag that holds this text
    #[arg(long, value_name = "TEXT")]
    tag: Option<String>,
    /// Write a page for GitHub, with links and counts by tier
    #[arg(long)]
    markdown: bool,
    /// Write to this file, which must be new or an earlier list; your text around a front page stays
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::find(None)?;
    let mut outcome = Outcome::Success;
    let mut problems = Vec::new();
    for chosen in workspace.all_problems()? {
        match read_problem(chosen.source) {
            Ok(problem) => problems.push(problem),
            Err(error) => outcome = Outcome::reported(&error),
        }
    }
    problems.sort_by_cached_key(|problem| cases::natural_key(&problem.label));
    if let Some(tag) = &args.tag {
        problems.retain(|problem| has_tag(problem, tag));
        if problems.is_empty() {
            report::warn(&format!("no problem has a tag that holds `{tag}`"));
        }
    }
    let Some(file) = &args.output else {
        report::emit(render(args, &problems, Path::new("."))?.as_bytes())?;
        return Ok(outcome);
    };
    let shown = files::display_from_cwd(file);
    ensure!(outcome == Outcome::Success, "{shown} was not written, as it would lack a problem");
    write_list(args, &problems, &std::path::absolute(file)?, &workspace.cache_dir)?;
    report::say(&format!("wrote {shown}"));
    Ok(outcome)
}

fn read_problem(source: Source) -> Result<ListedProblem> {
    let problem = Problem::load(source)?;
    report::warn_all(&problem.warnings);
    let case_count = cases::all_in(&problem.samples_dir())?.len();
    let Problem { name, source, settings, .. } = problem;
    let number = settings.address.as_ref().and_then(Address::number);
    Ok(ListedProblem {
        label: number.map_or(name, |number| number.to_string()),
        title: settings.title,
        tier: settings.tier,
        tags: settings.tags,
        case_count,
        page: settings.address.map(|address| address.page),
        solution: source.file,
    })
}

fn has_tag(problem: &ListedProblem, wanted: &str) -> bool {
    let wanted = wanted.to_lowercase();
    problem.tags.iter().any(|tag| tag.to_lowercase().contains(&wanted))
}

/// Links start at `dir`, which must exist.
fn render(args: &Args, problems: &[ListedProblem], dir: &Path) -> Result<String> {
    if args.markdown {
        Ok(front_page::markdown(problems, &files::absolute(dir)?))
    } else {
        Ok(problem_list::table(problems))
    }
}

/// Writes the list to `file`, which must be absolute.
fn write_list(
    args: &Args,
    problems: &[ListedProblem],
    file: &Path,
    cache_dir: &Path,
) -> Result<()> {
    let dir = file.parent().unwrap_or(file);
    files::create_dir(dir)?;
    let list = render(args, problems, dir)?;
    if args.markdown
        && file.is_file()
        && let Ok(old_page) = text::read(file)
        && let Some(new_page) = front_page::with_new_list(&old_page, &list)
    {
        return files::replace(file, new_page);
    }
    output_file::write(&list, file, cache_dir)
}
