//! The words for cases, problems and counterexamples.

use super::{BAD, CAUTION, FAINT, GOOD, STRONG, Text, diff, paint, streams};
use crate::bundle::Bundle;
use crate::files;
use crate::judge::compare::{Difference, USUAL_TOLERANCE};
use crate::judge::protocol::Run;
use crate::judge::{Evidence, Judgement, RefereeFailed, Verdict};
use crate::problem::Problem;
use crate::terminal::visible;
use std::collections::BTreeMap;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

const EXCERPT_LINES: usize = 12;
/// Of an output that the user has to check by eye.
const OUTPUT_LINES: usize = 50;

fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Unchecked => CAUTION,
        _ => BAD,
    };
    paint(style.bold(), format!("{:3}", verdict.code()))
}

fn one_line(text: &str) -> String {
    visible::bytes(text.as_bytes())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn heading(problem: &Problem) -> Text {
    let (mut text, settings) = (Text::default(), &problem.settings);
    let title =
        settings.title.as_ref().map_or(String::new(), |title| format!(" {}", one_line(title)));
    let limits =
        format!("({} ms, {} MB)", settings.limits.time.as_millis(), settings.limits.memory >> 20);
    text.line(format!(
        "{}{title} {}",
        paint(STRONG, one_line(&problem.name)),
        paint(FAINT, limits)
    ));
    text
}

/// The width of the column that holds these names.
pub fn name_width<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| one_line(name).width()).max().unwrap_or(0)
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// Time and memory, outside a table.
pub fn usage(cpu: Duration, memory: u64) -> String {
    format!("{} ms, {:.1} MB", cpu.as_millis(), megabytes(memory))
}

/// If nothing below the line will show standard error, the line says whether there was any.
pub fn case(name: &str, width: usize, judged: &Judgement, hides_stderr: bool) -> Text {
    let (mut text, name, run) = (Text::default(), one_line(name), &judged.run);
    let padding = width.saturating_sub(name.width());
    let usage = format!("{:>5} ms {:>6.1} MB", run.cpu.as_millis(), megabytes(run.peak_memory));
    let note = match hides_stderr && !run.stderr.is_empty() {
        true => paint(CAUTION, "  wrote to standard error; see `test --verbose`"),
        false => String::new(),
    };
    text.line(format!(
        "  {} {name}{:padding$} {}{note}",
        badge(judged.verdict),
        "",
        paint(FAINT, usage)
    ));
    text
}

/// How a run without a verdict went.
pub fn ending(run: &Run) -> Text {
    let (mut text, usage) = (Text::default(), usage(run.cpu, run.peak_memory));
    text.line(match run.succeeded() {
        true => paint(FAINT, usage),
        false => format!(
            "{} {}",
            paint(BAD, format!("the program {};", run.ending())),
            paint(FAINT, usage)
        ),
    });
    text
}

pub fn compile_error(messages: &str) -> Text {
    let mut text = Text::default();
    text.line(format!("  {} the solution does not compile", badge(Verdict::CompileError)));
    text.line(visible::message(messages.trim_end()));
    text
}

pub fn excerpt(label: &str, content: impl AsRef<[u8]>) -> Text {
    let mut text = Text::default();
    diff::block(&mut text, label, content.as_ref(), EXCERPT_LINES);
    text
}

pub fn unchecked_output(output: &[u8]) -> Text {
    let mut text = Text::default();
    diff::block(&mut text, "output", output, OUTPUT_LINES);
    text
}

/// What the verdict rests on.
pub fn evidence(judged: &Judgement) -> Text {
    let mut text = Text::default();
    if let Some(transcript) = &judged.transcript {
        diff::conversation(&mut text, transcript);
    }
    match (&judged.evidence, judged.verdict.is_failure()) {
        (Evidence::Difference(difference), _) => diff::difference(&mut text, difference),
        (Evidence::Message(referee, said), is_failure) if is_failure || !said.is_empty() => {
            text.append(excerpt(&format!("the {} said", referee.title()), said));
        }
        (Evidence::None, true) => text.line(format!("    the program {}", judged.run.ending())),
        _ => {}
    }
    text
}

/// Nothing, unless the output is wrong by rounding alone.
pub fn tolerance_hint(judged: &Judgement, problem: &Problem) -> Text {
    let mut text = Text::default();
    if let Evidence::Difference(Difference { is_rounding: true, .. }) = judged.evidence {
        let file = problem.settings_file().path;
        let table = if file.ends_with("Cargo.toml") { "[package.metadata.ps] of " } else { "" };
        text.line(format!(
            "    if the statement allows an error, set `float-tolerance = {USUAL_TOLERANCE:e}` in {table}{}",
            one_line(&files::display_from_cwd(&file))
        ));
    }
    text
}

/// Why a case failed, with the end of standard error.
pub fn explanation(judged: &Judgement, bundle: &Bundle) -> Text {
    let mut text = evidence(judged);
    let stderr = streams::stderr_tail(&judged.run.stderr, bundle);
    if !stderr.is_empty() {
        text.label("standard error");
        stderr.lines().for_each(|line| text.line(format!("      {}", one_line(line))));
    }
    if streams::panicked_elsewhere(&judged.run.stderr, bundle) {
        text.line("    `test --verbose` names the line of yours that led there");
    }
    text
}

/// Writes the message of an error, which has no colours. `stderr_tail` is the referee's.
pub fn referee_failure(failed: &RefereeFailed, stderr_tail: &str) -> String {
    let mut text = Text::default();
    text.line(format!("the {} {}", failed.referee.title(), failed.run.ending()));
    stderr_tail.lines().for_each(|line| text.line(line));
    if let Some(transcript) = &failed.transcript {
        diff::conversation(&mut text, transcript);
    }
    anstream::adapter::strip_str(text.0.trim_end()).to_string()
}

pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> Text {
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    let unchecked = counts.remove(&Verdict::Unchecked);
    let judged: usize = counts.values().sum();
    let passed = counts.remove(&Verdict::Accepted).unwrap_or(0);
    let mut parts = Vec::new();
    parts.extend((judged > 0).then(|| format!("{passed} of {} passed", counted(judged, "case"))));
    parts.extend(counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.code())));
    parts.extend(unchecked.map(|count| format!("{} without an answer", counted(count, "input"))));
    let mut text = Text::default();
    let line = match (judged, unchecked) {
        (0, None) => paint(CAUTION, "compiled only: there are no cases"),
        (0, _) => paint(CAUTION, parts.join(", ")),
        _ => paint(if passed == judged { GOOD } else { BAD }, parts.join(", ")),
    };
    text.line(format!("  {line}"));
    text
}

pub fn summary(problems: usize, failed: &[String], not_checked: &[String]) -> Text {
    let passed = problems - failed.len() - not_checked.len();
    let mut line = format!("{passed} of {} passed", counted(problems, "problem"));
    for (label, names) in [("not", failed), ("compiled only:", not_checked)] {
        if !names.is_empty() {
            line += &format!("; {label} {}", one_line(&names.join(", ")));
        }
    }
    let mut text = Text::default();
    text.line(paint(if failed.is_empty() { GOOD } else { BAD }.bold(), line));
    text
}
