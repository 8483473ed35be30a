//! Turns what rustc's migration lints report, and cannot fix, into caveats.

use super::destructors::OwnDestructors;
use crate::bundle::crates::Caveat;
use crate::bundle::syntax::print::SourceMap;
use crate::toolchain::rustc::{self, primary_span};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use serde::{Deserialize, Serialize};

/// The file of each linted library starts with this, and no file of the standard library does.
pub const FILE_PREFIX: &str = "library-";

const DROP_ORDER_LINT: &str = "tail_expr_drop_order";

/// These lints report code that compiles on both editions, and does different things.
const OTHER_MEANING_LINTS: &[&str] = &[
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
];

/// This is one report of a lint. Its position is in the library's printed text.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    line: u32,
    column: u32,
    lint: String,
    /// Two values change places, and one of them is generic or a standard guard. rustc reports
    /// this for nearly every `while let` over a generic iterator.
    is_generic_drop: bool,
}

impl Finding {
    /// Returns `None` unless the diagnostic is about a change of meaning in `file`.
    pub fn read(diagnostic: &Diagnostic, file: &str) -> Option<Self> {
        let lint = rustc::code(diagnostic);
        let is_drop_order = lint == DROP_ORDER_LINT;
        if !is_drop_order && !OTHER_MEANING_LINTS.contains(&lint) {
            return None;
        }
        let mut spans = rustc::call_chain(primary_span(diagnostic)?);
        let span = spans.find(|span| span.file_name == file)?;
        Some(Finding {
            line: span.line_start as u32,
            column: span.column_start as u32,
            lint: lint.to_owned(),
            is_generic_drop: is_drop_order && count_known_destructors(diagnostic) < 2,
        })
    }

    /// Returns `None` if the program cannot notice the change.
    pub fn caveat(&self, map: &SourceMap, destructors: OwnDestructors) -> Option<Caveat> {
        if self.is_generic_drop && destructors != OwnDestructors::WithEffects {
            return None;
        }
        let origin = map.origin(self.line, self.column)?;
        let text = format!("this may change its meaning (rustc's lint `{}`)", self.lint);
        Some(Caveat { origin, text })
    }
}

/// The lint has a note at each destructor that it knows. This counts those of the libraries and
/// that of `BufWriter`.
fn count_known_destructors(diagnostic: &Diagnostic) -> usize {
    let mut count = 0;
    for child in &diagnostic.children {
        let Some(span) = primary_span(child) else { continue };
        // The note for a trait object has an empty span.
        let is_destructor = child.level == DiagnosticLevel::Note && span.byte_end > 0;
        let file = &span.file_name;
        if is_destructor && (file.starts_with(FILE_PREFIX) || file.ends_with("bufwriter.rs")) {
            count += 1;
        }
    }
    count
}
