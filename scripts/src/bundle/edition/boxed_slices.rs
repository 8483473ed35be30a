//! Tells whether a bundle may hold a `Box<[T]>`.
//!
//! `.into_iter()` on such a box borrows before edition 2024, and moves since then. That is the only
//! change to `.into_iter()` in that edition, so most bundles need not worry about the method.

use crate::bundle::crates::Crates;
use crate::bundle::syntax::walk::Cursor;

pub fn may_occur_in(crates: &Crates) -> bool {
    crates.cursors().any(may_make_boxed_slice)
}

/// Tells whether the cursor is at `into_boxed_slice`, `Box<[T]>`, `Box<_>`, `Box::from` or the like.
fn may_make_boxed_slice(cursor: Cursor) -> bool {
    if !cursor.token().is("Box") {
        return cursor.token().text.starts_with("into_boxed_");
    }
    match cursor.after().iter().find(|token| !token.is_any(&["::", "<"])) {
        Some(next) => next.is_bracketed() || next.is_any(&["_", "from", "from_iter"]),
        None => false,
    }
}
