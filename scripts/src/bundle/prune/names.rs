//! What a name can stand for anywhere in the libraries.

use super::outline::Item;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Form, Graph};
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::{Region, Token, attributes, is_std_crate, starts_with, walk};
use std::collections::{HashMap, HashSet};

/// Types and traits that need no import.
#[rustfmt::skip]
const PRELUDE: &[&str] = &[
    "AsMut", "AsRef", "Box", "Clone", "Copy", "Default", "DoubleEndedIterator", "Drop", "Eq",
    "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FromIterator", "Future", "Into",
    "IntoFuture", "IntoIterator", "Iterator", "Option", "Ord", "PartialEq", "PartialOrd", "Result", "Send",
    "Sized", "String", "Sync", "ToOwned", "ToString", "TryFrom", "TryInto", "Unpin", "Vec",
];

/// Modules of the standard library without a trait that has methods.
const WITHOUT_TRAITS: &[&str] =
    &["cell", "collections", "marker", "mem", "num", "ptr", "rc", "sync", "time"];
#[rustfmt::skip]
const STD_TYPES: &[&str] = &[
    "BufReader", "BufWriter", "Ordering", "Range", "RangeInclusive", "Reverse", "Stdin", "StdinLock",
    "Stdout", "StdoutLock",
];

#[derive(Default)]
pub struct Names<'a> {
    nominal: HashSet<&'a str>,
    traits: HashSet<&'a str>,
    modules: HashSet<&'a str>,
    /// The crates that are procedural macros, and that nothing stands in for.
    refused_macro_crates: HashSet<&'a str>,
    /// For each name of a crate, the names that can only mean a type or trait of that very crate.
    crate_types: HashMap<&'a str, HashSet<&'a str>>,
    /// Declared by any item.
    declared: HashSet<&'a str>,
    /// By `type` or by `as`.
    aliases: HashSet<&'a str>,
    from_std: HashSet<&'a str>,
    /// Some glob brings in unknown names from the standard library.
    has_std_glob: bool,
}

impl<'a> Names<'a> {
    pub fn of(outlines: &[(CrateId, Vec<Item<'a>>)], crates: &'a Crates, graph: &'a Graph) -> Self {
        let (mut names, mut own_types) = (Names::default(), HashMap::new());
        for (id, items) in outlines {
            names.add_items(items);
            names.add_imports(&crates.libraries[id].inner);
            own_types.insert(id, own_types_at_root(items));
        }
        for (name, id) in crates.ids().flat_map(|id| &graph[id].dependencies) {
            let types = own_types.get(id).cloned().unwrap_or_default();
            // Two crates may go by one name.
            let known = names.crate_types.entry(name).or_insert_with(|| types.clone());
            known.retain(|it| types.contains(it));
            let is_refused = crates
                .libraries
                .get(id)
                .is_some_and(|it| starts_with(&it.inner, &["compile_error"]));
            if is_refused && graph[*id].form == Form::ProcMacro {
                names.refused_macro_crates.insert(name);
            }
        }
        names
    }

    fn add_items(&mut self, items: &[Item<'a>]) {
        for item in items {
            self.add_items(item.made.as_deref().unwrap_or_default());
            let Some(name) = item.name() else { continue };
            self.declared.insert(name);
            self.aliases.extend(matches!(item.syntax, Some(syn::Item::Type(_))).then_some(name));
            self.nominal.extend(item.is_nominal().then_some(name));
            self.traits.extend(matches!(item.syntax, Some(syn::Item::Trait(_))).then_some(name));
            if matches!(item.syntax, Some(syn::Item::Mod(_))) {
                self.modules.insert(name);
                self.add_items(&item.children);
            }
        }
    }

    fn add_imports(&mut self, code: &'a [Token]) {
        let mut imports = Vec::new();
        for cursor in walk::cursors(code) {
            // A macro that is not understood may make one too. `Output` is an operator's own.
            if cursor.region != Region::Code && cursor.follows(&["type"]) {
                self.aliases.extend(cursor.token().name().filter(|&name| name != "Output"));
            }
            imports.extend(cursor.imports());
        }
        self.aliases.extend(imports.iter().filter_map(|import| import.rename));
        // Twice, for `use std::ops; use ops::Range;`.
        for import in imports.iter().chain(&imports) {
            if self.may_be_std(import.root()) {
                self.from_std.extend(import.binding());
                self.has_std_glob |=
                    import.is_glob && import.source().starts_with(char::is_lowercase);
            }
        }
    }

    /// `root`, if `root::name` can only mean a type or trait that a crate of that name defines.
    pub fn defining_crate(&self, root: &str, name: &str) -> Option<&'a str> {
        let (&root, types) = self.crate_types.get_key_value(root)?;
        (types.contains(name) && !self.modules.contains(root) && !self.is_alias(root))
            .then_some(root)
    }

    pub fn is_refused_macro_crate(&self, import: &Import) -> bool {
        let name = import.source();
        import.path.len() == 1
            && self.refused_macro_crates.contains(name)
            && !self.modules.contains(name)
    }

    fn may_be_std(&self, name: &str) -> bool {
        is_std_crate(name) || self.from_std.contains(name)
    }

    /// The last segment, if this path can only mean a type or trait that a library defines by that name.
    pub fn library_type(&self, root: &str, last: &str) -> Option<&'a str> {
        let is_unclear = self.has_std_glob
            || PRELUDE.contains(&last)
            || last.starts_with(char::is_lowercase)
            || [root, last].iter().any(|name| self.may_be_std(name) || self.is_alias(name));
        self.nominal.get(last).copied().filter(|_| !is_unclear)
    }

    pub fn is_alias(&self, name: &str) -> bool {
        self.aliases.contains(name)
    }

    /// Whether the name can only mean modules that the libraries define.
    pub fn is_only_module(&self, import: &Import) -> bool {
        let name = import.source();
        self.modules.contains(name)
            && !(self.may_be_std(import.root())
                || self.may_be_std(name)
                || self.is_alias(name)
                || self.nominal.contains(name)
                || self.crate_types.contains_key(name))
    }

    /// Whether an import of this name may bring in something that has no [`ItemId`](super::outline::ItemId).
    pub fn is_module_or_crate(&self, name: &str) -> bool {
        self.modules.contains(name) || self.crate_types.contains_key(name)
    }

    pub fn is_trait(&self, name: &str) -> bool {
        self.traits.contains(name)
    }

    /// Whether this may import a trait whose methods are unknown, so that any call might need it.
    pub fn may_be_foreign_trait(&self, import: &Import) -> bool {
        let name = import.source();
        if !name.starts_with(char::is_uppercase) {
            false
        } else if is_std_crate(import.root()) {
            !STD_TYPES.contains(&name)
                && !import.path.get(1).is_some_and(|module| WITHOUT_TRAITS.contains(module))
        } else {
            self.may_be_std(name)
                || self.may_be_std(import.root())
                || self.is_alias(name)
                || !self.declared.contains(name)
        }
    }
}

/// The types that a crate's root defines, or imports straight from the module that does.
fn own_types_at_root<'a>(root: &[Item<'a>]) -> HashSet<&'a str> {
    let defines =
        |items: &[Item], name| items.iter().any(|it| it.is_nominal() && it.name() == Some(name));
    let imports =
        root.iter().flat_map(|it| use_tree::imports_at(attributes::past_visibility(it.tokens)));
    let imported = imports.filter_map(|import| {
        let ([module, name] | ["crate" | "self", module, name]) = import.path[..] else {
            return None;
        };
        let module = root.iter().find(|item| item.name() == Some(module))?;
        import.binding().filter(|_| defines(&module.children, name))
    });
    root.iter().filter(|item| item.is_nominal()).filter_map(Item::name).chain(imported).collect()
}
