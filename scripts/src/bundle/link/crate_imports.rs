//! Writes out the crate's path in imports that cannot go through the prelude's glob import.
//!
//! `pub use rand as random;` becomes `pub use crate::__libs::rand as random;`. The glob is private,
//! so nothing could be re-exported through it, and a plain `use rand;` would hide it.

use super::judge_crates;
use super::prelude::ExternPrelude;
use super::shadows::{ModulePath, ModuleTree};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::{Token, at_argument_start, parse_code};

/// Rewrites the imports of the module at `path`.
pub struct CrateImports<'a> {
    pub prelude: &'a ExternPrelude,
    pub modules: &'a ModuleTree<'a>,
    pub path: &'a ModulePath,
}

impl CrateImports<'_> {
    pub fn qualify(&self, module: &mut Vec<Token>) {
        edit::rewrite(module, |_, rest| {
            let tree = use_tree::tree_at(rest)?;
            let mut crate_names = Vec::new();
            for import in use_tree::imports_at(rest) {
                if self.needs_full_path(&import) {
                    crate_names.push(import.root());
                }
            }
            if crate_names.is_empty() {
                return None;
            }
            let mut qualified = tree.to_vec();
            self.qualify_roots(&mut qualified, &crate_names);
            let use_keyword = rest[0].clone();
            qualified.insert(0, use_keyword);
            Some(Edit::replace(1 + tree.len(), qualified))
        });
    }

    fn needs_full_path(&self, import: &Import) -> bool {
        let root = import.root();
        let is_crate =
            self.prelude.crates.contains_key(root) && !self.modules.declares(self.path, root);
        if import.is_glob || !is_crate {
            return false;
        }
        if import.path.len() == 1 {
            return true;
        }
        // In `use tap::tap;` a module takes the crate's name. So the crate cannot be imported by
        // that name, as a judge's own `tap` would require.
        import.binding() == Some(root)
            && judge_crates::is_offered(root)
            && self.modules.is_module(self.path, import)
    }

    /// Puts the crate's path in place of each of `crate_names` that starts a branch of `tree`.
    fn qualify_roots(&self, tree: &mut Vec<Token>, crate_names: &[&str]) {
        edit::rewrite(tree, |before, rest| {
            let (first, after) = rest.split_first()?;
            if !at_argument_start(before) {
                return None;
            }
            if first.is_block() {
                let mut branches = first.clone();
                self.qualify_roots(&mut branches.inner, crate_names);
                return Some(Edit::replace(1, vec![branches]));
            }
            let name = first.name()?;
            if !crate_names.contains(&name) {
                return None;
            }
            let mut path = self.prelude.crates[name].clone();
            // The library's module may have another name than the dependency has.
            if !after.first().is_some_and(|next| next.is_any(&["as", "::"])) {
                path += &format!(" as {}", first.text);
            }
            Some(Edit::replace(1, parse_code(&path)))
        });
    }
}
