//! Finds out which libraries a new program may use, so that it starts from a text that compiles.

use super::{Source, Workspace};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use std::path::Path;
use syn::{ImplItem, Item, UseTree, Visibility};

#[derive(Default)]
pub struct Libraries {
    pub has_proconio: bool,
    /// Whether `common::prelude` offers `input!` and `Output`.
    pub has_prelude: bool,
    /// Whether `common::random::Random::from_args` exists.
    pub has_random: bool,
}

impl Libraries {
    pub fn of(workspace: &Workspace, source: &Source) -> Result<Self> {
        let mut libraries = Libraries {
            has_proconio: depends_on(workspace, source, "proconio")?,
            ..Libraries::default()
        };
        // A user's own `common` may have modules with the same names and other contents.
        if depends_on(workspace, source, "common")?
            && let Some(common) = workspace.member("common")
        {
            let prelude = read_items(&common.join("src/prelude.rs"));
            libraries.has_prelude = reexports(&prelude, "input") && reexports(&prelude, "Output");
            let random = read_items(&common.join("src/random.rs"));
            libraries.has_random = has_public_function(&random, "Random", "from_args");
        }
        Ok(libraries)
    }
}

/// A loose file may use the workspace's dependencies.
fn depends_on(workspace: &Workspace, source: &Source, name: &str) -> Result<bool> {
    let Some(package) = &source.package else {
        return Ok(workspace.manifest.get(&format!("workspace.dependencies.{name}")).is_some());
    };
    Ok(Manifest::read(&package.dir)?.get(&format!("dependencies.{name}")).is_some())
}

/// A file that is missing or is not valid Rust has no items.
fn read_items(file: &Path) -> Vec<Item> {
    let text = files::read_utf8(file).unwrap_or_default();
    syn::parse_file(&text).map(|parsed| parsed.items).unwrap_or_default()
}

/// Returns whether a `pub use` among `items` brings in `name`.
fn reexports(items: &[Item], name: &str) -> bool {
    items.iter().any(|item| match item {
        Item::Use(import) => is_public(&import.vis) && imports(&import.tree, name),
        _ => false,
    })
}

fn imports(tree: &UseTree, name: &str) -> bool {
    match tree {
        UseTree::Path(path) => imports(&path.tree, name),
        UseTree::Group(group) => group.items.iter().any(|inner| imports(inner, name)),
        UseTree::Name(leaf) => leaf.ident == name,
        UseTree::Rename(leaf) => leaf.rename == name,
        UseTree::Glob(_) => false,
    }
}

/// Returns whether an `impl` of `type_name` among `items` has a public function called `name`.
fn has_public_function(items: &[Item], type_name: &str, name: &str) -> bool {
    let is_wanted = |member: &ImplItem| match member {
        ImplItem::Fn(function) => is_public(&function.vis) && function.sig.ident == name,
        _ => false,
    };
    for item in items {
        if let Item::Impl(block) = item
            && let syn::Type::Path(self_type) = &*block.self_ty
            && self_type.path.is_ident(type_name)
            && block.items.iter().any(is_wanted)
        {
            return true;
        }
    }
    false
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Vec<Item> {
        syn::parse_file(text).unwrap().items
    }

    #[test]
    fn only_a_public_import_of_the_name_counts() {
        assert!(reexports(&items("pub use crate::{a::B, read as input};"), "input"));
        for text in ["// input", "use a::input;", "pub use a::input as b;", "pub use input::A;"] {
            assert!(!reexports(&items(text), "input"), "{text}");
        }
    }

    #[test]
    fn only_a_public_function_of_the_type_counts() {
        let has = |text| has_public_function(&items(text), "Random", "from_args");
        assert!(has("impl Random { pub fn from_args() {} }"));
        assert!(!has("impl Random { fn from_args() {} }"));
        assert!(!has("impl Rng { pub fn from_args() {} }"));
    }
}
