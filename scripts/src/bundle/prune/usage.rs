//! Asks rustc which item each name in the code means, and which imports and macro arms are unused.
//!
//! In a draft of the bundle, every library item is `#[deprecated]`, with its number as the note:
//!
//! ```text
//! #[deprecated = "pskit item 7"] pub fn area(&self) -> u32 { .. }
//! Main.rs:2:28: warning: use of deprecated method `Square::area`: pskit item 7
//! ```
//!
//! So rustc reports each use of each item, after it has expanded macros and resolved methods. The
//! `dead_code` lint would not be enough: it ignores a trait's `impl`, and does not say which code
//! needs an item.

use super::outline::{Item, ItemId};
use crate::bundle::syntax::print::SourceMap;
use crate::bundle::syntax::{Origin, Token, attributes, parse_code, walk};
use crate::toolchain::compile::SOURCE_NAME;
use crate::toolchain::rustc::{self, Compilation};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const NOTE_PREFIX: &str = "pskit item ";
const UNUSED_LINTS: [&str; 3] = ["unused_imports", "unused_macros", "unused_macro_rules"];

/// Returns the flags that make rustc report what [`DraftReport::read`] reads, and nothing else.
pub fn lint_flags() -> Vec<String> {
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

/// Returns the group `body` with a `#[deprecated]` on each of its `items` that has a number.
pub fn mark_items(body: &Token, items: &[Item]) -> Token {
    let mut content = body.inner[..attributes::inner_len(&body.inner)].to_vec();
    for item in items {
        if let Some(ItemId(number)) = item.id {
            content.extend(parse_code(&format!("\n#[deprecated = \"{NOTE_PREFIX}{number}\"]")));
        }
        if !item.children.is_empty()
            && let Some((item_body, header)) = item.tokens.split_last()
        {
            content.extend_from_slice(header);
            content.push(mark_items(item_body, &item.children));
        } else {
            content.extend_from_slice(item.tokens);
        }
    }
    body.with_inner(content)
}

/// Holds what rustc reported about a draft.
#[derive(Default)]
pub struct DraftReport {
    /// This maps a token's origin to the items that it refers to. For a macro call, those are the
    /// items that its whole expansion refers to.
    references: FxHashMap<Origin, Vec<ItemId>>,
    /// Code without an origin refers to these items.
    used_from_unknown_places: BTreeSet<ItemId>,
    /// These are the tokens of unused imports, the names of unused macros, and the left sides of
    /// unused arms.
    unused: FxHashSet<Origin>,
}

impl DraftReport {
    /// Reads the `compilations` of one draft under different `cfg`s. A use in any of them counts.
    pub fn read(compilations: &[Compilation], map: &SourceMap) -> Self {
        let mut report = DraftReport { unused: map.origins().collect(), ..DraftReport::default() };
        for compilation in compilations {
            report.add_references(compilation, map);
            report.remove_used_tokens(compilation, map);
        }
        report
    }

    fn add_references(&mut self, compilation: &Compilation, map: &SourceMap) {
        for (diagnostic, span) in compilation.with_primary_spans() {
            let Some(item) = marked_item(diagnostic) else { continue };
            match origin_of_use(span, map) {
                Some(origin) => self.references.entry(origin).or_default().push(item),
                None => {
                    self.used_from_unknown_places.insert(item);
                }
            }
        }
    }

    /// Two tokens can share an origin, which is then unused only if both are. So `unused` starts
    /// with all origins, and loses each one that stands outside the reported ranges.
    fn remove_used_tokens(&mut self, compilation: &Compilation, map: &SourceMap) {
        let mut unused_ranges = Vec::new();
        for diagnostic in &compilation.diagnostics {
            if !UNUSED_LINTS.contains(&rustc::code(diagnostic)) {
                continue;
            }
            for span in &diagnostic.spans {
                if span.is_primary && span.expansion.is_none() && span.file_name == SOURCE_NAME {
                    unused_ranges.push(start_of(span)..end_of(span));
                }
            }
        }
        for origin in map.origins_outside(unused_ranges.into_iter()) {
            self.unused.remove(&origin);
        }
    }

    pub fn used_from_unknown_places(&self) -> &BTreeSet<ItemId> {
        &self.used_from_unknown_places
    }

    /// Returns the items that `token` refers to.
    pub fn references(&self, token: &Token) -> &[ItemId] {
        if let Some(origin) = &token.place.origin
            && let Some(items) = self.references.get(origin)
        {
            return items;
        }
        &[]
    }

    /// Returns the items that `tokens` refer to, at any depth.
    pub fn references_in(&self, tokens: &[Token]) -> Vec<ItemId> {
        let mut items = Vec::new();
        // A macro call can be long, and pruning by names has nothing to look up.
        if self.references.is_empty() {
            return items;
        }
        for cursor in walk::cursors(tokens) {
            items.extend_from_slice(self.references(cursor.token()));
        }
        items
    }

    pub fn is_unused(&self, token: &Token) -> bool {
        token.place.origin.is_some_and(|origin| self.unused.contains(&origin))
    }
}

/// Reads the item's number from a warning about one of our `#[deprecated]` marks.
fn marked_item(diagnostic: &Diagnostic) -> Option<ItemId> {
    let (_, number) = diagnostic.message.rsplit_once(NOTE_PREFIX)?;
    number.parse().ok().map(ItemId)
}

/// Returns the origin of the token at `span`, or that of the outermost macro call that led to it.
fn origin_of_use(span: &DiagnosticSpan, map: &SourceMap) -> Option<Origin> {
    let outermost = rustc::call_chain(span).last()?;
    if outermost.file_name != SOURCE_NAME {
        return None;
    }
    map.origin_exactly(start_of(outermost))
}

fn start_of(span: &DiagnosticSpan) -> (u32, u32) {
    (span.line_start as u32, span.column_start as u32)
}

fn end_of(span: &DiagnosticSpan) -> (u32, u32) {
    (span.line_end as u32, span.column_end as u32)
}
