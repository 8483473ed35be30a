use super::Outcome;
use super::choice::ProblemListArgs;
use crate::builder::Builder;
use crate::problem::{Problem, Source, cases};
use crate::report::{self, Text, verdicts};
use crate::terminal::Step;
use crate::testing::tester::{Standing, Tester};
use crate::toolchain::compile::Profile;
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{RwLock, mpsc};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub choices: ProblemListArgs,
    /// Run only this case: its name, or the path of its .in file; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    only: Vec<PathBuf>,
    /// Take the cases from this folder instead of samples/
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Compile with overflow checks and debug assertions
    #[arg(long)]
    checked: bool,
    /// Show all of standard error, and a backtrace after a panic
    #[arg(short, long)]
    verbose: bool,
    /// Only compile a problem that has no cases, instead of failing
    #[arg(long)]
    allow_no_cases: bool,
    /// Run again whenever the problem, its cases or its libraries change
    #[arg(long)]
    pub watch: bool,
}

/// Adds to `files` the sources that were read, and the cases that were named by their path.
pub fn run(args: &Args, files: &mut Vec<PathBuf>) -> Result<Outcome> {
    files.extend(args.only.iter().flat_map(|input| cases::files_of(input)));
    let (workspace, chosen) = args.choices.open()?;
    ensure!(args.cases.is_none() || chosen.len() == 1, "--cases needs exactly one problem");
    ensure!(args.only.is_empty() || chosen.len() == 1, "--case needs exactly one problem");
    let builder = Builder::new(&workspace)?;
    let profile = if args.checked { Profile::Checked } else { Profile::Judge };
    let tester = Tester { builder: &builder, profile, is_verbose: args.verbose, machine: None };
    let outcome = match &chosen[..] {
        [source] => test_one(args, tester, source, &mut |text| report::print(&text)).map(outcome),
        _ => Ok(test_many(args, tester, &chosen)),
    };
    files.extend(builder.files_read());
    outcome
}

fn outcome(standing: Standing) -> Outcome {
    if standing == Standing::Failed { Outcome::SolutionFailed } else { Outcome::Success }
}

/// Gives [`Standing::NotChecked`] only where that is allowed.
fn test_one(
    args: &Args,
    tester: Tester,
    source: &Source,
    print: &mut dyn FnMut(Text),
) -> Result<Standing> {
    let problem = Problem::load(source.clone())?;
    print(verdicts::heading(&problem));
    let dir = args.cases.clone().unwrap_or_else(|| problem.samples_dir());
    let mut warnings = Vec::new();
    let cases = match &args.only[..] {
        // A folder that the user has named must at least exist.
        [] if args.allow_no_cases && args.cases.as_ref().is_none_or(|dir| dir.is_dir()) => {
            cases::find(&dir, &mut warnings)
        }
        [] => cases::list(&dir, &mut warnings),
        names => cases::choose(&dir, names),
    };
    warnings.iter().for_each(|warning| report::warn(warning));
    let tested = tester.test(&problem, cases?, print)?;
    match tested.map_or(Standing::Failed, |tested| tested.standing()) {
        Standing::NotChecked if !args.allow_no_cases => {
            bail!("no answer was checked, so this is not a pass: add NAME.out beside NAME.in")
        }
        standing => Ok(standing),
    }
}

/// Goes on past a problem that fails.
fn test_many(args: &Args, tester: Tester, chosen: &[Source]) -> Outcome {
    let (mut worst, mut failed, mut not_checked) = (Outcome::Success, Vec::new(), Vec::new());
    let mut record = |source: &Source, result: Result<Standing>| {
        let name = source.name();
        not_checked.extend(matches!(result, Ok(Standing::NotChecked)).then(|| name.clone()));
        let outcome =
            result.map_or_else(|error| Outcome::reported(&error.context(name.clone())), outcome);
        failed.extend((outcome != Outcome::Success).then_some(name));
        worst = worst.max(outcome);
    };
    if args.verbose {
        // There is no telling how much a problem prints, so it cannot wait in memory for its turn.
        for source in chosen {
            record(source, test_one(args, tester, source, &mut |text| report::print(&text)));
        }
    } else {
        side_by_side(args, tester, chosen, record);
    }
    report::print(&report::totals::problems(chosen.len(), &failed, &not_checked));
    worst
}

/// Uses every core, but prints and records in order.
fn side_by_side(
    args: &Args,
    tester: Tester,
    chosen: &[Source],
    mut record: impl FnMut(&Source, Result<Standing>),
) {
    let (machine, next) = (RwLock::new(()), AtomicUsize::new(0));
    let tester = Tester { machine: Some(&machine), ..tester };
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        for _ in 0..super::cores().min(chosen.len()) {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in claims.take_while(|&index| index < chosen.len()) {
                    let mut text = Text::default();
                    let result =
                        test_one(args, tester, &chosen[index], &mut |more| text.append(more));
                    let _ = sender.send((index, (text, result)));
                }
            });
        }
        drop(sender);
        let progress = |done: usize| format!("{done} of {} problems done", chosen.len());
        let (step, mut waiting, mut shown) = (Step::start(progress(0)), BTreeMap::new(), 0);
        for (index, done) in finished {
            waiting.insert(index, done);
            while let Some((text, result)) = waiting.remove(&shown) {
                report::print(&text);
                record(&chosen[shown], result);
                shown += 1;
            }
            step.update(progress(shown + waiting.len()));
        }
    });
}
