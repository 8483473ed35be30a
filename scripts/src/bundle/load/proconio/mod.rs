//! Expands proconio's two procedural macros, `#[fastout]` and `#[derive_readable]`.
//!
//! Only rustc can run a procedural macro, so this module imitates what these two write.

mod derive_readable;
mod fastout;

use crate::bundle::crates::Crates;
use crate::bundle::graph::{Crate, CrateId, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::attributes::Attribute;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::walk::Cursor;
use crate::bundle::syntax::{arguments, parse_code};
use fastout::DeriveRelease;

/// This code takes the place of the crate `proconio-derive`, so that imports from it resolve.
pub const STAND_IN: &str = "
#[macro_export] macro_rules! fastout { () => {} }
#[macro_export] macro_rules! derive_readable { () => {} }";

/// This takes the place of an expanded attribute, so that the item stays on its own line.
const ALLOW_WARNINGS: &str = "#[allow(unreachable_code, unused_braces, unused_macros)]";

/// Tells whether this is a known release of `proconio-derive`. A later release may expand in
/// another way, so it is refused like any other procedural macro.
pub fn is_imitated(owner: &Crate) -> bool {
    DeriveRelease::of(owner).is_some()
}

pub fn expand_attributes(crates: &mut Crates, macros: &MacroGraph, graph: &Graph) {
    if !crates.ids().any(|id| is_imitated(&graph[id])) {
        return;
    }
    // An import may give either attribute another name.
    let fastout_names = macros.leading_to(["fastout"]);
    let readable_names = macros.leading_to(["derive_readable"]);
    for (id, body) in crates.iter_mut() {
        let release = release_used_by(id, graph);
        edit::rewrite_at(&mut body.inner, &["#"], |cursor| {
            let attribute = MacroAttribute::at(cursor)?;
            let item = &cursor.rest[attribute.len..];
            let condition = attribute.condition.as_deref();
            let item_edit = if fastout_names.contains(attribute.name) {
                fastout::expand(item, release, &attribute.stand_in_call, condition)?
            } else if readable_names.contains(attribute.name) && condition.is_none() {
                derive_readable::expand(item, &attribute.stand_in_call)?
            } else {
                return None;
            };
            let mut replacement = parse_code(ALLOW_WARNINGS);
            replacement.extend(item_edit.replacement);
            Some(Edit::replace(attribute.len + item_edit.len, replacement))
        });
    }
}

fn release_used_by(id: CrateId, graph: &Graph) -> DeriveRelease {
    for dependency in graph.closure(id) {
        if DeriveRelease::of(&graph[dependency]) == Some(DeriveRelease::V0_1) {
            return DeriveRelease::V0_1;
        }
    }
    DeriveRelease::V0_2
}

/// This is `#[path::name]`, or `#[cfg_attr(condition, path::name)]` if the judge decides it.
struct MacroAttribute<'a> {
    name: &'a str,
    condition: Option<String>,
    /// This is `path::name!();`. Each expansion holds it, so that rustc confirms that the path leads
    /// to the [`STAND_IN`], and not to another crate's attribute of the same name.
    stand_in_call: String,
    /// This is the number of tokens.
    len: usize,
}

impl<'a> MacroAttribute<'a> {
    fn at(cursor: Cursor<'a>) -> Option<Self> {
        let attribute = Attribute::at(cursor.rest)?;
        if attribute.is_inner || !cursor.region.is_compiled() {
            return None;
        }
        let mut path = attribute.content;
        let mut condition = None;
        if attribute.is("cfg_attr") {
            let parts: Vec<_> = arguments(attribute.list()).collect();
            let [predicate, applied] = parts[..] else { return None };
            path = applied;
            condition = Some(to_text(predicate, ONE_LINE));
        }
        let name = path.last()?.name()?;
        let stand_in_call = format!("{}!();", to_text(path, ONE_LINE));
        Some(MacroAttribute { name, condition, stand_in_call, len: attribute.len })
    }
}
