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
    Region, Token, any, at_argument_start, at_bare_name, code, escaped, items, macros, starts,
    use_tree, walk,
};
use std::collections::HashSet;

pub struct Importer {
    modules: Modules,
    /// The words in macro bodies, which may need an import in any module that calls a macro.
    in_macros: HashSet<String>,
}

impl Importer {
    pub fn new(crates: &Crates, graph: &Graph) -> Self {
        let bare = crates.spots().filter(|it| it.region.is_template() && at_bare_name(it.before));
        let in_macros = bare.filter_map(|spot| spot.token().name()).map(str::to_owned).collect();
        Importer { modules: Modules::collect(crates, graph), in_macros }
    }

    /// Returns whether any module needs the prelude.
    pub fn import(&self, prelude: &Prelude, root: &mut Token) -> bool {
        self.module(prelude, root, Region::Code, &ModulePath::root(prelude.owner))
    }

    fn module(
        &self,
        prelude: &Prelude,
        body: &mut Token,
        region: Region,
        path: &ModulePath,
    ) -> bool {
        let is_imported_below = self.descend(prelude, &mut body.inner, region, path);
        self.anchor_imports_of_crates(prelude, &mut body.inner, path);
        if !self.needs(prelude, &body.inner, region) {
            return is_imported_below;
        }
        let (quiet, space) = match prelude.owner {
            CrateId::PROGRAM => ("#[allow(unused_imports)] ", " "),
            _ => ("", "\n"),
        };
        let tree = self.tree(prelude, path);
        let mut import = code(&format!("{quiet}use crate::{LIBS}::{}::{tree};", prelude.module));
        import[0].place = body.close.clone();
        body.close.before = space.to_owned();
        body.inner.append(&mut import);
        true
    }

    fn descend(
        &self,
        prelude: &Prelude,
        tokens: &mut [Token],
        region: Region,
        path: &ModulePath,
    ) -> bool {
        let mut is_imported = false;
        edit::each_group(tokens, region, |before, group, inside| {
            is_imported |= match items::module_name(before) {
                Some(name) if group.is("{") && inside.is_compiled() => {
                    self.module(prelude, group, inside, &path.child(name))
                }
                _ => self.descend(prelude, &mut group.inner, inside, path),
            };
        });
        is_imported
    }

    fn needs(&self, prelude: &Prelude, module: &[Token], region: Region) -> bool {
        let any_call_may =
            region == Region::Code && prelude.names().any(|name| self.in_macros.contains(name));
        let may_need_it = |token: &Token| match token.name() {
            Some(name) => prelude.crates.contains_key(name) || prelude.macros.contains_key(name),
            None => any_call_may && token.is("!"),
        };
        let mut own =
            walk::top_spots(module, region).filter(|it| items::module_name(it.before).is_none());
        own.any(|spot| any(&spot.rest[..1], &may_need_it))
    }

    /// `*` if it will do. Two globs with one name are ambiguous, as are a glob and a standard macro.
    fn tree(&self, Prelude { crates, macros, .. }: &Prelude, path: &ModulePath) -> String {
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
    fn anchor_imports_of_crates(
        &self,
        prelude: &Prelude,
        items: &mut Vec<Token>,
        path: &ModulePath,
    ) {
        edit::rewrite(items, |_, rest| {
            let mut tree = use_tree::tree_at(rest)?.to_vec();
            let whole = use_tree::imports_at(rest)
                .into_iter()
                .filter(|it| it.path.len() == 1 && !it.is_glob);
            let roots: Vec<_> = (whole.map(|import| import.root()))
                .filter(|&name| {
                    prelude.crates.contains_key(name) && !self.modules.declares(path, name)
                })
                .collect();
            let len = 1 + tree.len();
            (!roots.is_empty()).then(|| anchor(prelude, &mut tree, &roots))?;
            Edit::new(len, [&rest[..1], &tree].concat())
        });
    }
}

fn anchor(prelude: &Prelude, branches: &mut Vec<Token>, roots: &[&str]) {
    edit::rewrite(branches, |before, rest| {
        let first = at_argument_start(before).then_some(&rest[0])?;
        if first.is("{") {
            let mut group = first.clone();
            anchor(prelude, &mut group.inner, roots);
            return Edit::new(1, vec![group]);
        }
        let path = &prelude.crates[first.name().filter(|name| roots.contains(name))?];
        // The library's module may have another name than the dependency.
        let is_final = !starts(&rest[1..], &["as"]) && !starts(&rest[1..], &["::"]);
        let rename = if is_final { format!(" as {}", first.text) } else { String::new() };
        Edit::new(1, code(&format!("{path}{rename}")))
    });
}
