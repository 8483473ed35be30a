//! Collects the names that are visible in every module of a crate: its dependencies, and the macros
//! that it imports with `#[macro_use]`.

use super::{LIBS, LibraryModules, MacroExports};
use crate::bundle::crate_id::CrateId;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::{Region, Token, arguments, attributes, escaped, is_std_crate, walk};
use std::collections::BTreeMap;

/// For each name, the path in the bundle of what it means.
pub type PathsByName = BTreeMap<String, String>;

pub struct ExternPrelude {
    pub owner: CrateId,
    /// The name of the module in [`LIBS`] that imports all these names.
    pub module: String,
    /// The dependencies that are in the bundle, by their names in the manifest.
    pub dependencies: PathsByName,
    /// The dependencies, and the names that `extern crate` adds at the crate's root.
    pub crates: PathsByName,
    pub macros: PathsByName,
}

impl ExternPrelude {
    pub fn of(
        owner: CrateId,
        root: &[Token],
        graph: &Graph,
        modules: &LibraryModules,
        exports: &MacroExports,
    ) -> Self {
        let mut prelude = ExternPrelude::from_manifest(owner, graph, modules);
        for cursor in walk::top_level_cursors(root, Region::Code) {
            let Some(extern_crate) = ExternCrate::at(cursor.rest) else { continue };
            prelude.add_crate(&extern_crate, modules);
            if let Some(&library) = graph[owner].dependencies.get(extern_crate.name) {
                prelude.add_macros(cursor.before, exports.offered_by(library, modules));
            }
        }
        // The crate's own `macro_rules!` hides a macro from `#[macro_use]`. Beside a glob import of
        // the same name it would be ambiguous.
        for name in walk::macros_outside_blocks(root) {
            prelude.macros.remove(name);
        }
        prelude
    }

    fn from_manifest(owner: CrateId, graph: &Graph, modules: &LibraryModules) -> Self {
        let mut dependencies = PathsByName::new();
        for (name, &library) in &graph[owner].dependencies {
            if let Some(path) = modules.path(library) {
                dependencies.insert(name.clone(), path);
            }
        }
        let module = match owner {
            CrateId::PROGRAM => "__deps".to_owned(),
            _ => format!("__deps_{}", modules.name(owner).trim_start_matches("r#")),
        };
        let crates = dependencies.clone();
        ExternPrelude { owner, module, dependencies, crates, macros: PathsByName::new() }
    }

    fn add_crate(&mut self, extern_crate: &ExternCrate, modules: &LibraryModules) {
        let ExternCrate { name, binding, .. } = *extern_crate;
        let path = match name {
            // At the program's root these still work as they are.
            "self" | "std" | "core" | "alloc" if self.owner == CrateId::PROGRAM => None,
            "self" => modules.path(self.owner),
            "alloc" => Some(format!("crate::{LIBS}::alloc")),
            "std" | "core" if is_std_crate(binding.text) => None,
            "std" | "core" => Some(format!("::{name}")),
            _ => self.dependencies.get(name).cloned(),
        };
        if let Some(path) = path
            && let Some(alias) = binding.name()
            && alias != "_"
        {
            self.crates.insert(alias.to_owned(), path);
        }
    }

    /// Adds the macros that `#[macro_use]` asks for on the `extern crate` that follows `before`.
    fn add_macros(&mut self, before: &[Token], offered: PathsByName) {
        let before = match before {
            [earlier @ .., visibility] if visibility.is("pub") => earlier,
            _ => before,
        };
        let macro_use = attributes::preceding(before).find(|attribute| attribute.is("macro_use"));
        let Some(macro_use) = macro_use else { return };
        let wanted = macro_use.list();
        for (name, path) in offered {
            if wanted.is_empty() || arguments(wanted).any(|argument| argument[0].is(&name)) {
                self.macros.insert(name, path);
            }
        }
    }

    /// Returns the names of the crates and of the macros.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.crates.keys().chain(self.macros.keys())
    }

    pub fn needs_alloc(&self) -> bool {
        self.crates.values().any(|path| path.ends_with("::alloc"))
    }

    /// Writes the module, such as `pub mod __deps { pub(crate) use {super::common}; }`.
    pub fn module_text(&self) -> String {
        let mut imports = Vec::new();
        for (name, path) in self.crates.iter().chain(&self.macros) {
            let name = escaped(name);
            let path = path.replace(&format!("crate::{LIBS}"), "super");
            if path.ends_with(&format!("::{name}")) {
                imports.push(path);
            } else {
                imports.push(format!("{path} as {name}"));
            }
        }
        format!("pub mod {} {{ pub(crate) use {{{}}}; }}", self.module, imports.join(", "))
    }
}
