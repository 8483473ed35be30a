//! The last line of one problem's report, and the last line of a run over several problems.

use super::text::{BAD, CAUTION, GOOD, Text, paint};
use crate::judge::Verdict;
use crate::terminal::visible;
use std::collections::BTreeMap;

/// Counts the verdicts of one problem's cases.
pub fn cases(verdicts: &[Verdict]) -> Text {
    let mut passed = 0;
    let mut unchecked = 0;
    let mut failures: BTreeMap<Verdict, usize> = BTreeMap::new();
    for &verdict in verdicts {
        match verdict {
            Verdict::Accepted => passed += 1,
            Verdict::Unchecked => unchecked += 1,
            _ => *failures.entry(verdict).or_default() += 1,
        }
    }
    let judged = verdicts.len() - unchecked;

    let mut parts = Vec::new();
    if verdicts.is_empty() {
        parts.push("compiled only: there are no cases".to_owned());
    }
    if judged > 0 {
        parts.push(format!("{passed} of {} passed", counted(judged, "case")));
    }
    for (verdict, count) in &failures {
        parts.push(format!("{count} {}", verdict.code()));
    }
    if unchecked > 0 {
        parts.push(format!("{} without an answer", counted(unchecked, "input")));
    }
    let style = if judged == 0 {
        CAUTION
    } else if failures.is_empty() {
        GOOD
    } else {
        BAD
    };
    Text::from_line(format!("  {}", paint(style, parts.join(", "))))
}

/// Says how many of `total` problems passed, and names the others.
pub fn problems(total: usize, failed: &[String], not_checked: &[String]) -> Text {
    let passed = total - failed.len() - not_checked.len();
    let mut line = format!("{passed} of {} passed", counted(total, "problem"));
    if !failed.is_empty() {
        line += &format!("; not {}", failed.join(", "));
    }
    if !not_checked.is_empty() {
        line += &format!("; compiled only: {}", not_checked.join(", "));
    }
    let style = if failed.is_empty() { GOOD } else { BAD };
    Text::from_line(paint(style.bold(), visible::line(&line)))
}

fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, RuntimeError, Unchecked, WrongAnswer};

    #[test]
    fn an_input_without_an_answer_is_counted_apart() {
        let line = |verdicts: &[Verdict]| cases(verdicts).without_colours();
        assert_eq!(line(&[]), "  compiled only: there are no cases\n");
        assert_eq!(line(&[Accepted]), "  1 of 1 case passed\n");
        assert_eq!(line(&[Unchecked, Unchecked]), "  2 inputs without an answer\n");
        assert_eq!(
            line(&[RuntimeError, WrongAnswer, Unchecked, Accepted, WrongAnswer]),
            "  1 of 4 cases passed, 2 WA, 1 RE, 1 input without an answer\n"
        );
    }

    #[test]
    fn problems_that_did_not_pass_are_named() {
        assert_eq!(problems(2, &[], &[]).without_colours(), "2 of 2 problems passed\n");
        assert_eq!(
            problems(4, &["a".into(), "b".into()], &["c".into()]).without_colours(),
            "1 of 4 problems passed; not a, b; compiled only: c\n"
        );
    }
}
