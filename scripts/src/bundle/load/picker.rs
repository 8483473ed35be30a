//! Joins the versions of a macro whose callers disagree, say about a feature.
//!
//! Each arm becomes `__pskit_pick! { 0 { .. } 1 { .. } }`, and each caller defines that macro to pick
//! its own number. This works because macro names resolve where the call stands.

use crate::bundle::graph::CrateId;
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{Kind, Token, any_token, attributes, ends_with, parse_code, refusal};
use std::collections::BTreeSet;

const PICK: &str = "__pskit_pick";

/// A macro's arms as one crate sees them from one of its files.
pub struct Version {
    pub caller: CrateId,
    pub arms: Vec<Token>,
}

/// Adds to `pickers` the crates that need [`define`].
pub fn join(mut versions: Vec<Version>, name: &str, pickers: &mut BTreeSet<CrateId>) -> Vec<Token> {
    let meaning = |version: &Version| {
        let names_caller = any_token(&version.arms, &|token| token.caller.is_some());
        (to_text(&version.arms, Style::Compact), names_caller.then_some(version.caller))
    };
    if versions.iter().all(|version| meaning(version) == meaning(&versions[0])) {
        return versions.swap_remove(0).arms;
    }
    versions.dedup_by_key(|version| (version.caller, meaning(version)));
    if versions.windows(2).any(|pair| pair[0].caller == pair[1].caller) {
        let cause = format!(
            "`{name}!` includes a different file in each folder that calls it; \
             start the path with `env!(\"CARGO_MANIFEST_DIR\")`"
        );
        return [parse_code("($($any:tt)*) =>"), vec![Token::group("{", refusal(&cause))]].concat();
    }
    pickers.extend(versions.iter().map(|version| version.caller));
    let mut arms = versions[0].arms.clone();
    for at in (0..arms.len()).filter(|&at| ends_with(&versions[0].arms[..at], &["=", ">"])) {
        let labelled = versions.iter().flat_map(|version| {
            let template = Token::group("{", version.arms[at].inner.clone());
            [Token::new(Kind::Literal, version.caller.0.to_string()).with_trivia(" "), template]
        });
        arms[at].inner =
            [parse_code(&format!("{PICK}!")), vec![Token::group("{", labelled.collect())]].concat();
    }
    arms
}

pub fn define(root: &mut Vec<Token>, CrateId(label): CrateId) {
    let definition = parse_code(&format!(
        " #[allow(unused_macros)] macro_rules! {PICK} {{ \
         ({label} {{ $($mine:tt)* }} $($rest:tt)*) => {{ $($mine)* }}; \
         ($label:tt $theirs:tt $($rest:tt)*) => {{ {PICK}! {{ $($rest)* }} }}; }}"
    ));
    attributes::prepend_items(root, definition);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    fn joined(first: &str, second: &str) -> Vec<Token> {
        let version = |caller, arms| Version { caller, arms: parse_code(arms) };
        let versions = vec![version(CrateId::PROGRAM, first), version(CrateId::LIBRARY, second)];
        join(versions, "m", &mut BTreeSet::new())
    }

    #[test]
    fn only_callers_that_disagree_pick() {
        assert_same_code(&joined("() => { a }", "() => { a }"), "() => { a }");
        let picking = "() => { __pskit_pick! { 0 { a } 1 { b } } }";
        assert_same_code(&joined("() => { a }", "() => { b }"), picking);
    }
}
