//! Joins the versions of a macro whose callers disagree, for example about a feature.
//!
//! ```text
//! () => { cfg!(feature = "a") }       // Crate 0 has the feature, and crate 1 does not.
//!
//! () => { __pskit_pick! { 0 { cfg!(all()) } 1 { cfg!(any()) } } }
//! ```
//!
//! Each calling crate defines its own `__pskit_pick!`, which picks the template with that crate's
//! number. This works because the name of a macro is looked up where the call stands.

use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{Token, any_token, attributes, parse_code, refusal, shapes};
use std::collections::BTreeSet;

const PICKER: &str = "__pskit_pick";

/// This holds a macro's arms as they were loaded for one calling file.
pub struct CallerVersion {
    pub caller: CrateId,
    pub arms: Vec<Token>,
}

impl CallerVersion {
    fn means_the_same_as(&self, other: &CallerVersion) -> bool {
        // The word `crate` has the same text in every version, but it means the version's caller.
        let names_caller = any_token(&self.arms, &|token| token.caller.is_some());
        if names_caller && self.caller != other.caller {
            return false;
        }
        to_text(&self.arms, Style::Compact) == to_text(&other.arms, Style::Compact)
    }
}

#[derive(Default)]
pub struct VersionMerger {
    crates_that_pick: BTreeSet<CrateId>,
}

impl VersionMerger {
    /// Returns arms that suit every caller. `versions` are sorted by caller, and are not empty.
    pub fn merge(&mut self, mut versions: Vec<CallerVersion>, macro_name: &str) -> Vec<Token> {
        if versions[1..].iter().all(|version| versions[0].means_the_same_as(version)) {
            return versions.swap_remove(0).arms;
        }
        versions.dedup_by(|next, kept| next.caller == kept.caller && kept.means_the_same_as(next));
        // A picker tells crates apart, but not the files of one crate.
        if versions.windows(2).any(|pair| pair[0].caller == pair[1].caller) {
            return refusing_arms(macro_name);
        }
        for version in &versions {
            self.crates_that_pick.insert(version.caller);
        }
        picking_arms(&versions)
    }

    /// Defines the picker in each crate that calls one of the merged macros.
    pub fn define_pickers(self, crates: &mut Crates) {
        for (id, body) in crates.iter_mut() {
            if self.crates_that_pick.contains(&id) {
                attributes::prepend_items(&mut body.inner, picker_definition(id));
            }
        }
    }
}

/// Returns one arm that matches every call, and refuses the bundle.
fn refusing_arms(macro_name: &str) -> Vec<Token> {
    let cause = format!(
        "`{macro_name}!` includes a different file in each folder that calls it; \
         start the path with `env!(\"CARGO_MANIFEST_DIR\")`"
    );
    let mut arms = parse_code("($($any:tt)*) =>");
    arms.push(Token::block(refusal(&cause)));
    arms
}

/// Loading changes only the inside of templates, so an index means the same arm in each version.
fn picking_arms(versions: &[CallerVersion]) -> Vec<Token> {
    let mut arms = versions[0].arms.clone();
    for index in 0..arms.len() {
        let is_template = shapes::ends_with_fat_arrow(&arms[..index]);
        if !is_template {
            continue;
        }
        let mut choices = Vec::new();
        for version in versions {
            let CrateId(number) = version.caller;
            choices.extend(parse_code(&format!(" {number}")));
            choices.push(Token::block(version.arms[index].inner.clone()));
        }
        let mut picker_call = parse_code(&format!("{PICKER}!"));
        picker_call.push(Token::block(choices));
        arms[index].inner = picker_call;
    }
    arms
}

fn picker_definition(CrateId(number): CrateId) -> Vec<Token> {
    parse_code(&format!(
        " #[allow(unused_macros)] macro_rules! {PICKER} {{ \
         ({number} {{ $($mine:tt)* }} $($rest:tt)*) => {{ $($mine)* }}; \
         ($label:tt $theirs:tt $($rest:tt)*) => {{ {PICKER}! {{ $($rest)* }} }}; }}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    fn merged(for_program: &str, for_library: &str) -> Vec<Token> {
        let versions = vec![
            CallerVersion { caller: CrateId::PROGRAM, arms: parse_code(for_program) },
            CallerVersion { caller: CrateId::LIBRARY, arms: parse_code(for_library) },
        ];
        VersionMerger::default().merge(versions, "m")
    }

    #[test]
    fn only_callers_that_disagree_pick() {
        assert_same_code(&merged("() => { a }", "() => { a }"), "() => { a }");
        let picking = "() => { __pskit_pick! { 0 { a } 1 { b } } }";
        assert_same_code(&merged("() => { a }", "() => { b }"), picking);
    }
}
