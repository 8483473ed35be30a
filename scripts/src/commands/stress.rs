use super::Outcome;
use super::choice::ProblemArgs;
use crate::builder::Builder;
use crate::files;
use crate::problem::Problem;
use crate::problem::cases::{Saved, Store};
use crate::report::{self, verdicts};
use crate::stress::{Failure, Programs, Search, Shrunk};
use crate::terminal::Step;
use crate::toolchain::compile::Profile;
use anyhow::{Context, Result};

const CASE_NAME: &str = "stress";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: ProblemArgs,
    /// How many inputs to compare on
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Repeat an earlier search; random by default
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (workspace, problem) = args.choice.open()?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    report::print(&verdicts::heading(&problem));
    let compiling = Step::start("compiling");
    let programs = match Programs::build(&Builder::new(&workspace)?, &problem) {
        Ok(programs) => programs,
        Err(error) => return Outcome::of_failed_build(error),
    };
    drop(compiling);
    report::warn_about(&programs.contestant.solution);

    let search = Search { programs: &programs, cache_dir: &workspace.cache_dir, seed };
    let found = find(&search, args.runs).with_context(|| format!("with --seed {seed}"))?;
    let Some(failure) = found else { return Ok(Outcome::Success) };
    shrink_and_save(&search, &problem, failure)?;
    Ok(Outcome::SolutionFailed)
}

fn find(search: &Search, runs: u32) -> Result<Option<Failure>> {
    let say = |finding: &str| report::say(&format!("  {finding} (--seed {})", search.seed));
    if let Some((run, failure)) = search.compare(runs, super::cores())? {
        say(&format!("run {} of {runs} fails", run + 1));
        return Ok(Some(failure));
    }
    say(&match search.programs.reference {
        Some(_) => format!("{runs} inputs agree with the reference"),
        None => format!("{runs} inputs satisfy the interactor"),
    });
    let found = search.test_limits(runs)?;
    match &found {
        Ok(highest) => report::say(&format!(
            "  the largest inputs are within the limits: {}",
            verdicts::usage(highest.cpu, highest.memory)
        )),
        Err(_) => say("an input of the largest size fails"),
    }
    Ok(found.err())
}

/// Shows and saves the failure first as it is, so that Ctrl-C loses nothing.
fn shrink_and_save(search: &Search, problem: &Problem, failure: Failure) -> Result<()> {
    show(&failure, search.programs, false);
    let mut store = Store::open(problem.samples_dir())?;
    let saved = store.save(CASE_NAME, &failure.case)?;
    say_where(&saved, &failure);
    report::say("  shrinking; Ctrl-C keeps the case as it is");

    let original = failure.case.input.len();
    let Shrunk { failure, was_replayable, fails_again } = search.shrink(failure)?;
    if !was_replayable {
        report::warn(
            "the input cannot be shrunk: the generator must draw everything from one `Random::from_args()`",
        );
    }
    report::say(&match failure.case.input.len() {
        len if len < original => format!("  shrunk from {original} to {len} bytes"),
        _ => "  found no shorter input".to_owned(),
    });
    show(&failure, search.programs, true);
    report::print(&verdicts::tolerance_hint(&failure.judged, problem));
    let saved = match saved {
        Saved::New(file) => store.supersede(file, &failure.case)?,
        Saved::Present(_) => store.save(CASE_NAME, &failure.case)?,
    };
    say_where(&saved, &failure);
    if !fails_again {
        report::say("  it passed on a second try, so it is close to a limit or depends on chance");
    }
    Ok(())
}

fn show(failure: &Failure, programs: &Programs, is_final: bool) {
    let Failure { case, judged, .. } = failure;
    let mut text = verdicts::case_line("counterexample", judged);
    if is_final {
        text.append(verdicts::excerpt("input", &case.input));
        if let Some(answer) = &case.answer {
            text.append(verdicts::excerpt("reference", answer));
        }
        if judged.transcript.is_none() {
            text.append(verdicts::excerpt("solution", &failure.output));
        }
    }
    let program = match failure.profile {
        Profile::Judge => &programs.contestant.solution,
        Profile::Checked => &programs.checked,
    };
    text.append(verdicts::explanation(judged, &program.bundle));
    report::print(&text);
}

fn say_where(saved: &Saved, failure: &Failure) {
    let alone = if failure.case.answer.is_none() { ", without an answer" } else { "" };
    report::say(&match saved {
        Saved::New(file) => format!("  saved as {}{alone}", files::display_from_cwd(file)),
        Saved::Present(file) => format!("  this case is {} already", files::display_from_cwd(file)),
    });
    if failure.needs_checks {
        report::say("  it fails only with overflow checks, so it needs `test --checked`");
    } else if failure.profile == Profile::Checked {
        report::say("  overflow checks were on; `test --checked` has them too");
    }
}
