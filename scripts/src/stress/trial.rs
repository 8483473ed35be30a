//! One input through the generator, the reference and the solution.

use crate::builder::{Builder, Program};
use crate::contestant::Contestant;
use crate::judge::compile::Flavour;
use crate::judge::runner::{Run, Runner};
use crate::judge::{ANSWER, INPUT, Judgement, OUTPUT, Verdict};
use crate::problem::Problem;
use crate::report::verdicts;
use anyhow::{Context, Result, anyhow, ensure};
use std::io::Read;
use std::path::Path;

const GENERATOR: &str = "stress/generate.rs";
const REFERENCE: &str = "stress/naive.rs";
/// Files in the runner's folder: the choices to replay, and those that the generator made.
const CHOICES: &str = "choices";
const LOG: &str = "log";
/// Enough of a failing output to show.
const OUTPUT_KEPT: u64 = 64 << 10;

pub struct Programs {
    pub checked: Contestant,
    /// As the judge compiles it, for time and memory.
    pub plain: Contestant,
    reference: Program,
    generator: Program,
}

impl Programs {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Self> {
        for (title, file) in [("generator", GENERATOR), ("reference", REFERENCE)] {
            let path = problem.dir.join(file);
            let hint = problem
                .number()
                .map_or(String::new(), |number| format!("; `new {number} --stress` adds one"));
            ensure!(
                path.is_file(),
                "the {title} {} is missing{hint}",
                builder.workspace.shown(&path)
            );
        }
        std::thread::scope(|scope| {
            let helper =
                |title, file| scope.spawn(move || builder.helper(problem, title, Path::new(file)));
            let (generator, reference) =
                (helper("generator", GENERATOR), helper("reference", REFERENCE));
            let plain = scope.spawn(|| Contestant::build(builder, problem, Flavour::Judge));
            let checked = Contestant::build(builder, problem, Flavour::Checked);
            let crashed = |_| anyhow!("a build crashed");
            Ok(Programs {
                plain: plain.join().map_err(crashed)??,
                checked: checked?,
                generator: generator.join().map_err(crashed)??,
                reference: reference.join().map_err(crashed)??,
            })
        })
    }
}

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
pub enum Recipe {
    Seeded { seed: u64, scale: Scale },
    Replayed { choices: Vec<u64>, scale: Scale },
}

impl Recipe {
    pub fn scale(&self) -> Scale {
        let (Recipe::Seeded { scale, .. } | Recipe::Replayed { scale, .. }) = self;
        *scale
    }
}

/// One draw of the generator, counted from the low end of its range.
#[derive(Clone, Copy)]
pub struct Choice {
    pub value: u64,
    pub is_size: bool,
}

pub struct Failure {
    pub recipe: Recipe,
    pub input: Vec<u8>,
    /// `None` where the reference was not asked, or could not answer.
    pub answer: Option<Vec<u8>>,
    /// Only its start, if it is long.
    pub output: Vec<u8>,
    pub judged: Judgement,
    pub was_checked: bool,
}

pub struct Bench<'a> {
    programs: &'a Programs,
    runner: Runner,
}

impl<'a> Bench<'a> {
    pub fn start(programs: &'a Programs, cache_dir: &Path) -> Result<Self> {
        let runner = Runner::start(cache_dir)?;
        runner.write(CHOICES, b"")?;
        Ok(Bench { programs, runner })
    }

    /// Leaves the input in the runner's folder too.
    pub fn generate(&mut self, recipe: &Recipe) -> Result<Vec<u8>> {
        self.run_generator(recipe, None)
    }

    pub fn generate_with_choices(&mut self, recipe: &Recipe) -> Result<(Vec<u8>, Vec<Choice>)> {
        self.runner.remove(LOG);
        let input = self.run_generator(recipe, Some(LOG))?;
        let log = String::from_utf8(self.runner.read(LOG)?)?;
        let choices = log.lines().map(|line| {
            Some(Choice { value: line.get(1..)?.parse().ok()?, is_size: line.starts_with('s') })
        });
        Ok((input, choices.collect::<Option<_>>().context("the generator's log is damaged")?))
    }

    fn run_generator(&mut self, recipe: &Recipe, log: Option<&str>) -> Result<Vec<u8>> {
        let first = match recipe {
            Recipe::Seeded { seed, .. } => seed.to_string(),
            Recipe::Replayed { choices, .. } => {
                let words: Vec<_> = choices.iter().map(u64::to_string).collect();
                self.runner.write(CHOICES, words.join(" ").as_bytes())?;
                "replay".to_owned()
            }
        };
        let scale = recipe.scale().0.to_string();
        let args: Vec<&str> = [&*first, &*scale].into_iter().chain(log).collect();
        let generator = &self.programs.generator;
        let run = self.runner.run(
            &generator.executable,
            &args,
            CHOICES,
            INPUT,
            self.programs.plain.limits.for_helpers(),
        )?;
        ensure!(run.succeeded(), "the generator {GENERATOR} {}", complaint(&run, generator));
        self.runner.read(INPUT)
    }

    pub fn answer_for(&mut self, input: &[u8]) -> Result<Vec<u8>> {
        self.runner.write(INPUT, input)?;
        self.answer(input)
    }

    fn answer(&mut self, input: &[u8]) -> Result<Vec<u8>> {
        let reference = &self.programs.reference;
        let run = self.runner.run(
            &reference.executable,
            &[],
            INPUT,
            ANSWER,
            self.programs.plain.limits.for_helpers(),
        )?;
        ensure!(
            run.succeeded(),
            "the reference {REFERENCE} {}\non this input of {} bytes:\n{:.300}",
            complaint(&run, reference),
            input.len(),
            String::from_utf8_lossy(input).trim_end()
        );
        self.runner.read(ANSWER)
    }

    pub fn try_recipe(&mut self, recipe: Recipe) -> Result<Option<Failure>> {
        let input = self.generate(&recipe)?;
        self.try_generated(recipe, input)
    }

    /// `input` is what this bench generated last.
    pub fn try_generated(&mut self, recipe: Recipe, input: Vec<u8>) -> Result<Option<Failure>> {
        if recipe.scale() == Scale::LARGEST {
            return Ok(self.try_limits(recipe, input)?.err());
        }
        let answer = self.answer(&input)?;
        let mut judged = self.programs.checked.judge(&mut self.runner, &answer)?;
        // The checks cost time and stack that the judge's build does not spend.
        let was_checked = !matches!(judged.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        if !was_checked {
            judged = self.programs.plain.judge(&mut self.runner, &answer)?;
        }
        if judged.verdict == Verdict::Accepted {
            return Ok(None);
        }
        Ok(Some(Failure {
            recipe,
            input,
            answer: Some(answer),
            output: self.output()?,
            judged,
            was_checked,
        }))
    }

    /// Without the reference, which may be far too slow: the limits, and then overflow.
    pub fn try_limits(
        &mut self,
        recipe: Recipe,
        input: Vec<u8>,
    ) -> Result<Result<Judgement, Failure>> {
        let Programs { plain, checked, .. } = self.programs;
        let mut judged = Judgement::of_run(self.runner.run(
            &plain.solution.executable,
            &[],
            INPUT,
            OUTPUT,
            plain.limits,
        )?);
        let was_checked = judged.verdict == Verdict::Accepted;
        if was_checked {
            let run = self.runner.run(
                &checked.solution.executable,
                &[],
                INPUT,
                OUTPUT,
                plain.limits.for_helpers(),
            )?;
            match Judgement::of_run(run) {
                overflowed if overflowed.verdict == Verdict::RuntimeError => judged = overflowed,
                _ => return Ok(Ok(judged)),
            }
        }
        Ok(Err(Failure {
            recipe,
            input,
            answer: None,
            output: self.output()?,
            judged,
            was_checked,
        }))
    }

    fn output(&self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        std::fs::File::open(self.runner.path(OUTPUT))?.take(OUTPUT_KEPT).read_to_end(&mut start)?;
        Ok(start)
    }
}

fn complaint(run: &Run, program: &Program) -> String {
    format!("{}\n{}", run.ending(), verdicts::stderr_tail(&run.stderr, &program.bundle))
        .trim_end()
        .to_owned()
}
