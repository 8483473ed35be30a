//! Tells whether a bundle may hold a `Box<[T]>`.
//!
//! `.into_iter()` on such a box borrows before edition 2024, and moves since then. That is the only
//! change to `.into_iter()` in that edition, so most bundles need not worry about the method.

use crate::bundle::crates::Crates;
use crate::bundle::syntax::walk::Cursor;
use crate::bundle::syntax::{Token, any_token};

pub fn may_occur_in(crates: &Crates) -> bool {
    let converts = |token: &Token| token.is_ident() && token.text.starts_with("into_boxed_");
    crates.iter().any(|(_, root)| any_token(&root.inner, &converts))
        || crates.cursors_at(&["Box"]).into_iter().any(may_make_boxed_slice)
}

/// Tells whether the `Box` at the cursor starts `Box<[T]>`, `Box<_>`, `Box::from` or the like.
fn may_make_boxed_slice(cursor: Cursor) -> bool {
    match cursor.after().iter().find(|token| !token.is_any(&["::", "<"])) {
        Some(next) => next.is_bracketed() || next.is_any(&["_", "from", "from_iter"]),
        None => false,
    }
}
