//! Prepares a submission. The judge bans automated ones, so the user presses the button.

use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::problem::cases;
use crate::report::verdicts;
use crate::testing::hazards;
use crate::testing::tester::{Standing, Tester};
use crate::toolchain::compile::Profile;
use crate::{desktop, files, report};
use anyhow::{Result, bail, ensure};

const FORCE: &str = "`submit --force` goes on anyway";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// Go on past failed or missing cases, as for a problem with several right answers
    #[arg(long)]
    force: bool,
    /// Print the submit page's address instead of opening it
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    report::print(&verdicts::heading(&problem));
    let (dir, mut warnings) = (problem.samples_dir(), Vec::new());
    let cases = cases::find(&dir, &mut warnings)?;
    warnings.iter().for_each(|warning| report::warn(warning));
    ensure!(args.force || !cases.is_empty(), "{}; {FORCE}", cases::none_in(&dir));

    let builder = &Builder::new(&workspace)?.thorough();
    let tester = Tester { builder, profile: Profile::Judge, is_verbose: false, machine: None };
    let Some(mut tested) = tester.test(&problem, cases, &mut |text| report::print(&text))? else {
        report::say("nothing to submit: the solution does not compile");
        return Ok(Outcome::SolutionFailed);
    };
    match (tested.standing(), args.force) {
        (Standing::Passed, _) => {}
        (Standing::Failed, true) => report::warn("the tests fail; going on, as --force asks"),
        (Standing::NotChecked, true) => {
            report::warn("no answer was checked; going on, as --force asks");
        }
        (Standing::Failed, false) => {
            report::say(&format!("nothing to submit: the tests fail; {FORCE}"));
            return Ok(Outcome::SolutionFailed);
        }
        (Standing::NotChecked, false) => bail!("nothing to submit: no answer was checked; {FORCE}"),
    }
    hazards::warn_about_cases(builder, &mut tested)?;
    let bundle = &tested.contestant.solution.bundle;
    hazards::warn_about_firewall(bundle, problem.site().blocked_text);

    let file = workspace.cache_dir.join("submit").join(format!("{}.rs", problem.name));
    files::replace(&file, bundle.text())?;
    report::say(&format!(
        "wrote {} ({} bytes)",
        files::display_from_cwd(&file),
        bundle.text().len()
    ));
    report::say(match desktop::copy(&file) {
        true => "copied it to the clipboard",
        false => "found no clipboard, so copy it from that file",
    });
    report::say(&match problem.submit_url() {
        Some(url) if !args.no_open && desktop::open(url) => format!("opened {url}"),
        Some(url) => format!("open {url}"),
        None => format!("{} has no problem number, so open the submit page yourself", problem.name),
    });
    report::say(&format!("pick the language Rust {}, paste, and press the button", bundle.edition));
    Ok(Outcome::Success)
}
