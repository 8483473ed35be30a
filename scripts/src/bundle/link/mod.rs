//! Turns crates into modules of one crate, so that every name still means what it meant.
//!
//! | What a crate had | What stands in for it | In |
//! |---|---|---|
//! | Its own root, `crate::f` | `crate::__libs::lib::f` | [`paths`] |
//! | Its dependencies' names, everywhere | `use crate::__libs::__deps::*;` in each module | [`prelude`], [`imports`] |
//! | `#[macro_export]` | An import at the library's root | [`exports`], [`holders`] |
//! | Its own `#![..]` | The program's | [`attributes`] |
//! | No sight of the program's macros | Libraries that rustc reads first | [`order`] |

mod attributes;
mod exports;
mod holders;
mod imports;
mod order;
mod paths;
mod prelude;
mod shadows;

use super::crates::Crates;
use super::graph::{CrateId, Graph};
use super::syntax::{escaped, is_std_crate};
use exports::Exports;
use imports::Surroundings;
use prelude::Prelude;
use std::collections::BTreeMap;

/// The module that holds the libraries.
pub const LIBS: &str = "__libs";

pub struct Linked {
    pub crates: Crates,
    pub homes: Homes,
    /// The lints to allow in [`LIBS`].
    pub allowed_lints: Vec<String>,
    /// Items of [`LIBS`] that stand for each crate's extern prelude.
    pub preludes: Vec<String>,
    /// The program has opened two braces: one to close after its modules, and one after [`LIBS`].
    pub libraries_first: bool,
}

/// The module of each library.
pub struct Homes(BTreeMap<CrateId, String>);

impl Homes {
    fn new(crates: &Crates, graph: &Graph) -> Self {
        let mut homes: BTreeMap<CrateId, String> = BTreeMap::new();
        for &id in crates.libraries.keys() {
            let name = graph[id].name();
            let mut candidates =
                std::iter::once(escaped(&name)).chain((2..).map(|n| format!("{name}_{n}")));
            let is_free =
                |name: &String| !is_std_crate(name) && !homes.values().any(|taken| taken == name);
            homes.extend(candidates.find(is_free).map(|name| (id, name)));
        }
        Homes(homes)
    }

    pub fn module(&self, library: CrateId) -> &str {
        &self.0[&library]
    }

    /// `None` for a crate that is not in the bundle.
    fn path(&self, id: CrateId) -> Option<String> {
        match id {
            CrateId::PROGRAM => Some("crate".to_owned()),
            _ => self.0.get(&id).map(|module| format!("crate::{LIBS}::{module}")),
        }
    }
}

pub fn link(mut crates: Crates, graph: &Graph) -> Linked {
    // These read the crates as they were written.
    let homes = Homes::new(&crates, graph);
    let exports = Exports::of(&crates, graph);
    let prelude = |(id, body)| (id, Prelude::of(id, body, graph, &homes, &exports));
    let preludes: BTreeMap<_, _> = crates.iter().map(prelude).collect();
    let surroundings = Surroundings::of(&crates, graph);
    let libraries_first = order::could_capture(&crates);

    let allowed_lints = attributes::merge(&mut crates, graph);
    let alloc = preludes.values().any(Prelude::needs_alloc).then_some("pub extern crate alloc;");
    let mut items = Vec::from_iter(alloc.map(str::to_owned));
    for (id, body) in crates.iter_mut() {
        paths::relocate(&mut body.inner, id, &preludes, &homes);
        let is_imported = imports::add(body, &preludes[&id], &surroundings);
        items.extend(is_imported.then(|| preludes[&id].item()));
        exports.narrow_reexports(&mut body.inner);
    }
    crates.libraries.values_mut().for_each(|body| holders::replace_macro_export(&mut body.inner));
    if libraries_first {
        order::put_libraries_first(&mut crates.program.inner);
    }
    Linked { crates, homes, allowed_lints, preludes: items, libraries_first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    /// Links a program with its dependency `lib`, and compares both.
    #[track_caller]
    fn check(before: [&str; 2], after: [&str; 2]) {
        let Linked { crates, .. } = link(Crates::of(before[0], before[1]), &Graph::example());
        crates.iter().zip(after).for_each(|((_, body), text)| assert_same_code(&body.inner, text));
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
