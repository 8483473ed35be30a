//! Applies `cfg` and `cfg_attr`, and removes the attributes that a bundle does not need.

use crate::bundle::cfg;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{Crate, CrateId, Graph};
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{
    Kind, Region, Token, arguments, intern, items, mentions, parse_code, rough_len, shapes, walk,
};

/// A library needs none of these: its warnings are all turned off, and no tool reads a bundle.
const NEEDLESS_ATTRIBUTES: &[&str] =
    &["doc", "warn", "deny", "forbid", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// The lints of these tools never stop a build. Some of rustc's own do, so their `allow`s stay.
const LINT_TOOLS: &[&str] = &["clippy", "rustdoc", "rustc"];

/// Applies the attributes in one list of ordinary code. It does not look into brackets.
pub fn apply(tokens: &mut Vec<Token>, owner_id: CrateId, graph: &Graph) {
    let owner = &graph[owner_id];
    expand_cfg_attrs(tokens, owner);
    if has_false_inner_cfg(tokens, owner) {
        *tokens = parse_code("#![cfg(any())]");
    }
    if owner_id == CrateId::PROGRAM {
        turn_disabled_code_into_text(tokens, owner);
    } else {
        remove_disabled_code(tokens, owner);
        remove_needless_attributes(tokens, owner);
    }
}

/// Replaces a `cfg_attr` that holds by the attributes in it, and removes one that does not hold.
fn expand_cfg_attrs(tokens: &mut Vec<Token>, owner: &Crate) {
    edit::rewrite(tokens, |_, rest| {
        let attribute = Attribute::at(rest)?;
        if !attribute.is("cfg_attr") {
            return None;
        }
        let mut parts = arguments(attribute.list());
        let condition_holds = cfg::evaluate(parts.next()?, owner)?;
        if !condition_holds {
            return Some(Edit::remove(attribute.len));
        }
        let mut applied = Vec::new();
        for part in parts {
            if attribute.is_inner {
                applied.extend(attributes::build_inner(part.to_vec()));
            } else {
                applied.extend(attributes::build_outer(part.to_vec()));
            }
        }
        expand_cfg_attrs(&mut applied, owner);
        Some(Edit::replace(attribute.len, applied))
    });
}

fn is_false_cfg(attribute: Attribute, owner: &Crate) -> bool {
    attribute.is("cfg") && cfg::evaluate(attribute.list(), owner) == Some(false)
}

/// Tells whether the list starts with a false `#![cfg(..)]`, which turns off all of it.
fn has_false_inner_cfg(tokens: &[Token], owner: &Crate) -> bool {
    attributes::leading(tokens)
        .any(|attribute| attribute.is_inner && is_false_cfg(attribute, owner))
}

/// Returns the item or statement that `rest` starts with, if it is under a false `cfg`.
/// A field or a match arm is neither. It keeps its `cfg`, which is just as false on the judge.
fn disabled_code<'a>(before: &[Token], rest: &'a [Token], owner: &Crate) -> Option<&'a [Token]> {
    if !attributes::starts_item(before, rest) {
        return None;
    }
    if !attributes::leading(rest).any(|attribute| is_false_cfg(attribute, owner)) {
        return None;
    }
    Some(&rest[..items::statement_len(rest)?])
}

/// The user's own code stays in the bundle even where it is turned off, but no pass may see it.
fn turn_disabled_code_into_text(tokens: &mut Vec<Token>, owner: &Crate) {
    edit::rewrite(tokens, |before, rest| {
        let disabled = disabled_code(before, rest, owner)?;
        let text = to_text(disabled, Style::Verbatim);
        // The edit keeps the comments in front of the first token, so the text must not have them.
        let without_trivia = intern(&text[disabled[0].place.trivia.len()..]);
        Some(Edit::replace(disabled.len(), vec![Token::new(Kind::Raw, without_trivia)]))
    });
}

fn remove_disabled_code(tokens: &mut Vec<Token>, owner: &Crate) {
    edit::rewrite(tokens, |before, rest| {
        let disabled = disabled_code(before, rest, owner)?;
        Some(Edit::remove(disabled.len()))
    });
}

fn remove_needless_attributes(tokens: &mut Vec<Token>, owner: &Crate) {
    edit::rewrite(tokens, |_, rest| {
        let attribute = Attribute::at(rest)?;
        if is_needless(attribute, owner) { Some(Edit::remove(attribute.len)) } else { None }
    });
}

/// Tells whether a library means the same without this attribute.
fn is_needless(attribute: Attribute, owner: &Crate) -> bool {
    let is_doc_comment = attribute.content.is_empty();
    if is_doc_comment || attribute.is_any(NEEDLESS_ATTRIBUTES) {
        return true;
    }
    if attribute.is_any(&["allow", "expect"]) {
        return arguments(attribute.list()).all(|lint| lint[0].is_any(LINT_TOOLS));
    }
    attribute.is("cfg") && cfg::evaluate(attribute.list(), owner) == Some(true)
}

/// Tidies the libraries' macros and macro calls, which [`apply`] leaves alone.
///
/// To a macro, a doc comment is an argument like any other, which it may count or turn into text.
/// So the doc comments in the user's own macros and calls stay. Published crates have too many,
/// so theirs stay only if some macro shows that it reads them.
pub fn remove_docs_and_tests_from_macros(crates: &mut Crates, graph: &Graph) {
    let some_macro_reads_docs = crates.definitions().into_iter().any(reads_docs);
    for (&id, body) in &mut crates.libraries {
        let keeps_doc_comments = some_macro_reads_docs || graph[id].is_local;
        let is_unread_comment = |token: &Token| token.is_doc() && !keeps_doc_comments;
        let may_change = |token: &Token| is_unread_comment(token) || token.is_any(&["test", "doc"]);
        edit::rewrite_around(&mut body.inner, Region::Code, &may_change, &mut |cursor| {
            let is_among_arms = matches!(cursor.region, Region::Arms { .. });
            if is_among_arms && shapes::ends_with_fat_arrow(cursor.before) {
                return remove_test_modules(cursor.token());
            }
            let attribute = Attribute::at(cursor.rest)?;
            let reads_file = attribute.is("doc") && mentions(attribute.content, &["include_str"]);
            if cursor.region.is_compiled() && (reads_file || is_unread_comment(cursor.token())) {
                return Some(Edit::remove(attribute.len));
            }
            None
        });
    }
}

/// Tells whether the macro matches the word `doc`, or passes a `$name:meta` to `stringify!`.
fn reads_docs(definition: Definition) -> bool {
    let mut meta_variables = Vec::new();
    for cursor in walk::cursors_in_arms(definition) {
        match (cursor.region, cursor.rest) {
            (Region::Matcher, [word, ..]) if word.is("doc") => return true,
            (Region::Matcher, [name, _colon, kind, ..]) if kind.is("meta") => {
                meta_variables.push(name.text);
            }
            (Region::Quoted, [word, ..]) if word.is_any(&meta_variables) => return true,
            _ => {}
        }
    }
    false
}

/// Removes each `#[cfg(test)] mod` at the top of a template. One that is deeper in the template
/// stays, because it may be the argument of another macro.
fn remove_test_modules(template: &Token) -> Option<Edit> {
    if !mentions(&template.inner, &["test"]) {
        return None;
    }
    let mut template = template.clone();
    edit::rewrite(&mut template.inner, |before, rest| {
        let is_test_module = attributes::starts_item(before, rest)
            && attributes::leading(rest).any(is_cfg_test)
            && items::has_keyword(rest, "mod");
        if is_test_module { Some(Edit::remove(rough_len(rest))) } else { None }
    });
    Some(Edit::replace(1, vec![template]))
}

fn is_cfg_test(attribute: Attribute) -> bool {
    attribute.is("cfg") && matches!(attribute.list(), [predicate] if predicate.is("test"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn a_macro_makes_no_tests() {
        let arm = "($name:ident) => { fn f() {} #[cfg(test)] mod $name {} }";
        let mut crates = Crates::of("", &format!("macro_rules! m {{ {arm} }}"));
        remove_docs_and_tests_from_macros(&mut crates, &Graph::example());
        let expected = "macro_rules! m { ($name:ident) => { fn f() {} } }";
        assert_same_code(&crates.libraries[&CrateId::LIBRARY].inner, expected);
    }

    #[test]
    fn a_macro_reads_docs_if_it_does_more_than_pass_them_on() {
        let reads =
            |arms| reads_docs(Definition { name: "m", arms: &Token::block(parse_code(arms)) });
        assert!(reads("(#[doc = $text:literal]) => { $text }"));
        assert!(reads("($(#[$m:meta])*) => { [$(stringify!($m)),*] }"));
        assert!(!reads(
            "($(#[$m:meta])* $name:ident) => { $(#[$m])* fn f() { stringify!($name); } }"
        ));
    }

    #[test]
    fn only_the_judges_own_cfgs_are_left() {
        let mut tokens = parse_code(
            r#"#[cfg(test)] mod tests; #[cfg(unix)] fn a() {}
            #[must_use] #[cfg(feature = "on")] #[cfg_attr(feature = "on", inline)] fn b() {}"#,
        );
        apply(&mut tokens, CrateId::LIBRARY, &Graph::example());
        assert_same_code(&tokens, "#[cfg(unix)] fn a() {} #[inline] fn b() {}");
    }
}
