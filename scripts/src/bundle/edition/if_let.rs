//! Edition 2024 drops the temporaries of an `if let` before its `else`, and older editions after it.
//! Both meanings have a spelling for every edition. The new one also unfolds let chains.

use crate::bundle::crates::Caveat;
use crate::bundle::syntax::control::{self, Head, If, block, in_own_scope};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Kind, Region, Token, at_statement_start, ends_with, mentions, parse_code, starts_with,
};

const IF_LABEL: &str = "'if_let";
const LOOP_LABEL: &str = "'nearest";

/// The edition that the code was written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    Before2024,
    For2024,
}

/// Returns the places that it could not rewrite.
pub fn pin(tokens: &mut Vec<Token>, written: Written) -> Vec<Caveat> {
    let mut pass = Pass { written, caveats: Vec::new() };
    pass.descend(tokens, Region::Code, true);
    pass.caveats
}

struct Pass {
    written: Written,
    caveats: Vec<Caveat>,
}

impl Pass {
    fn descend(&mut self, tokens: &mut Vec<Token>, region: Region, holds_statements: bool) {
        edit::each_group(tokens, region, |before, group, inside| {
            let is_block = control::may_hold_statements(before, group, region, inside);
            self.descend(&mut group.inner, inside, is_block);
        });
        if region.is_compiled() {
            self.pin_conditions(tokens, region, holds_statements);
        }
        if region.is_compiled() && self.written == Written::For2024 {
            pin_loops(tokens);
        }
    }

    fn pin_conditions(&mut self, tokens: &mut Vec<Token>, region: Region, holds_statements: bool) {
        edit::rewrite(tokens, |before, rest| {
            if !rest[0].is("if") {
                return None;
            }
            let Some(found) = If::at(rest) else {
                self.note_unreadable(rest, region);
                return None;
            };
            let is_chain = found.head.conditions.len() > 1;
            let holds_temporary = found.head.has_let() && matches_a_temporary(found.head.tokens);
            if !is_chain && !holds_temporary {
                return None;
            }
            let needs_block = ends_with(before, &["else"]) || ends_with(before, &["break"]);
            let ends_own_scope = ends_with(before, &["else"])
                || (holds_statements && at_statement_start(before))
                || ends_with(before, &["=", ">"]);
            if !is_chain && found.otherwise.is_empty() && ends_own_scope {
                return None;
            }
            let mut part = |tokens: &[Token]| {
                let mut tokens = tokens.to_vec();
                self.pin_conditions(&mut tokens, region, true);
                tokens
            };
            let conditions: Vec<_> = found.head.conditions.iter().map(|it| part(it)).collect();
            let (then, otherwise) = (found.head.block.clone(), part(found.otherwise));
            let pinned = match self.written {
                Written::Before2024 => as_match(conditions.first()?, then, otherwise)?,
                Written::For2024 if otherwise.is_empty() => in_own_scope(nest(conditions, then)),
                Written::For2024 if !is_chain && is_idle(&otherwise) => {
                    in_own_scope([nest(conditions, then), parse_code(" else"), otherwise].concat())
                }
                Written::For2024 => as_labelled_block(conditions, then, otherwise),
            };
            Some(Edit::replace(found.len, if needs_block { vec![block(pinned)] } else { pinned }))
        });
    }

    fn note_unreadable(&mut self, rest: &[Token], region: Region) {
        let mut statement = rest.iter().take_while(|token| !token.is(";"));
        let has_else =
            statement.any(|token| token.is("else") || starts_with(&token.inner, &["else"]));
        if region.is_template() && starts_with(rest, &["if", "let"]) && has_else {
            let text = "this macro builds an `if let` from pieces, so its temporaries may be \
                        dropped at another time";
            self.caveats.extend(Caveat::at(&rest[0], text));
        }
    }
}

/// An expression as a block, unless it is one.
fn as_block(mut tokens: Vec<Token>) -> Token {
    if tokens.len() == 1 { tokens.remove(0) } else { block(tokens) }
}

/// The `=` of a `let`, as opposed to that of a `..=` in its pattern.
fn split_let(condition: &[Token]) -> Option<(&[Token], &[Token])> {
    let at =
        (1..condition.len()).find(|&at| condition[at].is("=") && !condition[at - 1].is("."))?;
    Some((&condition[1..at], &condition[at + 1..]))
}

/// Variables, their fields and references to them need no temporary with a destructor.
fn is_place(expression: &[Token]) -> bool {
    expression.iter().all(|token| match token.kind {
        Kind::Ident => !token.text.starts_with(char::is_uppercase),
        Kind::Punct => token.is_any(&["&", "*", "."]),
        _ => token.kind == Kind::Literal,
    })
}

fn matches_a_temporary(condition: &[Token]) -> bool {
    split_let(condition).is_none_or(|(_, value)| !is_place(value))
}

/// Whether a branch, such as `{ return None }`, cannot tell which temporaries are alive.
fn is_idle(branch: &[Token]) -> bool {
    let is_word = |token: &Token| !matches!(token.kind, Kind::Group | Kind::Punct) || token.is(";");
    matches!(branch, [block] if block.inner.iter().all(is_word))
}

/// A `match` keeps its temporaries through all arms, as the old `if let` does.
fn as_match(condition: &[Token], then: Token, otherwise: Vec<Token>) -> Option<Vec<Token>> {
    let (pattern, value) = split_let(condition)?;
    let arms = [pattern, &parse_code(" =>"), &[then], &parse_code(" _ =>"), &[as_block(otherwise)]]
        .concat();
    Some([&parse_code("match"), value, &[block(arms)]].concat())
}

/// `if a { if b { .. } }` for `if a && b { .. }`.
fn nest(conditions: Vec<Vec<Token>>, then: Token) -> Vec<Token> {
    let wrap = |inner, condition| block([parse_code("if"), condition, vec![inner]].concat());
    conditions.into_iter().rev().fold(then, wrap).inner
}

/// `'l: { if let .. { break 'l {then}; }; break 'l {otherwise}; }` ends a statement before
/// `otherwise`. Unlike a flag or an `Option`, it still shows rustc that only one branch runs.
fn as_labelled_block(
    conditions: Vec<Vec<Token>>,
    then: Token,
    otherwise: Vec<Token>,
) -> Vec<Token> {
    // rustc warns about a bare block after a label.
    let leave = |value: Token| {
        let value = Token::group("(", vec![value.with_trivia("")]).with_trivia(" ");
        [parse_code(&format!(" break {IF_LABEL}")), vec![value], parse_code(";")].concat()
    };
    let body = [nest(conditions, block(leave(then))), parse_code(";"), leave(as_block(otherwise))];
    [parse_code(&format!("{IF_LABEL}:")), vec![block(body.concat())]].concat()
}

/// Unchains `while let .. && ..`, and labels the jumps that now cross a labelled block.
fn pin_loops(tokens: &mut Vec<Token>) {
    edit::rewrite(tokens, |before, rest| {
        let head = Head::of_loop(before, rest)?;
        let is_chain = rest[0].is("while") && head.conditions.len() > 1;
        if !is_chain && !mentions(&head.block.inner, &[IF_LABEL]) {
            return None;
        }
        let label = match before {
            [.., label, colon] if label.kind == Kind::Lifetime && colon.is(":") => {
                Some(&label.text)
            }
            _ => None,
        };
        let (mut pinned, mut body) = (Vec::new(), head.block.clone());
        if label_jumps(&mut body.inner, label.map_or(LOOP_LABEL, |it| it)) && label.is_none() {
            pinned = parse_code(&format!("{LOOP_LABEL}: "));
        }
        if is_chain {
            let conditions = head.conditions.iter().map(|it| it.to_vec()).collect();
            let once = nest(conditions, block([vec![body], parse_code("; continue;")].concat()));
            pinned.extend(
                [parse_code(" loop"), vec![block([once, parse_code("; break;")].concat())]]
                    .concat(),
            );
        } else {
            pinned.extend(
                [&parse_code(&format!(" {}", rest[0].text)), head.tokens, &[body]].concat(),
            );
        }
        Some(Edit::replace(head.len(), pinned))
    });
}

/// Returns whether there was a bare `break` or `continue` outside nested loops.
fn label_jumps(tokens: &mut Vec<Token>, label: &str) -> bool {
    let (mut found, mut at) = (false, 0);
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        let is_jump = rest[0].is("break") || rest[0].is("continue");
        if let Some(nested) = Head::of_loop(before, rest) {
            at += nested.len();
            continue;
        } else if is_jump && rest.get(1).is_none_or(|next| next.kind != Kind::Lifetime) {
            tokens.insert(at + 1, Token::new(Kind::Lifetime, label).with_trivia(" "));
            found = true;
        }
        found |= label_jumps(&mut tokens[at].inner, label);
        at += 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[track_caller]
    fn check(written: Written, before: &str, after: &str) {
        let mut tokens = parse_code(before);
        pin(&mut tokens, written);
        assert_same_code(&tokens, after);
    }

    #[test]
    fn an_old_if_let_becomes_a_match() {
        check(
            Written::Before2024,
            "if let Some(x) = cell.borrow().get() { a } else { b }",
            "match cell.borrow().get() { Some(x) => { a } _ => { b } }",
        );
    }

    #[test]
    fn a_new_if_let_ends_before_its_else() {
        check(
            Written::For2024,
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
        check(Written::For2024, plain, plain);
        check(Written::Before2024, plain, plain);
    }
}
