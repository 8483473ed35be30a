//! The macros that each library offers at its root.

use super::Homes;
use super::holders::holder;
use super::prelude::Paths;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Region, Token, attributes, escaped, parse_code, use_tree, walk};
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub struct Exports {
    own: BTreeMap<CrateId, BTreeSet<String>>,
    reexported: BTreeMap<CrateId, BTreeSet<String>>,
    /// Those of all libraries, under every name that they are imported by.
    names: HashSet<String>,
}

impl Exports {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let libraries = crates.libraries.iter();
        let own: BTreeMap<_, _> =
            libraries.clone().map(|(&id, it)| (id, exported_by(it))).collect();
        let macros = MacroGraph::of(crates);
        let names = macros.leading_to(own.values().flatten().map(String::as_str));
        let reexported = libraries.map(|(&id, body)| {
            let public = walk::top_level_cursors(&body.inner, Region::Code)
                .filter(|it| it.follows(&["pub"]));
            let mut found = BTreeSet::new();
            for import in public.flat_map(|cursor| cursor.imports()) {
                if import.is_glob {
                    let source = graph[id].dependencies.get(import.source());
                    found.extend(source.and_then(|id| own.get(id)).cloned().unwrap_or_default());
                } else if own.values().any(|names| names.contains(import.source())) {
                    found.extend(import.binding().map(str::to_owned));
                }
            }
            (id, found)
        });
        let (reexported, names) =
            (reexported.collect(), names.into_iter().map(str::to_owned).collect());
        Exports { own, reexported, names }
    }

    /// What `#[macro_use]` imports from a library.
    pub fn offered_by(&self, id: CrateId, homes: &Homes) -> Paths {
        let Some(home) = homes.path(id) else { return Paths::new() };
        let reexported = self.reexported[&id].iter().map(|name| (name, home.clone()));
        let own = self.own[&id].iter().map(|name| (name, format!("{home}::{}", holder(name))));
        let all = reexported.chain(own);
        all.map(|(name, module)| (name.clone(), format!("{module}::{}", escaped(name)))).collect()
    }

    /// A macro without `#[macro_export]` cannot be re-exported further than the crate.
    pub fn narrow_reexports(&self, tokens: &mut Vec<Token>) {
        edit::rewrite_deep(tokens, Region::Code, &mut |cursor| {
            let is_public = cursor.region.is_compiled() && cursor.token().is("pub");
            let imports = is_public.then(|| use_tree::imports_at(&cursor.rest[1..]))?;
            let has_macro = imports.iter().any(|import| self.names.contains(import.source()));
            has_macro.then(|| Some(Edit::replace(1, parse_code("pub(crate)"))))?
        });
    }
}

fn exported_by(library: &Token) -> BTreeSet<String> {
    let names = walk::cursors(&library.inner).filter_map(|cursor| {
        let name = cursor.definition().filter(|_| cursor.region.is_outside_definitions())?.name;
        attributes::has_preceding(cursor.before, "macro_export").then(|| name.to_owned())
    });
    names.collect()
}
