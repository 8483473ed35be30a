//! Rewrites the paths that start at a crate: `crate::`, `$crate::`, `::name::` and `extern crate`.

use super::{ExternPrelude, LibraryModules};
use crate::bundle::crate_id::CrateId;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Region, Token, at_argument_start, at_bare_name, at_statement_start, is_std_crate, macros,
    mentions, parse_code, shapes, starts_with,
};
use std::collections::BTreeMap;

/// Rewrites the paths in `root`, which is the code of the crate `owner`.
pub fn relocate(
    root: &mut Vec<Token>,
    owner: CrateId,
    preludes: &BTreeMap<CrateId, ExternPrelude>,
    modules: &LibraryModules,
) {
    if owner != CrateId::PROGRAM && mentions(root, &["local_inner_macros"]) {
        expand_local_inner_macros(root);
    }
    let has_matcher_with_crate =
        walk::cursors_at(root, &["crate"]).iter().any(|cursor| cursor.region == Region::Matcher);
    let relocator = Relocator { owner, preludes, modules, has_matcher_with_crate };
    edit::rewrite_at(root, &["crate", "pub", "::", "extern", "#"], |cursor| {
        relocator.edit_at(cursor)
    });
}

struct Relocator<'a> {
    owner: CrateId,
    preludes: &'a BTreeMap<CrateId, ExternPrelude>,
    modules: &'a LibraryModules,
    /// This is true if some macro has the word `crate` on the left side of an arm.
    has_matcher_with_crate: bool,
}

impl Relocator<'_> {
    fn edit_at(&self, cursor: Cursor) -> Option<Edit> {
        if !cursor.region.is_compiled() {
            return None;
        }
        match cursor.token().text.as_bytes() {
            b"crate" => self.crate_root(cursor),
            b"pub" => self.crate_visibility(cursor),
            b"::" => self.global_path(cursor),
            b"extern" => self.extern_crate(cursor),
            b"#" => self.macro_use(cursor),
            _ => None,
        }
    }

    fn is_library(&self) -> bool {
        self.owner != CrateId::PROGRAM
    }

    /// Rewrites the `crate` in `crate::f`, `$crate::f`, `use crate as name` and `pub(in crate)`.
    fn crate_root(&self, cursor: Cursor) -> Option<Edit> {
        let is_path = cursor.next_is("::")
            || cursor.next_is("as")
            || cursor.follows(&["$"])
            || cursor.follows(&["in"]);
        if !is_path {
            return None;
        }
        let meant = match cursor.token().caller {
            Some(caller) => caller,
            None if self.is_library() => self.owner,
            None => return None,
        };
        Some(Edit::replace(1, parse_code(&self.modules.path(meant)?)))
    }

    /// Rewrites a library's `pub(crate)` to `pub(in crate::__libs::name)`. Otherwise its private
    /// methods would take part in the program's method lookup.
    fn crate_visibility(&self, cursor: Cursor) -> Option<Edit> {
        let [_pub, scope, ..] = cursor.rest else { return None };
        let [word] = &scope.inner[..] else { return None };
        if !scope.is_parenthesized() || !word.is("crate") {
            return None;
        }
        let meant = word.caller.unwrap_or(self.owner);
        // A macro that matches the very tokens `pub(crate)` would not match the longer form.
        let may_be_matched = self.has_matcher_with_crate && cursor.region != Region::Code;
        if meant == CrateId::PROGRAM || may_be_matched {
            return None;
        }
        Some(Edit::replace(2, parse_code(&format!("pub(in {})", self.modules.path(meant)?))))
    }

    /// Rewrites `::name::f` and `use ::{name::f, other}`.
    fn global_path(&self, cursor: Cursor) -> Option<Edit> {
        let next = cursor.after().first()?;
        if !starts_path(cursor) {
            return None;
        }
        if !next.is_block() {
            return Some(Edit::replace(2, parse_code(self.path_of_crate(next, cursor.region)?)));
        }
        let mut branches = next.clone();
        edit::rewrite(&mut branches.inner, |before, rest| {
            let name = &rest[0];
            if !at_argument_start(before) || !name.is_ident() {
                return None;
            }
            let path = match self.path_of_crate(name, cursor.region) {
                Some(path) => parse_code(path),
                None => parse_code(&format!("::{}", name.text)),
            };
            Some(Edit::replace(1, path))
        });
        Some(Edit::replace(2, vec![branches]))
    }

    /// Returns the path of the bundled crate that `::name` means in this region.
    fn path_of_crate(&self, name: &Token, region: Region) -> Option<&String> {
        let name = name.name()?;
        if let Some(path) = self.preludes[&self.owner].crates.get(name) {
            return Some(path);
        }
        // An exported macro may name a crate that only its caller depends on.
        if region == (Region::Template { exported: true }) {
            return self.preludes.values().find_map(|prelude| prelude.crates.get(name));
        }
        None
    }

    /// Rewrites `extern crate name as alias;` to an import.
    fn extern_crate(&self, cursor: Cursor) -> Option<Edit> {
        let ExternCrate { name, binding, len } = ExternCrate::at(cursor.rest)?;
        let path = match name {
            "self" if self.is_library() => self.modules.path(self.owner)?,
            // In a bundle the real `std` is in scope too, and this alias would clash with it.
            "core" if binding.is("std") && self.is_library() => {
                return Some(Edit::replace(len, parse_code("extern crate std;")));
            }
            _ if is_std_crate(name) => return None,
            _ => self.preludes[&self.owner].dependencies.get(name)?.clone(),
        };
        let mut import = format!("use {path} as {};", binding.text);
        // If the crate is there only for its macros, nothing uses this import.
        if !self.is_library() && at_statement_start(cursor.before) {
            import.insert_str(0, "#[allow(unused_imports)]");
        }
        Some(Edit::replace(len, parse_code(&import)))
    }

    /// Removes `#[macro_use]` from an `extern crate`, because the [`ExternPrelude`] does its work.
    fn macro_use(&self, cursor: Cursor) -> Option<Edit> {
        let attribute = Attribute::at(cursor.rest)?;
        if !attribute.is("macro_use") {
            return None;
        }
        let extern_crate = ExternCrate::at(attributes::past_visibility(cursor.rest))?;
        if is_std_crate(extern_crate.name) && !self.is_library() {
            return None;
        }
        Some(Edit::remove(attribute.len))
    }
}

/// Tells whether the `::` at the cursor begins a path, and does not continue one.
fn starts_path(cursor: Cursor) -> bool {
    let [earlier @ .., last] = cursor.before else { return true };
    if last.is(">") {
        // In `Vec::<T>::new` it continues a path. In `-> ::name::Type` and `impl<T> ::name::Trait`
        // it begins one, and there another segment follows the name.
        let [_colons, _name, after_name @ ..] = cursor.rest else { return false };
        return starts_with(after_name, &["::"]) && !starts_with(after_name, &["::", "<"]);
    }
    let is_variable = last.is_ident() && shapes::ends_with_dollar(earlier);
    last.name().is_none() && !is_variable
}

/// Does what `#[macro_export(local_inner_macros)]` asks for in each definition that has it.
fn expand_local_inner_macros(tokens: &mut [Token]) {
    edit::each_group(tokens, Region::Code, |before, group, inside| {
        let Some(start) = macros::definition_start(before) else {
            return expand_local_inner_macros(&mut group.inner);
        };
        let is_asked_for = attributes::preceding(&before[..start])
            .any(|attribute| starts_with(attribute.list(), &["local_inner_macros"]));
        if is_asked_for {
            edit::rewrite_deep(&mut group.inner, inside, &mut qualify_call);
        }
    });
}

/// Rewrites `name!(..)` to `$crate::name!(..)`.
fn qualify_call(cursor: Cursor) -> Option<Edit> {
    let call = cursor.call()?;
    if !cursor.region.is_compiled() || !at_bare_name(cursor.before) {
        return None;
    }
    Some(Edit::replace(1, parse_code(&format!("$crate::{}", call.token.text))))
}
