//! Asks rustc which item each name in the code means, and which imports and macro arms are unused.
//!
//! In a draft of the bundle every library item is `#[deprecated]`, with its number as the note. So
//! rustc reports each use of each item, after it has expanded macros and resolved methods. The
//! `dead_code` lint would say less: nothing of a trait's `impl`, nor of who needs a live item.

use super::outline::{Item, ItemId};
use crate::bundle::syntax::print::SourceMap;
use crate::bundle::syntax::{Origin, Token, attributes, parse_code, walk};
use crate::toolchain::compile::SOURCE_NAME;
use crate::toolchain::rustc::{self, Compilation};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use std::collections::{BTreeSet, HashMap, HashSet};

const NOTE_PREFIX: &str = "pskit item ";
const UNUSED_LINTS: [&str; 3] = ["unused_imports", "unused_macros", "unused_macro_rules"];

/// What rustc saw in a draft.
#[derive(Default)]
pub struct Usage {
    /// The items that the token from an origin refers to, or that its macro call does.
    references: HashMap<Origin, Vec<ItemId>>,
    /// Items that code without a known origin refers to.
    pub roots: BTreeSet<ItemId>,
    /// The tokens of unused imports, and of the left sides of unused arms.
    unused: HashSet<Origin>,
}

/// Makes rustc report what [`Usage::read`] reads, and nothing else.
pub fn lint_flags() -> Vec<String> {
    let lints = UNUSED_LINTS.iter().chain(&["deprecated"]).map(|it| format!("--force-warn={it}"));
    let flags = ["--emit=metadata", "--cap-lints=allow", "--json=diagnostic-short"];
    lints.chain(flags.map(str::to_owned)).collect()
}

/// `body` with a mark on each of its `items` that has a number.
pub fn mark(body: &Token, items: &[Item]) -> Token {
    let mut inner = body.inner[..attributes::inner_len(&body.inner)].to_vec();
    for item in items {
        if let Some(ItemId(number)) = item.id {
            inner.extend(parse_code(&format!("\n#[deprecated = \"{NOTE_PREFIX}{number}\"]")));
        }
        match item.tokens.split_last().filter(|_| !item.children.is_empty()) {
            Some((last, head)) => {
                inner.extend(head.iter().cloned().chain([mark(last, &item.children)]))
            }
            None => inner.extend_from_slice(item.tokens),
        }
    }
    body.with_inner(inner)
}

fn marked_item(diagnostic: &Diagnostic) -> Option<ItemId> {
    Some(ItemId(diagnostic.message.rsplit_once(NOTE_PREFIX)?.1.parse().ok()?))
}

fn start(span: &DiagnosticSpan) -> (u32, u32) {
    (span.line_start as u32, span.column_start as u32)
}

impl Usage {
    /// `compilations` are of one draft, each under other `cfg`s. A use in any of them counts.
    pub fn read(compilations: &[Compilation], map: &SourceMap) -> Self {
        let mut usage = Usage { unused: map.origins().collect(), ..Usage::default() };
        for said in compilations {
            for (found, span) in said.with_primary_spans() {
                let Some(item) = marked_item(found) else { continue };
                let call = rustc::call_chain(span).last().filter(|it| it.file_name == SOURCE_NAME);
                match call.and_then(|call| map.origin_exactly(start(call))) {
                    Some(origin) => usage.references.entry(origin).or_default().push(item),
                    None => drop(usage.roots.insert(item)),
                }
            }
            let reports =
                said.diagnostics.iter().filter(|it| UNUSED_LINTS.contains(&rustc::code(it)));
            let spans = reports.flat_map(|found| &found.spans).filter(|span| {
                span.is_primary && span.expansion.is_none() && span.file_name == SOURCE_NAME
            });
            let ranges =
                spans.map(|span| start(span)..(span.line_end as u32, span.column_end as u32));
            // Two tokens can share an origin, which is then unused only if both are.
            for origin in map.origins_outside(ranges) {
                usage.unused.remove(&origin);
            }
        }
        usage
    }

    pub fn references(&self, token: &Token) -> &[ItemId] {
        let found = token.place.origin.and_then(|origin| self.references.get(&origin));
        found.map_or(&[], Vec::as_slice)
    }

    /// At any depth.
    pub fn references_in(&self, tokens: &[Token]) -> BTreeSet<ItemId> {
        walk::cursors(tokens).flat_map(|cursor| self.references(cursor.token())).copied().collect()
    }

    pub fn is_unused(&self, token: &Token) -> bool {
        token.place.origin.is_some_and(|origin| self.unused.contains(&origin))
    }
}
