//! The calls and the definitions of macros.

use super::walk::{self, Cursor};
use super::{Kind, Region, Token, ends_with, items, starts_with};
use std::collections::HashSet;

#[rustfmt::skip]
const STD_MACROS: &[&str] = &[
    "assert", "assert_eq", "assert_ne", "cfg", "column", "compile_error", "concat", "dbg",
    "debug_assert", "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "file",
    "format", "format_args", "include", "include_bytes", "include_str", "is_x86_feature_detected",
    "line", "matches", "module_path", "option_env", "panic", "print", "println", "stringify",
    "thread_local", "todo", "unimplemented", "unreachable", "vec", "write", "writeln",
];

pub fn is_std(name: &str) -> bool {
    STD_MACROS.contains(&name)
}

/// `path::name!(arguments)`, in any brackets.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Up to the last `::`. Empty for a bare name.
    pub path: &'a [Token],
    pub name: &'a str,
    /// The name's token.
    pub token: &'a Token,
    pub arguments: &'a [Token],
    /// Whether a `;` follows.
    pub is_terminated: bool,
}

impl<'a> Call<'a> {
    /// `tokens` start with the name.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [token, bang, group, after @ ..] = tokens else { return None };
        if group.kind != Kind::Group || !bang.is("!") {
            return None;
        }
        let (name, is_terminated) = (token.name()?, starts_with(after, &[";"]));
        Some(Call { path: &[], name, token, arguments: &group.inner, is_terminated })
    }

    /// `tokens` start with the path, if there is one.
    pub fn with_path(tokens: &'a [Token]) -> Option<Self> {
        let mut len = usize::from(starts_with(tokens, &["::"]));
        while tokens.get(len + 1)?.is("::") && tokens[len].name().is_some() {
            len += 2;
        }
        Some(Call { path: &tokens[..len], ..Call::at(&tokens[len..])? })
    }

    /// In tokens, without the `;`.
    pub fn len(self) -> usize {
        self.path.len() + 3
    }

    pub fn statement_len(self) -> usize {
        self.len() + usize::from(self.is_terminated)
    }
}

/// The name, if `before` ends with `name!`, so that a group here holds a call's arguments.
pub fn callee(before: &[Token]) -> Option<&str> {
    match before {
        [.., name, bang] if bang.is("!") => name.name(),
        _ => None,
    }
}

/// `macro_rules! name { arms }`.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    /// With their brackets.
    pub arms: &'a Token,
}

impl<'a> Definition<'a> {
    /// In tokens.
    pub const LEN: usize = 4;
    /// The index of the name among the definition's tokens.
    pub const NAME_INDEX: usize = 2;
    /// The index of the arms' brackets among the definition's tokens.
    pub const ARMS_INDEX: usize = 3;

    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [keyword, bang, name, arms, ..] = tokens else { return None };
        let is_one = arms.kind == Kind::Group && bang.is("!") && keyword.is("macro_rules");
        is_one.then(|| Some(Definition { name: name.name()?, arms }))?
    }

    /// Tells whether a `;` must follow, as it must unless the arms are in braces.
    pub fn needs_semicolon(self) -> bool {
        !self.arms.is_block()
    }

    pub fn cursors(self) -> walk::Cursors<'a> {
        walk::cursors_in(&self.arms.inner, Region::Arms { exported: false })
    }
}

/// One `(matcher) => { template };` of a definition.
#[derive(Clone, Copy)]
pub struct Arm<'a> {
    /// The left side, with its brackets.
    pub matcher: &'a Token,
    /// The right side, with its brackets.
    pub template: &'a Token,
    /// The whole arm, with its `;` if it has one.
    pub tokens: &'a [Token],
}

/// Splits the content of a definition's brackets. It skips what has not the shape of an arm.
pub fn arms(content: &[Token]) -> Vec<Arm<'_>> {
    let mut arms = Vec::new();
    for tokens in content.split_inclusive(|token| token.is(";")) {
        if let [matcher, equals, greater, template, ..] = tokens
            && equals.is("=")
            && greater.is(">")
        {
            arms.push(Arm { matcher, template, tokens });
        }
    }
    arms
}

/// Where `macro_rules` stands, if `before` ends with `macro_rules! name` or `macro_rules! $name`.
pub fn definition_start(before: &[Token]) -> Option<usize> {
    let (_, head) = before.split_last()?;
    let head = if ends_with(head, &["$"]) { &head[..head.len() - 1] } else { head };
    ends_with(head, &["macro_rules", "!"]).then(|| head.len() - 2)
}

/// The names of the macros that `tokens` define, except in blocks, where their scope ends.
pub fn defined_outside_blocks(tokens: &[Token]) -> HashSet<&str> {
    let mut names = HashSet::new();
    for cursor in walk::top_level_cursors(tokens, Region::Code) {
        let inner = &cursor.token().inner;
        names.extend(cursor.definition().map(|found| found.name));
        if items::module_name(cursor.before).is_some() {
            names.extend(defined_outside_blocks(inner));
        } else if cursor.inside() != Region::Code {
            names.extend(
                walk::cursors(inner).filter_map(Cursor::definition).map(|found| found.name),
            );
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{parse_code, source_text};

    #[test]
    fn a_call_may_have_a_path_and_a_semicolon() {
        let tokens = parse_code("::a::m!(1); next");
        let call = Call::with_path(&tokens).unwrap();
        assert_eq!((&*source_text(call.path), call.name), ("::a::", "m"));
        assert_eq!(source_text(&tokens[call.statement_len()..]), "next");
        assert!(Call::with_path(&parse_code("if !(a) {}")).is_none());
    }
}
