//! `submit` prepares a submission. The judge bans automated ones, so the user presses the button.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::report::verdicts;
use crate::stress::{self, StressResult};
use crate::testing::submission::{self, Checked, OnFailure};
use crate::{desktop, files, report};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// Go on past failed or missing cases, and past what the judge is expected to reject
    #[arg(long)]
    force: bool,
    /// Print the submit page's address instead of opening it
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    report::print(&verdicts::heading(&problem));
    let on_failure = if args.force { OnFailure::GoOn } else { OnFailure::Stop };
    let builder = Builder::new(&workspace)?.for_submission();
    let Some(Checked { built, has_failed_case }) =
        submission::check(&builder, &problem, on_failure)?
    else {
        return Ok(Outcome::SolutionFailed);
    };
    // After a failed case, the largest inputs would only take time to show the same again.
    if !has_failed_case
        && stress::try_largest_inputs(&builder, &problem, &built) == StressResult::Counterexample
        && on_failure.stops_at("one of the largest inputs fails")
    {
        return Ok(Outcome::SolutionFailed);
    }

    let bundle = &built.solution.bundle;
    let file = submission::write(&workspace, &problem, bundle)?;
    let size = bundle.text().len();
    report::say(&format!("wrote {} ({size} bytes)", files::display_from_cwd(&file)));
    if desktop::copy(&file) {
        report::say("copied it to the clipboard");
    } else {
        report::say("found no clipboard, so copy it from that file");
    }
    report::say(&match problem.submit_url() {
        Some(url) if !args.no_open && desktop::open(url) => format!("opened {url}"),
        Some(url) => format!("open {url}"),
        None => format!("{} has no problem number, so open the submit page yourself", problem.name),
    });
    let language = match problem.site().language(bundle.edition.as_str()) {
        Some(language) => language.name.to_owned(),
        None => format!("Rust {}", bundle.edition),
    };
    report::say(&format!("pick the language {language}, paste, and press the button"));
    Ok(Outcome::Success)
}
