//! Takes one input through the generator, the reference and the solution.

use super::complaint::{complaint, quoted_input};
use super::programs::Programs;
use super::recipe::{self, Draw, InputRecipe, Randomness};
use super::reference::{Reference, References};
use crate::helper::{Helper, HelperFile};
use crate::judge::protocol::{Launch, Run};
use crate::judge::runner::Runner;
use crate::judge::{ANSWER, INPUT, Judgement, Limits, OUTPUT, ROOM_TO_FAIL, Verdict};
use crate::problem::cases::Case;
use crate::text;
use crate::toolchain::compile::Profile;
use anyhow::{Context, Result, anyhow, ensure};
use std::ffi::OsString;
use std::io::Read;
use std::sync::OnceLock;
use std::time::Duration;

/// This file in the runner's folder holds the choices that a generator is to replay.
const CHOICES: &str = "choices";
/// A generator writes the choices that it made to this file.
const LOG: &str = "log";
/// This many bytes of a failing output are enough to show it.
const OUTPUT_KEPT: u64 = 64 << 10;

pub enum Trial {
    /// The judgement is of the judge's build.
    Passed(Box<Judgement>),
    Failed(Box<Failure>),
}

pub struct Failure {
    /// It has no answer if the reference was not asked, or could not give one.
    pub case: Case,
    /// Only the start of a long output is kept.
    pub output: Vec<u8>,
    pub judged: Judgement,
    /// `output` and `judged` come from the build with this profile.
    pub profile: Profile,
    /// This is the verdict of the judge's build.
    pub plain_verdict: Verdict,
}

impl Failure {
    /// Says whether the judge's build passes, and only the checked build fails.
    pub fn needs_checks(&self) -> bool {
        !self.plain_verdict.is_failure()
    }

    pub fn is_over_limit(&self) -> bool {
        matches!(self.plain_verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
    }
}

/// Says what an overflow means that has not led to a wrong answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Fails,
    Warns,
}

pub enum TrialError {
    /// The reference gave no answer, or one that cannot be trusted. Another reference might.
    Reference(anyhow::Error),
    Other(anyhow::Error),
}

impl From<anyhow::Error> for TrialError {
    fn from(error: anyhow::Error) -> Self {
        TrialError::Other(error)
    }
}

pub enum Legality {
    Legal,
    Illegal { complaint: String },
}

/// Holds what all trials with one reference share.
pub struct Trials<'a> {
    pub programs: &'a Programs<'a>,
    pub reference: Option<&'a Reference>,
    /// `reference` is one of these files, and the others can confirm its answers.
    pub candidates: &'a [HelperFile],
    pub references: &'a References<'a>,
    pub limits: Limits,
    pub overflow: Overflow,
    /// This is the first overflow that did no harm, where that does not count as a failure.
    pub harmless_overflow: OnceLock<Box<Failure>>,
}

impl Trials<'_> {
    pub fn start_runner(&self) -> Result<TrialRunner<'_>> {
        let runner = Runner::start(self.programs.cache_dir())?;
        runner.write(CHOICES, b"")?;
        Ok(TrialRunner { trials: self, runner })
    }

    fn is_failure(&self, judged: &Judgement) -> bool {
        judged.verdict.is_failure() && !self.reference.is_some_and(|one| one.forgives(judged))
    }
}

/// Removes the spaces at the end of each line, and the empty lines at the end of the text.
pub fn without_trailing_space(input: &str) -> String {
    let mut tidy = String::new();
    for line in input.trim_end().lines() {
        tidy.push_str(line.trim_end());
        tidy.push('\n');
    }
    tidy
}

/// Runs trials one at a time.
pub struct TrialRunner<'a> {
    trials: &'a Trials<'a>,
    runner: Runner,
}

impl TrialRunner<'_> {
    /// Returns the time that all of its programs have used so far.
    pub fn time_used(&self) -> Duration {
        self.runner.time_used
    }

    pub fn generate(&mut self, recipe: &InputRecipe) -> Result<String> {
        let args = self.generator_args(recipe)?;
        self.print_input(&self.trials.programs.generators[recipe.generator], args)
    }

    /// Also returns the choices that the generator made. It fails if the generator keeps no log.
    pub fn generate_with_draws(&mut self, recipe: &InputRecipe) -> Result<(String, Vec<Draw>)> {
        self.runner.remove(LOG);
        let mut args = self.generator_args(recipe)?;
        args.push(self.runner.path(LOG).into());
        let input = self.print_input(&self.trials.programs.generators[recipe.generator], args)?;
        let log = String::from_utf8(self.runner.read(LOG)?)?;
        Ok((input, recipe::parse_log(&log).context("the generator's log is damaged")?))
    }

    fn generator_args(&self, recipe: &InputRecipe) -> Result<Vec<OsString>> {
        let mut args = Vec::new();
        match &recipe.randomness {
            Randomness::Seed(seed) => args.push(seed.to_string().into()),
            Randomness::Choices(choices) => {
                let words: Vec<_> = choices.iter().map(u64::to_string).collect();
                self.runner.write(CHOICES, words.join(" ").as_bytes())?;
                args.push("replay".into());
            }
        }
        if recipe::takes_scale(&self.trials.programs.generators[recipe.generator].file) {
            args.push(recipe.scale.0.to_string().into());
        }
        Ok(args)
    }

    pub fn print_input(&mut self, generator: &Helper, args: Vec<OsString>) -> Result<String> {
        let run = self.runner.run(&generator.launch_with(args), CHOICES, OUTPUT)?;
        self.printed_text(generator, &run, OUTPUT)
    }

    /// Returns `None` if there is no reference.
    pub fn ask_reference(&mut self, input: &str) -> Result<Option<String>, TrialError> {
        let Some(Reference { helper, .. }) = self.trials.reference else { return Ok(None) };
        self.runner.write(INPUT, input.as_bytes())?;
        let run = self.runner.run(&helper.launch(), INPUT, ANSWER)?;
        match self.printed_text(helper, &run, ANSWER) {
            Ok(answer) => Ok(Some(answer)),
            Err(error) => Err(TrialError::Reference(anyhow!("{error:#}\n{}", quoted_input(input)))),
        }
    }

    /// Returns what a helper printed, as `test` would read it from a case's file.
    fn printed_text(&self, helper: &Helper, run: &Run, stdout: &str) -> Result<String> {
        if !run.succeeded() {
            self.runner.ensure_room(ROOM_TO_FAIL)?;
            return Err(anyhow!(complaint(helper, run)));
        }
        text::case_text(&self.runner.read(stdout)?)
            .with_context(|| format!("{} printed what no case can hold", helper.file))
    }

    /// A testlib validator rejects a space at the end of a line, which many generators print and
    /// much published data has. This lets such an input pass.
    pub fn validate_leniently(&mut self, validator: &Helper, input: &str) -> Result<Legality> {
        let legality = self.validate(validator, input)?;
        let tidy = without_trailing_space(input);
        if matches!(legality, Legality::Legal) || tidy == input {
            return Ok(legality);
        }
        self.validate(validator, &tidy)
    }

    pub fn run_validator(&mut self, validator: &Helper, input: &str) -> Result<Run> {
        self.runner.write(INPUT, input.as_bytes())?;
        self.runner.run(&validator.launch(), INPUT, OUTPUT)
    }

    pub fn validate(&mut self, validator: &Helper, input: &str) -> Result<Legality> {
        let run = self.run_validator(validator, input)?;
        ensure!(run.exceeded.is_none(), "{}\n{}", complaint(validator, &run), quoted_input(input));
        if run.succeeded() {
            return Ok(Legality::Legal);
        }
        Ok(Legality::Illegal { complaint: complaint(validator, &run) })
    }

    /// Judges the solution on a case, within the problem's limits.
    pub fn judge(&mut self, case: &Case) -> Result<Trial> {
        match self.judge_plain_build(case, self.trials.limits)? {
            Trial::Passed(judged) => self.check_for_overflow(case, judged),
            failed => Ok(failed),
        }
    }

    /// A second run of a large case takes long, so overflows are looked for only if no answer shows them.
    pub fn judge_large(&mut self, case: &Case, limits: Limits) -> Result<Trial> {
        match self.judge_plain_build(case, limits)? {
            Trial::Passed(judged) if judged.verdict == Verdict::Unchecked => {
                self.check_for_overflow(case, judged)
            }
            trial => Ok(trial),
        }
    }

    /// Runs the solution only to measure it.
    pub fn run_solution(&mut self, input: &str, limits: Limits) -> Result<Run> {
        let built = self.trials.programs.built;
        self.runner.write(INPUT, input.as_bytes())?;
        Ok(built.judge(&mut self.runner, &Launch { limits, ..built.launch() }, None)?.run)
    }

    fn judge_plain_build(&mut self, case: &Case, limits: Limits) -> Result<Trial> {
        let built = self.trials.programs.built;
        self.runner.write(INPUT, case.input.as_bytes())?;
        let launch = Launch { limits, ..built.launch() };
        let judged = built.judge(&mut self.runner, &launch, case.answer.as_deref())?;
        if !self.trials.is_failure(&judged) {
            return Ok(Trial::Passed(Box::new(judged)));
        }
        let plain_verdict = judged.verdict;
        let output = self.output()?;
        // An overflow is the best explanation of a wrong answer.
        if judged.run.succeeded()
            && let Some(failure) = self.panic_of_checked_build(case, plain_verdict)?
        {
            return Ok(Trial::Failed(failure));
        }
        let failure =
            Failure { case: case.clone(), output, judged, profile: Profile::Judge, plain_verdict };
        Ok(Trial::Failed(Box::new(failure)))
    }

    /// Runs the checked build on a case that the judge's build has passed.
    fn check_for_overflow(&mut self, case: &Case, passed: Box<Judgement>) -> Result<Trial> {
        if self.trials.harmless_overflow.get().is_none()
            && let Some(failure) = self.panic_of_checked_build(case, Verdict::Unchecked)?
        {
            if self.trials.overflow == Overflow::Fails {
                return Ok(Trial::Failed(failure));
            }
            self.trials.harmless_overflow.get_or_init(|| failure);
        }
        Ok(Trial::Passed(passed))
    }

    fn panic_of_checked_build(
        &mut self,
        case: &Case,
        plain_verdict: Verdict,
    ) -> Result<Option<Box<Failure>>> {
        let Programs { built, checked, .. } = self.trials.programs;
        let launch = Launch::new(checked, self.trials.limits.for_helpers());
        let judged = built.judge(&mut self.runner, &launch, None)?;
        if !judged.run.panicked() {
            return Ok(None);
        }
        let output = self.output()?;
        let profile = Profile::Checked;
        Ok(Some(Box::new(Failure { case: case.clone(), output, judged, profile, plain_verdict })))
    }

    fn output(&self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        std::fs::File::open(self.runner.path(OUTPUT))?.take(OUTPUT_KEPT).read_to_end(&mut start)?;
        Ok(start)
    }
}
