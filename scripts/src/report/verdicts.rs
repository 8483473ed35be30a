//! The words for cases, problems and counterexamples.

use super::{BAD, FAINT, GOOD, STRONG, Text, diff, paint, visible};
use crate::bundle::Bundle;
use crate::judge::compile::SOURCE_NAME;
use crate::judge::{Evidence, Judgement, Verdict};
use crate::problem::Problem;
use std::collections::BTreeMap;
use unicode_width::UnicodeWidthStr;

const STDERR_LINES: usize = 10;

fn badge(verdict: Verdict) -> String {
    let style = if verdict == Verdict::Accepted { GOOD } else { BAD };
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

pub fn case(name: &str, width: usize, judged: &Judgement) -> Text {
    let (mut text, name) = (Text::default(), one_line(name));
    let padding = width.saturating_sub(name.width());
    let megabytes = judged.run.peak_memory as f64 / f64::from(1 << 20);
    let usage = paint(FAINT, format!("{:>5} ms {megabytes:>6.1} MB", judged.run.cpu.as_millis()));
    text.line(format!("  {} {name}{:padding$} {usage}", badge(judged.verdict), ""));
    text
}

pub fn compile_error(messages: &str) -> Text {
    let mut text = Text::default();
    text.line(format!("  {} the solution does not compile", badge(Verdict::CompileError)));
    text.line(visible::message(messages.trim_end()));
    text
}

pub fn excerpt(label: &str, content: &[u8]) -> Text {
    let mut text = Text::default();
    diff::block(&mut text, label, content);
    text
}

/// Why a case failed.
pub fn explanation(judged: &Judgement, bundle: &Bundle) -> Text {
    let mut text = Text::default();
    match &judged.evidence {
        Evidence::Difference(difference) => diff::difference(&mut text, difference),
        Evidence::CheckerSaid(said) => diff::block(&mut text, "the checker said", said.as_bytes()),
        Evidence::None => text.line(format!("    the program {}", judged.run.ending())),
    }
    let stderr = stderr_tail(&judged.run.stderr, bundle);
    if !stderr.is_empty() {
        text.line(format!("    {}", paint(FAINT, "standard error:")));
        stderr.lines().for_each(|line| text.line(format!("      {}", one_line(line))));
    }
    text
}

/// The last lines of standard error, or those from a panic on, with positions in the user's files.
pub fn stderr_tail(stderr: &str, bundle: &Bundle) -> String {
    let relocated = bundle.relocate(stderr, SOURCE_NAME);
    let is_useful =
        |line: &&str| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE");
    let lines: Vec<_> = relocated.lines().filter(is_useful).collect();
    let panic = lines.iter().position(|line| line.contains("panicked at")).unwrap_or(usize::MAX);
    let shown =
        lines.iter().skip(lines.len().saturating_sub(STDERR_LINES).min(panic)).take(STDERR_LINES);
    shown.map(|line| format!("{line:.300}")).collect::<Vec<_>>().join("\n")
}

pub fn tally(verdicts: &[Verdict]) -> Text {
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    verdicts.iter().for_each(|&verdict| *counts.entry(verdict).or_default() += 1);
    let passed = counts.remove(&Verdict::Accepted).unwrap_or(0);
    let failures: String =
        counts.iter().map(|(verdict, count)| format!(", {count} {}", verdict.code())).collect();
    let mut text = Text::default();
    let style = if failures.is_empty() { GOOD } else { BAD };
    text.line(format!(
        "  {}",
        paint(style, format!("{passed} of {} passed{failures}", counted(verdicts.len(), "case")))
    ));
    text
}

pub fn summary(problems: usize, failed: &[String]) -> Text {
    let mut text = Text::default();
    let passed = format!("{} of {} passed", problems - failed.len(), counted(problems, "problem"));
    text.line(match failed {
        [] => paint(GOOD.bold(), passed),
        _ => paint(BAD.bold(), format!("{passed}; not {}", one_line(&failed.join(", ")))),
    });
    text
}
