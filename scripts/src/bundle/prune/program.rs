//! Reduces the program to all that pruning by names may know of it. Most edits change none of that.

use super::facts::Fact;
use super::mentions;
use super::usage::DraftReport;
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, use_tree};

/// Returns what holds because the program is kept.
pub fn facts<'a>(program: &'a Token, report: &DraftReport) -> Vec<Fact<'a>> {
    let mut facts = Vec::new();
    mentions::collect(&program.inner, Region::Code, report, &mut facts);
    facts
}

/// Returns a program with only those parts of `program` that can change what a library's macro call
/// means. They are its own macros, its imports under another name, and its calls such as `$name!()`.
pub fn macro_parts(program: &Token) -> Token {
    let mut parts = Vec::new();
    for cursor in walk::cursors_at(&program.inner, &["macro_rules", "use", "$"]) {
        // What stands in a definition is copied with it.
        if cursor.region.is_outside_definitions()
            && let Some(len) = macro_part_len(cursor)
        {
            parts.extend_from_slice(&cursor.rest[..len]);
        }
    }
    Token::block(parts)
}

fn macro_part_len(cursor: Cursor) -> Option<usize> {
    if cursor.definition().is_some() {
        return Some(Definition::LEN);
    }
    if cursor.token().is("$") {
        return Some(1 + Call::at(cursor.after())?.len());
    }
    if cursor.imports().iter().any(|import| import.rename.is_some()) {
        // The tree stands between the `use` and the `;`.
        return Some(use_tree::tree_at(cursor.rest)?.len() + 2);
    }
    None
}
