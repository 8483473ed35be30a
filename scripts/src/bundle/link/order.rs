//! Decides whether rustc must read the libraries before the program.
//!
//! A `macro_rules!` is visible in all the text after it, and the libraries follow the program. So a
//! program that defines its own `vec!` would change what `vec!` means in a library.

use crate::bundle::crates::Crates;
use crate::bundle::syntax::macros;
use crate::bundle::syntax::walk::{self, Cursor};
use std::collections::HashSet;

/// The order in which rustc reads a bundle. In the text, the program always comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CrateOrder {
    ProgramFirst,
    LibrariesFirst,
}

impl CrateOrder {
    pub(super) fn needed_by(crates: &Crates) -> CrateOrder {
        let program_macros = walk::macros_outside_blocks(&crates.program.inner);
        if program_macros.is_empty() {
            return CrateOrder::ProgramFirst;
        }
        for library in crates.libraries.values() {
            if walk::cursors(&library.inner)
                .any(|cursor| names_other_macro(cursor, &program_macros))
            {
                return CrateOrder::LibrariesFirst;
            }
        }
        CrateOrder::ProgramFirst
    }
}

/// Tells whether a library here uses one of `names` for a standard macro, for a macro of its own,
/// or for an alias.
fn names_other_macro(cursor: Cursor, names: &HashSet<&str>) -> bool {
    if let Some(name) = cursor.token().name() {
        let is_macro = macros::is_std(name) || cursor.follows(&["macro_rules", "!"]);
        return is_macro && names.contains(name);
    }
    let mut aliases = cursor.imports().into_iter().filter_map(|import| import.rename);
    aliases.any(|alias| names.contains(alias))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captures(program: &str, library: &str) -> bool {
        CrateOrder::needed_by(&Crates::of(program, library)) == CrateOrder::LibrariesFirst
    }

    #[test]
    fn only_a_macro_that_outlives_the_program_can_capture() {
        assert!(captures("macro_rules! vec {}", "fn f() { vec![1]; }"));
        assert!(captures("macro_rules! log {}", "use other::trace as log;"));
        assert!(!captures("fn main() { macro_rules! vec {} }", "fn f() { vec![1]; }"));
        assert!(!captures("macro_rules! log {}", "fn log() {}"));
    }
}
