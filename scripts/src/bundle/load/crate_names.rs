//! Finds the names in a crate's code that may be the names of its dependencies.

use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::{Token, shapes, walk};
use std::collections::HashSet;

/// Returns the first segment of each path and each import, and the name of each `extern crate`.
pub fn path_roots(tokens: &[Token]) -> HashSet<String> {
    let mut roots = HashSet::new();
    for cursor in walk::cursors(tokens) {
        let token = cursor.token();
        if !token.is_ident() {
            continue;
        }
        if token.is("use") {
            for import in cursor.imports() {
                roots.insert(import.root());
            }
        } else if let Some(extern_crate) = ExternCrate::at(cursor.rest) {
            roots.insert(extern_crate.name);
        } else if shapes::starts_with_path_segment(cursor.rest) && !continues_path(cursor.before) {
            roots.extend(token.name());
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
}
