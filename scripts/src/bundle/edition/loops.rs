//! Rewrites the loops of a library on edition 2024, after [`if_let`](super::if_let) has run on
//! their bodies.
//!
//! A `break` or a `continue` needs a label to leave a labelled block, so such a loop gets one. And a
//! `while` with a let chain becomes a `loop`:
//!
//! ```text
//! while let Some(x) = next() && x > 0 { BODY }
//!
//! loop { if let Some(x) = next() { if x > 0 { { BODY }; continue; } }; break; }
//! ```

use crate::bundle::syntax::control::{Head, block};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Kind, Token, intern, mentions, parse_code};

/// This labels the block that an `if let` becomes.
pub const IF_LET_LABEL: &str = "'if_let";
const LOOP_LABEL: &str = "'nearest";

/// Rewrites the loops in one list of tokens. It does not look into brackets.
pub fn rewrite_list(tokens: &mut Vec<Token>) {
    edit::rewrite(tokens, |before, rest| {
        let head = Head::of_loop(before, rest)?;
        let keyword = &rest[0];
        let is_chain = keyword.is("while") && head.conditions.len() > 1;
        if !is_chain && !mentions(&head.block.inner, &[IF_LET_LABEL]) {
            return None;
        }

        let own_label = label_at_end(before);
        let mut body = head.block.clone();
        let has_jumps = label_bare_jumps(&mut body.inner, own_label.unwrap_or(LOOP_LABEL));
        let mut replacement = Vec::new();
        if has_jumps && own_label.is_none() {
            replacement.extend(parse_code(&format!("{LOOP_LABEL}: ")));
        }
        if is_chain {
            replacement.extend(chain_as_loop(&head.conditions, body));
        } else {
            replacement.extend(parse_code(&format!(" {}", keyword.text)));
            replacement.extend_from_slice(head.tokens);
            replacement.push(body);
        }
        Some(Edit::replace(head.len(), replacement))
    });
}

/// Returns the label if `tokens` end with `'label:`.
fn label_at_end(tokens: &[Token]) -> Option<&str> {
    match tokens {
        [.., label, colon] if label.is_lifetime() && colon.is(":") => Some(label.text),
        _ => None,
    }
}

fn chain_as_loop(conditions: &[&[Token]], body: Token) -> Vec<Token> {
    let mut one_turn = vec![body];
    one_turn.extend(parse_code("; continue;"));
    let conditions = conditions.iter().map(|condition| condition.to_vec()).collect();
    let mut statements = nested_ifs(conditions, block(one_turn));
    statements.extend(parse_code("; break;"));

    let mut expression = parse_code(" loop");
    expression.push(block(statements));
    expression
}

/// Returns `if a { if b THEN }` for the conditions `a` and `b`.
pub fn nested_ifs(conditions: Vec<Vec<Token>>, then: Token) -> Vec<Token> {
    let mut inner_block = then;
    for condition in conditions.into_iter().rev() {
        let mut if_expression = parse_code("if");
        if_expression.extend(condition);
        if_expression.push(inner_block);
        inner_block = block(if_expression);
    }
    inner_block.inner
}

/// Adds `label` to each `break` and `continue` that has none, except in nested loops. Returns
/// whether there was any.
fn label_bare_jumps(tokens: &mut Vec<Token>, label: &str) -> bool {
    let mut has_jumps = false;
    let mut index = 0;
    while index < tokens.len() {
        let (before, rest) = tokens.split_at(index);
        if let Some(nested_loop) = Head::of_loop(before, rest) {
            index += nested_loop.len();
            continue;
        }
        if starts_with_bare_jump(rest) {
            tokens.insert(index + 1, Token::new(Kind::Lifetime, intern(label)).with_trivia(" "));
            has_jumps = true;
        }
        has_jumps |= label_bare_jumps(&mut tokens[index].inner, label);
        index += 1;
    }
    has_jumps
}

fn starts_with_bare_jump(tokens: &[Token]) -> bool {
    let [keyword, after @ ..] = tokens else { return false };
    let is_jump = keyword.is("break") || keyword.is("continue");
    is_jump && !after.first().is_some_and(Token::is_lifetime)
}
