//! Records the names in each module, to tell where a local name hides a crate of the same name.

use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::items::{self, ExternCrate};
use crate::bundle::syntax::use_tree::Import;
use crate::bundle::syntax::{Region, Token, ends_with, walk};
use std::collections::{HashMap, HashSet};

/// A module, named by its crate and by its path from that crate's root.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModulePath {
    owner: CrateId,
    segments: Vec<String>,
}

impl ModulePath {
    pub fn root(owner: CrateId) -> Self {
        ModulePath { owner, segments: Vec::new() }
    }

    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        child.segments.push(name.to_owned());
        child
    }

    /// Tells whether `other` is this module or lies inside it.
    fn contains(&self, other: &ModulePath) -> bool {
        self.owner == other.owner && other.segments.starts_with(&self.segments)
    }
}

#[derive(Clone, Copy)]
enum Visibility {
    Private,
    /// Every `pub(..)` counts as `pub(crate)`.
    Crate,
    Public,
}

impl Visibility {
    /// Reads the visibility of the item whose keyword follows `before`.
    fn at_end_of(before: &[Token]) -> Self {
        if ends_with(before, &["pub"]) {
            Visibility::Public
        } else if ends_with(before, &["pub", "("]) {
            Visibility::Crate
        } else {
            Visibility::Private
        }
    }

    /// Tells whether the module `viewer` can see an item of the module `parent`.
    fn allows(self, parent: &ModulePath, viewer: &ModulePath) -> bool {
        match self {
            Visibility::Private => parent.contains(viewer),
            Visibility::Crate => parent.owner == viewer.owner,
            Visibility::Public => true,
        }
    }
}

struct GlobImport {
    /// The path in front of the `*`.
    segments: Vec<String>,
    visibility: Visibility,
}

/// The names that one module's own items bring into scope.
#[derive(Default)]
struct ModuleNames {
    /// The modules, types and imports that would hide a crate of the same name.
    declared: HashMap<String, Visibility>,
    /// The names of `extern crate name;`, `use name;` and `use name::name;`, which hide no crate.
    /// The last form, as in `use bitflags::bitflags;`, nearly always imports a macro or a function.
    named_after_crates: HashSet<String>,
    globs: Vec<GlobImport>,
}

impl ModuleNames {
    fn add_import(&mut self, import: Import, visibility: Visibility) {
        let Some(name) = import.binding() else {
            let segments = import.path.into_iter().map(str::to_owned).collect();
            self.globs.push(GlobImport { segments, visibility });
            return;
        };
        if name == import.root() {
            self.named_after_crates.insert(name.to_owned());
        } else {
            self.declared.insert(name.to_owned(), visibility);
        }
    }
}

/// The modules of all crates. It does not know the items that a macro makes.
pub struct ModuleTree<'a> {
    modules: HashMap<ModulePath, ModuleNames>,
    graph: &'a Graph,
}

impl<'a> ModuleTree<'a> {
    pub fn of(crates: &Crates, graph: &'a Graph) -> Self {
        let mut tree = ModuleTree { modules: HashMap::new(), graph };
        for (id, root) in crates.iter() {
            tree.add_module(&root.inner, ModulePath::root(id));
        }
        tree
    }

    fn add_module(&mut self, body: &[Token], path: ModulePath) {
        let mut names = ModuleNames::default();
        for cursor in walk::top_level_cursors(body, Region::Code) {
            let token = cursor.token();
            match token.text.as_bytes() {
                b"mod" | b"struct" | b"enum" | b"trait" | b"type" | b"union" => {
                    if let Some(name) = cursor.after().first().and_then(Token::name) {
                        names
                            .declared
                            .insert(name.to_owned(), Visibility::at_end_of(cursor.before));
                    }
                }
                b"extern" => {
                    if let Some(extern_crate) = ExternCrate::at(cursor.rest) {
                        names.named_after_crates.insert(extern_crate.binding.text.to_owned());
                    }
                }
                b"use" => {
                    for import in cursor.imports() {
                        names.add_import(import, Visibility::at_end_of(cursor.before));
                    }
                }
                _ => {
                    if let Some(name) = items::module_name(cursor.before) {
                        self.add_module(&token.inner, path.child(name));
                    }
                }
            }
        }
        self.modules.insert(path, names);
    }

    /// Tells whether the module has an item that hides a crate called `name`.
    pub fn declares(&self, path: &ModulePath, name: &str) -> bool {
        self.modules.get(path).is_some_and(|module| module.declared.contains_key(name))
    }

    /// Tells whether the module has an item called `name`, with which another import may clash.
    pub fn binds(&self, path: &ModulePath, name: &str) -> bool {
        let Some(module) = self.modules.get(path) else { return false };
        module.declared.contains_key(name) || module.named_after_crates.contains(name)
    }

    /// Tells whether an import in the module `from` names a module, and not some other item.
    pub fn is_module(&self, from: &ModulePath, import: &Import) -> bool {
        self.resolve(from, &import.path).is_some_and(|path| self.modules.contains_key(&path))
    }

    /// Tells whether a glob import brings something called `name` into the module `viewer`.
    pub fn has_from_glob(&self, viewer: &ModulePath, name: &str) -> bool {
        let mut seen = HashSet::from([viewer.clone()]);
        let mut pending = vec![viewer.clone()];
        while let Some(path) = pending.pop() {
            let Some(module) = self.modules.get(&path) else { continue };
            if let Some(visibility) = module.declared.get(name) {
                if path != *viewer && visibility.allows(&path, viewer) {
                    return true;
                }
                // The item hides whatever this module's own globs bring under that name.
                continue;
            }
            for glob in &module.globs {
                if glob.visibility.allows(&path, viewer)
                    && let Some(target) = self.resolve(&path, &glob.segments)
                    && seen.insert(target.clone())
                {
                    pending.push(target);
                }
            }
        }
        false
    }

    /// Finds the module that a path in the module `from` means. It follows modules but not imports.
    /// If it misses a name that way, rustc rejects the bundle, so the mistake is never silent.
    fn resolve(&self, from: &ModulePath, segments: &[impl AsRef<str>]) -> Option<ModulePath> {
        let mut path = from.clone();
        for (index, segment) in segments.iter().enumerate() {
            match segment.as_ref() {
                "crate" => path.segments.clear(),
                "super" => {
                    path.segments.pop();
                }
                "self" => {}
                name if index > 0 || self.modules.contains_key(&path.child(name)) => {
                    path = path.child(name);
                }
                name => path = ModulePath::root(*self.graph[from.owner].dependencies.get(name)?),
            }
        }
        Some(path)
    }
}
