//! What a piece of code could refer to, under any reading of its names.

use super::facts::Fact;
use crate::bundle::syntax::items::ExternCrate;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Kind, Region, Token, is_std_crate, starts_with};

pub fn collect<'a>(code: &'a [Token], region: Region, found: &mut Vec<Fact<'a>>) {
    for cursor in walk::cursors_in(code, region) {
        let token = cursor.token();
        let name = token.text.strip_prefix("r#").unwrap_or(&token.text);
        // The piece may be that very function.
        let is_nested =
            || cursor.region != Region::Code || !std::ptr::eq(&cursor.before[0], &code[0]);
        if cursor.follows(&["fn"]) && is_nested() {
            found.push(if name == "$" {
                Fact::ImplementedByMacro
            } else {
                Fact::Implemented(name)
            });
        }
        match token.kind {
            Kind::Literal if cursor.region != Region::Code => {
                found.extend(format_arguments(&token.text).map(Fact::Named))
            }
            Kind::Ident if !cursor.follows(&["$"]) => meanings(name, cursor, found),
            _ => {}
        }
    }
}

fn meanings<'a>(name: &'a str, cursor: Cursor<'a>, found: &mut Vec<Fact<'a>>) {
    let imports = cursor.imports();
    found.extend(imports.iter().map(|import| Fact::Imported(import.source())));
    found.extend(cursor.call().map(|_| Fact::Called(name)));
    // The `num` of `std::num` is not the crate of that name.
    let as_path = (!cursor.follows(&["std", "::"])).then_some(Fact::Path(name));
    if cursor.region != Region::Code {
        // A macro can make anything of an identifier.
        found.extend([Fact::Word(name), Fact::Named(name), Fact::Member(name), Fact::Called(name)]);
        found.extend(as_path);
    } else if !imports.is_empty() {
        let imports = imports.into_iter().filter(|import| !is_std_crate(import.root()));
        found.extend(imports.flat_map(|import| import.path).map(Fact::Path));
    } else if let Some(declared) = ExternCrate::at(cursor.rest) {
        found.push(Fact::Path(declared.name));
    } else if cursor.follows(&["fn"]) || (cursor.follows(&["."]) && !cursor.follows(&[".", "."])) {
        found.push(Fact::Member(name));
    } else {
        found.push(Fact::Named(name));
        found.extend(cursor.follows(&["::"]).then_some(Fact::Member(name)));
        found.extend(as_path.filter(|_| starts_with(&cursor.rest[1..], &["::"])));
    }
}

/// Every word between braces, which covers `{name}` and `{:width$}`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let holes = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words = holes
        .flat_map(|hole| hole.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    // The `0` of `{:0width$}` is a flag.
    words.map(|word| word.trim_start_matches(|letter: char| letter.is_ascii_digit()))
}
