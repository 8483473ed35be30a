//! Applies `cfg` and `cfg_attr` to one list of tokens, and drops attributes that a bundle does not need.

use super::cfg;
use crate::bundle::graph::Crate;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::walk::{Edit, rewrite};
use crate::bundle::syntax::{
    Kind, Token, arguments, at_statement_start, code, ends, items, starts,
};

/// A library's warnings are silenced as a whole, and no tool reads a bundle.
const IRRELEVANT: &[&str] =
    &["doc", "warn", "deny", "forbid", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// Pins the options in every attribute and `cfg!` of the list. A macro may also be handed an
/// attribute's bare content.
pub fn pin_cfgs(tokens: &mut [Token], owner: &Crate, in_macro: bool) {
    for index in 1..tokens.len() {
        let (before, rest) = tokens.split_at_mut(index);
        if ends(before, &["cfg", "!"]) {
            cfg::pin_options(&mut rest[0].inner, owner);
        } else if rest[0].is("[") && (ends(before, &["#"]) || ends(before, &["#", "!"])) {
            cfg::pin_attribute(&mut rest[0].inner, owner);
        } else if in_macro {
            cfg::pin_attribute(&mut tokens[index - 1..=index], owner);
        }
    }
}

/// Replaces each `cfg_attr` that is known to hold by the attributes that it applies.
pub fn expand_cfg_attrs(tokens: &mut Vec<Token>, owner: &Crate) {
    rewrite(tokens, |_, rest| {
        let attribute = Attribute::at(rest).filter(|found| found.is("cfg_attr"))?;
        let mut parts = arguments(attribute.list());
        let holds = cfg::evaluate(parts.next()?, owner)?;
        let applied = parts.filter(|_| holds);
        let mut applied =
            applied.flat_map(|part| attributes::build(part.to_vec(), attribute.is_inner)).collect();
        expand_cfg_attrs(&mut applied, owner);
        Edit::new(attribute.len, applied)
    });
}

fn is_disabled(attribute: &Attribute, owner: &Crate) -> bool {
    attribute.is("cfg") && cfg::evaluate(attribute.list(), owner) == Some(false)
}

/// Takes out the items and statements under a false `cfg`. With `keep_text` they stay readable.
/// Fields and match arms keep their `cfg`, which is just as false on the judge.
pub fn disable(tokens: &mut Vec<Token>, owner: &Crate, keep_text: bool) {
    if attributes::leading(tokens).any(|found| found.is_inner && is_disabled(&found, owner)) {
        *tokens = code("#![cfg(any())]");
    }
    rewrite(tokens, |before, rest| {
        let is_start = attributes::may_start_item(before, rest) && at_statement_start(before);
        if !is_start || !attributes::leading(rest).any(|found| is_disabled(&found, owner)) {
            return None;
        }
        let len = items::statement_len(rest)?;
        let inert = || {
            let text = to_text(&rest[..len], Style::Verbatim);
            Token::new(Kind::Inert, &text[rest[0].place.before.len()..])
        };
        Edit::new(len, keep_text.then(inert).into_iter().collect())
    });
}

/// Drops a library's documentation, true `cfg`s and lint levels.
pub fn tidy_library(tokens: &mut Vec<Token>, owner: &Crate) {
    rewrite(tokens, |_, rest| {
        let found = Attribute::at(rest)?;
        // Other `allow`s stay: some lints are errors by default.
        let for_tools = |lint| {
            starts(lint, &["clippy"]) || starts(lint, &["rustdoc"]) || starts(lint, &["rustc"])
        };
        let is_noise = found.content.is_empty()
            || found.is_any(IRRELEVANT)
            || (found.is_any(&["allow", "expect"]) && arguments(found.list()).all(for_tools))
            || (found.is("cfg") && cfg::evaluate(found.list(), owner) == Some(true));
        is_noise.then(|| Edit::remove(found.len))?
    });
}
