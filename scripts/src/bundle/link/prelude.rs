//! The names that Cargo makes visible in every module of a crate: dependencies and `#[macro_use]`.

use super::{Exports, Homes, LIBS};
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::{
    Token, arguments, attributes, ends_with, escaped, is_std_crate, macros,
};
use std::collections::BTreeMap;

/// For each name, its path in the bundle.
pub type Paths = BTreeMap<String, String>;

pub struct Prelude {
    pub owner: CrateId,
    /// The name of the module that holds the imports.
    pub module: String,
    /// By the names in the manifest.
    pub dependencies: Paths,
    /// Those, and the names that `extern crate` adds at the root.
    pub crates: Paths,
    pub macros: Paths,
}

impl Prelude {
    pub fn of(
        owner: CrateId,
        body: &Token,
        graph: &Graph,
        homes: &Homes,
        exports: &Exports,
    ) -> Self {
        let declared = &graph[owner].dependencies;
        let in_bundle =
            declared.iter().filter_map(|(name, &id)| Some((name.clone(), homes.path(id)?)));
        let dependencies: Paths = in_bundle.collect();
        let module = match owner {
            CrateId::PROGRAM => "__deps".to_owned(),
            _ => format!("__deps_{}", homes.module(owner).trim_start_matches("r#")),
        };
        let (crates, macros) = (dependencies.clone(), Paths::new());
        let (mut prelude, root) =
            (Prelude { owner, module, dependencies, crates, macros }, &body.inner);
        for at in 0..root.len() {
            let Some(found) = ExternCrate::at(&root[at..]) else { continue };
            prelude.add_crate(&found, homes);
            let offered = declared.get(found.name).map(|&id| exports.offered_by(id, homes));
            prelude.add_macros(&root[..at], offered.unwrap_or_default());
        }
        // The crate's own `macro_rules!` hides an imported one; next to a glob it would be ambiguous.
        let own = macros::defined_outside_blocks(root);
        prelude.macros.retain(|name, _| !own.contains(name.as_str()));
        prelude
    }

    fn add_crate(&mut self, &ExternCrate { name, binding, .. }: &ExternCrate, homes: &Homes) {
        let path = match name {
            // At the program's root these still work as they are.
            "self" | "std" | "core" | "alloc" if self.owner == CrateId::PROGRAM => None,
            "self" => homes.path(self.owner),
            "alloc" => Some(format!("crate::{LIBS}::alloc")),
            "std" | "core" => (!is_std_crate(&binding.text)).then(|| format!("::{name}")),
            _ => self.dependencies.get(name).cloned(),
        };
        self.crates.extend(binding.name().filter(|&name| name != "_").map(str::to_owned).zip(path));
    }

    /// Those of `offered` that a `#[macro_use]` asks for. `before` leads up to an `extern crate`.
    fn add_macros(&mut self, before: &[Token], mut offered: Paths) {
        let head = &before[..before.len() - usize::from(ends_with(before, &["pub"]))];
        if let Some(found) = attributes::preceding(head).find(|found| found.is("macro_use")) {
            let list = found.list();
            offered.retain(|name, _| list.is_empty() || arguments(list).any(|it| it[0].is(name)));
            self.macros.extend(offered);
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.crates.keys().chain(self.macros.keys())
    }

    pub fn needs_alloc(&self) -> bool {
        self.crates.values().any(|path| path.ends_with("::alloc"))
    }

    /// The module that holds it all, for [`LIBS`].
    pub fn item(&self) -> String {
        let imports = self.crates.iter().chain(&self.macros).map(|(name, path)| {
            let (name, path) = (escaped(name), path.replace(&format!("crate::{LIBS}"), "super"));
            if path.ends_with(&format!("::{name}")) { path } else { format!("{path} as {name}") }
        });
        let imports = imports.collect::<Vec<_>>().join(", ");
        format!("pub mod {} {{ pub(crate) use {{{imports}}}; }}", self.module)
    }
}
