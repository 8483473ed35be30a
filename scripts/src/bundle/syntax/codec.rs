//! Turns a tree of tokens into bytes for the cache, and back.
//!
//! The bytes are the length of all texts, the texts, and then the numbers that describe each token.
//! A number has four bytes. serde is not used, because unoptimised it is hardly quicker than lexing.

use super::{FileId, Kind, Origin, Placement, Token, intern};

/// A kind is stored as its index here. A fragment is missing, as it lives only during an expansion.
const KINDS: [Kind; 7] =
    [Kind::Ident, Kind::Punct, Kind::Group, Kind::Literal, Kind::Lifetime, Kind::Doc, Kind::Raw];
/// Lines count from 1, so this line stands for a token without an origin.
const NO_LINE: u32 = 0;

/// Returns `None` if the tree holds a fragment or a token with a [`caller`](Token::caller).
pub fn encode(root: &Token) -> Option<Vec<u8>> {
    let mut encoder = Encoder::default();
    encoder.token(root)?;
    let texts_len = u32::try_from(encoder.texts.len()).ok()?;
    Some([&texts_len.to_le_bytes(), encoder.texts.as_bytes(), &encoder.numbers].concat())
}

pub fn decode(bytes: &[u8]) -> Option<Token> {
    let mut decoder = Decoder { texts: "", numbers: bytes };
    let texts_len = decoder.number()?;
    let (texts, numbers) = decoder.numbers.split_at_checked(texts_len as usize)?;
    Decoder { texts: intern(str::from_utf8(texts).ok()?), numbers }.token()
}

#[derive(Default)]
struct Encoder {
    texts: String,
    numbers: Vec<u8>,
}

impl Encoder {
    fn token(&mut self, token: &Token) -> Option<()> {
        if token.caller.is_some() {
            return None;
        }
        self.number(KINDS.iter().position(|kind| *kind == token.kind)? as u32);
        self.placement(token.place);
        self.text(token.text);
        if token.is_group() {
            self.number(token.inner.len() as u32);
            for inner in &token.inner {
                self.token(inner)?;
            }
            self.placement(token.close);
        }
        Some(())
    }

    fn placement(&mut self, place: Placement) {
        self.text(place.trivia);
        let Some(origin) = place.origin else { return self.number(NO_LINE) };
        self.number(origin.line);
        self.number(origin.column);
        self.number(origin.file.0);
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.texts += text;
    }

    fn number(&mut self, number: u32) {
        self.numbers.extend_from_slice(&number.to_le_bytes());
    }
}

/// Holds what is still to be read.
struct Decoder<'a> {
    texts: &'static str,
    numbers: &'a [u8],
}

impl Decoder<'_> {
    fn token(&mut self) -> Option<Token> {
        let kind = *KINDS.get(self.number()? as usize)?;
        let place = self.placement()?;
        let mut token = Token::new(kind, self.text()?);
        token.place = place;
        if token.is_group() {
            let len = self.number()? as usize;
            token.inner.reserve_exact(len.min(self.numbers.len()));
            for _ in 0..len {
                token.inner.push(self.token()?);
            }
            token.close = self.placement()?;
        }
        Some(token)
    }

    fn placement(&mut self) -> Option<Placement> {
        let trivia = self.text()?;
        let origin = match self.number()? {
            NO_LINE => None,
            line => Some(Origin { line, column: self.number()?, file: FileId(self.number()?) }),
        };
        Some(Placement { trivia, origin })
    }

    fn text(&mut self) -> Option<&'static str> {
        let len = self.number()?;
        let (text, rest) = self.texts.split_at_checked(len as usize)?;
        self.texts = rest;
        Some(text)
    }

    fn number(&mut self) -> Option<u32> {
        let [a, b, c, d, rest @ ..] = self.numbers else { return None };
        self.numbers = rest;
        Some(u32::from_le_bytes([*a, *b, *c, *d]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex::lex;

    #[test]
    fn a_tree_comes_back_whole_or_not_at_all() {
        let source = "/// 설명\nfn f<'a>(x: [u8; 1]) { /* é */ x::y(\"한\") }\n// The end.\n";
        let mut root = lex(source, Some(FileId(3))).unwrap();
        root.inner.push(Token::new(Kind::Raw, "generated"));
        let bytes = encode(&root).unwrap();
        assert_eq!(format!("{:?}", decode(&bytes).unwrap()), format!("{root:?}"));
        for len in 0..bytes.len() {
            assert!(decode(&bytes[..len]).is_none(), "{len}");
        }
    }
}
