//! One input through the generator, the reference and the solution.

use super::programs::{Helper, Programs};
use crate::judge::protocol::{Launch, Run};
use crate::judge::runner::Runner;
use crate::judge::{ANSWER, INPUT, Judgement, OUTPUT, ROOM_TO_FAIL};
use crate::problem::cases::Case;
use crate::text;
use crate::toolchain::compile::Profile;
use anyhow::{Context, Result, anyhow, bail};
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

/// Files in the runner's folder: the choices to replay, and those that the generator made.
const CHOICES: &str = "choices";
const LOG: &str = "log";
/// Enough of a failing output to show.
const OUTPUT_KEPT: u64 = 64 << 10;

/// How far up their range the generator's sizes may go: 0 to 100, or [`Scale::LARGEST`].
#[derive(Clone, Copy, PartialEq)]
pub struct Scale(pub u32);

impl Scale {
    pub const LARGEST: Scale = Scale(101);

    /// From smallest to largest, over and over.
    pub fn ramp(run: u32) -> Self {
        Scale(run % Scale::LARGEST.0)
    }
}

/// How to make the generator print one particular input.
#[derive(Clone)]
pub enum InputRecipe {
    Seeded { seed: u64, scale: Scale },
    Replayed { choices: Vec<u64>, scale: Scale },
}

impl InputRecipe {
    pub fn scale(&self) -> Scale {
        let (InputRecipe::Seeded { scale, .. } | InputRecipe::Replayed { scale, .. }) = self;
        *scale
    }
}

/// One draw of the generator, counted from the low end of its range.
#[derive(Clone, Copy)]
pub struct Draw {
    pub value: u64,
    pub is_size: bool,
}

pub struct Failure {
    pub recipe: InputRecipe,
    /// It has no answer where the reference was not asked, or could not give one.
    pub case: Case,
    /// Only its start, if it is long.
    pub output: Vec<u8>,
    pub judged: Judgement,
    /// Which build `output` and `judged` are of.
    pub profile: Profile,
    /// The judge's build gets by, and only the checked one fails.
    pub needs_checks: bool,
}

/// The run of the judge's build, if all went well.
pub type Trial = Result<Run, Failure>;

pub struct TrialRunner<'a> {
    programs: &'a Programs,
    runner: Runner,
}

impl<'a> TrialRunner<'a> {
    pub fn start(programs: &'a Programs, cache_dir: &Path) -> Result<Self> {
        let runner = Runner::start(cache_dir)?;
        runner.write(CHOICES, b"")?;
        Ok(TrialRunner { programs, runner })
    }

    pub fn time_used(&self) -> Duration {
        self.runner.time_used
    }

    pub fn generate_with_choices(&mut self, recipe: &InputRecipe) -> Result<(String, Vec<Draw>)> {
        self.runner.remove(LOG);
        let input = self.run_generator(recipe, Some(self.runner.path(LOG).into()))?;
        let log = String::from_utf8(self.runner.read(LOG)?)?;
        let choices = log.lines().map(|line| {
            Some(Draw { value: line.get(1..)?.parse().ok()?, is_size: line.starts_with('s') })
        });
        Ok((input, choices.collect::<Option<_>>().context("the generator's log is damaged")?))
    }

    fn run_generator(&mut self, recipe: &InputRecipe, log: Option<OsString>) -> Result<String> {
        let first = match recipe {
            InputRecipe::Seeded { seed, .. } => seed.to_string(),
            InputRecipe::Replayed { choices, .. } => {
                let words: Vec<_> = choices.iter().map(u64::to_string).collect();
                self.runner.write(CHOICES, words.join(" ").as_bytes())?;
                "replay".to_owned()
            }
        };
        let args = [first.into(), recipe.scale().0.to_string().into()].into_iter().chain(log);
        self.run_helper(&self.programs.generator, args.collect(), CHOICES, OUTPUT)
    }

    /// What it printed, as `test` would read that from a file.
    fn run_helper(
        &mut self,
        helper: &Helper,
        args: Vec<OsString>,
        stdin: &str,
        stdout: &str,
    ) -> Result<String> {
        let limits = self.programs.contestant.limits.for_helpers();
        let launch = Launch::new(&helper.program.executable, limits).with_args(args);
        let run = self.runner.run(&launch, stdin, stdout)?;
        if !run.succeeded() {
            self.runner.ensure_room(ROOM_TO_FAIL)?;
            bail!(helper.complaint(&run));
        }
        let printed = text::decode(self.runner.read(stdout)?);
        Ok(text::with_plain_lines(
            printed.with_context(|| format!("{} printed what no case can hold", helper.name))?,
        ))
    }

    /// `None` if the problem has no reference.
    pub fn answer_for(&mut self, input: &str) -> Result<Option<String>> {
        self.runner.write(INPUT, input.as_bytes())?;
        let Some(reference) = &self.programs.reference else { return Ok(None) };
        self.run_helper(reference, Vec::new(), INPUT, ANSWER).map(Some).map_err(|error| {
            anyhow!("{error:#}\non this input of {} bytes:\n{:.300}", input.len(), input.trim_end())
        })
    }

    pub fn try_recipe(&mut self, recipe: InputRecipe) -> Result<Trial> {
        let input = self.run_generator(&recipe, None)?;
        self.try_input(recipe, input)
    }

    pub fn try_input(&mut self, recipe: InputRecipe, input: String) -> Result<Trial> {
        // The reference may be far too slow for the largest inputs.
        let answer = match recipe.scale() {
            Scale::LARGEST => self.runner.write(INPUT, input.as_bytes()).map(|()| None)?,
            _ => self.answer_for(&input)?,
        };
        let Programs { contestant, checked, .. } = self.programs;
        let judged = contestant.judge(&mut self.runner, &contestant.launch(), answer.as_deref())?;
        let passes = !judged.verdict.is_failure();
        let output = if passes { Vec::new() } else { self.output()? };
        let case = Case::new(input, answer);
        // An overflow is a fault in itself, and the best explanation of a wrong answer.
        if passes || judged.run.succeeded() {
            let launch = Launch::new(&checked.executable, contestant.limits.for_helpers());
            let judged = contestant.judge(&mut self.runner, &launch, None)?;
            if judged.run.panicked() {
                let (output, profile) = (self.output()?, Profile::Checked);
                let failure =
                    Failure { recipe, case, output, judged, profile, needs_checks: passes };
                return Ok(Err(failure));
            }
        }
        if passes {
            return Ok(Ok(judged.run));
        }
        let profile = Profile::Judge;
        Ok(Err(Failure { recipe, case, output, judged, profile, needs_checks: false }))
    }

    fn output(&self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        std::fs::File::open(self.runner.path(OUTPUT))?.take(OUTPUT_KEPT).read_to_end(&mut start)?;
        Ok(start)
    }
}
