//! Keeps the program's macros out of the libraries, which follow it in the text and so would see them.

use crate::bundle::crates::Crates;
use crate::bundle::syntax::{Kind, Token, attributes, macros, mentions, parse_code, walk};

/// Hands rustc the libraries first, while the program keeps its lines. The layout closes both braces.
const OPENER: &str = "macro_rules! __libs_first { ({ $($own:tt)* } $($libs:tt)*) => \
                      { $($libs)* $($own)* } } __libs_first! { {";

/// Whether a library may mean another macro by the name of one of the program's.
pub fn could_capture(crates: &Crates) -> bool {
    let own = macros::defined_outside_blocks(&crates.program.inner);
    let mut in_libraries = crates.libraries.values().flat_map(|body| walk::cursors(&body.inner));
    !own.is_empty()
        && in_libraries.any(|cursor| {
            let is_macro =
                |name: &&str| macros::is_std(name) || cursor.follows(&["macro_rules", "!"]);
            let aliases = cursor.imports().into_iter().filter_map(|import| import.rename);
            aliases.chain(cursor.token().name().filter(is_macro)).any(|name| own.contains(name))
        })
}

pub fn put_libraries_first(program: &mut Vec<Token>) {
    attributes::prepend_items(program, vec![Token::new(Kind::Raw, OPENER)]);
    if mentions(program, &["macro_export"]) {
        let allow = "#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths)]";
        program.splice(..0, parse_code(allow));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captures(program: &str, library: &str) -> bool {
        could_capture(&Crates::of(program, library))
    }

    #[test]
    fn only_a_macro_that_outlives_the_program_can_capture() {
        assert!(captures("macro_rules! vec {}", "fn f() { vec![1]; }"));
        assert!(captures("macro_rules! log {}", "use other::trace as log;"));
        assert!(!captures("fn main() { macro_rules! vec {} }", "fn f() { vec![1]; }"));
        assert!(!captures("macro_rules! log {}", "fn log() {}"));
    }
}
