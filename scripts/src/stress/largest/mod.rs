//! Tries the solution on the largest inputs, for `stress` and for `submit`.
//!
//! `sources` makes the inputs, `answers` asks a reference for their answers, and `growth` says how
//! the time of a slow solution grows.

mod answers;
mod growth;
mod sources;

use super::margins;
use super::plan::StressPlan;
use super::search::{FoundFailure, InputOrigin, Search};
use super::trial::Trial;
use crate::files::Digest;
use crate::judge::{Judgement, Limits, ResourceUsage, Verdict};
use crate::problem::cases::Case;
use crate::report::{self, verdicts};
use crate::terminal::Step;
use crate::text;
use answers::{Answerer, Reply};
use anyhow::Result;
use sources::{LargeInput, Sources};
use std::collections::HashSet;

pub enum LargestResult {
    /// No input is far over a limit.
    Passed {
        summary: LargestSummary,
        just_over_limit: Option<OverLimit>,
    },
    Failed(FoundFailure),
}

/// An input that exceeds a limit, but not by far.
pub struct OverLimit {
    pub case: Case,
    pub origin: InputOrigin,
}

#[derive(Default)]
pub struct LargestSummary {
    inputs: usize,
    answers: usize,
    /// This many inputs were left out, because the collection's accepted solution fails them too.
    beyond_the_judge: usize,
    highest_usage: ResourceUsage,
    longest_bytes: usize,
    /// This lists the sizes of the longest input that a validator made.
    sizes: String,
    is_near_bounds: bool,
}

/// Tries one input after another. A failure's first line is printed here.
pub fn try_largest(search: &Search, plan: &StressPlan) -> Result<LargestResult> {
    let trials = search.trials;
    let mut runner = trials.start_runner()?;
    let sources = Sources::find(search, plan, &mut runner)?;
    let mut answerer = None;
    if let Some(reference) = trials.reference {
        let cache_dir = trials.programs.cache_dir();
        answerer =
            Some(Answerer::start(reference, plan.limits, plan.time_for_own_reference, cache_dir)?);
    }
    let mut summary = LargestSummary::default();
    let mut just_over_limit = None;
    let mut seen = HashSet::new();
    let step = Step::start("trying the largest inputs");
    for (index, input) in sources.inputs.iter().enumerate() {
        step.update(format!("largest input {} of {}", index + 1, sources.inputs.len()));
        let Some(text) = sources.text(input, &mut runner)? else { continue };
        if !seen.insert(Digest::of(&text)) {
            continue;
        }
        let answer = match answer_to(input, &text, answerer.as_mut())? {
            Reply::Answer(answer) => Some(answer),
            Reply::BeyondTheJudge if !matches!(input, LargeInput::Collection(_)) => {
                summary.beyond_the_judge += 1;
                continue;
            }
            Reply::BeyondTheJudge | Reply::Unknown => None,
        };
        let case = Case::new(text, answer);
        match runner.judge_large(&case, margins::far_over(plan.limits))? {
            Trial::Failed(failure) => {
                let mut found = FoundFailure::new(failure, sources.origin(input));
                say(&format!(
                    "{} fails; it has {}",
                    sources.name(input),
                    describe_size(input, &case)
                ));
                if found.failure.judged.verdict == Verdict::TimeLimit {
                    // The verdict stands even if the growth cannot be measured.
                    let growth = growth::describe(&sources, input, plan.limits, &mut runner);
                    found.growth = growth.unwrap_or_default();
                }
                return Ok(LargestResult::Failed(found));
            }
            Trial::Passed(judged) => {
                summary.add(input, &case, &judged);
                if just_over_limit.is_none() && margins::exceeds(&judged.run, plan.limits) {
                    just_over_limit = Some(OverLimit { case, origin: sources.origin(input) });
                }
            }
        }
    }
    Ok(LargestResult::Passed { summary, just_over_limit })
}

fn answer_to(input: &LargeInput, text: &str, answerer: Option<&mut Answerer>) -> Result<Reply> {
    let Some(answerer) = answerer else { return Ok(Reply::Unknown) };
    if let LargeInput::Collection(fixed) = input
        && let Some(file) = &fixed.answer_file
    {
        return Ok(Reply::Answer(text::read(file)?));
    }
    answerer.ask(text)
}

impl LargestSummary {
    fn add(&mut self, input: &LargeInput, case: &Case, judged: &Judgement) {
        self.inputs += 1;
        if judged.verdict != Verdict::Unchecked {
            self.answers += 1;
        }
        let run = &judged.run;
        let usage = ResourceUsage { cpu: run.cpu + run.idle, memory: run.peak_memory };
        self.highest_usage = self.highest_usage.max(usage);
        let is_longest = case.input.len() > self.longest_bytes;
        self.longest_bytes = self.longest_bytes.max(case.input.len());
        if let LargeInput::Validator(made) = input {
            self.is_near_bounds |= made.is_near_bounds();
            if is_longest {
                self.sizes = made.describe_sizes();
            }
        } else {
            self.is_near_bounds = true;
        }
    }

    /// Says what the largest inputs have shown. The other inputs had up to `other_bytes`.
    pub fn report(&self, limits: Limits, other_bytes: usize) {
        let ResourceUsage { cpu, memory } = self.highest_usage;
        let mut longest = byte_count(self.longest_bytes.max(other_bytes));
        if !self.sizes.is_empty() && self.longest_bytes >= other_bytes {
            longest += &format!(", with {}", self.sizes);
        }
        if self.beyond_the_judge > 0 {
            let count = self.beyond_the_judge;
            say(&format!("left out {count} of the largest inputs, which the reference fails too"));
        }
        if self.inputs == 0 && other_bytes == 0 {
            say("size went untested");
            return;
        }
        if !self.is_near_bounds {
            say(&format!("size went untested: the longest input had only {longest}"));
            return;
        }
        let answers = match self.answers {
            0 => "their outputs were not checked".to_owned(),
            answers if answers == self.inputs => "all answers agree".to_owned(),
            answers => format!("the reference solved {answers} of {}, and agrees", self.inputs),
        };
        let usage = verdicts::usage(cpu, memory);
        say(&format!("the largest inputs took up to {usage}; {answers}"));
        say(&format!("the longest input had {longest}"));
        if cpu > margins::near(limits).time {
            let limit = limits.time.as_millis();
            report::warn(&format!(
                "that time is near the limit of {limit} ms, so the judge may say TLE"
            ));
        }
        if memory > margins::near(limits).memory {
            let limit = limits.memory >> 20;
            report::warn(&format!(
                "that memory is near the limit of {limit} MB, so the judge may say MLE"
            ));
        }
    }
}

fn describe_size(input: &LargeInput, case: &Case) -> String {
    let mut size = byte_count(case.input.len());
    if let LargeInput::Validator(made) = input
        && !made.describe_sizes().is_empty()
    {
        size += &format!(", with {}", made.describe_sizes());
    }
    size
}

fn byte_count(bytes: usize) -> String {
    if bytes < 1 << 20 {
        return format!("{bytes} bytes");
    }
    format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))
}

fn say(line: &str) {
    report::say(&format!("  {line}"));
}
