//! Tells which destructors the user's own crates have.
//!
//! Most differences between editions only change when a value is dropped. Without a destructor that
//! does something, no program can notice that, and a warning would only be noise.

use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Token, any_token, items, mentions};

/// With these methods, a program can tell whether a standard guard has been dropped yet.
const GUARD_TESTS: &[&str] = &["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write"];
const PRINT_MACROS: &[&str] = &["print", "println", "write", "writeln"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OwnDestructors {
    None,
    /// They only flush the output or report a panic, as those of a fast writer and reader do.
    /// Nearly every solution has one of these.
    OnlyFastIo,
    /// Some destructor does anything else, or the code tests a guard.
    WithEffects,
}

impl OwnDestructors {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let mut destructors = OwnDestructors::None;
        for (_, body) in crates.iter().filter(|(id, _)| graph[*id].is_local) {
            if mentions(&body.inner, GUARD_TESTS) {
                return OwnDestructors::WithEffects;
            }
            for cursor in walk::cursors_at(&body.inner, &["Drop"]) {
                match drop_impl_body(cursor) {
                    Some(body) if is_fast_io(body) => destructors = OwnDestructors::OnlyFastIo,
                    Some(_) => return OwnDestructors::WithEffects,
                    None => {}
                }
            }
        }
        destructors
    }
}

/// Returns the body of the `impl` if the cursor is at its `Drop for`.
fn drop_impl_body<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    if !cursor.starts_with(&["Drop", "for"]) {
        return None;
    }
    Some(&items::body(cursor.rest)?.inner)
}

fn is_fast_io(drop_impl: &[Token]) -> bool {
    let flushes = any_token(drop_impl, &|token| token.text.starts_with("flush"));
    let is_for_io = flushes || mentions(drop_impl, &["write_all", "panicking"]);
    is_for_io && !mentions(drop_impl, PRINT_MACROS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn destructors_of(library: &str) -> OwnDestructors {
        OwnDestructors::of(&Crates::of("", library), &Graph::example())
    }

    #[test]
    fn a_destructor_has_effects_unless_it_only_flushes() {
        for (body, expected) in [
            ("self.flush_or_panic()", OwnDestructors::OnlyFastIo),
            ("stdout().write_all(&self.0);", OwnDestructors::OnlyFastIo),
            ("writeln!(self.out); self.out.flush()", OwnDestructors::WithEffects),
            ("self.undo()", OwnDestructors::WithEffects),
        ] {
            let library = format!("impl Drop for A {{ fn drop(&mut self) {{ {body} }} }}");
            assert_eq!(destructors_of(&library), expected, "{body}");
        }
        assert_eq!(destructors_of("fn f() { drop(a) }"), OwnDestructors::None);
        assert_eq!(destructors_of("fn f() { cell.try_borrow() }"), OwnDestructors::WithEffects);
    }
}
