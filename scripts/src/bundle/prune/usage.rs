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

use super::draft_lints::{DraftLints, ItemUse, NOTE_PREFIX};
use super::outline::{Item, ItemId};
use crate::bundle::syntax::print::SourceMap;
use crate::bundle::syntax::{Origin, Token, attributes, parse_code, walk};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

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
    /// Reads the `runs` of one draft under different `cfg`s. A use in any of them counts.
    pub fn read(runs: &[DraftLints], map: &SourceMap) -> Self {
        let mut report = DraftReport::default();
        for run in runs {
            for ItemUse { item, start } in &run.uses {
                match start.and_then(|start| map.origin_exactly(start)) {
                    Some(origin) => report.references.entry(origin).or_default().push(*item),
                    None => {
                        report.used_from_unknown_places.insert(*item);
                    }
                }
            }
        }
        report.unused = unused_in_all(runs, map);
        report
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

/// Two tokens can share an origin, which is then unused only if both are. So the set starts with the
/// origins that one run reports, and loses each one that also stands outside the ranges of some run.
fn unused_in_all(runs: &[DraftLints], map: &SourceMap) -> FxHashSet<Origin> {
    let mut unused = FxHashSet::default();
    for range in runs.iter().take(1).flat_map(|run| &run.unused) {
        unused.extend(map.origins_in(range));
    }
    for run in runs {
        for origin in map.origins_outside(&run.unused) {
            unused.remove(&origin);
        }
    }
    unused
}
