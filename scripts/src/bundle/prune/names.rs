//! Answers what a name can stand for, anywhere in the libraries.
//!
//! Nothing here knows about scopes. If two modules use one name for different things, the name
//! counts as both.

use super::outline::{Item, LibraryOutline};
use super::survey::Survey;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Form, Graph};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::{ItemKind, Token, attributes, is_std_crate};
use rustc_hash::{FxHashMap, FxHashSet};

/// These types and traits of the standard library need no import.
#[rustfmt::skip]
const STD_PRELUDE: &[&str] = &[
    "AsMut", "AsRef", "Box", "Clone", "Copy", "Default", "DoubleEndedIterator", "Drop", "Eq",
    "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FromIterator", "Future", "Into",
    "IntoFuture", "IntoIterator", "Iterator", "Option", "Ord", "PartialEq", "PartialOrd", "Result", "Send",
    "Sized", "String", "Sync", "ToOwned", "ToString", "TryFrom", "TryInto", "Unpin", "Vec",
];

pub type NameSet<'a> = FxHashSet<&'a str>;

#[derive(Default)]
pub struct NameIndex<'a> {
    /// These are the names of all items in the libraries' modules.
    items: NameSet<'a>,
    types_and_traits: NameSet<'a>,
    traits: NameSet<'a>,
    modules: NameSet<'a>,
    /// A `type` or a `use .. as` gives these names.
    aliases: NameSet<'a>,
    imported_from_std: NameSet<'a>,
    /// This is true if a glob such as `use std::ops::*` imports names that we cannot list.
    has_std_glob: bool,
    /// This maps each crate's name to the types and traits that it defines and offers at its root.
    crate_types: FxHashMap<&'a str, NameSet<'a>>,
    /// These crates are procedural macros that the bundler cannot replace.
    refused_macro_crates: NameSet<'a>,
}

impl<'a> NameIndex<'a> {
    pub fn of(
        libraries: &[LibraryOutline<'a>],
        survey: &Survey<'a>,
        crates: &Crates,
        graph: &'a Graph,
    ) -> Self {
        let mut index = NameIndex::default();
        let mut types_by_crate = FxHashMap::default();
        for library in libraries {
            index.add_items(&library.items);
            index.add_imports(&survey.imports[&library.id]);
            types_by_crate.insert(library.id, own_types_at_root(&library.items));
        }
        for &name in &survey.aliases_in_macros {
            // `type Output` belongs to the `impl` of an operator, and is no alias in a module.
            if name != "Output" {
                index.aliases.insert(name);
            }
        }
        for (name, id) in dependency_edges(crates, graph) {
            index.add_crate(name, types_by_crate.get(&id).cloned().unwrap_or_default());
            if graph[id].form == Form::ProcMacro
                && crates.libraries.get(&id).is_some_and(is_refused)
            {
                index.refused_macro_crates.insert(name);
            }
        }
        index
    }

    fn add_items(&mut self, items: &[Item<'a>]) {
        for item in items {
            if let Some(expansion) = &item.expansion {
                self.add_items(expansion);
            }
            let Some(name) = item.name else { continue };
            self.items.insert(name);
            match item.kind {
                ItemKind::TypeAlias => {
                    self.aliases.insert(name);
                }
                ItemKind::DataType => {
                    self.types_and_traits.insert(name);
                }
                ItemKind::Trait => {
                    self.types_and_traits.insert(name);
                    self.traits.insert(name);
                }
                ItemKind::Module => {
                    self.modules.insert(name);
                    self.add_items(&item.children);
                }
                _ => {}
            }
        }
    }

    fn add_imports(&mut self, imports: &[Import<'a>]) {
        for import in imports {
            self.aliases.extend(import.rename);
        }
        // The second round finds `use ops::Range;` even if it stands before `use std::ops;`.
        for _round in 0..2 {
            for import in imports {
                if self.may_be_std(import.root()) {
                    self.add_std_import(import);
                }
            }
        }
    }

    fn add_std_import(&mut self, import: &Import<'a>) {
        self.imported_from_std.extend(import.binding());
        // A glob of an enum, such as `Ordering::*`, imports only variants.
        if import.is_glob && import.source().starts_with(char::is_lowercase) {
            self.has_std_glob = true;
        }
    }

    fn add_crate(&mut self, name: &'a str, types: NameSet<'a>) {
        match self.crate_types.get_mut(name) {
            // Two crates have this name, so only the types that both define are certain.
            Some(earlier_types) => earlier_types.retain(|earlier| types.contains(earlier)),
            None => {
                self.crate_types.insert(name, types);
            }
        }
    }

    fn may_be_std(&self, name: &str) -> bool {
        is_std_crate(name) || self.imported_from_std.contains(name)
    }

    fn may_be_std_or_alias(&self, name: &str) -> bool {
        self.may_be_std(name) || self.is_alias(name)
    }

    pub fn is_alias(&self, name: &str) -> bool {
        self.aliases.contains(name)
    }

    pub fn is_trait(&self, name: &str) -> bool {
        self.traits.contains(name)
    }

    pub fn is_module_or_crate(&self, name: &str) -> bool {
        self.modules.contains(name) || self.crate_types.contains_key(name)
    }

    /// Returns `root` if `root::name` can only mean a type or trait that the crate `root` defines.
    pub fn defining_crate(&self, root: &str, name: &str) -> Option<&'a str> {
        let (&crate_name, types) = self.crate_types.get_key_value(root)?;
        if !types.contains(name) || self.modules.contains(root) || self.is_alias(root) {
            return None;
        }
        Some(crate_name)
    }

    /// Returns `name` if the path from `root` to `name` can only mean a type or trait that a library
    /// defines under that name.
    pub fn library_type(&self, root: &str, name: &str) -> Option<&'a str> {
        let may_be_primitive = name.starts_with(char::is_lowercase);
        let may_mean_something_else = self.has_std_glob
            || may_be_primitive
            || STD_PRELUDE.contains(&name)
            || self.may_be_std_or_alias(root)
            || self.may_be_std_or_alias(name);
        if may_mean_something_else {
            return None;
        }
        self.types_and_traits.get(name).copied()
    }

    /// Tells whether the import's path is just the name of a procedural macro that is refused.
    pub fn is_refused_macro_crate(&self, import: &Import) -> bool {
        let name = import.source();
        import.path.len() == 1
            && self.refused_macro_crates.contains(name)
            && !self.modules.contains(name)
    }

    /// Tells whether the import's path can only mean a module that a library defines.
    pub fn is_library_module(&self, import: &Import) -> bool {
        let name = import.source();
        let may_mean_something_else = self.may_be_std(import.root())
            || self.may_be_std_or_alias(name)
            || self.types_and_traits.contains(name)
            || self.crate_types.contains_key(name);
        self.modules.contains(name) && !may_mean_something_else
    }

    /// Tells whether this may import a trait whose methods we do not know. Any method call might
    /// need such an import.
    pub fn may_be_unknown_trait(&self, import: &Import) -> bool {
        let name = import.source();
        if !name.starts_with(char::is_uppercase) {
            return false;
        }
        self.may_be_std(import.root())
            || self.may_be_std_or_alias(name)
            || !self.items.contains(name)
    }
}

/// Returns the names under which other crates depend on `library`.
pub fn crate_names<'a>(library: CrateId, crates: &Crates, graph: &'a Graph) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (name, id) in dependency_edges(crates, graph) {
        if id == library {
            names.push(name);
        }
    }
    names
}

/// Returns each dependency of each crate, with the name that this crate has for it.
fn dependency_edges<'a>(crates: &Crates, graph: &'a Graph) -> Vec<(&'a str, CrateId)> {
    let mut edges = Vec::new();
    for user in crates.ids() {
        for (name, &dependency) in &graph[user].dependencies {
            edges.push((name.as_str(), dependency));
        }
    }
    edges
}

/// Tells whether the loader has put a refusal in place of the library's code.
fn is_refused(body: &Token) -> bool {
    Call::at(&body.inner).is_some_and(|call| call.name == "compile_error")
}

/// Returns the types and traits that a crate's root defines, or imports straight from the module
/// that defines them.
fn own_types_at_root<'a>(root_items: &[Item<'a>]) -> NameSet<'a> {
    let mut types = NameSet::default();
    for item in root_items {
        if item.is_type_or_trait() {
            types.extend(item.name);
        }
        for import in use_tree::imports_at(attributes::past_visibility(item.tokens)) {
            if imports_type_of_child_module(&import, root_items) {
                types.extend(import.binding());
            }
        }
    }
    types
}

fn imports_type_of_child_module(import: &Import, root_items: &[Item]) -> bool {
    let (module_name, type_name) = match import.path[..] {
        [module, name] | ["crate" | "self", module, name] => (module, name),
        _ => return false,
    };
    let Some(module) = root_items.iter().find(|item| item.name == Some(module_name)) else {
        return false;
    };
    module.children.iter().any(|item| item.is_type_or_trait() && item.name == Some(type_name))
}
