//! Shows a case's verdict, and the reasons for it.

use super::text::{BAD, CAUTION, FAINT, GOOD, STRONG, Text, paint};
use super::{backtrace, diff, streams};
use crate::bundle::Bundle;
use crate::files;
use crate::judge::protocol::Run;
use crate::judge::{Evidence, Judgement, RefereeFailed, Verdict};
use crate::problem::Problem;
use crate::terminal::visible;
use std::path::Path;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

const EXCERPT_LINES: usize = 12;
/// An output without an answer gets more lines, because the user has to check it by eye.
const UNCHECKED_OUTPUT_LINES: usize = 50;

/// Shows a problem's name, title and limits.
pub fn heading(problem: &Problem) -> Text {
    let mut line = paint(STRONG, visible::line(&problem.name));
    if let Some(title) = &problem.settings.title {
        line += &format!(" {}", visible::line(title));
    }
    let limits = problem.settings.limits;
    let limits = format!("({} ms, {} MB)", limits.time.as_millis(), limits.memory >> 20);
    Text::from_line(format!("{line} {}", paint(FAINT, limits)))
}

/// Marks the start of a run of `--watch`. The first run has no changed file.
pub fn run_banner(number: u32, changed_file: Option<&Path>) -> Text {
    let mut text = Text::default();
    let mut title = format!("run {number}");
    if let Some(file) = changed_file {
        text.line("");
        title += &format!(": {} changed", visible::line(&files::display_from_cwd(file)));
    }
    text.line(paint(STRONG, format!("{:=<72}", format!("======== {title} ========"))));
    text
}

/// This lines up the rows of a problem's cases.
pub struct CaseTable {
    name_width: usize,
}

impl CaseTable {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let widths = names.into_iter().map(|name| visible::line(name).width());
        CaseTable { name_width: widths.max().unwrap_or(0) }
    }

    /// Shows a case's verdict, name, time and memory.
    pub fn row(&self, name: &str, judged: &Judgement) -> Text {
        Text::from_line(self.columns(name, judged))
    }

    /// Also says whether the program wrote to standard error, for a case whose details are not shown.
    pub fn row_with_stderr_note(&self, name: &str, judged: &Judgement) -> Text {
        let mut line = self.columns(name, judged);
        if !judged.run.stderr.is_empty() {
            line += &paint(CAUTION, "  wrote to standard error; see `test --verbose`");
        }
        Text::from_line(line)
    }

    fn columns(&self, name: &str, judged: &Judgement) -> String {
        let name = visible::line(name);
        let padding = " ".repeat(self.name_width.saturating_sub(name.width()));
        let run = &judged.run;
        let usage = format!("{:>5} ms {:>6.1} MB", run.cpu.as_millis(), megabytes(run.peak_memory));
        format!("  {} {name}{padding} {}", badge(judged.verdict), paint(FAINT, usage))
    }
}

/// Shows the row of a case that stands alone.
pub fn case_line(name: &str, judged: &Judgement) -> Text {
    CaseTable::new([name]).row(name, judged)
}

/// Returns an indented line that says how the cases are judged.
pub fn judging_note(note: &str) -> Text {
    let mut text = Text::default();
    text.line(format!("  {}", visible::message(note)));
    text
}

fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Unchecked => CAUTION,
        _ => BAD,
    };
    paint(style.bold(), format!("{:3}", verdict.code()))
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// Writes a time and an amount of memory for use in a sentence.
pub fn usage(cpu: Duration, memory: u64) -> String {
    format!("{} ms, {:.1} MB", cpu.as_millis(), megabytes(memory))
}

/// Says how a run without a verdict ended.
pub fn ending(run: &Run) -> Text {
    let usage = paint(FAINT, usage(run.cpu, run.peak_memory));
    if run.succeeded() {
        return Text::from_line(usage);
    }
    Text::from_line(format!("{} {usage}", paint(BAD, format!("the program {};", run.ending()))))
}

pub fn compile_error(messages: &str) -> Text {
    let mut text = Text::default();
    text.line(format!("  {} the solution does not compile", badge(Verdict::CompileError)));
    text.line(visible::message(messages.trim_end()));
    text
}

/// Shows the first lines of `content` under a label.
pub fn excerpt(label: &str, content: impl AsRef<[u8]>) -> Text {
    diff::block(label, content.as_ref(), EXCERPT_LINES)
}

pub fn unchecked_output(output: &[u8]) -> Text {
    diff::block("output", output, UNCHECKED_OUTPUT_LINES)
}

/// Shows the reason for a verdict.
pub fn evidence(judged: &Judgement) -> Text {
    let mut text = Text::default();
    if let Some(transcript) = &judged.transcript {
        text.append(diff::conversation(transcript));
    }
    let is_failure = judged.verdict.is_failure();
    match &judged.evidence {
        Evidence::Difference(difference) => text.append(diff::difference(difference)),
        Evidence::Message(referee, message) if is_failure || !message.is_empty() => {
            text.append(excerpt(&format!("the {} said", referee.title()), message));
        }
        Evidence::StackOverflow => {
            text.detail(
                "the program had a stack overflow; look for endless or very deep recursion",
            );
        }
        Evidence::None if is_failure => text.detail(format!("the program {}", judged.run.ending())),
        Evidence::Message(..) | Evidence::None => {}
    }
    text
}

/// Shows why a case failed, with the end of standard error.
pub fn explanation(judged: &Judgement, bundle: &Bundle) -> Text {
    let mut text = evidence(judged);
    let stderr = streams::stderr_tail(&judged.run.stderr, bundle);
    if !stderr.is_empty() {
        text.label("standard error");
    }
    for line in stderr.lines() {
        text.quote(visible::line(line));
    }
    if backtrace::panicked_outside_own_code(&judged.run.stderr, bundle) {
        text.detail("`test --verbose` names the line of yours that led there");
    }
    text
}

/// Writes the message of an error, which has no colours. `stderr_tail` is the referee's.
pub fn referee_failure(failed: &RefereeFailed, stderr_tail: &str) -> String {
    let mut text = Text::default();
    text.line(format!("the {} {}", failed.referee.title(), failed.run.ending()));
    for line in stderr_tail.lines() {
        text.line(line);
    }
    if let Some(transcript) = &failed.transcript {
        text.append(diff::conversation(transcript));
    }
    text.without_colours().trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::protocol::Exit;

    fn exited(code: i32, stderr: &str) -> Run {
        Run {
            exit: Exit::Code(code),
            exceeded: None,
            cpu: Duration::from_millis(12),
            idle: Duration::ZERO,
            peak_memory: 3 << 19,
            stderr: stderr.to_owned(),
        }
    }

    #[test]
    fn rows_line_up_also_with_wide_letters() {
        let table = CaseTable::new(["예제 1", "big"]);
        let judged = Judgement::of_run(exited(3, ""));
        assert_eq!(
            table.row("예제 1", &judged).without_colours(),
            "  RE  예제 1    12 ms    1.5 MB\n"
        );
        assert_eq!(
            table.row("big", &judged).without_colours(),
            "  RE  big       12 ms    1.5 MB\n"
        );
    }

    #[test]
    fn standard_error_is_mentioned_only_if_there_is_some() {
        let row = |stderr| {
            let judged = Judgement::of_run(exited(0, stderr));
            CaseTable::new(["1"]).row_with_stderr_note("1", &judged).without_colours()
        };
        assert!(row("debug").contains("wrote to standard error"));
        assert!(row("").ends_with("MB\n"));
    }

    #[test]
    fn only_a_failed_run_is_explained() {
        assert_eq!(ending(&exited(0, "")).without_colours(), "12 ms, 1.5 MB\n");
        assert_eq!(
            ending(&exited(3, "")).without_colours(),
            "the program exited with code 3; 12 ms, 1.5 MB\n"
        );
        let reason = |code| evidence(&Judgement::of_run(exited(code, ""))).without_colours();
        assert_eq!(reason(0), "");
        assert_eq!(reason(3), "    the program exited with code 3\n");
    }
}
