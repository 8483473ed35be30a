//! Keeps the texts that tokens point into, until the tool ends.
//!
//! A token then needs no memory of its own, which makes it cheap to create, to copy and to drop. A
//! text is kept only once, so `test --watch` grows by no more than the edited file at each save.

use rustc_hash::FxHashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

static TEXTS: LazyLock<Mutex<FxHashSet<&'static str>>> = LazyLock::new(Mutex::default);

/// Returns a copy of `text` that is never freed.
pub fn intern(text: &str) -> &'static str {
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(kept) = texts.get(text) {
        return kept;
    }
    let kept = text.to_owned().leak();
    texts.insert(kept);
    kept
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
