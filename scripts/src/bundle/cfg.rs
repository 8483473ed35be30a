//! Decides the `cfg` predicates that Cargo would decide, and leaves the platform's to the judge.

use super::crates::Crates;
use super::graph::{Crate, Graph};
use super::syntax::edit::{Edit, each_group, rewrite};
use super::syntax::walk::Cursor;
use super::syntax::{
    Region, Token, arguments, at_argument_start, ends_with, macros, mentions, parse_code,
    starts_with,
};

/// Never set in the build that is submitted.
const NEVER_SET: &[&str] = &["test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt"];
const SET_BY_RUSTC: &[&str] =
    &["unix", "windows", "debug_assertions", "panic", "overflow_checks", "ub_checks"];

/// `None` if only the judge can tell.
pub fn evaluate(predicate: &[Token], owner: &Crate) -> Option<bool> {
    let [operator, group] = predicate else { return option_is_set(predicate, owner) };
    if !group.is("(") || group.inner.iter().any(|token| token.is("$")) {
        return None;
    }
    let values: Vec<_> = arguments(&group.inner).map(|part| evaluate(part, owner)).collect();
    let decided_by = |decisive: bool| {
        let is_decided = values.contains(&Some(decisive));
        (is_decided || !values.contains(&None)).then_some(is_decided == decisive)
    };
    match (operator.text.as_str(), &values[..]) {
        ("all", _) => decided_by(false),
        ("any", _) => decided_by(true),
        ("not", [value]) => value.map(|value| !value),
        _ => None,
    }
}

fn option_is_set(option: &[Token], owner: &Crate) -> Option<bool> {
    let (name, value) = match option {
        [name] => (name.name()?, None),
        [name, equals, value] if equals.is("=") => (name.name()?, Some(value.string_value()?)),
        _ => return None,
    };
    let spelt = value.as_ref().map_or(name.to_owned(), |value| format!("{name}={value:?}"));
    if name == "true" || owner.cfgs.iter().any(|set| set.replacen(" = ", "=", 1) == spelt) {
        Some(true)
    } else if name == "feature" {
        Some(value.is_some_and(|value| owner.features.contains(&value)))
    } else if name.starts_with("target_") || SET_BY_RUSTC.contains(&name) {
        None
    } else {
        // The user's own code may ask for a name that a judge sets, such as `ONLINE_JUDGE`.
        (name == "false" || NEVER_SET.contains(&name) || !owner.is_local).then_some(false)
    }
}

/// In the attributes and `cfg!`s of one list, replaces each option that rustc alone would not know
/// by `all()` or `any()`.
pub fn resolve_options(tokens: &mut [Token], owner: &Crate, region: Region) {
    for index in 1..tokens.len() {
        let (before, rest) = tokens.split_at_mut(index);
        if ends_with(before, &["cfg", "!"]) {
            pin_options(&mut rest[0].inner, owner);
        } else if rest[0].is("[") && (ends_with(before, &["#"]) || ends_with(before, &["#", "!"])) {
            pin_attribute(&mut rest[0].inner, owner);
        } else if region != Region::Code {
            // A macro may be handed an attribute's bare content.
            pin_attribute(&mut tokens[index - 1..=index], owner);
        }
    }
}

fn pin_options(predicates: &mut Vec<Token>, owner: &Crate) {
    for group in predicates.iter_mut() {
        pin_options(&mut group.inner, owner);
    }
    rewrite(predicates, |before, rest| {
        at_argument_start(before).then(|| pin(arguments(rest).next()?, owner))?
    });
}

/// The edit for one option, such as `feature = "std"`.
fn pin(option: &[Token], owner: &Crate) -> Option<Edit> {
    match option_is_set(option, owner)? {
        true if option[0].is("true") => None,
        true => Some(Edit::replace(option.len(), parse_code("all()"))),
        false if option[0].is("feature") => Some(Edit::replace(option.len(), parse_code("any()"))),
        false => None,
    }
}

/// Pins the options in the content of an attribute, if it is `cfg` or `cfg_attr`.
fn pin_attribute(content: &mut [Token], owner: &Crate) {
    let [name, group] = content else { return };
    if name.is("cfg") {
        pin_options(&mut group.inner, owner);
    } else if name.is("cfg_attr") {
        let comma = group.inner.iter().position(|token| token.is(","));
        let mut applied = group.inner.split_off(comma.unwrap_or(group.inner.len()));
        pin_options(&mut group.inner, owner);
        applied.split_mut(|token| token.is(",")).for_each(|nested| pin_attribute(nested, owner));
        group.inner.append(&mut applied);
    }
}

/// Whether a predicate is made here out of tokens that do not look like one where they stand.
pub fn builds_predicate(cursor: Cursor) -> bool {
    let is_predicate = || {
        cursor.follows(&["cfg"]) || cursor.follows(&["cfg_attr"]) || cursor.follows(&["cfg", "!"])
    };
    let token = cursor.token();
    token.is("cfg_select")
        || (!token.inner.is_empty() && is_predicate() && mentions(&token.inner, &["$"]))
}

/// Pins each `feature = ".."` that is handed to a macro, if any macro builds predicates.
pub fn resolve_passed_features(crates: &mut Crates, graph: &Graph) {
    if crates.cursors().any(builds_predicate) {
        for (id, body) in crates.iter_mut() {
            pin_arguments(&mut body.inner, Region::Code, &graph[id]);
        }
    }
}

fn pin_arguments(tokens: &mut [Token], region: Region, owner: &Crate) {
    each_group(tokens, region, |before, group, inside| {
        let is_std = macros::callee(before).is_some_and(macros::is_std);
        if !is_std && matches!(inside, Region::Call | Region::Template { exported: false }) {
            rewrite(&mut group.inner, |before, rest| {
                let is_binding = before.last().is_some_and(|it| it.is_any(&["let", "mut", "$"]));
                (starts_with(rest, &["feature", "="]) && !is_binding)
                    .then(|| pin(rest.get(..3)?, owner))?
            });
        }
        pin_arguments(&mut group.inner, inside, owner);
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::graph::CrateId;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn features_are_pinned_and_the_platform_is_not() {
        let mut tokens = parse_code(r#"#[cfg(all(feature = "on", unix))] cfg!(feature = "off")"#);
        resolve_options(&mut tokens, &Graph::example()[CrateId::LIBRARY], Region::Code);
        assert_same_code(&tokens, "#[cfg(all(all(), unix))] cfg!(any())");
    }
}
