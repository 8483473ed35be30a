//! Turns crates into modules of one crate, so that every name still means what it meant.
//!
//! | What a crate had | What stands in for it | In |
//! |---|---|---|
//! | Its own root, `crate::f` | `crate::__libs::lib::f` | [`paths`] |
//! | Its dependencies' names, everywhere | `use crate::__libs::__deps::*;` in each module | [`prelude`], [`imports`], [`crate_imports`] |
//! | No sight of the judge's own crates | `use crate::__libs::__deps::{proconio, *};` | [`judge_crates`] |
//! | `#[macro_export]` | An import at the library's root | [`exports`], [`macro_reexports`] |
//! | Its own `#![..]` | The program's | [`attributes`] |
//! | No sight of the program's macros | Libraries that rustc reads first | [`order`] |

mod attributes;
mod crate_imports;
mod exports;
mod imports;
mod judge_crates;
mod library_modules;
mod macro_reexports;
mod order;
mod paths;
mod prelude;
mod shadows;

pub use library_modules::{LIBS, LibraryModules};
pub use order::CrateOrder;

use super::crates::Crates;
use super::graph::Graph;
use exports::MacroExports;
use imports::ImportContext;
use prelude::ExternPrelude;
use std::collections::BTreeMap;

/// Crates whose paths fit one file, and what else the layout must write for them.
pub struct Linked {
    pub crates: Crates,
    pub modules: LibraryModules,
    /// The lints to allow in [`LIBS`].
    pub allowed_lints: Vec<String>,
    /// The items of [`LIBS`] that stand in for each crate's extern prelude.
    pub prelude_items: Vec<String>,
    pub order: CrateOrder,
}

pub fn link(mut crates: Crates, graph: &Graph) -> Linked {
    // These steps need the crates as they were written, so they come before any change.
    let modules = LibraryModules::new(&crates, graph);
    let exports = MacroExports::of(&crates, graph);
    let mut preludes = BTreeMap::new();
    for (id, root) in crates.iter() {
        preludes.insert(id, ExternPrelude::of(id, &root.inner, graph, &modules, &exports));
    }
    let context = ImportContext::of(&crates, graph);
    let order = CrateOrder::needed_by(&crates);

    let allowed_lints = attributes::merge(&mut crates, graph);
    let mut prelude_items = Vec::new();
    if preludes.values().any(ExternPrelude::needs_alloc) {
        prelude_items.push("pub extern crate alloc;".to_owned());
    }
    for (id, root) in crates.iter_mut() {
        paths::relocate(&mut root.inner, id, &preludes, &modules);
        let is_prelude_used = imports::add(root, &preludes[&id], &context);
        if is_prelude_used {
            prelude_items.push(preludes[&id].module_text());
        }
        exports.restrict_reexports(&mut root.inner);
    }
    for library in crates.libraries.values_mut() {
        macro_reexports::replace_macro_export(&mut library.inner);
    }
    Linked { crates, modules, allowed_lints, prelude_items, order }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{assert_same_code, source_text};

    /// Links a program with its dependency `lib`, and compares both.
    #[track_caller]
    fn check(before: [&str; 2], after: [&str; 2]) {
        let Linked { crates, .. } = link(Crates::of(before[0], before[1]), &Graph::example());
        for ((_, root), expected) in crates.iter().zip(after) {
            assert_same_code(&root.inner, expected);
        }
    }

    #[test]
    fn a_librarys_root_becomes_its_module() {
        check(
            ["", "pub(crate) fn f() { crate::g(stringify!(crate::g)) }"],
            [
                "",
                "pub(in crate::__libs::lib) fn f() { crate::__libs::lib::g(stringify!(crate::g)) }",
            ],
        );
    }

    #[test]
    fn only_a_module_that_names_a_dependency_imports_the_prelude() {
        let import = "#[allow(unused_imports)] use crate::__libs::__deps::*;";
        check(
            ["mod a { use lib::f; } mod b {}", ""],
            [&format!("mod a {{ use lib::f; {import} }} mod b {{}}"), ""],
        );
    }

    #[test]
    fn a_crate_that_a_judge_offers_is_imported_by_name_where_a_glob_would_be_ambiguous() {
        let mut graph = serde_json::to_value(Graph::example()).unwrap();
        graph[0]["dependencies"] = serde_json::json!({ "rand": 1 });
        let graph: Graph = serde_json::from_value(graph).unwrap();
        let is_named = |program| {
            let linked = link(Crates::of(program, "pub mod rand {}"), &graph);
            source_text(&linked.crates.program.inner).contains("__deps::{rand, *}")
        };
        assert!(is_named("use rand::Rng;"));
        assert!(is_named("fn f() { use {rand::Rng}; }"));
        assert!(is_named("fn f() { rand::macros::pick!() }"));
        assert!(!is_named("fn f() { rand::random() }"));
        assert!(!is_named("mod rand {} use rand::Rng;"));
        assert!(!is_named("use rand::{self, Rng};"));
        assert!(!is_named("use rand::rand; use rand::Rng;"));
        assert!(!is_named("cfg_if! { if #[cfg(unix)] { extern crate rand; } } use rand::Rng;"));
    }

    #[test]
    fn an_exported_macro_is_handed_up_to_the_root() {
        check(
            ["", "mod grid { #[macro_export] macro_rules! grid {} }"],
            [
                "",
                "mod grid { macro_rules! grid {} pub(crate) mod __m_grid { pub(crate) use grid; } }
                pub(crate) use self::grid::__m_grid;
                pub(crate) use __m_grid::grid;",
            ],
        );
    }
}
