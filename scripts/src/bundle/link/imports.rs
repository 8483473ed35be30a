//! Brings a crate's [`ExternPrelude`] into each of its modules that may need it.
//!
//! A glob import at the end of the module does that. Local names hide it, as they hide the real
//! extern prelude, and it moves no line.

use super::LIBS;
use super::crate_imports::CrateImports;
use super::judge_crates::{self, NameUses};
use super::prelude::ExternPrelude;
use super::shadows::{ModulePath, ModuleTree};
use crate::bundle::crate_id::CrateId;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::edit;
use crate::bundle::syntax::{
    Region, Token, any_token, at_bare_name, escaped, items, macros, mentions, parse_code, walk,
};
use std::collections::HashSet;

/// The facts about all crates that decide which import a module needs.
pub struct ImportContext<'a> {
    modules: ModuleTree<'a>,
    /// The names on the right sides of all macros. Each is looked up where its macro is called.
    names_in_macros: HashSet<String>,
    /// The names that start an import or a macro's path on the right side of any macro.
    path_roots_in_macros: HashSet<String>,
}

impl<'a> ImportContext<'a> {
    pub fn of(crates: &Crates, graph: &'a Graph) -> Self {
        let mut names_in_macros = HashSet::new();
        let mut path_roots_in_macros = HashSet::new();
        for cursor in crates.cursors() {
            if !cursor.region.is_template() {
                continue;
            }
            for root in judge_crates::path_roots_at(cursor) {
                path_roots_in_macros.insert(root.to_owned());
            }
            if let Some(name) = cursor.token().name()
                && at_bare_name(cursor.before)
            {
                names_in_macros.insert(name.to_owned());
            }
        }
        ImportContext {
            modules: ModuleTree::of(crates, graph),
            names_in_macros,
            path_roots_in_macros,
        }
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
        let crate_imports =
            CrateImports { prelude: self.prelude, modules: &self.context.modules, path };
        crate_imports.qualify(&mut body.inner);
        if self.needs_prelude(&body.inner, region) {
            let clashing = self.names_that_clash_with_judges(&body.inner, region);
            self.append_import(body, &self.use_tree(path, &clashing));
        }
    }

    fn visit_nested_modules(&mut self, tokens: &mut [Token], region: Region, path: &ModulePath) {
        if !mentions(tokens, &["mod"]) {
            return;
        }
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

    /// Returns the crates that this module must import by name. See [`judge_crates`].
    fn names_that_clash_with_judges(&self, module: &[Token], region: Region) -> Vec<String> {
        let mut names: Vec<String> = self.prelude.crates.keys().cloned().collect();
        names.retain(|name| judge_crates::is_offered(name));
        if names.is_empty() {
            return names;
        }
        let uses = NameUses::in_module(module, region);
        names.retain(|name| {
            let is_root_in_macro =
                uses.has_macro_call && self.context.path_roots_in_macros.contains(name);
            let is_root = is_root_in_macro || uses.path_roots.contains(name.as_str());
            is_root && !uses.taken.contains(name.as_str())
        });
        names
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
        import[0].place = body.close;
        body.close.trivia = space_before_brace;
        body.inner.append(&mut import);
        self.has_imported = true;
    }

    /// Returns what the module imports from the prelude. That is `*`, unless it would be ambiguous.
    fn use_tree(&self, path: &ModulePath, clashing: &[String]) -> String {
        let modules = &self.context.modules;
        // If another glob brings the name of a crate, the other names must come without a glob.
        let may_use_glob =
            !self.prelude.crates.keys().any(|name| modules.has_from_glob(path, name));
        let mut branches = Vec::new();
        for name in self.prelude.crates.keys() {
            if !may_use_glob && modules.has_from_glob(path, name) {
                continue;
            }
            if !may_use_glob && !modules.binds(path, name) {
                branches.push(escaped(name));
            } else if clashing.contains(name) && !modules.declares(path, name) {
                branches.push(self.branch_for_crate_only(name));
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

    /// `name::{self}` leaves out a macro of the same name, which the module may import by itself.
    fn branch_for_crate_only(&self, name: &str) -> String {
        if self.prelude.macros.contains_key(name) {
            format!("{}::{{self}}", escaped(name))
        } else {
            escaped(name)
        }
    }
}
