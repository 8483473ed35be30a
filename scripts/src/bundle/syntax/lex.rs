//! Text to tokens.

use super::{FileId, Kind, Origin, Place, Token};
use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

/// Far beyond real code, and shallow enough for every pass to recurse.
pub const DEEPEST_NESTING: usize = 256;

/// Prefix operators nest too, without any bracket.
const LONGEST_OPERATOR_RUN: usize = 4096;

#[derive(Debug)]
pub enum LexError {
    Invalid { line: usize },
    TooDeep { line: usize },
}

/// The whole text as a `{` group, so that the comments at its end have a place.
pub fn lex(text: &str, file: Option<FileId>) -> Result<Token, LexError> {
    let invalid =
        |error: proc_macro2::LexError| LexError::Invalid { line: error.span().start().line };
    let stream = text.parse().map_err(invalid)?;
    let mut lexer = Lexer { text, file, offset: 0, line: 1, column: 1 };
    let inner = lexer.convert(stream, 0)?;
    Ok(Token { close: lexer.place_at(text.len()), ..Token::group("{", inner) })
}

/// Tokens for code that the bundler writes itself.
pub fn code(text: &str) -> Vec<Token> {
    lex(text, None).expect("the bundler's own code is well formed").inner
}

struct Lexer<'a> {
    text: &'a str,
    file: Option<FileId>,
    offset: usize,
    line: u32,
    column: u32,
}

impl Lexer<'_> {
    fn convert(&mut self, stream: TokenStream, depth: usize) -> Result<Vec<Token>, LexError> {
        if depth > DEEPEST_NESTING {
            return Err(LexError::TooDeep { line: self.line as usize });
        }
        let (mut tokens, mut operators) = (Vec::new(), 0);
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            let range = tree.span().byte_range();
            if range.start < self.offset {
                continue; // The rest of the `#[doc = ".."]` that a doc comment was turned into.
            }
            let mut end = range.end;
            let mut join =
                |next: Option<TokenTree>| end = next.map_or(end, |next| end_of(next.span()));
            let kind = match tree {
                TokenTree::Group(group) => {
                    let mut token = self.take(Kind::Group, range.start, range.start + 1);
                    debug_assert_ne!(group.delimiter(), Delimiter::None);
                    let stream = group.stream();
                    drop(group); // Makes the stream unique, which spares a copy.
                    token.inner = self.convert(stream, depth + 1)?;
                    token.close = self.place_at(range.end - 1);
                    self.advance(range.end);
                    tokens.push(token);
                    operators = 0;
                    continue;
                }
                TokenTree::Ident(_) => Kind::Ident,
                TokenTree::Literal(_) => Kind::Literal,
                TokenTree::Punct(punct) => match punct.as_char() {
                    '#' if self.text[range.start..].starts_with('/') => Kind::Doc,
                    '\'' => {
                        join(trees.next());
                        Kind::Lifetime
                    }
                    ':' if punct.spacing() == Spacing::Joint
                        && self.text[range.end..].starts_with(':') =>
                    {
                        join(trees.next());
                        Kind::Punct
                    }
                    _ => Kind::Punct,
                },
            };
            operators = if kind == Kind::Punct { operators + 1 } else { 0 };
            if operators > LONGEST_OPERATOR_RUN {
                return Err(LexError::TooDeep { line: self.line as usize });
            }
            tokens.push(self.take(kind, range.start, end));
        }
        Ok(tokens)
    }

    fn take(&mut self, kind: Kind, start: usize, end: usize) -> Token {
        let place = self.place_at(start);
        Token { place, ..Token::new(kind, self.advance(end)) }
    }

    fn place_at(&mut self, start: usize) -> Place {
        let before = self.advance(start).to_owned();
        let origin = self.file.map(|file| Origin { file, line: self.line, column: self.column });
        Place { before, origin }
    }

    fn advance(&mut self, to: usize) -> &str {
        let passed = &self.text[self.offset..to];
        self.offset = to;
        super::print::step_over(passed, &mut self.line, &mut self.column);
        passed
    }
}

fn end_of(span: Span) -> usize {
    span.byte_range().end
}
