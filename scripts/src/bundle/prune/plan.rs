//! How to put a crate back together from the pieces that are kept.

use super::facts::{Fact, PieceId};
use crate::bundle::syntax::{Kind, Token, attributes, parse_code, starts_with, use_tree};
use std::collections::HashSet;

pub enum Plan<'a> {
    Whole {
        piece: PieceId,
        tokens: &'a [Token],
    },
    /// An item whose last brackets hold `parts`.
    Block {
        piece: PieceId,
        tokens: &'a [Token],
        parts: Vec<Plan<'a>>,
    },
    /// `head` ends with `use`. There is a piece for each import in `tree`.
    Imports {
        pieces: Vec<PieceId>,
        head: &'a [Token],
        tree: &'a [Token],
    },
}

impl Plan<'_> {
    fn write(&self, known: &HashSet<Fact>, out: &mut Vec<Token>) {
        let is_kept = |piece: &PieceId| known.contains(&Fact::Kept(*piece));
        match self {
            Plan::Whole { piece, tokens } if is_kept(piece) => out.extend_from_slice(tokens),
            Plan::Block { piece, tokens, parts } if is_kept(piece) => {
                let Some(at) = tokens.iter().rposition(|token| token.kind == Kind::Group) else {
                    return;
                };
                let mut body = rebuild(&tokens[at], parts, known);
                if body.inner.is_empty()
                    && starts_with(attributes::past_visibility(tokens), &["macro_rules"])
                {
                    body.inner = parse_code("() => {}");
                }
                out.extend_from_slice(&tokens[..at]);
                out.push(body);
                out.extend_from_slice(&tokens[at + 1..]);
            }
            Plan::Imports { pieces, head, tree } => {
                let mut pieces = pieces.iter();
                if let Some(tree) =
                    use_tree::filter(tree, &mut || pieces.next().is_none_or(is_kept))
                {
                    out.extend([head, &tree[..], &parse_code(";")].concat());
                }
            }
            _ => {}
        }
    }
}

/// `body` with its inner attributes and what is kept of `parts`.
pub fn rebuild(body: &Token, parts: &[Plan], known: &HashSet<Fact>) -> Token {
    let mut inner = body.inner[..attributes::inner_len(&body.inner)].to_vec();
    parts.iter().for_each(|part| part.write(known, &mut inner));
    body.with_inner(inner)
}
