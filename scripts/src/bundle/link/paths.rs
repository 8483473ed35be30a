//! Rewrites the paths that start at a crate: `crate::`, `$crate::`, `::name::` and `extern crate`.

use super::{Homes, Prelude};
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Kind, Region, Token, at_argument_start, at_bare_name, at_statement_start, ends_with,
    is_std_crate, macros, parse_code, starts_with,
};
use std::collections::BTreeMap;

pub fn relocate(
    tokens: &mut Vec<Token>,
    id: CrateId,
    preludes: &BTreeMap<CrateId, Prelude>,
    homes: &Homes,
) {
    if id != CrateId::PROGRAM {
        expand_local_inner_macros(tokens);
    }
    let matches_crate =
        walk::cursors(tokens).any(|it| it.region == Region::Matcher && it.token().is("crate"));
    let rules = Rules { id, preludes, homes, matches_crate };
    edit::rewrite_deep(tokens, Region::Code, &mut |cursor| match cursor.token().text.as_str() {
        _ if !cursor.region.is_compiled() => None,
        "crate" => rules.own_root(cursor),
        "pub" => rules.visibility(cursor),
        "::" => rules.leading_colons(cursor),
        "extern" => rules.extern_crate(cursor),
        "#" => rules.macro_use(cursor),
        _ => None,
    });
}

struct Rules<'a> {
    id: CrateId,
    preludes: &'a BTreeMap<CrateId, Prelude>,
    homes: &'a Homes,
    /// Some macro has the word `crate` on the left side of an arm.
    matches_crate: bool,
}

impl Rules<'_> {
    fn is_library(&self) -> bool {
        self.id != CrateId::PROGRAM
    }

    /// `crate::f`, `$crate::f`, `use crate as name` and `pub(in crate)`.
    fn own_root(&self, cursor: Cursor) -> Option<Edit> {
        let is_root = cursor.rest.get(1).is_some_and(|next| next.is_any(&["::", "as"]))
            || cursor.before.last().is_some_and(|last| last.is_any(&["$", "in"]));
        let owner =
            cursor.token().caller.or(self.is_library().then_some(self.id)).filter(|_| is_root)?;
        Some(Edit::replace(1, parse_code(&self.homes.path(owner)?)))
    }

    /// Left as `pub(crate)`, a library's methods would take part in the program's method lookup.
    fn visibility(&self, cursor: Cursor) -> Option<Edit> {
        let [only] = cursor.starts_with(&["pub", "("]).then(|| &cursor.rest[1].inner[..])? else {
            return None;
        };
        let owner = only.caller.unwrap_or(self.id);
        let stays =
            owner == CrateId::PROGRAM || (cursor.region != Region::Code && self.matches_crate);
        (only.is("crate") && !stays).then(|| {
            Some(Edit::replace(2, parse_code(&format!("pub(in {})", self.homes.path(owner)?))))
        })?
    }

    /// `::name::f` and `use ::{name::f, other}`.
    fn leading_colons(&self, cursor: Cursor) -> Option<Edit> {
        let next = cursor.rest.get(1).filter(|_| starts_path(cursor))?;
        // A macro may name a crate that only its caller depends on.
        let is_exported = cursor.region == Region::Template { exported: true };
        let path_of = |name: &Token| {
            let callers = self.preludes.values().filter(|_| is_exported);
            let mut scopes = [&self.preludes[&self.id]].into_iter().chain(callers);
            scopes.find_map(|scope| scope.crates.get(name.name()?)).cloned()
        };
        if !next.is("{") {
            return Some(Edit::replace(2, parse_code(&path_of(next)?)));
        }
        let mut group = next.clone();
        edit::rewrite(&mut group.inner, |before, rest| {
            let root =
                (at_argument_start(before) && rest[0].kind == Kind::Ident).then_some(&rest[0])?;
            Some(Edit::replace(1, parse_code(&path_of(root).unwrap_or(format!("::{}", root.text)))))
        });
        Some(Edit::replace(2, vec![group]))
    }

    /// `extern crate name as alias;` becomes an import.
    fn extern_crate(&self, cursor: Cursor) -> Option<Edit> {
        let ExternCrate { name, binding, len } = ExternCrate::at(cursor.rest)?;
        let path = match name {
            "self" if self.is_library() => self.homes.path(self.id)?,
            // `extern crate core as std` makes no sense where the real `std` is in scope too.
            "core" if binding.is("std") && self.is_library() => {
                return Some(Edit::replace(len, parse_code("extern crate std;")));
            }
            _ if is_std_crate(name) => return None,
            _ => self.preludes[&self.id].dependencies.get(name)?.clone(),
        };
        // A crate that is there for its macros leaves an import that nothing uses.
        let may_warn = !self.is_library() && at_statement_start(cursor.before);
        let quiet = if may_warn { "#[allow(unused_imports)]" } else { "" };
        Some(Edit::replace(len, parse_code(&format!("{quiet}use {path} as {};", binding.text))))
    }

    /// The [`Prelude`] does the work of a `#[macro_use]` on an `extern crate`.
    fn macro_use(&self, cursor: Cursor) -> Option<Edit> {
        let found = Attribute::at(cursor.rest).filter(|found| found.is("macro_use"))?;
        let declared = ExternCrate::at(attributes::past_visibility(cursor.rest))?;
        (self.is_library() || !is_std_crate(declared.name))
            .then(|| Some(Edit::remove(found.len)))?
    }
}

/// Whether this `::` begins a path rather than continues one.
fn starts_path(Cursor { before, rest, .. }: Cursor) -> bool {
    let [head @ .., last] = before else { return true };
    if last.is(">") {
        // `Vec::<T>::new` continues; `-> ::name::Type` and `impl<T> ::name::Trait` begin.
        return starts_with(&rest[2..], &["::"]) && !starts_with(&rest[2..], &["::", "<"]);
    }
    last.name().is_none() && !(last.kind == Kind::Ident && ends_with(head, &["$"]))
}

/// `#[macro_export(local_inner_macros)]` puts `$crate::` before each macro call in the body.
fn expand_local_inner_macros(tokens: &mut [Token]) {
    edit::each_group(tokens, Region::Code, |before, group, inside| {
        let Some(start) = macros::definition_start(before) else {
            return expand_local_inner_macros(&mut group.inner);
        };
        let mut found = attributes::preceding(&before[..start]);
        if found.any(|attribute| starts_with(attribute.list(), &["local_inner_macros"])) {
            edit::rewrite_deep(&mut group.inner, inside, &mut |cursor| {
                let call = cursor
                    .call()
                    .filter(|_| cursor.region.is_compiled() && at_bare_name(cursor.before))?;
                Some(Edit::replace(1, parse_code(&format!("$crate::{}", call.token.text))))
            });
        }
    });
}
