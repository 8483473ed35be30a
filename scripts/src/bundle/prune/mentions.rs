//! Turns kept code into facts about all that it could refer to.
//!
//! | Code | Facts |
//! |---|---|
//! | `grid::parse(text)` | `NamedAsModule("grid")`, `NamedAsMember("parse")`, and `Named` for all three |
//! | `.len()` | `NamedAsMember("len")` |
//! | `"{width}"` in a macro's call | `Named("width")` |
//! | `n` in a macro's call or body | Every kind of `Named`, as the macro may use it in any way |

use super::facts::Fact;
use super::usage::DraftReport;
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, is_std_crate, shapes};

/// Adds to `facts` what holds once `code` is kept.
pub fn collect<'a>(
    code: &'a [Token],
    region: Region,
    report: &DraftReport,
    facts: &mut Vec<Fact<'a>>,
) {
    for cursor in walk::cursors_in(code, region) {
        let token = cursor.token();
        for &item in report.references(token) {
            facts.push(Fact::Used(item));
        }
        if token.is_ident() {
            if token.is("fn") && !is_keyword_of_piece(cursor, code) {
                add_defined_function(cursor, facts);
            }
            if !shapes::ends_with_dollar(cursor.before) {
                add_identifier(cursor, facts);
            }
        } else if token.is_literal() && cursor.region != Region::Code {
            add_format_arguments(token.text, facts);
        }
    }
}

/// Tells whether the `fn` at `cursor` makes the piece itself a function. Such a function has rules
/// of its own, unlike one inside the piece.
fn is_keyword_of_piece(cursor: Cursor, piece_code: &[Token]) -> bool {
    let first_in_list = cursor.before.first().unwrap_or(cursor.token());
    cursor.region == Region::Code && std::ptr::eq(first_in_list, &piece_code[0])
}

/// `cursor` is at an `fn`.
fn add_defined_function<'a>(cursor: Cursor<'a>, facts: &mut Vec<Fact<'a>>) {
    let Some(name) = cursor.after().first() else { return };
    if name.is("$") {
        facts.push(Fact::FunctionDefinedByMacro);
    } else {
        facts.push(Fact::FunctionDefined(without_raw_prefix(name)));
    }
}

fn add_identifier<'a>(cursor: Cursor<'a>, facts: &mut Vec<Fact<'a>>) {
    let name = without_raw_prefix(cursor.token());
    let imports = cursor.imports();
    for import in &imports {
        facts.push(Fact::Imported(import.source()));
    }
    if cursor.region != Region::Code {
        add_name_in_macro(name, cursor, facts);
    } else if imports.is_empty() {
        add_name_in_code(name, cursor, facts);
    } else {
        for import in imports {
            if !is_std_crate(import.root()) {
                facts.extend(import.path.into_iter().map(Fact::NamedAsModule));
            }
        }
    }
}

/// A macro can put an identifier anywhere, so it may mean anything of that name.
fn add_name_in_macro<'a>(name: &'a str, cursor: Cursor, facts: &mut Vec<Fact<'a>>) {
    facts.push(Fact::Named(name));
    facts.push(Fact::NamedAsMember(name));
    facts.push(Fact::NamedAsMacro(name));
    if !is_inside_std(cursor) {
        facts.push(Fact::NamedAsModule(name));
    }
}

/// In ordinary code, the neighbours of a name show what kind of thing it can mean.
fn add_name_in_code<'a>(name: &'a str, cursor: Cursor<'a>, facts: &mut Vec<Fact<'a>>) {
    if cursor.call().is_some() {
        facts.push(Fact::NamedAsMacro(name));
    }
    if let Some(extern_crate) = ExternCrate::at(cursor.rest) {
        facts.push(Fact::NamedAsModule(extern_crate.name));
        return;
    }
    if cursor.follows(&["fn"]) || follows_member_dot(cursor) {
        facts.push(Fact::NamedAsMember(name));
        return;
    }
    facts.push(Fact::Named(name));
    if cursor.follows(&["::"]) {
        facts.push(Fact::NamedAsMember(name));
    }
    if cursor.next_is("::") && !is_inside_std(cursor) {
        facts.push(Fact::NamedAsModule(name));
    }
}

/// This is true for the `b` of `a.b`, and false for that of the range `a..b`.
fn follows_member_dot(cursor: Cursor) -> bool {
    cursor.follows(&["."]) && !cursor.follows(&[".", "."])
}

/// This is true for the `num` of `std::num`, which is not the crate of that name.
fn is_inside_std(cursor: Cursor) -> bool {
    cursor.follows(&["std", "::"])
}

/// Unlike [`Token::name`], this also accepts a keyword.
fn without_raw_prefix(token: &Token) -> &str {
    token.text.strip_prefix("r#").unwrap_or(token.text)
}

/// Counts every word between braces as a name, which covers `{name}` and `{:width$}`.
fn add_format_arguments<'a>(literal: &'a str, facts: &mut Vec<Fact<'a>>) {
    for after_brace in literal.split('{').skip(1) {
        let Some((placeholder, _)) = after_brace.split_once('}') else { continue };
        for word in placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            // The `0` of `{:0width$}` is a flag, and not a part of the name.
            let name = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
            facts.push(Fact::Named(name));
        }
    }
}
