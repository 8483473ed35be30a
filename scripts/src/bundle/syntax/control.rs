//! Finds the parts of `if`, of loops and of blocks.
//!
//! syn cannot do this in a macro's body, where `$x` and `$(..)*` stand for any syntax.

use super::{
    ItemKind, ItemShape, Region, Token, ends_with, macros, parse_code, shapes, starts_with,
};

/// What stands between a keyword such as `if` or `while` and its block.
pub struct Head<'a> {
    pub tokens: &'a [Token],
    /// The parts between the `&&`s. A head without a `let` is not split.
    pub conditions: Vec<&'a [Token]>,
    pub block: &'a Token,
}

impl<'a> Head<'a> {
    /// Reads the head if `tokens` start with its keyword. It returns `None` for a match guard, and
    /// where a macro's variable stands for the block.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let keyword = &tokens[0];
        // In a pattern, as in `let S { a } = ..`, braces are not a block.
        let mut in_pattern = keyword.is("for");
        // This counts the nested `if`, `match` and loops that still wait for their own block.
        let mut open_heads = 0;
        let mut conditions = Vec::new();
        let mut condition_start = 1;
        for index in 1..tokens.len() {
            let (before, rest) = tokens.split_at(index);
            let token = &rest[0];
            match token.text {
                ";" => return None,
                "=" if starts_with_operator(rest, ["=", ">"]) => return None,
                // The `=` of `..=` does not end a pattern.
                "=" | "in" if !ends_with(before, &["."]) => in_pattern = false,
                _ if in_pattern => {}
                "let" => in_pattern = true,
                "if" | "match" | "while" | "for" => {
                    in_pattern = token.is("for");
                    open_heads += 1;
                }
                "&" if open_heads == 0 && is_logical_and(before, rest) => {
                    conditions.push(&tokens[condition_start..index]);
                    condition_start = index + 2;
                }
                "{" if open_heads > 0 && ends_operand(before) => open_heads -= 1,
                "{" if ends_operand(before) || (index == 1 && keyword.is("loop")) => {
                    conditions.push(tokens.get(condition_start..index)?);
                    return Some(Head::new(&before[1..], conditions, token));
                }
                _ => {}
            }
        }
        None
    }

    fn new(tokens: &'a [Token], conditions: Vec<&'a [Token]>, block: &'a Token) -> Self {
        let mut head = Head { tokens, conditions, block };
        if !head.has_let() {
            head.conditions = vec![tokens];
        }
        head
    }

    /// Reads the head of the `loop`, `while` or `for` that `rest` starts with.
    pub fn of_loop(before: &[Token], rest: &'a [Token]) -> Option<Self> {
        let is_loop = match rest[0].text {
            "loop" | "while" => true,
            // The `for` in `impl Trait for Type` and in `for<'a>` starts no loop.
            "for" => !ends_with_trait(before) && !starts_with(rest, &["for", "<"]),
            _ => false,
        };
        if is_loop { Head::at(rest) } else { None }
    }

    pub fn has_let(&self) -> bool {
        self.conditions.iter().any(|condition| starts_with(condition, &["let"]))
    }

    /// Counts the tokens, including the keyword and the block.
    pub fn len(&self) -> usize {
        self.tokens.len() + 2
    }
}

/// An `if` with all of its `else` branches.
pub struct If<'a> {
    pub head: Head<'a>,
    /// The block or the other `if` that follows `else`. It is empty if there is no `else`.
    pub otherwise: &'a [Token],
    /// The number of tokens in the whole chain.
    pub len: usize,
}

impl<'a> If<'a> {
    /// Reads the chain if `tokens` start with `if`. It returns `None` where a macro's variable or
    /// repetition stands for a part of the chain.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        if !starts_with(tokens, &["if"]) {
            return None;
        }
        let head = Head::at(tokens)?;
        let mut len = head.len();
        while starts_with(&tokens[len..], &["else", "if"]) {
            len += 1 + Head::at(&tokens[len + 1..])?.len();
        }
        match &tokens[len..] {
            [keyword, block, ..] if keyword.is("else") && block.is_block() => len += 2,
            [keyword, ..] if keyword.is("else") => return None,
            [dollar, group, ..] if dollar.is("$") && starts_with(&group.inner, &["else"]) => {
                return None;
            }
            _ => {}
        }
        let otherwise = tokens.get(head.len() + 1..len).unwrap_or(&[]);
        Some(If { head, otherwise, len })
    }
}

/// Tells whether `tokens` start with these two marks, with no space between them.
fn starts_with_operator(tokens: &[Token], marks: [&str; 2]) -> bool {
    starts_with(tokens, &marks) && tokens[1].place.trivia.is_empty()
}

/// Tells whether `rest` starts with the operator `&&`, and not with two references.
fn is_logical_and(before: &[Token], rest: &[Token]) -> bool {
    starts_with_operator(rest, ["&", "&"]) && ends_operand(before)
}

/// Tells whether `before` may end with `Trait` or `Trait<T>`.
fn ends_with_trait(before: &[Token]) -> bool {
    let Some(last) = before.last() else { return false };
    last.name().is_some() || (last.is(">") && !shapes::ends_with_fat_arrow(before))
}

/// Tells whether `before` may end with a whole expression, so that a `{` after it begins none.
pub fn ends_operand(before: &[Token]) -> bool {
    let Some(last) = before.last() else { return false };
    last.is_literal()
        || last.is_group()
        || last.name().is_some()
        || last.is_any(&["?", ".", ">"])
        || last_repetition(before).is_some()
}

/// This says what stands between a pair of brackets.
#[derive(Clone, Copy, PartialEq)]
pub enum ListContent {
    Statements,
    /// The brackets hold arguments, elements or the like.
    Other,
}

/// Tells what `group` may hold. The braces of a macro's arm or call are not a block.
pub fn content_of(before: &[Token], group: &Token, outside: Region, inside: Region) -> ListContent {
    if group.is_block() && inside == outside && macros::callee(before).is_none() {
        ListContent::Statements
    } else {
        ListContent::Other
    }
}

/// Tells whether a block after `before` is part of a larger expression. `content` describes the list
/// that `before` starts.
pub fn is_operand(before: &[Token], content: ListContent) -> bool {
    #[rustfmt::skip]
    const BEFORE_OPERAND: &[&str] = &[
        "=", ":", "+", "-", "*", "/", "%", "^", "&", "<", "break", "in", "match", "return", "unsafe",
    ];
    match before.last() {
        Some(last) if !last.is(",") => last.is_any(BEFORE_OPERAND) && !ends_operand(before),
        // A function's body follows a comma if its `where` clause ends with one.
        _ => content == ListContent::Other && shapes::position_of(before, "where").is_none(),
    }
}

/// Builds `{ inner }` with a space in front.
pub fn block(inner: Vec<Token>) -> Token {
    Token::block(inner).with_trivia(" ")
}

/// Builds `match () { _ => expression }`. In every edition, an arm drops its temporaries at its end.
pub fn in_own_scope(expression: Vec<Token>) -> Vec<Token> {
    let mut arm = parse_code("_ =>");
    arm.extend(expression);
    let mut tokens = parse_code("match ()");
    tokens.push(block(arm));
    tokens
}

/// Returns the content of the `$(..)*` that `before` ends with.
fn last_repetition(before: &[Token]) -> Option<&[Token]> {
    let [.., dollar, group, operator] = before else { return None };
    if dollar.is("$") && group.is_parenthesized() && operator.is_any(&["*", "+", "?"]) {
        Some(&group.inner)
    } else {
        None
    }
}

/// Splits a block's content into its statements and its last expression.
pub fn split_tail(block: &[Token]) -> (&[Token], &[Token]) {
    let mut start = block.len();
    while start > 0 && !is_statement_boundary(&block[..start], &block[start..]) {
        start -= 1;
    }
    // An item, such as a function, is not the block's value. A macro call may be.
    while let Some(item) = ItemShape::at(&block[start..])
        && item.kind != ItemKind::MacroCall
    {
        start += item.tokens.len();
    }
    block.split_at(start)
}

/// Tells whether one statement ends with `before`, and `rest` does not continue it.
fn is_statement_boundary(before: &[Token], rest: &[Token]) -> bool {
    if ends_with(last_repetition(before).unwrap_or(before), &[";"]) {
        return true;
    }
    let Some(next) = rest.first() else { return false };
    let continues = next.is_punct() || next.is_group() || next.is_any(&["else", "as", "in"]);
    ends_with(before, &["{"]) && !continues
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::source_text;

    #[test]
    fn a_head_ends_at_its_own_block() {
        let tokens =
            parse_code("if let S { a } = match x { _ => y } && a > 0 { 1 } else { 2 } rest");
        let chain = If::at(&tokens).unwrap();
        let conditions: Vec<String> =
            chain.head.conditions.iter().map(|condition| source_text(condition)).collect();
        assert_eq!(conditions, ["let S { a } = match x { _ => y }", "a > 0"]);
        assert_eq!(source_text(chain.otherwise), "{ 2 }");
        assert_eq!(source_text(&tokens[chain.len..]), "rest");
    }

    #[test]
    fn a_guard_and_a_macros_chain_are_not_an_if() {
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
