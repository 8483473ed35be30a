//! Decides the `cfg` predicates that Cargo would decide, and leaves the platform's to the judge.

use crate::bundle::graph::Crate;
use crate::bundle::syntax::walk::{Edit, rewrite};
use crate::bundle::syntax::{Token, arguments, at_argument_start, code};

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

/// Replaces each option that rustc alone would not know by `all()` or `any()`.
pub fn pin_options(predicates: &mut Vec<Token>, owner: &Crate) {
    for group in predicates.iter_mut() {
        pin_options(&mut group.inner, owner);
    }
    rewrite(predicates, |before, rest| {
        at_argument_start(before).then(|| pin(arguments(rest).next()?, owner))?
    });
}

/// The edit for one option, such as `feature = "std"`.
pub fn pin(option: &[Token], owner: &Crate) -> Option<Edit> {
    match option_is_set(option, owner)? {
        true if option[0].is("true") => None,
        true => Edit::new(option.len(), code("all()")),
        false if option[0].is("feature") => Edit::new(option.len(), code("any()")),
        false => None,
    }
}

/// Pins the options in the content of an attribute, if it is `cfg` or `cfg_attr`.
pub fn pin_attribute(content: &mut [Token], owner: &Crate) {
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
