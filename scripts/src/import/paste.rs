//! Reads one case that the user pastes or pipes: the input, and then perhaps `%%` and the answer.

use super::statement::{self, Statement, read_capped};
use crate::text;
use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, Read};

/// This line ends the input, and then the answer. Grids often have rows of `-` or `=`, but not of `%`.
const SEPARATOR: &str = "%%";
/// A terminal drops the end of a longer line. macOS keeps 1,024 bytes, and the others about 4,096.
const LONGEST_TYPED_LINE: usize = if cfg!(target_os = "macos") { 1000 } else { 4000 };
const NO_BREAK_SPACE: char = '\u{a0}';

/// Asks for the input and then for the answer. `prompt` shows a line to the user.
pub fn from_terminal(mut terminal: impl BufRead, prompt: impl Fn(&str)) -> Result<Statement> {
    let long_lines = format!(
        "A line can have {LONGEST_TYPED_LINE} bytes; save a longer one in a file, and import that"
    );
    prompt(&format!("Paste the input, then type a line with only {SEPARATOR}\n{long_lines}"));
    let input = read_until_separator(&mut terminal)?;
    prompt(&format!(
        "Paste the answer, or nothing if you have none, then type a line with only {SEPARATOR}"
    ));
    let answer = read_until_separator(&mut terminal)?;
    // The check comes last, so that the rest of the pasted text does not reach the user's shell.
    if input.lines().chain(answer.lines()).any(|line| line.len() > LONGEST_TYPED_LINE) {
        bail!("the terminal may have cut a long line, so nothing was saved. {long_lines}");
    }
    if answer.trim().is_empty() { from_parts(&[input]) } else { from_parts(&[input, answer]) }
}

fn read_until_separator(terminal: impl BufRead) -> Result<String> {
    let mut text = String::new();
    for line in terminal.lines() {
        let line = line.context("cannot read the pasted text")?;
        if line.trim() == SEPARATOR {
            break;
        }
        text += &line;
        text.push('\n');
    }
    Ok(text)
}

pub fn from_pipe(pipe: impl Read) -> Result<Statement> {
    let text = read_capped(pipe).context("cannot import standard input")?;
    let mut parts = Vec::new();
    let mut part = String::new();
    for line in text::with_plain_lines(text).split_inclusive('\n') {
        if line.trim() == SEPARATOR {
            parts.push(std::mem::take(&mut part));
        } else {
            part += line;
        }
    }
    parts.push(part);
    from_parts(&parts)
}

/// `parts` are the texts between the separators.
fn from_parts(parts: &[String]) -> Result<Statement> {
    let whole = parts.concat();
    let has_third_part = parts.iter().skip(2).any(|part| !part.trim().is_empty());
    ensure!(
        !has_third_part && !whole.trim().is_empty(),
        "expected the input, and then perhaps a line with only {SEPARATOR} and the answer; \
         nothing was saved"
    );
    ensure!(!whole.contains('\0'), "a case cannot hold a NUL byte; nothing was saved");
    let mut pasted = Statement::default();
    // Text that is copied from a web page has these where the judge's data has spaces.
    if whole.contains(NO_BREAK_SPACE) {
        pasted.notes.push("the no-break spaces in the text were saved as plain spaces".to_owned());
    }
    let input = parts[0].replace(NO_BREAK_SPACE, " ");
    let answer = parts.get(1).map(|answer| answer.replace(NO_BREAK_SPACE, " "));
    pasted.samples.push(statement::sample("pasted".to_owned(), input, answer));
    Ok(pasted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_break_spaces_become_spaces_with_a_note() {
        let pasted = from_pipe("8\u{a0}3\r\n%%\r\n3\u{a0}8".as_bytes()).unwrap();
        assert_eq!(pasted.samples[0].case.input, "8 3\n");
        assert_eq!(pasted.samples[0].case.answer.as_deref(), Some("3 8\n"));
        assert!(pasted.notes[0].contains("no-break"));
    }

    #[test]
    fn a_line_that_a_terminal_may_have_cut_is_refused_but_a_pipe_takes_it() {
        let typed = |length| format!("{}\n%%\n%%\n", "1".repeat(length));
        let fitting = from_terminal(typed(LONGEST_TYPED_LINE).as_bytes(), |_| {}).unwrap();
        assert_eq!(fitting.samples[0].case.input.len(), LONGEST_TYPED_LINE + 1);
        assert_eq!(fitting.samples[0].case.answer, None);

        let long = typed(4095);
        let mut terminal = long.as_bytes();
        let error = from_terminal(&mut terminal, |_| {}).err().unwrap();
        assert!(error.to_string().contains("nothing was saved"));
        assert!(terminal.is_empty());
        assert_eq!(from_pipe(long.as_bytes()).unwrap().samples[0].case.input.len(), 4096);
    }
}
