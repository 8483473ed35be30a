//! Decides the `cfg` predicates that Cargo would decide, and leaves the platform's to the judge.
//!
//! On the judge no feature is on. So where a predicate must stay in the code, each option that
//! Cargo sets is replaced by `all()`, which is true, and each feature that is off by `any()`.
//! With the feature `std` on, `#[cfg(all(feature = "std", unix))]` becomes `#[cfg(all(all(), unix))]`.

use super::crates::Crates;
use super::graph::{Crate, Graph};
use super::syntax::edit::{Edit, each_group, rewrite};
use super::syntax::{
    Region, Token, arguments, at_argument_start, ends_with, macros, mentions, parse_code, shapes,
    starts_with,
};
use crate::site;

/// These names are never set in the build that is submitted.
const NEVER_SET: &[&str] = &["test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt"];
/// rustc sets these names by itself, as it does those that start with `target_`.
const SET_BY_RUSTC: &[&str] =
    &["unix", "windows", "debug_assertions", "panic", "overflow_checks", "ub_checks"];

/// Returns the value of a predicate in the crate `owner`, or `None` if only the judge can tell.
pub fn evaluate(predicate: &[Token], owner: &Crate) -> Option<bool> {
    let [operator, list] = predicate else { return evaluate_option(predicate, owner) };
    // A macro's variable or repetition may stand for any number of operands.
    if !list.is_parenthesized() || shapes::position_of(&list.inner, "$").is_some() {
        return None;
    }
    let values: Vec<Option<bool>> =
        arguments(&list.inner).map(|operand| evaluate(operand, owner)).collect();
    match (operator.text, &values[..]) {
        ("all", _) if values.contains(&Some(false)) => Some(false),
        ("any", _) if values.contains(&Some(true)) => Some(true),
        _ if values.contains(&None) => None,
        ("all", _) => Some(true),
        ("any", _) => Some(false),
        ("not", [Some(value)]) => Some(!value),
        _ => None,
    }
}

/// Evaluates `name` or `name = "value"`.
fn evaluate_option(option: &[Token], owner: &Crate) -> Option<bool> {
    let (name, value) = match option {
        [name] => (name.name()?, None),
        [name, equals, value] if equals.is("=") => (name.name()?, Some(value.string_value()?)),
        _ => return None,
    };
    if name == "true" || is_set_by_build_script(name, value.as_deref(), owner) {
        return Some(true);
    }
    if name == "feature" {
        return Some(value.is_some_and(|feature| owner.features.contains(&feature)));
    }
    if name == "false" || NEVER_SET.contains(&name) {
        return Some(false);
    }
    if name.starts_with("target_") || SET_BY_RUSTC.contains(&name) || is_set_by_a_judge(name) {
        return None;
    }
    // The user's own code may ask for a name that only some other judge sets.
    if owner.is_local { None } else { Some(false) }
}

/// A judge's `--cfg` flag applies to the whole bundle, and so to every crate in it.
fn is_set_by_a_judge(name: &str) -> bool {
    site::KNOWN.iter().any(|site| site.cfgs.contains(&name))
}

fn is_set_by_build_script(name: &str, value: Option<&str>, owner: &Crate) -> bool {
    let option = match value {
        Some(value) => format!("{name}={value:?}"),
        None => name.to_owned(),
    };
    owner.cfgs.iter().any(|set| set.replacen(" = ", "=", 1) == option)
}

/// Replaces the options that Cargo decides, in the attributes and the `cfg!` calls of one list.
pub fn resolve_options(tokens: &mut [Token], owner: &Crate, region: Region) {
    for index in 1..tokens.len() {
        if !tokens[index].is_group() {
            continue;
        }
        let (before, rest) = tokens.split_at_mut(index);
        let group = &mut rest[0];
        if ends_with(before, &["cfg", "!"]) {
            resolve_in_predicates(&mut group.inner, owner);
        } else if shapes::is_attribute_brackets(before, group) {
            resolve_in_attribute(&mut group.inner, owner);
        } else if region != Region::Code {
            // A macro may be given an attribute's content without `#[..]`, as in `m!(cfg(..))`.
            resolve_in_attribute(&mut tokens[index - 1..=index], owner);
        }
    }
}

/// Replaces the options in the content of an attribute, if it is a `cfg` or a `cfg_attr`.
fn resolve_in_attribute(content: &mut [Token], owner: &Crate) {
    let [name, list] = content else { return };
    if name.is("cfg") {
        resolve_in_predicates(&mut list.inner, owner);
    } else if name.is("cfg_attr") {
        let predicate_len = shapes::position_of(&list.inner, ",").unwrap_or(list.inner.len());
        let mut attributes = list.inner.split_off(predicate_len);
        resolve_in_predicates(&mut list.inner, owner);
        for attribute in attributes.split_mut(|token| token.is(",")) {
            resolve_in_attribute(attribute, owner);
        }
        list.inner.append(&mut attributes);
    }
}

fn resolve_in_predicates(predicates: &mut Vec<Token>, owner: &Crate) {
    for token in predicates.iter_mut() {
        resolve_in_predicates(&mut token.inner, owner);
    }
    rewrite(predicates, |before, rest| {
        if !at_argument_start(before) {
            return None;
        }
        resolve_option(arguments(rest).next()?, owner)
    });
}

/// Returns the edit for one option, such as `feature = "std"`, if rustc alone would not know it.
fn resolve_option(option: &[Token], owner: &Crate) -> Option<Edit> {
    let is_set = evaluate_option(option, owner)?;
    let name = &option[0];
    if is_set && !name.is("true") {
        Some(Edit::replace(option.len(), parse_code("all()")))
    } else if !is_set && name.is("feature") {
        Some(Edit::replace(option.len(), parse_code("any()")))
    } else {
        None
    }
}

/// Tells whether a macro builds a predicate out of pieces, as in `#[cfg($condition)]`.
fn builds_predicates(crates: &Crates) -> bool {
    for cursor in crates.cursors_at(&["cfg", "cfg_attr", "cfg_select"]) {
        let predicate = match cursor.rest {
            [word, ..] if word.is("cfg_select") => return true,
            [word, bang, group, ..] if word.is("cfg") && bang.is("!") => group,
            [_word, group, ..] => group,
            _ => continue,
        };
        if mentions(&predicate.inner, &["$"]) {
            return true;
        }
    }
    false
}

/// Tells whether a macro may build a predicate whose options this module has not replaced.
pub fn may_build_predicates(crates: &Crates) -> bool {
    let features = crates.cursors_at(&["feature"]);
    features.iter().any(|cursor| cursor.region != Region::Code) || builds_predicates(crates)
}

/// Replaces each `feature = ".."` that is passed to a macro, if any macro builds predicates.
pub fn resolve_passed_features(crates: &mut Crates, graph: &Graph) {
    if builds_predicates(crates) {
        for (id, root) in crates.iter_mut() {
            resolve_in_macro_calls(&mut root.inner, Region::Code, &graph[id]);
        }
    }
}

fn resolve_in_macro_calls(tokens: &mut [Token], region: Region, owner: &Crate) {
    each_group(tokens, region, |before, group, inside| {
        let is_std_macro = macros::callee(before).is_some_and(macros::is_std);
        if !is_std_macro && matches!(inside, Region::Call | Region::Template { exported: false }) {
            rewrite(&mut group.inner, |before, rest| resolve_passed_feature(before, rest, owner));
        }
        resolve_in_macro_calls(&mut group.inner, inside, owner);
    });
}

fn resolve_passed_feature(before: &[Token], rest: &[Token], owner: &Crate) -> Option<Edit> {
    if !starts_with(rest, &["feature", "="]) {
        return None;
    }
    // In `let feature = ".."` and `$feature = ".."`, the word is a variable.
    if before.last().is_some_and(|last| last.is_any(&["let", "mut", "$"])) {
        return None;
    }
    resolve_option(rest.get(..3)?, owner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::crate_id::CrateId;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn a_judges_flag_stays_open_in_a_crate_from_git_or_a_registry() {
        let mut published = Graph::example()[CrateId::LIBRARY].clone();
        published.is_local = false;
        let value = |predicate| evaluate(&parse_code(predicate), &published);
        assert_eq!(value("ONLINE_JUDGE"), None);
        assert_eq!(value("not(atcoder)"), None);
        assert_eq!(value("all(ONLINE_JUDGE, loom)"), Some(false));
    }

    #[test]
    fn features_are_resolved_and_the_platform_is_not() {
        let mut tokens = parse_code(r#"#[cfg(all(feature = "on", unix))] cfg!(feature = "off")"#);
        resolve_options(&mut tokens, &Graph::example()[CrateId::LIBRARY], Region::Code);
        assert_same_code(&tokens, "#[cfg(all(all(), unix))] cfg!(any())");
    }
}
