//! Has rustc lint a draft, and keeps only the positions that its reports give.
//!
//! The reports are many times as large as that. So the positions are what the cache holds, and
//! an unchanged draft is not compiled again.

use super::outline::ItemId;
use crate::bundle::syntax::print::PrintedAt;
use crate::files::{self, CacheFile, Digest};
use crate::toolchain::compile::{Compiler, SOURCE_NAME};
use crate::toolchain::rustc::{self, Compilation};
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The note of each `#[deprecated]` in a draft is this text and the item's number.
pub const NOTE_PREFIX: &str = "pskit item ";
const UNUSED_LINTS: [&str; 3] = ["unused_imports", "unused_macros", "unused_macro_rules"];

pub enum DraftResult {
    Compiled(DraftLints),
    /// The text is rustc's first error.
    Failed(String),
}

/// What one run of rustc has reported about a draft.
#[derive(Default, Serialize, Deserialize)]
pub struct DraftLints {
    pub uses: Vec<ItemUse>,
    /// These ranges hold unused imports, the names of unused macros, and the left sides of unused arms.
    pub unused: Vec<Range<PrintedAt>>,
}

#[derive(Serialize, Deserialize)]
pub struct ItemUse {
    pub item: ItemId,
    /// For a use in a macro, this is the outermost call. It is `None` if that is not in the draft.
    pub start: Option<PrintedAt>,
}

/// Returns the flags that make rustc report what [`DraftLints`] holds, and nothing else.
pub fn flags() -> Vec<String> {
    let mut flags = Vec::new();
    for lint in UNUSED_LINTS {
        flags.push(format!("--force-warn={lint}"));
    }
    flags.push("--force-warn=deprecated".to_owned());
    flags.push("--emit=metadata".to_owned());
    flags.push("--cap-lints=allow".to_owned());
    flags.push("--json=diagnostic-short".to_owned());
    flags
}

/// `run` tells apart the runs on one draft.
pub fn lint(draft: &str, flags: &[String], run: usize, compiler: Compiler) -> Result<DraftResult> {
    // Each program has one entry, which holds its last result.
    let file = CacheFile::new(&compiler.cache_dir.join("drafts"), (compiler.program, run));
    let inputs = Digest::of((files::tool_build(), compiler.rustc.version()?, flags, draft));
    if let Some(lints) = file.read_json_of(inputs) {
        return Ok(DraftResult::Compiled(lints));
    }
    let compilation = compiler.check_draft(draft, flags, run)?;
    // A failure may come from the machine, and so it is not kept.
    if let Some(error) = compilation.errors().next() {
        return Ok(DraftResult::Failed(error.message.clone()));
    }
    let lints = DraftLints::read(&compilation);
    file.write_json_of(inputs, &lints);
    Ok(DraftResult::Compiled(lints))
}

impl DraftLints {
    fn read(compilation: &Compilation) -> Self {
        let mut lints = DraftLints::default();
        for (diagnostic, span) in compilation.with_primary_spans() {
            if let Some(item) = marked_item(diagnostic) {
                let call = rustc::outermost_call(span);
                let start = if call.file_name == SOURCE_NAME { Some(start_of(call)) } else { None };
                lints.uses.push(ItemUse { item, start });
            } else if UNUSED_LINTS.contains(&rustc::code(diagnostic)) {
                lints.add_unused(diagnostic);
            }
        }
        lints
    }

    fn add_unused(&mut self, diagnostic: &Diagnostic) {
        for span in &diagnostic.spans {
            if span.is_primary && span.expansion.is_none() && span.file_name == SOURCE_NAME {
                self.unused.push(start_of(span)..end_of(span));
            }
        }
    }
}

/// Reads the item's number from a warning about one of our `#[deprecated]` marks.
fn marked_item(diagnostic: &Diagnostic) -> Option<ItemId> {
    let (_, number) = diagnostic.message.rsplit_once(NOTE_PREFIX)?;
    number.parse().ok().map(ItemId)
}

fn start_of(span: &DiagnosticSpan) -> PrintedAt {
    (span.line_start as u32, span.column_start as u32)
}

fn end_of(span: &DiagnosticSpan) -> PrintedAt {
    (span.line_end as u32, span.column_end as u32)
}
