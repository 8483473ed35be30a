//! Keeps the time at which an `if let` drops the temporaries of its condition.
//!
//! Edition 2024 drops them before the `else`, and older editions drop them after it. Each meaning
//! can be written in a way that all editions agree on:
//!
//! ```text
//! if let PATTERN = VALUE { A } else { B }
//!
//! match VALUE { PATTERN => { A } _ => { B } }                                    // Older
//! 'if_let: { if let PATTERN = VALUE { break 'if_let { A }; }; break 'if_let { B }; }  // 2024
//! ```
//!
//! A macro's `break` or `continue` cannot leave the labelled block, so rustc rejects such a bundle.
//!
//! A let chain, `if let .. && ..`, exists only on 2024. It becomes one `if` for each condition.
//!
//! This does not wait for rustc's lint `if_let_rescope`. That lint is silent about a `RefCell`'s
//! guard, and it does not see a macro that another crate calls.

use super::loops::{self, IF_LET_LABEL, nested_ifs};
use crate::bundle::crates::Caveat;
use crate::bundle::syntax::control::{self, If, ListContent, block, in_own_scope};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Kind, Region, Token, at_statement_start, ends_with, parse_code, shapes, starts_with,
};

#[derive(Clone, Copy, PartialEq)]
pub enum WrittenFor {
    OlderEdition,
    Edition2024,
}

/// Rewrites each `if let` whose meaning depends on the edition. Returns those that it cannot read.
pub fn preserve_drop_order(library: &mut Vec<Token>, written_for: WrittenFor) -> Vec<Caveat> {
    let mut rewriter = IfLetRewriter { written_for, caveats: Vec::new() };
    rewriter.rewrite_deep(library, Region::Code, ListContent::Statements);
    rewriter.caveats
}

struct IfLetRewriter {
    written_for: WrittenFor,
    caveats: Vec<Caveat>,
}

impl IfLetRewriter {
    fn rewrite_deep(&mut self, tokens: &mut Vec<Token>, region: Region, content: ListContent) {
        edit::each_group(tokens, region, |before, group, inside| {
            let group_content = control::content_of(before, group, region, inside);
            self.rewrite_deep(&mut group.inner, inside, group_content);
        });
        if !region.is_compiled() {
            return;
        }
        self.rewrite_list(tokens, region, content);
        if self.written_for == WrittenFor::Edition2024 {
            loops::rewrite_list(tokens);
        }
    }

    fn rewrite_list(&mut self, tokens: &mut Vec<Token>, region: Region, content: ListContent) {
        edit::rewrite(tokens, |before, rest| {
            if !rest[0].is("if") {
                return None;
            }
            let Some(if_expression) = If::at(rest) else {
                if region.is_template() {
                    self.caveats.extend(caveat_for_pieces(rest));
                }
                return None;
            };
            if !depends_on_edition(&if_expression, before, content) {
                return None;
            }
            let mut replacement = self.rewrite_if(&if_expression, region)?;
            // Only a block or an `if` may follow `else`. After `break`, a label would be its own.
            if ends_with(before, &["else"]) || ends_with(before, &["break"]) {
                replacement = vec![block(replacement)];
            }
            Some(Edit::replace(if_expression.len, replacement))
        });
    }

    fn rewrite_if(&mut self, if_expression: &If, region: Region) -> Option<Vec<Token>> {
        let mut conditions = Vec::new();
        for condition in &if_expression.head.conditions {
            conditions.push(self.rewritten_copy(condition, region));
        }
        let then = if_expression.head.block.clone();
        let otherwise = self.rewritten_copy(if_expression.otherwise, region);

        if self.written_for == WrittenFor::OlderEdition {
            return as_match(conditions.first()?, then, otherwise);
        }
        let is_chain = conditions.len() > 1;
        if otherwise.is_empty() {
            Some(in_own_scope(nested_ifs(conditions, then)))
        } else if !is_chain && is_trivial_branch(&otherwise) {
            let unchanged = [nested_ifs(conditions, then), parse_code(" else"), otherwise].concat();
            Some(in_own_scope(unchanged))
        } else {
            Some(as_labelled_block(conditions, then, otherwise))
        }
    }

    /// A condition or an `else` may hold another `if let` that is in no brackets.
    fn rewritten_copy(&mut self, tokens: &[Token], region: Region) -> Vec<Token> {
        let mut copy = tokens.to_vec();
        self.rewrite_list(&mut copy, region, ListContent::Statements);
        copy
    }
}

/// Tells whether the `if`, which follows `before`, needs to be rewritten.
fn depends_on_edition(if_expression: &If, before: &[Token], content: ListContent) -> bool {
    let head = &if_expression.head;
    if head.conditions.len() > 1 {
        return true;
    }
    if !head.has_let() || !may_make_temporary(head.tokens) {
        return false;
    }
    if !if_expression.otherwise.is_empty() {
        return true;
    }
    // Without an `else`, the editions differ only if more is evaluated before the statement ends.
    let is_whole_statement = content == ListContent::Statements && at_statement_start(before);
    let is_whole_branch = ends_with(before, &["else"]) || shapes::ends_with_fat_arrow(before);
    !is_whole_statement && !is_whole_branch
}

/// Returns a caveat if `tokens` start with an `if let` that has an `else`. The caller could not
/// read that `if let`, because a macro's variables or repetitions supply some of its parts.
fn caveat_for_pieces(tokens: &[Token]) -> Option<Caveat> {
    let mut statement = tokens.iter().take_while(|token| !token.is(";"));
    let has_else = statement.any(|token| token.is("else") || starts_with(&token.inner, &["else"]));
    if !starts_with(tokens, &["if", "let"]) || !has_else {
        return None;
    }
    let text = "this macro builds an `if let` from pieces, so its temporaries may be dropped at \
                another time";
    Caveat::at(&tokens[0], text)
}

/// This is `let PATTERN = VALUE`.
struct LetCondition<'a> {
    pattern: &'a [Token],
    value: &'a [Token],
}

impl<'a> LetCondition<'a> {
    fn read(condition: &'a [Token]) -> Option<Self> {
        let (_let, after_let) = condition.split_first()?;
        for (index, token) in after_let.iter().enumerate() {
            let pattern = &after_let[..index];
            // The `=` of a range pattern, `1..=9`, does not end the pattern.
            if token.is("=") && !ends_with(pattern, &["."]) {
                return Some(LetCondition { pattern, value: &after_let[index + 1..] });
            }
        }
        None
    }
}

/// A variable, its fields and references to them need no temporary with a destructor.
fn may_make_temporary(condition: &[Token]) -> bool {
    let Some(condition) = LetCondition::read(condition) else { return true };
    let is_place = condition.value.iter().all(|token| match token.kind {
        // A name with a capital is a constant or a unit struct, which makes a new value.
        Kind::Ident => !token.text.starts_with(char::is_uppercase),
        Kind::Punct => token.is_any(&["&", "*", "."]),
        _ => token.is_literal(),
    });
    !is_place
}

/// Tells whether the branch has only words, as `{ return None }` has. Such a branch calls nothing,
/// so it cannot tell which temporaries are alive.
fn is_trivial_branch(branch: &[Token]) -> bool {
    let [block] = branch else { return false };
    block.inner.iter().all(|token| token.is(";") || !(token.is_group() || token.is_punct()))
}

/// Returns the `else` branch as a block. It may be one already, or be another `if`, or be empty.
fn as_block(mut branch: Vec<Token>) -> Token {
    if branch.len() == 1 { branch.remove(0) } else { block(branch) }
}

/// A `match` keeps its temporaries through all of its arms, as the old `if let` does.
fn as_match(condition: &[Token], then: Token, otherwise: Vec<Token>) -> Option<Vec<Token>> {
    let condition = LetCondition::read(condition)?;
    let mut arms = condition.pattern.to_vec();
    arms.extend(parse_code(" =>"));
    arms.push(then);
    arms.extend(parse_code(" _ =>"));
    arms.push(as_block(otherwise));

    let mut expression = parse_code("match");
    expression.extend_from_slice(condition.value);
    expression.push(block(arms));
    Some(expression)
}

/// In the labelled block, the `if let` is a statement that ends before `otherwise` starts. Unlike
/// a flag or an `Option`, this still shows rustc that only one of the branches runs.
fn as_labelled_block(
    conditions: Vec<Vec<Token>>,
    then: Token,
    otherwise: Vec<Token>,
) -> Vec<Token> {
    let mut statements = nested_ifs(conditions, block(break_with(then)));
    statements.extend(parse_code(";"));
    statements.extend(break_with(as_block(otherwise)));

    let mut expression = parse_code(&format!("{IF_LET_LABEL}:"));
    expression.push(block(statements));
    expression
}

/// Returns `break 'if_let (value);`. Without the parentheses, rustc would warn.
fn break_with(value: Token) -> Vec<Token> {
    let mut statement = parse_code(&format!(" break {IF_LET_LABEL}"));
    statement.push(Token::parenthesized(vec![value.with_trivia("")]).with_trivia(" "));
    statement.extend(parse_code(";"));
    statement
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[track_caller]
    fn assert_rewrites(written_for: WrittenFor, source: &str, expected: &str) {
        let mut tokens = parse_code(source);
        preserve_drop_order(&mut tokens, written_for);
        assert_same_code(&tokens, expected);
    }

    #[test]
    fn an_old_if_let_becomes_a_match() {
        assert_rewrites(
            WrittenFor::OlderEdition,
            "if let Some(x) = cell.borrow().get() { a } else { b }",
            "match cell.borrow().get() { Some(x) => { a } _ => { b } }",
        );
    }

    #[test]
    fn a_new_if_let_ends_before_its_else() {
        assert_rewrites(
            WrittenFor::Edition2024,
            "loop { if let Some(x) = f() && x > 0 { continue } else { g() }; }",
            "'nearest: loop { 'if_let: {
                if let Some(x) = f() { if x > 0 { break 'if_let ({ continue 'nearest }); } };
                break 'if_let ({ g() });
            }; }",
        );
    }

    #[test]
    fn code_without_temporaries_stays() {
        let plain = "fn f() { let a = g(); if let Some(x) = &self.x { h(x) } else { h(a) }; h(a) }";
        assert_rewrites(WrittenFor::Edition2024, plain, plain);
        assert_rewrites(WrittenFor::OlderEdition, plain, plain);
    }
}
