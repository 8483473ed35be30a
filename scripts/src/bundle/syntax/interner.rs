//! Keeps the texts that tokens point into, until the tool ends.
//!
//! A token then needs no memory of its own, which makes it cheap to create, to copy and to drop. A
//! text is kept only once, so `test --watch` grows only by the texts that a save has changed.

use crate::files::Digest;
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

static TEXTS: LazyLock<Mutex<FxHashMap<Digest, &'static str>>> = LazyLock::new(Mutex::default);

/// Returns a copy of `text` that is never freed.
pub fn intern(text: &str) -> &'static str {
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    texts.entry(Digest::of(text)).or_insert_with(|| text.to_owned().leak())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_kept_once() {
        let first = intern(&"ab".repeat(2));
        assert_eq!(first, "abab");
        assert!(std::ptr::eq(first, intern("abab")));
    }
}
