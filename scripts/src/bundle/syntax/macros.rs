//! Recognises the calls and the definitions of macros.

use super::{Token, ends_with, shapes, starts_with};

/// Tells whether the standard library puts a macro with this name in scope everywhere.
#[rustfmt::skip]
pub fn is_std(name: &str) -> bool {
    // Unlike a search of a list, a match on bytes is quick in the unoptimised build of `cargo ps`.
    matches!(
        name.as_bytes(),
        b"assert" | b"assert_eq" | b"assert_ne" | b"cfg" | b"column" | b"compile_error" | b"concat"
        | b"dbg" | b"debug_assert" | b"debug_assert_eq" | b"debug_assert_ne" | b"env" | b"eprint"
        | b"eprintln" | b"file" | b"format" | b"format_args" | b"include" | b"include_bytes"
        | b"include_str" | b"is_x86_feature_detected" | b"line" | b"matches" | b"module_path"
        | b"option_env" | b"panic" | b"print" | b"println" | b"stringify" | b"thread_local"
        | b"todo" | b"unimplemented" | b"unreachable" | b"vec" | b"write" | b"writeln"
    )
}

/// A macro call such as `path::name!(arguments)`, with brackets of any shape.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The tokens in front of the name, up to the last `::`. A bare name has none.
    pub path: &'a [Token],
    pub name: &'a str,
    /// The token of the name.
    pub token: &'a Token,
    /// The tokens inside the brackets.
    pub arguments: &'a [Token],
    /// This is true if a `;` follows the call.
    pub is_terminated: bool,
}

impl<'a> Call<'a> {
    /// Reads the call if `tokens` start with its name.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [token, bang, group, after @ ..] = tokens else { return None };
        if !group.is_group() || !bang.is("!") {
            return None;
        }
        Some(Call {
            path: &[],
            name: token.name()?,
            token,
            arguments: &group.inner,
            is_terminated: starts_with(after, &[";"]),
        })
    }

    /// Reads the call if `tokens` start with its path, or with its name if it has no path.
    pub fn with_path(tokens: &'a [Token]) -> Option<Self> {
        let mut path_len = if starts_with(tokens, &["::"]) { 1 } else { 0 };
        while shapes::starts_with_path_segment(&tokens[path_len..]) {
            path_len += 2;
        }
        let (path, rest) = tokens.split_at(path_len);
        Some(Call { path, ..Call::at(rest)? })
    }

    /// Counts the tokens of the path, the name, the `!` and the brackets.
    pub fn len(self) -> usize {
        self.path.len() + 3
    }

    /// Counts the call's tokens, and the `;` if one follows.
    pub fn statement_len(self) -> usize {
        if self.is_terminated { self.len() + 1 } else { self.len() }
    }
}

/// Returns the name if `before` ends with `name!`, so that a group after it holds the arguments.
pub fn callee(before: &[Token]) -> Option<&str> {
    match before {
        [.., name, bang] if bang.is("!") => name.name(),
        _ => None,
    }
}

/// A definition such as `macro_rules! name { arms }`.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    /// The group that holds the arms.
    pub arms: &'a Token,
}

impl<'a> Definition<'a> {
    /// The number of tokens, from `macro_rules` to the arms.
    pub const LEN: usize = 4;
    /// The index of the name among the definition's tokens.
    pub const NAME_INDEX: usize = 2;
    /// The index of the arms' brackets among the definition's tokens.
    pub const ARMS_INDEX: usize = 3;

    /// Reads the definition if `tokens` start with its `macro_rules`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [keyword, bang, name, arms, ..] = tokens else { return None };
        if !arms.is_group() || !keyword.is("macro_rules") || !bang.is("!") {
            return None;
        }
        Some(Definition { name: name.name()?, arms })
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

/// Splits the content of a definition's brackets. It skips a part that is not shaped like an arm.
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

/// Returns the index of `macro_rules` if `before` ends with `macro_rules! name` or
/// `macro_rules! $name`, so that a group after it holds the arms.
pub fn definition_start(before: &[Token]) -> Option<usize> {
    let keywords = match before {
        [keywords @ .., dollar, _name] if dollar.is("$") => keywords,
        [keywords @ .., _name] => keywords,
        [] => return None,
    };
    if ends_with(keywords, &["macro_rules", "!"]) { Some(keywords.len() - 2) } else { None }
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
