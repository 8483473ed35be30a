//! Takes one input through the generator, the reference and the solution.

use super::programs::Programs;
use super::recipe::{self, Draw, InputRecipe, Randomness};
use super::reference::Reference;
use crate::helper::Helper;
use crate::judge::protocol::{Launch, Run};
use crate::judge::runner::Runner;
use crate::judge::{ANSWER, Evidence, INPUT, Judgement, Limits, OUTPUT, ROOM_TO_FAIL, Verdict};
use crate::problem::cases::Case;
use crate::report::streams;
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
    /// This is true if the judge's build passes, and only the checked build fails.
    pub needs_checks: bool,
}

pub enum TrialError {
    /// The reference gave no answer. Another reference might.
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
    pub reference: Option<Reference>,
    pub limits: Limits,
    /// This is the first overflow that did no harm, where that does not count as a failure.
    pub harmless_overflow: OnceLock<Box<Failure>>,
}

impl Trials<'_> {
    pub fn start_runner(&self) -> Result<TrialRunner<'_>> {
        let runner = Runner::start(&self.programs.helpers.builder.workspace.cache_dir)?;
        runner.write(CHOICES, b"")?;
        Ok(TrialRunner { trials: self, runner })
    }

    fn is_failure(&self, judged: &Judgement) -> bool {
        let ignores_layout = self.reference.as_ref().is_some_and(|one| one.has_other_layout);
        judged.verdict.is_failure() && !(ignores_layout && differs_in_layout_only(judged))
    }

    fn is_harmless_overflow_a_failure(&self) -> bool {
        self.reference.as_ref().is_none_or(Reference::is_own)
    }
}

pub fn differs_in_layout_only(judged: &Judgement) -> bool {
    judged.verdict == Verdict::PresentationError
        && matches!(judged.evidence, Evidence::Difference(_))
}

/// Says how a helper's run ended, with the end of its standard error.
pub fn complaint(helper: &Helper, run: &Run) -> String {
    let stderr = streams::helper_stderr_tail(&run.stderr, helper);
    format!("{} {}\n{stderr}", helper.file, run.ending()).trim_end().to_owned()
}

/// Shows the start of an input at the end of an error message.
pub fn quoted_input(input: &str) -> String {
    format!("on this input of {} bytes:\n{:.300}", input.len(), input.trim_end())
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
        let Some(Reference { helper, .. }) = &self.trials.reference else { return Ok(None) };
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

    pub fn validate(&mut self, validator: &Helper, input: &str) -> Result<Legality> {
        self.runner.write(INPUT, input.as_bytes())?;
        let run = self.runner.run(&validator.launch(), INPUT, OUTPUT)?;
        ensure!(run.exceeded.is_none(), "{}\n{}", complaint(validator, &run), quoted_input(input));
        if run.succeeded() {
            return Ok(Legality::Legal);
        }
        Ok(Legality::Illegal { complaint: complaint(validator, &run) })
    }

    /// Judges the solution on a case, within the problem's limits.
    pub fn judge(&mut self, case: Case) -> Result<Trial> {
        self.judge_within(case, self.trials.limits)
    }

    pub fn judge_within(&mut self, case: Case, limits: Limits) -> Result<Trial> {
        let built = &self.trials.programs.built;
        self.runner.write(INPUT, case.input.as_bytes())?;
        let launch = Launch { limits, ..built.launch() };
        let judged = built.judge(&mut self.runner, &launch, case.answer.as_deref())?;
        if !self.trials.is_failure(&judged) {
            return self.check_for_overflow(case, judged);
        }
        let output = self.output()?;
        let mut failure =
            Failure { case, output, judged, profile: Profile::Judge, needs_checks: false };
        // An overflow is the best explanation of a wrong answer.
        if failure.judged.run.succeeded()
            && let Some(panic) = self.panic_of_checked_build()?
        {
            failure.output = self.output()?;
            failure.judged = panic;
            failure.profile = Profile::Checked;
        }
        Ok(Trial::Failed(Box::new(failure)))
    }

    /// Runs the checked build on a case that the judge's build has passed.
    fn check_for_overflow(&mut self, case: Case, passed: Judgement) -> Result<Trial> {
        if self.trials.harmless_overflow.get().is_none()
            && let Some(judged) = self.panic_of_checked_build()?
        {
            let output = self.output()?;
            let failure =
                Failure { case, output, judged, profile: Profile::Checked, needs_checks: true };
            if self.trials.is_harmless_overflow_a_failure() {
                return Ok(Trial::Failed(Box::new(failure)));
            }
            self.trials.harmless_overflow.get_or_init(|| Box::new(failure));
        }
        Ok(Trial::Passed(Box::new(passed)))
    }

    fn panic_of_checked_build(&mut self) -> Result<Option<Judgement>> {
        let Programs { built, checked, .. } = self.trials.programs;
        let launch = Launch::new(&checked.executable, self.trials.limits.for_helpers());
        let judged = built.judge(&mut self.runner, &launch, None)?;
        Ok(Some(judged).filter(|judged| judged.run.panicked()))
    }

    fn output(&self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        std::fs::File::open(self.runner.path(OUTPUT))?.take(OUTPUT_KEPT).read_to_end(&mut start)?;
        Ok(start)
    }
}
