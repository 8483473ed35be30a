//! Finds the names in a crate's code that may be the names of its dependencies.

use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, mentions, shapes};
use rustc_hash::FxHashSet;
use std::collections::HashSet;

/// Returns the first segment of each path and each import, and the name of each `extern crate`.
pub fn path_roots(tokens: &[Token]) -> HashSet<String> {
    let mut roots = FxHashSet::default();
    for cursor in walk::cursors_at(tokens, &["use", "extern", "::"]) {
        for import in cursor.imports() {
            roots.insert(import.root());
        }
        if let Some(extern_crate) = ExternCrate::at(cursor.rest) {
            roots.insert(extern_crate.name);
        }
        if cursor.token().is("::")
            && let [before_segment @ .., segment] = cursor.before
            && !continues_path(before_segment)
        {
            roots.extend(segment.name());
        }
    }
    roots.into_iter().map(str::to_owned).collect()
}

/// Tells whether a name after `before` is a later segment, as `num` is in `std::num::Wrapping`.
fn continues_path(before: &[Token]) -> bool {
    let [before_segment @ .., segment, colons] = before else { return false };
    if !colons.is("::") || segment.name().is_none() {
        return false;
    }
    // In `$name ::a::b`, the variable may hold a keyword such as `mut`. Then `::a` starts a path.
    let is_macro_variable = shapes::ends_with_dollar(before_segment) && !segment.is("crate");
    !is_macro_variable
}

/// Returns the dependencies that are not loaded, and that a macro may turn into the start of a path,
/// as `call!(mylib)` does if its template has `$library::f()`.
///
/// The arguments of other macros do not count. Otherwise `input! { num: usize }` would load `num`.
pub fn passed_to_macros(crates: &Crates, macros: &MacroGraph, graph: &Graph) -> Vec<String> {
    let passed = unloaded_names_in_calls(crates, graph);
    if passed.is_empty() {
        return Vec::new();
    }
    let mut path_builders = Vec::new();
    for definition in crates.definitions() {
        if starts_path_with_argument(definition) {
            path_builders.push(definition.name);
        }
    }
    let leading_to_path_builder = macros.leading_to(path_builders);

    let mut names = Vec::new();
    for PassedName { dependency, macro_name } in passed {
        if leading_to_path_builder.contains(macro_name) {
            names.push(dependency.to_owned());
        }
    }
    names
}

/// This is the name of a dependency among the arguments of a macro call.
struct PassedName<'a> {
    dependency: &'a str,
    macro_name: &'a str,
}

fn unloaded_names_in_calls<'a>(crates: &'a Crates, graph: &'a Graph) -> Vec<PassedName<'a>> {
    let mut passed = Vec::new();
    for (owner, body) in crates.iter() {
        let mut unloaded = Vec::new();
        for (name, id) in &graph[owner].dependencies {
            if !crates.libraries.contains_key(id) {
                unloaded.push(name.as_str());
            }
        }
        if unloaded.is_empty() {
            continue;
        }
        for call in walk::call_names(&body.inner, Region::Code).into_iter().filter_map(Cursor::call)
        {
            for &dependency in &unloaded {
                if mentions(call.arguments, &[dependency]) {
                    passed.push(PassedName { dependency, macro_name: call.name });
                }
            }
        }
    }
    passed
}

/// Tells whether a template has `$name::`, `use $name`, `extern crate $name`, or joins a path out
/// of its arguments with `$(..)::+`.
fn starts_path_with_argument(definition: Definition) -> bool {
    walk::cursors_in_arms(definition).any(|cursor| {
        let [dollar, _variable, after @ ..] = cursor.rest else { return false };
        if !dollar.is("$") || cursor.next_is("crate") || !cursor.region.is_compiled() {
            return false;
        }
        let is_imported = cursor.follows(&["use"]) || cursor.follows(&["extern", "crate"]);
        is_imported || shapes::starts_with(after, &["::"])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    #[test]
    fn only_the_first_segment_of_a_path_names_a_crate() {
        let source = "use a::b; extern crate c; fn f(e: u8) -> ::d::T { std::num::Wrapping(e) }";
        let expected = ["a", "c", "d", "std"].map(String::from);
        assert_eq!(path_roots(&parse_code(source)), HashSet::from(expected));
    }

    #[test]
    fn an_argument_names_a_crate_only_if_the_macro_starts_a_path_with_it() {
        let passed = |template: &str| {
            let program = format!("macro_rules! m {{ ($c:ident) => {{ {template} }} }} m!(lib);");
            let mut crates = Crates::of(&program, "");
            crates.libraries.clear();
            passed_to_macros(&crates, &MacroGraph::of(&crates), &Graph::example())
        };
        assert_eq!(passed("$c::f()"), ["lib"]);
        assert_eq!(passed("use $c as other;"), ["lib"]);
        assert!(passed("let $c = $crate::read();").is_empty());
    }
}
