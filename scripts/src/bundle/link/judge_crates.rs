//! Finds where a bundled crate would clash with a judge's own crate of the same name.
//!
//! AtCoder compiles a submission beside its own `proconio`, `itertools` and others. rustc does not
//! let a glob import hide such a crate at the start of an import or of a macro's path:
//!
//! ```text
//! use proconio::input;                        // Error E0659: `proconio` is ambiguous.
//! use crate::__libs::__deps::*;
//!
//! use proconio::input;                        // This is the bundled crate, on every judge.
//! use crate::__libs::__deps::{proconio, *};
//! ```
//!
//! Every bundle is written the second way, because a problem need not say which judge it is for.

use crate::bundle::syntax::items::ModuleItem;
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, at_bare_name, items};
use crate::site;
use std::collections::HashSet;

/// Tells whether any known judge has a crate of this name.
pub fn is_offered(name: &str) -> bool {
    site::KNOWN.iter().any(|site| site.crates.contains(&name))
}

/// Returns the first segment of each import, or of the macro's path, that starts at the cursor.
pub fn path_roots_at(cursor: Cursor<'_>) -> Vec<&str> {
    if cursor.token().is("use") {
        return cursor.imports().iter().map(|import| import.root()).collect();
    }
    if cursor.next_is("::")
        && at_bare_name(cursor.before)
        && Call::with_path(cursor.rest).is_some()
        && let Some(root) = cursor.token().name()
    {
        return vec![root];
    }
    Vec::new()
}

/// How one module uses names. The modules nested in it do not count.
#[derive(Default)]
pub struct NameUses<'a> {
    /// The names that start an import or a macro's path.
    pub path_roots: HashSet<&'a str>,
    /// The names that the module may give to a module or an import, also inside a macro call.
    /// Another import of such a name would be an error.
    pub taken: HashSet<&'a str>,
    pub has_macro_call: bool,
}

/// Says whether an item here may belong to the module itself.
#[derive(Clone, Copy, PartialEq)]
enum ItemScope {
    Module,
    Block,
}

impl<'a> NameUses<'a> {
    pub fn in_module(body: &'a [Token], region: Region) -> Self {
        let mut uses = NameUses::default();
        uses.scan(body, region, ItemScope::Module);
        uses
    }

    fn scan(&mut self, tokens: &'a [Token], region: Region, scope: ItemScope) {
        for cursor in walk::top_level_cursors(tokens, region) {
            for root in path_roots_at(cursor) {
                self.path_roots.insert(root);
            }
            if cursor.call().is_some() {
                self.has_macro_call = true;
            }
            if scope == ItemScope::Module {
                self.add_taken_names(cursor);
            }
            let inner = &cursor.token().inner;
            if inner.is_empty() || items::module_name(cursor.before).is_some() {
                continue;
            }
            // A macro such as `cfg_if!` puts the items in its arguments into the module.
            match cursor.inside() {
                Region::Call => self.scan(inner, Region::Call, scope),
                inside => self.scan(inner, inside, ItemScope::Block),
            }
        }
    }

    fn add_taken_names(&mut self, cursor: Cursor<'a>) {
        if let Some(module) = ModuleItem::at(cursor.rest) {
            self.taken.insert(module.name);
        }
        for import in cursor.imports() {
            // `use smallvec::smallvec;` imports a macro, which can share its name with a crate.
            let is_named_after_crate =
                import.path.len() > 1 && import.binding() == Some(import.root());
            if !is_named_after_crate {
                self.taken.extend(import.binding());
            }
        }
    }
}
