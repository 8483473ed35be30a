//! Text to tokens.

use super::{FileId, Kind, Origin, Placement, Token};
use proc_macro2::{Group, LineColumn, TokenStream, TokenTree};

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
    let mut lexer = Lexer { text, file, offset: 0, position: LineColumn { line: 1, column: 0 } };
    let inner = lexer.convert(stream, 0)?;
    Ok(Token {
        close: lexer.place_at(LineColumn { line: usize::MAX, column: 0 }),
        ..Token::group("{", inner)
    })
}

/// Tokens for code that the bundler writes itself.
pub fn parse_code(text: &str) -> Vec<Token> {
    lex(text, None).expect("the bundler's own code is well formed").inner
}

/// Walks the text in step with its tokens. Spans know their byte range too, but finding that takes
/// longer than all the rest of lexing.
struct Lexer<'a> {
    text: &'a str,
    file: Option<FileId>,
    offset: usize,
    position: LineColumn,
}

impl Lexer<'_> {
    fn convert(&mut self, stream: TokenStream, depth: usize) -> Result<Vec<Token>, LexError> {
        let (mut tokens, mut operators) = (Vec::new(), 0);
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            let (start, mut last) = (tree.span().start(), tree.span());
            if start < self.position {
                continue; // The rest of the `#[doc = ".."]` that a doc comment was turned into.
            }
            let place = self.place_at(start);
            let is_operator = matches!(&tree, TokenTree::Punct(mark) if mark.as_char() != '#');
            operators = if is_operator { operators + 1 } else { 0 };
            if depth > DEEPEST_NESTING || operators > LONGEST_OPERATOR_RUN {
                return Err(LexError::TooDeep { line: start.line });
            }
            let rest = &self.text[self.offset..];
            let mut join = |kind| {
                last = trees.next().map_or(last, |next| next.span());
                kind
            };
            let kind = match tree {
                TokenTree::Group(group) => {
                    tokens.push(Token { place, ..self.group(group, depth)? });
                    continue;
                }
                TokenTree::Ident(_) => Kind::Ident,
                TokenTree::Literal(_) => Kind::Literal,
                TokenTree::Punct(mark) if mark.as_char() == '#' && rest.starts_with('/') => {
                    Kind::Doc
                }
                TokenTree::Punct(_) if rest.starts_with('\'') => join(Kind::Lifetime),
                TokenTree::Punct(_) if rest.starts_with("::") => join(Kind::Punct),
                TokenTree::Punct(_) => Kind::Punct,
            };
            tokens.push(Token { place, ..Token::new(kind, self.advance(last.end())) });
        }
        Ok(tokens)
    }

    fn group(&mut self, group: Group, depth: usize) -> Result<Token, LexError> {
        let mut token = Token::new(Kind::Group, self.advance(group.span_open().end()));
        let (stream, close) = (group.stream(), group.span_close());
        drop(group); // Makes the stream unique, which spares a copy.
        token.inner = self.convert(stream, depth + 1)?;
        token.close = self.place_at(close.start());
        self.advance(close.end());
        Ok(token)
    }

    fn place_at(&mut self, start: LineColumn) -> Placement {
        let trivia = self.advance(start).to_owned();
        let LineColumn { line, column } = self.position;
        let origin =
            self.file.map(|file| Origin { file, line: line as u32, column: column as u32 + 1 });
        Placement { trivia, origin }
    }

    /// Returns the text passed over. Stops at the end of the text.
    fn advance(&mut self, to: LineColumn) -> &str {
        let from = self.offset;
        for letter in self.text[from..].chars() {
            if self.position >= to {
                break;
            }
            self.offset += letter.len_utf8();
            let LineColumn { line, column } = self.position;
            self.position = match letter {
                '\n' => LineColumn { line: line + 1, column: 0 },
                _ => LineColumn { line, column: column + 1 },
            };
        }
        &self.text[from..self.offset]
    }
}
