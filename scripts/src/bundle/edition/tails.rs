//! Keeps the time at which a block drops the temporaries of its *tail*, its last expression.
//!
//! Edition 2024 drops them before the block's variables. Older editions keep them until the
//! statement around the block ends. A `match` arm gives the new meaning on every edition:
//!
//! ```text
//! { let cell = new(); cell.borrow().len() }
//!
//! { let cell = new(); match () { _ => { cell.borrow().len() } } }
//! ```
//!
//! The old meaning cannot be written on 2024, so an older library gets caveats instead.

use crate::bundle::syntax::control::{self, If, ListContent};
use crate::bundle::syntax::macros::{self, Call};
use crate::bundle::syntax::{
    Region, Token, any_token, at_statement_start, edit, ends_with, shapes, starts_with,
};

/// Rewrites the tails of a library that was written for edition 2024.
pub fn preserve_drop_order(library: &mut [Token]) {
    let crate_root = Brackets { content: ListContent::Statements, are_in_custom_macro_call: false };
    rewrite_deep(library, Region::Code, crate_root);
}

/// This describes the brackets around a list of tokens.
#[derive(Clone, Copy)]
struct Brackets {
    content: ListContent,
    /// A macro that is not the standard library's may have a syntax of its own.
    are_in_custom_macro_call: bool,
}

fn rewrite_deep(tokens: &mut [Token], region: Region, around: Brackets) {
    edit::each_group(tokens, region, |before, group, inside| {
        let content = control::content_of(before, group, region, inside);
        if content == ListContent::Statements && inside.is_compiled() {
            let is_operand =
                !around.are_in_custom_macro_call && control::is_operand(before, around.content);
            // In other blocks nothing runs between the tail and the old time of its drop.
            if is_operand || may_have_variables(&group.inner) {
                give_tail_own_scope(&mut group.inner);
            }
        }
        let is_custom_call = macros::callee(before).is_some_and(|name| !macros::is_std(name));
        let are_in_custom_macro_call = around.are_in_custom_macro_call || is_custom_call;
        let brackets = Brackets { content, are_in_custom_macro_call };
        rewrite_deep(&mut group.inner, inside, brackets);
    });
}

fn may_have_variables(block: &[Token]) -> bool {
    if has_statement(block, is_let) {
        return true;
    }
    // This test is quick, and spares most blocks the search for their tail.
    if !has_statement(block, is_custom_macro_call) {
        return false;
    }
    // A macro such as `input!` may declare variables. But a call may also stand among items or as
    // a pattern, and then the braces are not a block at all.
    let (statements, tail) = control::split_tail(block);
    has_statement(statements, is_custom_macro_call) && looks_like_expression(tail)
}

/// Tells whether one of the block's own statements passes `test`. A statement inside a macro's
/// `$(..)*` counts too.
fn has_statement(block: &[Token], test: fn(&[Token]) -> bool) -> bool {
    for index in 0..block.len() {
        let (before, rest) = block.split_at(index);
        let passes = if shapes::ends_with_dollar(before) {
            has_statement(&rest[0].inner, test)
        } else {
            at_statement_start(before) && test(rest)
        };
        if passes {
            return true;
        }
    }
    false
}

fn is_let(statement: &[Token]) -> bool {
    starts_with(statement, &["let"])
}

fn is_custom_macro_call(statement: &[Token]) -> bool {
    Call::with_path(statement).is_some_and(|call| !macros::is_std(call.name))
}

fn looks_like_expression(tail: &[Token]) -> bool {
    let may_be_item = starts_with(tail, &["$"]) || ends_with(tail, &["!", "{"]);
    let is_match_arm = tail.windows(2).any(shapes::starts_with_fat_arrow);
    !may_be_item && !is_match_arm
}

fn give_tail_own_scope(block: &mut Vec<Token>) {
    let (statements, tail) = control::split_tail(block);
    if !may_leave_temporaries(tail) {
        return;
    }
    let mut tail = block.split_off(statements.len());
    let trivia = std::mem::take(&mut tail[0].place.trivia);
    let mut scoped = control::in_own_scope(vec![control::block(tail)]);
    scoped[0].place.trivia = trivia;
    block.append(&mut scoped);
}

/// Tells whether a temporary may outlive the tail. None does in `x`, `f(x, y)`, a loop or a
/// plain `if`.
fn may_leave_temporaries(tail: &[Token]) -> bool {
    let Some((last, before_last)) = tail.split_last() else { return false };
    let Some(first) = before_last.first() else { return may_make_value(&last.inner) };
    if first.is_any(&["for", "while", "loop"]) || is_plain_if(tail) {
        return false;
    }
    // The result of the outermost call is the block's value. It is a temporary only in `&f(x)`.
    let borrows_result = first.is("&") && last.is_group();
    borrows_result || may_make_value(before_last) || may_make_value(&last.inner)
}

/// Tells whether the whole expression is one `if` without a `let`.
fn is_plain_if(expression: &[Token]) -> bool {
    match If::at(expression) {
        Some(first_if) => first_if.len == expression.len() && !first_if.head.has_let(),
        None => false,
    }
}

/// Tells whether `tokens` hold a call, a struct literal, a macro's variable or a macro call, or call
/// a method of a constant.
fn may_make_value(tokens: &[Token]) -> bool {
    let is_constant_receiver =
        |pair: &[Token]| pair[0].text.starts_with(char::is_uppercase) && pair[1].is(".");
    any_token(tokens, &|token| token.is_any(&["(", "{", "$", "!"]))
        || tokens.windows(2).any(is_constant_receiver)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{assert_same_code, parse_code};

    #[track_caller]
    fn assert_rewrites(source: &str, expected: &str) {
        let mut tokens = parse_code(source);
        preserve_drop_order(&mut tokens);
        assert_same_code(&tokens, expected);
    }

    #[test]
    fn a_tail_gets_a_scope_of_its_own() {
        assert_rewrites(
            "fn f() -> usize { let c = new(); c.borrow().len() }",
            "fn f() -> usize { let c = new(); match () { _ => { c.borrow().len() } } }",
        );
    }

    #[test]
    fn braces_that_are_no_block_stay() {
        let source = "use a::{b::{c}, d}; mod m { a!(); b! { c(d()) } }
            enum E<'a, T> where T: 'a { A(T), B(&'a T) }
            fn f() { match x { A => m!(), B => if let C = y { 1 } else { g(2) } D => g(g(3)) } }
            macro_rules! m { () => { struct S<T> where T: A, { a: (T, T) } table!({ a: g($b) }); } }";
        assert_rewrites(source, source);
    }
}
