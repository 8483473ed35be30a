//! Applies `cfg` and `cfg_attr`, and drops the attributes that a bundle does not need.

use crate::bundle::cfg;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Crate;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{Edit, rewrite, rewrite_deep};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{
    Kind, Region, Token, arguments, items, mentions, parse_code, starts_with,
};

/// A library's warnings are silenced as a whole, and no tool reads a bundle.
const IRRELEVANT: &[&str] =
    &["doc", "warn", "deny", "forbid", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// For one list of ordinary code. The program's own text stays readable, even where it is turned off.
pub fn apply(tokens: &mut Vec<Token>, owner: &Crate, is_program: bool) {
    expand_cfg_attrs(tokens, owner);
    disable(tokens, owner, is_program);
    if !is_program {
        tidy_library(tokens, owner);
    }
}

/// Replaces each `cfg_attr` that is known to hold by the attributes that it applies.
fn expand_cfg_attrs(tokens: &mut Vec<Token>, owner: &Crate) {
    rewrite(tokens, |_, rest| {
        let attribute = Attribute::at(rest).filter(|found| found.is("cfg_attr"))?;
        let mut parts = arguments(attribute.list());
        let holds = cfg::evaluate(parts.next()?, owner)?;
        let applied = parts.filter(|_| holds);
        let mut applied =
            applied.flat_map(|part| attributes::build(part.to_vec(), attribute.is_inner)).collect();
        expand_cfg_attrs(&mut applied, owner);
        Some(Edit::replace(attribute.len, applied))
    });
}

/// Takes out the items and statements under a false `cfg`. Fields and match arms keep their `cfg`,
/// which is just as false on the judge.
fn disable(tokens: &mut Vec<Token>, owner: &Crate, keep_text: bool) {
    let is_false =
        |found: Attribute| found.is("cfg") && cfg::evaluate(found.list(), owner) == Some(false);
    if attributes::leading(tokens).any(|found| found.is_inner && is_false(found)) {
        *tokens = parse_code("#![cfg(any())]");
    }
    rewrite(tokens, |before, rest| {
        if !attributes::starts_item(before, rest) || !attributes::leading(rest).any(is_false) {
            return None;
        }
        let len = items::statement_len(rest)?;
        let inert = || {
            let text = to_text(&rest[..len], Style::Verbatim);
            Token::new(Kind::Raw, &text[rest[0].place.trivia.len()..])
        };
        Some(Edit::replace(len, keep_text.then(inert).into_iter().collect()))
    });
}

/// Drops documentation, true `cfg`s and lint levels.
fn tidy_library(tokens: &mut Vec<Token>, owner: &Crate) {
    rewrite(tokens, |_, rest| {
        let found = Attribute::at(rest)?;
        // Other `allow`s stay: some lints are errors by default.
        let for_tools = |lint: &[Token]| lint[0].is_any(&["clippy", "rustdoc", "rustc"]);
        let is_noise = found.content.is_empty()
            || found.is_any(IRRELEVANT)
            || (found.is_any(&["allow", "expect"]) && arguments(found.list()).all(for_tools))
            || (found.is("cfg") && cfg::evaluate(found.list(), owner) == Some(true));
        is_noise.then(|| Some(Edit::remove(found.len)))?
    });
}

/// Drops the test modules that the libraries' macros make, and the documentation in macros and calls
/// unless some macro could match it.
pub fn tidy_macros(crates: &mut Crates) {
    let is_matched =
        crates.cursors().any(|it| it.region == Region::Matcher && it.token().is("doc"));
    for body in crates.libraries.values_mut() {
        rewrite_deep(&mut body.inner, Region::Code, &mut |cursor| {
            if matches!(cursor.region, Region::Arms { .. }) && cursor.follows(&["=", ">"]) {
                return without_test_modules(cursor.token());
            }
            let found = Attribute::at(cursor.rest).filter(|_| cursor.region.is_compiled())?;
            let embeds_file = found.is("doc") && mentions(found.content, &["include_str"]);
            let is_comment = cursor.token().kind == Kind::Doc;
            (embeds_file || (is_comment && !is_matched)).then(|| Some(Edit::remove(found.len)))?
        });
    }
}

/// Only at the top of a template, where they are no other macro's arguments.
fn without_test_modules(template: &Token) -> Option<Edit> {
    let mut template = mentions(&template.inner, &["test"]).then(|| template.clone())?;
    rewrite(&mut template.inner, |before, rest| {
        let is_test =
            |it: Attribute| it.is("cfg") && matches!(it.list(), [only] if only.is("test"));
        let is_one = attributes::starts_item(before, rest)
            && attributes::leading(rest).any(is_test)
            && starts_with(attributes::past_visibility(rest), &["mod"]);
        is_one.then(|| Some(Edit::remove(items::rough_len(rest))))?
    });
    Some(Edit::replace(1, vec![template]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::graph::{CrateId, Graph};
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn a_macro_makes_no_tests() {
        let arm = "($name:ident) => { fn f() {} #[cfg(test)] mod $name {} }";
        let mut crates = Crates::of("", &format!("macro_rules! m {{ {arm} }}"));
        tidy_macros(&mut crates);
        let tidy = "macro_rules! m { ($name:ident) => { fn f() {} } }";
        assert_same_code(&crates.libraries[&CrateId::LIBRARY].inner, tidy);
    }

    #[test]
    fn only_the_judges_own_cfgs_are_left() {
        let mut tokens = parse_code(
            r#"#[cfg(test)] mod tests; #[cfg(unix)] fn a() {}
            #[must_use] #[cfg(feature = "on")] #[cfg_attr(feature = "on", inline)] fn b() {}"#,
        );
        apply(&mut tokens, &Graph::example()[CrateId::LIBRARY], false);
        assert_same_code(&tokens, "#[cfg(unix)] fn a() {} #[inline] fn b() {}");
    }
}
