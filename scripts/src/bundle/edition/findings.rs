//! What rustc's migration lints report and cannot fix.

use super::crossing::Crossing;
use super::witnesses::{Drops, Witnesses};
use crate::bundle::crates::Caveat;
use crate::bundle::syntax::print::SourceMap;
use crate::toolchain::rustc::{self, primary_span};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use serde::{Deserialize, Serialize};

/// Tells the libraries' files from the standard library's.
pub const FILE_PREFIX: &str = "library-";

/// Lints about code that compiles on both editions and does different things.
const CHANGES_MEANING: &[&str] = &[
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
];

#[derive(Serialize, Deserialize)]
pub struct Finding {
    line: u32,
    column: u32,
    lint: String,
    /// It is about generic values or standard guards, whose drop shows only to a witness.
    needs_witness: bool,
}

impl Finding {
    pub fn read(found: &Diagnostic, file: &str, crossing: Crossing) -> Option<Self> {
        let span = rustc::call_chain(primary_span(found)?).find(|span| span.file_name == file)?;
        let lint = rustc::code(found);
        let needs_witness = match lint {
            // A newer library's tails are pinned already.
            "tail_expr_drop_order" if crossing.from < crossing.to => known_effects(found) < 2,
            _ => CHANGES_MEANING.contains(&lint).then_some(false)?,
        };
        let (line, column) = (span.line_start as u32, span.column_start as u32);
        Some(Finding { line, column, lint: lint.to_owned(), needs_witness })
    }

    pub fn caveat(&self, map: &SourceMap, witnesses: Witnesses) -> Option<Caveat> {
        let origin = map.origin(self.line, self.column)?;
        let text = format!("this may change its meaning (rustc's lint `{}`)", self.lint);
        (witnesses.drops > Drops::Hidden || !self.needs_witness).then_some(Caveat { origin, text })
    }
}

/// The lint has a note at each destructor that it knows. This counts the libraries' and `BufWriter`'s.
fn known_effects(found: &Diagnostic) -> usize {
    let notes = found.children.iter().filter(|note| note.level == DiagnosticLevel::Note);
    // A trait object's note points nowhere.
    let known = notes.filter_map(primary_span).filter(|span| span.byte_end > 0);
    let has_effect = |file: &str| file.starts_with(FILE_PREFIX) || file.ends_with("bufwriter.rs");
    known.filter(|span| has_effect(&span.file_name)).count()
}
