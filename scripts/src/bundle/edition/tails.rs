//! Edition 2024 drops the temporaries of a block's last expression before the block's variables.
//! Older editions keep them to the end of the statement around the block.
//!
//! The new meaning has a spelling for every edition. The old one has none, and gets caveats instead.

use crate::bundle::syntax::control::{self, If};
use crate::bundle::syntax::macros::{self, Call};
use crate::bundle::syntax::{
    Kind, Region, Token, any_token, at_statement_start, edit, ends_with, starts_with,
};

/// Keeps the meaning that `tokens` have on edition 2024.
pub fn pin(tokens: &mut [Token]) {
    descend(tokens, Region::Code, Around { is_block: true, is_foreign: false });
}

/// The brackets around a list of tokens.
#[derive(Clone, Copy)]
struct Around {
    is_block: bool,
    /// Inside the call of a macro that may have a syntax of its own.
    is_foreign: bool,
}

fn descend(tokens: &mut [Token], region: Region, around: Around) {
    edit::each_group(tokens, region, |before, group, inside| {
        let is_block = control::may_hold_statements(before, group, region, inside);
        if is_block && inside.is_compiled() {
            pin_tail(group, !around.is_foreign && control::is_operand(before, around.is_block));
        }
        let is_foreign =
            around.is_foreign || macros::callee(before).is_some_and(|name| !macros::is_std(name));
        descend(&mut group.inner, inside, Around { is_block, is_foreign });
    });
}

/// Whether one of a block's own statements passes `test`.
fn has_statement(block: &[Token], test: fn(&[Token]) -> bool) -> bool {
    (0..block.len()).any(|at| match block.split_at(at) {
        (before, [group, ..]) if ends_with(before, &["$"]) => has_statement(&group.inner, test),
        (before, rest) => at_statement_start(before) && test(rest),
    })
}

/// A macro such as `input!` may declare variables.
fn is_custom_call(statement: &[Token]) -> bool {
    Call::with_path(statement).is_some_and(|call| !macros::is_std(call.name))
}

fn pin_tail(group: &mut Token, is_operand: bool) {
    let is_block = is_operand || has_statement(&group.inner, |rest| rest[0].is("let"));
    if !is_block && !has_statement(&group.inner, is_custom_call) {
        return;
    }
    let (statements, tail) = control::split_tail(&group.inner);
    // Calls also stand among items and as patterns, where what follows is no expression.
    let is_expression = || {
        !starts_with(tail, &["$"])
            && !ends_with(tail, &["!", "{"])
            && !tail.windows(2).any(|pair| starts_with(pair, &["=", ">"]))
    };
    let may_declare = || has_statement(statements, is_custom_call) && is_expression();
    if (is_block || may_declare()) && may_leave_temporaries(tail) {
        let mut tail = group.inner.split_off(statements.len());
        let space = std::mem::take(&mut tail[0].place.trivia);
        let mut pinned = control::in_own_scope(vec![control::block(tail)]);
        pinned[0].place.trivia = space;
        group.inner.append(&mut pinned);
    }
}

/// False for `x`, `f(x, y)`, loops and a plain `if`.
fn may_leave_temporaries(tail: &[Token]) -> bool {
    let [first, .., last] = tail else { return tail.iter().any(|it| makes_a_value(&it.inner)) };
    let has_own_scopes = first.is_any(&["for", "while", "loop"])
        || If::at(tail).is_some_and(|it| it.len == tail.len() && !it.head.has_let());
    !has_own_scopes
        && (makes_a_value(&tail[..tail.len() - 1])
            || makes_a_value(&last.inner)
            || (first.is("&") && last.kind == Kind::Group))
}

/// A call, a literal struct, a macro's argument, or a constant whose method is called.
fn makes_a_value(tokens: &[Token]) -> bool {
    let is_receiver =
        |pair: &[Token]| pair[0].text.starts_with(char::is_uppercase) && pair[1].is(".");
    any_token(tokens, &|token| token.is_any(&["(", "{", "$", "!"]))
        || tokens.windows(2).any(is_receiver)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{assert_same_code, parse_code};

    #[track_caller]
    fn check(before: &str, after: &str) {
        let mut tokens = parse_code(before);
        pin(&mut tokens);
        assert_same_code(&tokens, after);
    }

    #[test]
    fn a_tail_gets_a_scope_of_its_own() {
        check(
            "fn f() -> usize { let c = new(); c.borrow().len() }",
            "fn f() -> usize { let c = new(); match () { _ => { c.borrow().len() } } }",
        );
    }

    #[test]
    fn braces_that_are_no_block_stay() {
        let code = "use a::{b::{c}, d}; mod m { a!(); b! { c(d()) } }
            enum E<'a, T> where T: 'a { A(T), B(&'a T) }
            fn f() { match x { A => m!(), B => if let C = y { 1 } else { g(2) } D => g(g(3)) } }
            macro_rules! m { () => { struct S<T> where T: A, { a: (T, T) } table!({ a: g($b) }); } }";
        check(code, code);
    }
}
