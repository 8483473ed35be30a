//! Applies the suggestions of rustc's migration lints to a library's text, and reads that back.
//!
//! A fix never changes the number of lines. So the source map of the old text still leads from a
//! line of the fixed text to the library's own files.

use super::crossing::Crossing;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::lex::lex;
use crate::bundle::syntax::print::{Printer, SourceMap};
use crate::bundle::syntax::{FileId, Origin, Token, walk};
use crate::toolchain::rustc::{self, Compilation};
use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// The first of these is handled by [`if_let`](super::if_let). The bundle allows the other two.
const LINTS_WITHOUT_FIX: &[&str] = &["if_let_rescope", "static_mut_refs", "unsafe_op_in_unsafe_fn"];

/// This replaces the bytes from `start` up to `end` by `text`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Replacement<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

/// Returns the fixed text, or `None` if there is nothing to fix. rustc knows `text` as `file`.
/// Of two fixes that overlap, only the first is applied.
pub fn apply(
    text: &str,
    file: &str,
    compilation: &Compilation,
    crossing: Crossing,
) -> Option<String> {
    let mut accepted = BTreeSet::new();
    for diagnostic in &compilation.diagnostics {
        let Some(suggestion) = choose_suggestion(diagnostic, file, crossing) else { continue };
        let parts = replacements_of(suggestion);
        if !parts.iter().any(|part| overlaps_any(part, &accepted)) {
            accepted.extend(parts);
        }
    }
    let fixed = replace_all(text, &accepted)?;
    if fixed == text { None } else { Some(fixed) }
}

/// Returns the suggestion that keeps the meaning which the code had on its own edition.
fn choose_suggestion<'a>(
    diagnostic: &'a Diagnostic,
    file: &str,
    crossing: Crossing,
) -> Option<&'a Diagnostic> {
    let lint = rustc::code(diagnostic);
    for suggestion in &diagnostic.children {
        let spans = &suggestion.spans;
        if spans.is_empty() || !spans.iter().all(|span| can_be_applied(span, lint, file)) {
            continue;
        }
        let keeps_meaning = if crossing.is_upgrade() {
            spans.iter().all(|span| is_trusted(span, lint)) && !LINTS_WITHOUT_FIX.contains(&lint)
        } else {
            // rustc has two suggestions for `into_iter`. The trusted one keeps the old meaning, and
            // the other one writes out the new meaning, which a newer library needs.
            is_into_iter_lint(lint) && !spans.iter().any(|span| is_trusted(span, lint))
        };
        if keeps_meaning {
            return Some(suggestion);
        }
    }
    None
}

fn is_into_iter_lint(lint: &str) -> bool {
    lint.ends_with("into_iter")
}

fn can_be_applied(span: &DiagnosticSpan, lint: &str, file: &str) -> bool {
    // A macro's `into_iter` may be called on other types in its other expansions.
    let may_break_other_calls = span.expansion.is_some() && is_into_iter_lint(lint);
    span.suggested_replacement.is_some() && span.file_name == file && !may_break_other_calls
}

fn is_trusted(span: &DiagnosticSpan, lint: &str) -> bool {
    // Inside a macro, the fix for a pattern is only `MaybeIncorrect`. It is applied anyway, because
    // a wrong one fails to compile.
    span.suggestion_applicability == Some(Applicability::MachineApplicable)
        || lint == "rust_2024_incompatible_pat"
}

fn replacements_of(suggestion: &Diagnostic) -> Vec<Replacement<'_>> {
    let mut replacements = Vec::new();
    for span in &suggestion.spans {
        if let Some(text) = &span.suggested_replacement {
            let start = span.byte_start as usize;
            let end = span.byte_end as usize;
            replacements.push(Replacement { start, end, text });
        }
    }
    replacements
}

/// Two replacements that only touch count as overlapping too.
fn overlaps_any(new: &Replacement, accepted: &BTreeSet<Replacement>) -> bool {
    let first_after_new = Replacement { start: new.end + 1, end: 0, text: "" };
    match accepted.range(..first_after_new).next_back() {
        Some(nearest) => nearest.end >= new.start,
        None => false,
    }
}

/// Returns `None` if a replacement does not fit the text.
fn replace_all(text: &str, replacements: &BTreeSet<Replacement>) -> Option<String> {
    let mut fixed = String::new();
    let mut copied_up_to = 0;
    for replacement in replacements {
        let old = text.get(replacement.start..replacement.end)?;
        fixed += text.get(copied_up_to..replacement.start)?;
        fixed += &with_line_count_of(old, replacement.text);
        copied_up_to = replacement.end;
    }
    fixed += &text[copied_up_to..];
    Some(fixed)
}

/// Returns `new` with as many line breaks as `old` has. Those that may be in a string must stay.
fn with_line_count_of(old: &str, new: &str) -> String {
    let may_hold_string = new.contains('"');
    let mut text = if may_hold_string { new.to_owned() } else { new.replace('\n', " ") };
    let missing = old.matches('\n').count().saturating_sub(text.matches('\n').count());
    text += &"\n".repeat(missing);
    text
}

/// Turns the fixed text into tokens that have the origins and the callers of `old_body`'s tokens.
/// `old` is the text before the fixes.
pub fn read_back(fixed_text: &str, old_body: &Token, old: &Printer) -> Result<Token> {
    // The file's number does not matter, because every origin is replaced below.
    let Ok(mut body) = lex(fixed_text, Some(FileId::ROOT)) else {
        bail!("a fix of rustc's is not Rust");
    };
    let mut is_line_fixed = Vec::new();
    for (old_line, new_line) in old.text.lines().zip(fixed_text.lines()) {
        is_line_fixed.push(old_line != new_line);
    }
    let callers = SavedCallers::of(old_body);
    Restorer { map: &old.map, is_line_fixed, callers }.restore(&mut body.inner);
    Ok(body)
}

struct Restorer<'a> {
    map: &'a SourceMap,
    is_line_fixed: Vec<bool>,
    callers: SavedCallers,
}

impl Restorer<'_> {
    fn restore(&mut self, tokens: &mut [Token]) {
        for token in tokens {
            for place in [&mut token.place, &mut token.close] {
                place.origin = place.origin.and_then(|in_fixed_text| self.origin_of(in_fixed_text));
            }
            if token.is("crate") {
                token.caller = self.callers.take_next(token);
            }
            self.restore(&mut token.inner);
        }
    }

    /// A token that the bundler wrote must not get its neighbour's origin. The pruner tells tokens
    /// apart by their origins, and would take an unused import for part of its `;`. Only on a fixed
    /// line, where the columns have moved, must the nearest token do.
    fn origin_of(&self, Origin { line, column, .. }: Origin) -> Option<Origin> {
        if self.is_line_fixed.get(line as usize - 1) == Some(&false) {
            self.map.origin_exactly((line, column))
        } else {
            self.map.origin(line, column)
        }
    }
}

/// Printing loses [`Token::caller`]. This saves it by line, for each `crate` on that line in order.
struct SavedCallers {
    by_line: HashMap<OriginLine, VecDeque<Option<CrateId>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum OriginLine {
    InFile { file: FileId, line: u32 },
    WrittenByBundler,
}

impl OriginLine {
    fn of(token: &Token) -> Self {
        match token.place.origin {
            Some(origin) => OriginLine::InFile { file: origin.file, line: origin.line },
            None => OriginLine::WrittenByBundler,
        }
    }
}

impl SavedCallers {
    fn of(body: &Token) -> Self {
        let mut by_line: HashMap<OriginLine, VecDeque<Option<CrateId>>> = HashMap::new();
        for cursor in walk::cursors(&body.inner) {
            let token = cursor.token();
            if token.is("crate") {
                by_line.entry(OriginLine::of(token)).or_default().push_back(token.caller);
            }
        }
        SavedCallers { by_line }
    }

    fn take_next(&mut self, token: &Token) -> Option<CrateId> {
        self.by_line.get_mut(&OriginLine::of(token))?.pop_front()?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_keeps_the_number_of_lines() {
        let replacements = BTreeSet::from([
            Replacement { start: 0, end: 3, text: "x" },
            Replacement { start: 4, end: 5, text: "y\nz" },
        ]);
        assert_eq!(replace_all("a\nb c\nd", &replacements).unwrap(), "x\n y z\nd");
    }
}
