//! Applies the suggestions of rustc's migration lints to a library's text, and reads that back.

use super::Crossing;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::lex::lex;
use crate::bundle::syntax::print::SourceMap;
use crate::bundle::syntax::{FileId, Token, walk};
use crate::toolchain::rustc::{self, Compilation};
use anyhow::{Result, anyhow};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// Matters of style, which a bundle allows instead, and what the other passes see to.
const NEEDS_NO_FIX: &[&str] = &["if_let_rescope", "static_mut_refs", "unsafe_op_in_unsafe_fn"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Replacement<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

/// The parts of the suggestion that keeps the meaning which the code had on its own edition.
fn fix<'a>(found: &'a Diagnostic, file: &str, crossing: Crossing) -> Option<Vec<Replacement<'a>>> {
    let lint = rustc::code(found);
    let is_usable = |span: &DiagnosticSpan| {
        // What suits one expansion of a macro may change the meaning of another.
        let is_shared = span.expansion.is_some() && lint.ends_with("into_iter");
        span.suggested_replacement.is_some() && span.file_name == file && !is_shared
    };
    let is_sure = |span: &DiagnosticSpan| {
        // In a macro rustc doubts this fix, but where it does not suit, the types disagree.
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
            || lint == "rust_2024_incompatible_pat"
    };
    let mut suggestions =
        found.children.iter().filter(|it| !it.spans.is_empty() && it.spans.iter().all(is_usable));
    let suggestion = if crossing.from < crossing.to {
        suggestions.find(|it| it.spans.iter().all(is_sure) && !NEEDS_NO_FIX.contains(&lint))?
    } else {
        // The sure suggestion keeps the old meaning. The other one spells out the new.
        suggestions.find(|it| !it.spans.iter().any(is_sure) && lint.ends_with("into_iter"))?
    };
    let parts = suggestion.spans.iter().map(|span| {
        let text = span.suggested_replacement.as_deref()?;
        Some(Replacement { start: span.byte_start as usize, end: span.byte_end as usize, text })
    });
    parts.collect()
}

/// `None` if there is nothing to fix.
pub fn apply(text: &str, file: &str, said: &Compilation, crossing: Crossing) -> Option<String> {
    let mut accepted: BTreeSet<Replacement> = BTreeSet::new();
    for parts in said.diagnostics.iter().filter_map(|found| fix(found, file, crossing)) {
        let overlaps = |part: &Replacement| {
            let limit = Replacement { start: part.end + 1, end: 0, text: "" };
            accepted.range(..limit).next_back().is_some_and(|other| other.end >= part.start)
        };
        if !parts.iter().any(overlaps) {
            accepted.extend(parts);
        }
    }
    let (mut fixed, mut copied) = (String::new(), 0);
    for Replacement { start, end, text: new } in accepted {
        fixed += text.get(copied..start)?;
        // Line breaks outside strings are only layout, and keeping their count keeps the line map.
        let new = if new.contains('"') { new.to_owned() } else { new.replace('\n', " ") };
        fixed += &new;
        fixed += &"\n".repeat(
            text.get(start..end)?.matches('\n').count().saturating_sub(new.matches('\n').count()),
        );
        copied = end;
    }
    fixed += &text[copied..];
    (fixed != text).then_some(fixed)
}

/// Puts the fixed text in the library's place.
pub fn adopt(text: &str, body: &mut Token, map: &SourceMap) -> Result<()> {
    let mut callers = Callers::new();
    for token in walk::cursors(&body.inner).map(|cursor| cursor.token()).filter(|it| it.is("crate"))
    {
        callers.entry(line_of(token)).or_default().push_back(token.caller);
    }
    *body = lex(text, Some(FileId(0))).map_err(|_| anyhow!("a fix of rustc's is not Rust"))?;
    restore(&mut body.inner, map, &mut callers);
    Ok(())
}

/// What text cannot hold: the caller that each `crate` on a line stands for.
type Callers = HashMap<Option<(FileId, u32)>, VecDeque<Option<CrateId>>>;

fn line_of(token: &Token) -> Option<(FileId, u32)> {
    token.place.origin.map(|origin| (origin.file, origin.line))
}

/// Fixes keep the line structure, so the flattened text's map still holds.
fn restore(tokens: &mut [Token], map: &SourceMap, callers: &mut Callers) {
    for token in tokens {
        for place in [&mut token.place, &mut token.close] {
            place.origin = place.origin.and_then(|at| map.origin(at.line, at.column));
        }
        if token.is("crate") {
            token.caller = callers.get_mut(&line_of(token)).and_then(VecDeque::pop_front).flatten();
        }
        restore(&mut token.inner, map, callers);
    }
}
