//! Finds the macros that each library offers at its root.

use super::LibraryModules;
use super::macro_reexports::wrapper_name;
use super::prelude::PathsByName;
use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{Crate, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Region, Token, attributes, escaped, parse_code, use_tree, walk};
use std::collections::{BTreeMap, BTreeSet, HashSet};

type MacrosByLibrary = BTreeMap<CrateId, BTreeSet<String>>;

pub struct MacroExports {
    /// The macros that each library defines with `#[macro_export]`.
    defined: MacrosByLibrary,
    /// The exported macros that each library names in a `pub use` at its root.
    reexported: MacrosByLibrary,
    /// The exported macros of all libraries, with their aliases and the macros that call them.
    all_names: HashSet<String>,
}

impl MacroExports {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let mut defined = MacrosByLibrary::new();
        for (&id, root) in &crates.libraries {
            defined.insert(id, exported_definitions(&root.inner));
        }
        let mut reexported = MacrosByLibrary::new();
        for (&id, root) in &crates.libraries {
            reexported.insert(id, reexports(&root.inner, &graph[id], &defined));
        }
        let macro_graph = MacroGraph::of(crates);
        let names = macro_graph.leading_to(defined.values().flatten().map(String::as_str));
        let all_names = names.into_iter().map(str::to_owned).collect();
        MacroExports { defined, reexported, all_names }
    }

    /// Returns the macros that `#[macro_use]` imports from a library.
    pub fn offered_by(&self, library: CrateId, modules: &LibraryModules) -> PathsByName {
        let mut paths = PathsByName::new();
        let Some(root) = modules.path(library) else { return paths };
        for name in &self.reexported[&library] {
            paths.insert(name.clone(), format!("{root}::{}", escaped(name)));
        }
        for name in &self.defined[&library] {
            paths
                .insert(name.clone(), format!("{root}::{}::{}", wrapper_name(name), escaped(name)));
        }
        paths
    }

    /// Rewrites each `pub use` of a macro to `pub(crate) use`. Linking removes `#[macro_export]`,
    /// and rustc allows no wider re-export without it.
    pub fn restrict_reexports(&self, tokens: &mut Vec<Token>) {
        edit::rewrite_around(tokens, Region::Code, &|token| token.is("use"), &mut |cursor| {
            if !cursor.token().is("pub") || !cursor.region.is_compiled() {
                return None;
            }
            let imports = use_tree::imports_at(cursor.after());
            if !imports.iter().any(|import| self.all_names.contains(import.source())) {
                return None;
            }
            Some(Edit::replace(1, parse_code("pub(crate)")))
        });
    }
}

fn exported_definitions(root: &[Token]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for cursor in walk::cursors_at(root, &["macro_rules"]) {
        if let Some(definition) = cursor.definition()
            && cursor.region.is_outside_definitions()
            && attributes::has_preceding(cursor.before, "macro_export")
        {
            names.insert(definition.name.to_owned());
        }
    }
    names
}

/// Returns the names under which the `pub use` items of `root` import exported macros.
fn reexports(root: &[Token], library: &Crate, defined: &MacrosByLibrary) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for cursor in walk::top_level_cursors(root, Region::Code) {
        if !cursor.follows(&["pub"]) {
            continue;
        }
        for import in cursor.imports() {
            if let Some(binding) = import.binding() {
                if defined.values().any(|macros| macros.contains(import.source())) {
                    names.insert(binding.to_owned());
                }
            } else if let Some(dependency) = library.dependencies.get(import.source())
                && let Some(macros) = defined.get(dependency)
            {
                names.extend(macros.iter().cloned());
            }
        }
    }
    names
}
