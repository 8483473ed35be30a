//! Finding the parts of `if`, loops and blocks by their tokens, as syn cannot in a macro's body.

use super::{Kind, Region, Token, ends_with, items, macros, parse_code, starts_with};

/// What stands between a keyword such as `if` or `while` and its block.
pub struct Head<'a> {
    pub tokens: &'a [Token],
    /// The parts between `&&`s. Only a condition with a `let` is split.
    pub conditions: Vec<&'a [Token]>,
    pub block: &'a Token,
}

impl<'a> Head<'a> {
    /// `tokens` start with the keyword. `None` for a match guard, or if a macro supplies the block.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let (mut in_pattern, mut open_heads) = (tokens[0].is("for"), 0);
        let (mut conditions, mut start) = (Vec::new(), 1);
        for at in 1..tokens.len() {
            let (before, rest) = tokens.split_at(at);
            match rest[0].text.as_str() {
                ";" => return None,
                "=" if is_operator(rest, "=", ">") => return None,
                "=" | "in" if !ends_with(before, &["."]) => in_pattern = false,
                _ if in_pattern => {}
                "let" => in_pattern = true,
                "if" | "match" | "while" | "for" => {
                    in_pattern = rest[0].is("for");
                    open_heads += 1;
                }
                "&" if open_heads == 0 && is_operator(rest, "&", "&") && ends_operand(before) => {
                    conditions.push(&tokens[start..at]);
                    start = at + 2;
                }
                "{" if open_heads > 0 && ends_operand(before) => open_heads -= 1,
                "{" if ends_operand(before) || (at == 1 && tokens[0].is("loop")) => {
                    conditions.push(tokens.get(start..at)?);
                    if !conditions.iter().any(|condition| starts_with(condition, &["let"])) {
                        conditions = vec![&before[1..]];
                    }
                    return Some(Head { tokens: &before[1..], conditions, block: &rest[0] });
                }
                _ => {}
            }
        }
        None
    }

    /// The head of the `loop`, `while` or `for` that `rest` starts with.
    pub fn of_loop(before: &[Token], rest: &'a [Token]) -> Option<Self> {
        // `impl Trait for Type` and `for<'a>` are no loops.
        let follows_trait = || {
            before.last().is_some_and(|last| last.name().is_some() || last.is(">"))
                && !ends_with(before, &["=", ">"])
        };
        let is_for = rest[0].is("for") && !follows_trait() && !starts_with(&rest[1..], &["<"]);
        (is_for || rest[0].is("loop") || rest[0].is("while")).then(|| Head::at(rest))?
    }

    pub fn has_let(&self) -> bool {
        self.conditions.iter().any(|condition| starts_with(condition, &["let"]))
    }

    /// With the keyword and the block.
    pub fn len(&self) -> usize {
        self.tokens.len() + 2
    }
}

pub struct If<'a> {
    pub head: Head<'a>,
    /// What follows `else`: a block or another `if`. Empty without an `else`.
    pub otherwise: &'a [Token],
    pub len: usize,
}

impl<'a> If<'a> {
    /// `None` also if a macro supplies a part of the chain.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let head = starts_with(tokens, &["if"]).then(|| Head::at(tokens))??;
        let mut len = head.len();
        loop {
            match &tokens[len..] {
                [keyword, next, ..] if keyword.is("else") && next.is("if") => {
                    len += 1 + Head::at(&tokens[len + 1..])?.len();
                }
                [keyword, next, ..] if keyword.is("else") && next.is("{") => break len += 2,
                [keyword, ..] if keyword.is("else") => return None,
                [dollar, repeated, ..]
                    if dollar.is("$") && starts_with(&repeated.inner, &["else"]) =>
                {
                    return None;
                }
                _ => break,
            }
        }
        Some(If { otherwise: tokens.get(head.len() + 1..len).unwrap_or(&[]), head, len })
    }
}

fn is_operator(tokens: &[Token], first: &str, second: &str) -> bool {
    starts_with(tokens, &[first, second]) && tokens[1].place.trivia.is_empty()
}

/// Whether `before` may end with a whole expression, so that a `{` here does not begin one.
pub fn ends_operand(before: &[Token]) -> bool {
    let Some(last) = before.last() else { return false };
    let is_mark = last.is_any(&["?", ".", ">"]);
    is_mark
        || last.name().is_some()
        || matches!(last.kind, Kind::Literal | Kind::Group)
        || repetition(before).is_some()
}

/// Whether `group` may hold statements. The brackets of a macro's arm or call are no block.
pub fn may_hold_statements(
    before: &[Token],
    group: &Token,
    outside: Region,
    inside: Region,
) -> bool {
    group.is("{") && inside == outside && macros::callee(before).is_none()
}

/// Whether a block after `before` is part of a larger expression.
pub fn is_operand(before: &[Token], among_statements: bool) -> bool {
    #[rustfmt::skip]
    const LEADS: &[&str] = &[
        "=", ":", "+", "-", "*", "/", "%", "^", "&", "<", "break", "in", "match", "return", "unsafe",
    ];
    match before.last().filter(|last| !last.is(",")) {
        Some(last) => last.is_any(LEADS) && !ends_operand(before),
        None => !among_statements && !before.iter().any(|token| token.is("where")),
    }
}

pub fn block(inner: Vec<Token>) -> Token {
    Token::group("{", inner).with_trivia(" ")
}

/// In every edition, an arm drops its temporaries when it ends.
pub fn in_own_scope(expression: Vec<Token>) -> Vec<Token> {
    [parse_code("match ()"), vec![block([parse_code("_ =>"), expression].concat())]].concat()
}

/// The content of the `$(..)*` that `before` ends with.
fn repetition(before: &[Token]) -> Option<&[Token]> {
    match before {
        [.., dollar, group, count] if dollar.is("$") && group.is("(") => {
            count.is_any(&["*", "+", "?"]).then_some(&group.inner)
        }
        _ => None,
    }
}

/// A block's content, split into its statements and its last expression.
pub fn split_tail(block: &[Token]) -> (&[Token], &[Token]) {
    let starts_statement = |at: &usize| {
        let (before, rest) = block.split_at(*at);
        let starts_anew = rest.first().is_some_and(|next| {
            !matches!(next.kind, Kind::Punct | Kind::Group) && !next.is_any(&["else", "as", "in"])
        });
        ends_with(repetition(before).unwrap_or(before), &[";"])
            || (ends_with(before, &["{"]) && starts_anew)
    };
    let mut start = (0..=block.len()).rev().find(starts_statement).unwrap_or(0);
    while let Some((len, item)) = items::item(&block[start..]) {
        if matches!(item, syn::Item::Macro(call) if call.ident.is_none()) {
            break;
        }
        start += len;
    }
    block.split_at(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{parse_code, source_text};

    #[test]
    fn a_head_ends_at_its_own_block() {
        let tokens =
            parse_code("if let S { a } = match x { _ => y } && a > 0 { 1 } else { 2 } rest");
        let found = If::at(&tokens).unwrap();
        let conditions: Vec<_> = found.head.conditions.iter().map(|it| source_text(it)).collect();
        assert_eq!(conditions, ["let S { a } = match x { _ => y }", "a > 0"]);
        assert_eq!(source_text(found.otherwise), "{ 2 }");
        assert_eq!(source_text(&tokens[found.len..]), "rest");
    }

    #[test]
    fn a_guard_and_a_macros_chain_are_no_if() {
        assert!(If::at(&parse_code("if let Some(x) = y => { 1 }")).is_none());
        assert!(If::at(&parse_code("if let A = x { 1 } $(else if $c { 2 })*")).is_none());
    }

    #[test]
    fn the_tail_follows_the_last_statement() {
        for (block, tail) in [
            ("let a = 1; for x in y {} a.b()", "a.b()"),
            ("if a { b } else { c }", "if a { b } else { c }"),
            ("let a = 1; $(a.push($x);)* a", "a"),
            ("f(); fn f() {}", ""),
        ] {
            assert_eq!(source_text(split_tail(&parse_code(block)).1), tail);
        }
    }
}
