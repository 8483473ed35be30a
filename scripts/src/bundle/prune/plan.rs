//! Puts a library back together from the pieces that are kept.

use super::facts::PieceId;
use super::outline::Item;
use super::solver::KeptPieces;
use crate::bundle::syntax::{Token, attributes, items, parse_code, use_tree};

pub struct LibraryPlan<'a> {
    /// This piece stands for the whole library.
    pub root: PieceId,
    pub items: Vec<Plan<'a>>,
}

/// Says which tokens of an item belong to which piece.
pub enum Plan<'a> {
    /// The tokens are kept or dropped together.
    Whole { piece: PieceId, tokens: &'a [Token] },
    /// The item's last brackets hold `parts`. It is a module, a trait, an `impl` or a macro.
    Block { piece: PieceId, tokens: &'a [Token], parts: Vec<Plan<'a>> },
    /// `head` ends with the keyword `use`. Each import in `tree` has one of the `pieces`.
    Imports { pieces: Vec<PieceId>, head: &'a [Token], tree: &'a [Token] },
}

impl<'a> Plan<'a> {
    pub fn whole(piece: PieceId, item: &Item<'a>) -> Self {
        Plan::Whole { piece, tokens: item.tokens }
    }

    pub fn block(piece: PieceId, item: &Item<'a>, parts: Vec<Plan<'a>>) -> Self {
        Plan::Block { piece, tokens: item.tokens, parts }
    }

    fn write(&self, kept: &KeptPieces, output: &mut Vec<Token>) {
        match self {
            Plan::Whole { piece, tokens } => {
                if kept.contains(*piece) {
                    output.extend_from_slice(tokens);
                }
            }
            Plan::Block { piece, tokens, parts } => {
                if kept.contains(*piece) {
                    write_block(tokens, parts, kept, output);
                }
            }
            Plan::Imports { pieces, head, tree } => write_imports(pieces, head, tree, kept, output),
        }
    }
}

/// Returns the group `body` with its inner attributes and with what is kept of `parts`.
pub fn rebuild(body: &Token, parts: &[Plan], kept: &KeptPieces) -> Token {
    let mut content = body.inner[..attributes::inner_len(&body.inner)].to_vec();
    for part in parts {
        part.write(kept, &mut content);
    }
    body.with_inner(content)
}

fn write_block(item: &[Token], parts: &[Plan], kept: &KeptPieces, output: &mut Vec<Token>) {
    let Some(body_index) = item.iter().rposition(Token::is_group) else { return };
    let mut body = rebuild(&item[body_index], parts, kept);
    // A macro that is imported but never called has lost all its arms, and rustc demands one.
    if body.inner.is_empty() && items::has_keyword(item, "macro_rules") {
        body.inner = parse_code("() => {}");
    }
    output.extend_from_slice(&item[..body_index]);
    output.push(body);
    output.extend_from_slice(&item[body_index + 1..]);
}

fn write_imports(
    pieces: &[PieceId],
    head: &[Token],
    tree: &[Token],
    kept: &KeptPieces,
    output: &mut Vec<Token>,
) {
    let mut pieces = pieces.iter();
    let mut is_next_import_kept = || pieces.next().is_none_or(|&piece| kept.contains(piece));
    let Some(kept_tree) = use_tree::filter(tree, &mut is_next_import_kept) else { return };
    output.extend_from_slice(head);
    output.extend(kept_tree);
    output.extend(parse_code(";"));
}
