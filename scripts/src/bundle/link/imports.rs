//! Brings a crate's [`ExternPrelude`] into each of its modules that may need it.
//!
//! A glob import at the end of the module does that. Local names hide it, as they hide the real
//! extern prelude, and it moves no line.

use super::LIBS;
use super::prelude::ExternPrelude;
use super::shadows::{ModulePath, ModuleTree};
use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Region, Token, any_token, at_argument_start, at_bare_name, escaped, items, macros, parse_code,
    use_tree, walk,
};
use std::collections::HashSet;

/// The facts about all crates that decide which import a module needs.
pub struct ImportContext<'a> {
    modules: ModuleTree<'a>,
    /// The names on the right sides of all macros. Each is looked up where its macro is called.
    names_in_macros: HashSet<String>,
}

impl<'a> ImportContext<'a> {
    pub fn of(crates: &Crates, graph: &'a Graph) -> Self {
        let mut names_in_macros = HashSet::new();
        for cursor in crates.cursors() {
            if cursor.region.is_template()
                && let Some(name) = cursor.token().name()
                && at_bare_name(cursor.before)
            {
                names_in_macros.insert(name.to_owned());
            }
        }
        ImportContext { modules: ModuleTree::of(crates, graph), names_in_macros }
    }
}

/// Adds the imports to the crate `root`, and returns whether any of its modules needed one.
pub fn add(root: &mut Token, prelude: &ExternPrelude, context: &ImportContext) -> bool {
    let is_named_in_macros = prelude.names().any(|name| context.names_in_macros.contains(name));
    let mut importer = Importer { prelude, context, is_named_in_macros, has_imported: false };
    importer.visit_module(root, Region::Code, &ModulePath::root(prelude.owner));
    importer.has_imported
}

struct Importer<'a> {
    prelude: &'a ExternPrelude,
    context: &'a ImportContext<'a>,
    /// This is true if some macro uses a name of the prelude, so that any macro call may need it.
    is_named_in_macros: bool,
    has_imported: bool,
}

impl Importer<'_> {
    fn visit_module(&mut self, body: &mut Token, region: Region, path: &ModulePath) {
        self.visit_nested_modules(&mut body.inner, region, path);
        self.qualify_imports_of_crates(&mut body.inner, path);
        if self.needs_prelude(&body.inner, region) {
            self.append_import(body, &self.use_tree(path));
        }
    }

    fn visit_nested_modules(&mut self, tokens: &mut [Token], region: Region, path: &ModulePath) {
        edit::each_group(tokens, region, |before, group, inside| {
            match items::module_name(before) {
                Some(name) if group.is_block() && inside.is_compiled() => {
                    self.visit_module(group, inside, &path.child(name));
                }
                _ => self.visit_nested_modules(&mut group.inner, inside, path),
            }
        });
    }

    fn needs_prelude(&self, module: &[Token], region: Region) -> bool {
        let calls_count = self.is_named_in_macros && region == Region::Code;
        let may_need_prelude = |token: &Token| match token.name() {
            Some(name) => {
                self.prelude.crates.contains_key(name) || self.prelude.macros.contains_key(name)
            }
            None => calls_count && token.is("!"),
        };
        for cursor in walk::top_level_cursors(module, region) {
            // A nested module has its own import.
            let is_nested_module = items::module_name(cursor.before).is_some();
            if !is_nested_module && any_token(&cursor.rest[..1], &may_need_prelude) {
                return true;
            }
        }
        false
    }

    /// The import takes the place of the module's closing brace, and the brace moves after it.
    fn append_import(&mut self, body: &mut Token, use_tree: &str) {
        let mut import = format!("use crate::{LIBS}::{}::{use_tree};", self.prelude.module);
        let mut space_before_brace = "\n";
        if self.prelude.owner == CrateId::PROGRAM {
            import.insert_str(0, "#[allow(unused_imports)] ");
            space_before_brace = " ";
        }
        let mut import = parse_code(&import);
        import[0].place = body.close.clone();
        body.close.trivia = space_before_brace.to_owned();
        body.inner.append(&mut import);
        self.has_imported = true;
    }

    /// Returns what the module imports from the prelude. That is `*`, unless it would be ambiguous.
    fn use_tree(&self, path: &ModulePath) -> String {
        let modules = &self.context.modules;
        // If another glob brings the name of a crate, the other names must come without a glob.
        let may_use_glob =
            !self.prelude.crates.keys().any(|name| modules.has_from_glob(path, name));
        let mut branches = Vec::new();
        for name in self.prelude.crates.keys() {
            if !may_use_glob && !modules.has_from_glob(path, name) && !modules.binds(path, name) {
                branches.push(escaped(name));
            }
        }
        for name in self.prelude.macros.keys() {
            // A macro from a glob is ambiguous beside a standard macro of the same name.
            if (!may_use_glob || macros::is_std(name)) && !modules.binds(path, name) {
                branches.push(escaped(name));
            }
        }
        branches.dedup();
        if may_use_glob {
            branches.push("*".to_owned());
        }
        match &branches[..] {
            [only] => only.clone(),
            _ => format!("{{{}}}", branches.join(", ")),
        }
    }

    /// Writes out the crate's path in `use name;` and `pub use name as other;`. Those cannot go
    /// through a private glob import.
    fn qualify_imports_of_crates(&self, module: &mut Vec<Token>, path: &ModulePath) {
        edit::rewrite(module, |_, rest| {
            let tree = use_tree::tree_at(rest)?;
            let mut crate_names = Vec::new();
            for import in use_tree::imports_at(rest) {
                if let [name] = import.path[..]
                    && !import.is_glob
                    && self.prelude.crates.contains_key(name)
                    && !self.context.modules.declares(path, name)
                {
                    crate_names.push(name);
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
