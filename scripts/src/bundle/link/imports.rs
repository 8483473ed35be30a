//! Brings a crate's [`Prelude`] into each of its modules that may need it.
//!
//! A glob import at the end of a module does that. It loses to local names, as the real thing does,
//! and moves no line.

use super::LIBS;
use super::prelude::Prelude;
use super::shadows::{ModulePath, Modules};
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Region, Token, any_token, at_argument_start, at_bare_name, escaped, items, macros, parse_code,
    starts_with, use_tree, walk,
};
use std::collections::HashSet;

/// What decides, in any crate, which import a module needs.
pub struct Surroundings {
    modules: Modules,
    /// The words in macro bodies, which may need an import in any module that calls a macro.
    in_macros: HashSet<String>,
}

impl Surroundings {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let bare = crates.cursors().filter(|it| it.region.is_template() && at_bare_name(it.before));
        let in_macros =
            bare.filter_map(|cursor| cursor.token().name()).map(str::to_owned).collect();
        Surroundings { modules: Modules::collect(crates, graph), in_macros }
    }
}

/// Returns whether any module needs the prelude.
pub fn add(root: &mut Token, prelude: &Prelude, around: &Surroundings) -> bool {
    let is_in_macros = prelude.names().any(|name| around.in_macros.contains(name));
    let mut importer = Importer { prelude, modules: &around.modules, is_in_macros, is_used: false };
    importer.module(root, Region::Code, &ModulePath::root(prelude.owner));
    importer.is_used
}

struct Importer<'a> {
    prelude: &'a Prelude,
    modules: &'a Modules,
    is_in_macros: bool,
    is_used: bool,
}

impl Importer<'_> {
    fn module(&mut self, body: &mut Token, region: Region, path: &ModulePath) {
        self.descend(&mut body.inner, region, path);
        self.anchor_imports_of_crates(&mut body.inner, path);
        if !self.is_needed(&body.inner, region) {
            return;
        }
        let (quiet, space) = match self.prelude.owner {
            CrateId::PROGRAM => ("#[allow(unused_imports)] ", " "),
            _ => ("", "\n"),
        };
        let (module, tree) = (&self.prelude.module, self.tree(path));
        let mut import = parse_code(&format!("{quiet}use crate::{LIBS}::{module}::{tree};"));
        import[0].place = body.close.clone();
        body.close.trivia = space.to_owned();
        body.inner.append(&mut import);
        self.is_used = true;
    }

    fn descend(&mut self, tokens: &mut [Token], region: Region, path: &ModulePath) {
        edit::each_group(tokens, region, |before, group, inside| {
            match items::module_name(before) {
                Some(name) if group.is("{") && inside.is_compiled() => {
                    self.module(group, inside, &path.child(name))
                }
                _ => self.descend(&mut group.inner, inside, path),
            }
        });
    }

    fn is_needed(&self, module: &[Token], region: Region) -> bool {
        let Prelude { crates, macros, .. } = self.prelude;
        let may_need_it = |token: &Token| match token.name() {
            Some(name) => crates.contains_key(name) || macros.contains_key(name),
            None => self.is_in_macros && region == Region::Code && token.is("!"),
        };
        walk::top_level_cursors(module, region).any(|it| {
            items::module_name(it.before).is_none() && any_token(&it.rest[..1], &may_need_it)
        })
    }

    /// `*` if it will do. Two globs with one name are ambiguous, as are a glob and a standard macro.
    fn tree(&self, path: &ModulePath) -> String {
        let Prelude { crates, macros, .. } = self.prelude;
        let is_rival = |name: &&String| self.modules.has_from_glob(path, name);
        let has_rival = crates.keys().any(|name| is_rival(&name));
        let listed = (crates.keys().filter(|name| has_rival && !is_rival(name)))
            .chain(macros.keys().filter(|name| has_rival || macros::is_std(name)))
            .filter(|name| !self.modules.binds(path, name));
        let mut names: Vec<_> = listed.map(|name| escaped(name)).collect();
        names.dedup();
        names.extend((!has_rival).then(|| "*".to_owned()));
        if names.len() == 1 { names.remove(0) } else { format!("{{{}}}", names.join(", ")) }
    }

    /// `use name;` and `pub use name as other;` cannot go through a private glob.
    fn anchor_imports_of_crates(&self, items: &mut Vec<Token>, path: &ModulePath) {
        let is_crate = |name: &&str| {
            self.prelude.crates.contains_key(*name) && !self.modules.declares(path, name)
        };
        edit::rewrite(items, |_, rest| {
            let mut tree = use_tree::tree_at(rest)?.to_vec();
            let (len, imports) = (1 + tree.len(), use_tree::imports_at(rest));
            let whole = imports.iter().filter(|import| import.path.len() == 1 && !import.is_glob);
            let roots: Vec<_> = whole.map(|import| import.root()).filter(is_crate).collect();
            (!roots.is_empty()).then(|| self.anchor(&mut tree, &roots))?;
            Some(Edit::replace(len, [&rest[..1], &tree].concat()))
        });
    }

    fn anchor(&self, branches: &mut Vec<Token>, roots: &[&str]) {
        edit::rewrite(branches, |before, rest| {
            let first = at_argument_start(before).then_some(&rest[0])?;
            if first.is("{") {
                let mut group = first.clone();
                self.anchor(&mut group.inner, roots);
                return Some(Edit::replace(1, vec![group]));
            }
            let path = &self.prelude.crates[first.name().filter(|name| roots.contains(name))?];
            // The library's module may have another name than the dependency.
            let is_final = !starts_with(&rest[1..], &["as"]) && !starts_with(&rest[1..], &["::"]);
            let rename = if is_final { format!(" as {}", first.text) } else { String::new() };
            Some(Edit::replace(1, parse_code(&format!("{path}{rename}"))))
        });
    }
}
