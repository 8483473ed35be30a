//! Turns text into tokens.
//!
//! proc-macro2 finds the tokens. This module adds what it drops: the comments and the white space.

use super::{FileId, Kind, Origin, Placement, Token, intern};
use proc_macro2::{Group, LineColumn, TokenStream, TokenTree};

/// This is far deeper than real code nests, and shallow enough for every pass to recurse.
pub const DEEPEST_NESTING: usize = 256;

/// Prefix operators, as in `!!!x`, nest without any bracket, so their number is limited too.
const LONGEST_OPERATOR_RUN: usize = 4096;

const END_OF_TEXT: LineColumn = LineColumn { line: usize::MAX, column: 0 };

#[derive(Debug)]
pub enum LexError {
    Invalid { line: usize },
    TooDeep { line: usize },
}

/// Returns the whole text as a `{` group. Its closing bracket keeps the comments at the text's end.
pub fn lex(text: &str, file: Option<FileId>) -> Result<Token, LexError> {
    let stream = match text.parse::<TokenStream>() {
        Ok(stream) => stream,
        Err(error) => return Err(LexError::Invalid { line: error.span().start().line }),
    };
    let text = intern(text);
    let mut lexer = Lexer { text, file, offset: 0, position: LineColumn { line: 1, column: 0 } };
    let mut root = Token::block(lexer.convert(stream, 0)?);
    root.close = lexer.placement_at(END_OF_TEXT);
    Ok(root)
}

/// Turns code that the bundler writes itself into tokens. It panics if a bracket is unbalanced.
pub fn parse_code(text: &str) -> Vec<Token> {
    lex(text, None).expect("the bundler's own code is well formed").inner
}

/// Walks through the text in step with its tokens. A span can tell its byte range too, but that
/// takes longer than all the rest of lexing.
struct Lexer {
    text: &'static str,
    file: Option<FileId>,
    /// The number of bytes that have been read.
    offset: usize,
    /// The line and column at `offset`. Columns count characters, from 0.
    position: LineColumn,
}

impl Lexer {
    fn convert(&mut self, stream: TokenStream, depth: usize) -> Result<Vec<Token>, LexError> {
        let mut trees = stream.into_iter();
        let mut tokens = Vec::with_capacity(trees.size_hint().0);
        let mut operator_run = 0;
        while let Some(tree) = trees.next() {
            let start = tree.span().start();
            if is_before(start, self.position) {
                // proc-macro2 turns a doc comment into `#[doc = ".."]`, all with the comment's span.
                // The `#` has already taken the comment's text.
                continue;
            }
            match &tree {
                TokenTree::Punct(mark) if mark.as_char() != '#' => operator_run += 1,
                _ => operator_run = 0,
            }
            if depth > DEEPEST_NESTING || operator_run > LONGEST_OPERATOR_RUN {
                return Err(LexError::TooDeep { line: start.line });
            }
            let place = self.placement_at(start);
            let mut token = match tree {
                TokenTree::Group(group) => self.group(group, depth)?,
                TokenTree::Ident(ident) => self.token(Kind::Ident, ident.span().end()),
                TokenTree::Literal(literal) => self.token(Kind::Literal, literal.span().end()),
                TokenTree::Punct(mark) => self.punctuation(&mark, &mut trees),
            };
            token.place = place;
            tokens.push(token);
        }
        Ok(tokens)
    }

    /// proc-macro2 gives a lifetime and a `::` in two parts. The second is taken from `following`.
    fn punctuation(
        &mut self,
        mark: &proc_macro2::Punct,
        following: &mut impl Iterator<Item = TokenTree>,
    ) -> Token {
        let kind = match &self.text.as_bytes()[self.offset..] {
            [b'\'', ..] => Kind::Lifetime,
            [b':', b':', ..] => Kind::Punct,
            [b'/', ..] if mark.as_char() == '#' => return self.token(Kind::Doc, mark.span().end()),
            _ => return self.token(Kind::Punct, mark.span().end()),
        };
        let second_part = following.next().map_or(mark.span(), |tree| tree.span());
        self.token(kind, second_part.end())
    }

    fn group(&mut self, group: Group, depth: usize) -> Result<Token, LexError> {
        let mut token = self.token(Kind::Group, group.span_open().end());
        let close = group.span_close();
        let stream = group.stream();
        // While the group shares the stream, iterating over the stream would copy it.
        drop(group);
        token.inner = self.convert(stream, depth + 1)?;
        token.close = self.placement_at(close.start());
        self.read_to(close.end());
        Ok(token)
    }

    fn token(&mut self, kind: Kind, end: LineColumn) -> Token {
        Token::new(kind, self.read_to(end))
    }

    /// Reads the white space and comments in front of the token at `start`.
    fn placement_at(&mut self, start: LineColumn) -> Placement {
        let trivia = self.read_to(start);
        let line = self.position.line as u32;
        let column = self.position.column as u32 + 1;
        Placement { trivia, origin: self.file.map(|file| Origin { file, line, column }) }
    }

    /// Moves to `end`, or to the end of the text, and returns the text on the way.
    fn read_to(&mut self, end: LineColumn) -> &'static str {
        if !is_before(self.position, end) {
            return "";
        }
        let start = self.offset;
        let bytes = self.text.as_bytes();
        while self.offset < bytes.len() && is_before(self.position, end) {
            let byte = bytes[self.offset];
            if byte == b'\n' {
                self.position = LineColumn { line: self.position.line + 1, column: 0 };
            } else {
                self.position.column += 1;
            }
            self.offset += utf8_len(byte);
        }
        &self.text[start..self.offset]
    }
}

/// This means `left < right`, which costs several calls in an unoptimised build.
fn is_before(left: LineColumn, right: LineColumn) -> bool {
    left.line < right.line || (left.line == right.line && left.column < right.column)
}

/// Returns the number of bytes in the character that begins with `first_byte`.
fn utf8_len(first_byte: u8) -> usize {
    match first_byte {
        0x00..=0x7f => 1,
        0x80..=0xdf => 2,
        0xe0..=0xef => 3,
        0xf0..=0xff => 4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters_and_not_bytes() {
        let file = FileId::ROOT;
        let root = lex("/// 설명\n/* é 한 🦀 */ 'a::b // 끝", Some(file)).unwrap();
        let texts: Vec<&str> = root.inner.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["/// 설명", "'a", "::", "b"]);
        assert_eq!(root.inner[1].place.origin, Some(Origin { file, line: 2, column: 13 }));
        assert_eq!(root.close.trivia, " // 끝");
    }
}
