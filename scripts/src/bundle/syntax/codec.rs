//! Turns a tree of tokens into bytes for the cache, and back.
//!
//! The bytes are the length of all texts, the texts, and then a record for each token and each closing
//! bracket. serde is not used, because its generic code is slow in the unoptimised build.

use super::{FileId, Kind, Origin, Placement, Token, intern};
use crate::bundle::crate_id::CrateId;

/// A record is six numbers of four bytes. The first two describe the token, and the others its place.
type Record = [[u8; 4]; 6];

/// Lines count from 1, so this stands for a token without an origin.
const NO_ORIGIN: Origin = Origin { file: FileId(0), line: 0, column: 0 };

/// A kind's number is its index here. The numbers after those stand for a `crate` with a caller.
const KINDS: [Kind; 7] =
    [Kind::Ident, Kind::Punct, Kind::Group, Kind::Literal, Kind::Lifetime, Kind::Doc, Kind::Raw];

fn kind_number(token: &Token) -> usize {
    match (token.kind, token.caller) {
        (Kind::Ident, Some(caller)) => KINDS.len() + caller.0,
        (Kind::Ident, None) => 0,
        (Kind::Punct, _) => 1,
        (Kind::Group, _) => 2,
        (Kind::Literal, _) => 3,
        (Kind::Lifetime, _) => 4,
        (Kind::Doc, _) => 5,
        (Kind::Raw, _) => 6,
        (Kind::Fragment(_), _) => unreachable!("each expansion flattens its fragments"),
    }
}

pub fn encode<'a>(roots: impl IntoIterator<Item = &'a Token>) -> Vec<u8> {
    let mut encoder = Encoder::default();
    for root in roots {
        encoder.token(root);
    }
    let records = encoder.records.as_flattened().as_flattened();
    [&bytes_of(encoder.texts.len()), encoder.texts.as_bytes(), records].concat()
}

/// The bytes must come from [`encode`].
pub fn decode(bytes: &[u8]) -> Option<Vec<Token>> {
    let (texts_len, rest) = bytes.split_first_chunk()?;
    let (texts, records) = rest.split_at_checked(number_in(*texts_len))?;
    let (numbers, _) = records.as_chunks();
    let (records, _) = numbers.as_chunks();
    let mut decoder = Decoder { texts: intern(str::from_utf8(texts).ok()?), records };
    let mut roots = Vec::new();
    while !decoder.records.is_empty() {
        roots.push(decoder.token());
    }
    Some(roots)
}

fn bytes_of(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}

fn number_in(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}

#[derive(Default)]
struct Encoder {
    texts: String,
    records: Vec<Record>,
}

impl Encoder {
    fn token(&mut self, token: &Token) {
        self.record(kind_number(token), token.text.len(), &token.place);
        self.texts.push_str(token.text);
        if token.is_group() {
            self.record(token.inner.len(), 0, &token.close);
            for inner in &token.inner {
                self.token(inner);
            }
        }
    }

    /// `value` is the number of a token's kind. For a closing bracket, it is the size of the group.
    fn record(&mut self, value: usize, text_len: usize, place: &Placement) {
        let origin = place.origin.unwrap_or(NO_ORIGIN);
        self.records.push([
            bytes_of(value),
            bytes_of(text_len),
            bytes_of(place.trivia.len()),
            origin.file.0.to_le_bytes(),
            origin.line.to_le_bytes(),
            origin.column.to_le_bytes(),
        ]);
        if !place.trivia.is_empty() {
            self.texts.push_str(place.trivia);
        }
    }
}

/// Holds what is still to be read.
struct Decoder<'a> {
    texts: &'static str,
    records: &'a [Record],
}

impl Decoder<'_> {
    fn token(&mut self) -> Token {
        let [kind, text_len, ..] = self.records[0];
        let kind = number_in(kind);
        let place = self.placement();
        let mut token = Token::new(Kind::Ident, self.text(text_len));
        token.place = place;
        if kind < KINDS.len() {
            token.kind = KINDS[kind];
        } else {
            token.caller = Some(CrateId(kind - KINDS.len()));
        }
        if token.is_group() {
            let len = number_in(self.records[0][0]);
            token.close = self.placement();
            token.inner = (0..len).map(|_| self.token()).collect();
        }
        token
    }

    /// Reads the place in the next record, and moves past that record.
    fn placement(&mut self) -> Placement {
        let [_, _, trivia_len, file, line, column] = self.records[0];
        self.records = &self.records[1..];
        let origin = Origin {
            file: FileId(u32::from_le_bytes(file)),
            line: u32::from_le_bytes(line),
            column: u32::from_le_bytes(column),
        };
        let origin = if origin.line == NO_ORIGIN.line { None } else { Some(origin) };
        Placement { trivia: self.text(trivia_len), origin }
    }

    fn text(&mut self, len: [u8; 4]) -> &'static str {
        let len = number_in(len);
        if len == 0 {
            return "";
        }
        let (text, rest) = self.texts.split_at(len);
        self.texts = rest;
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex::lex;

    #[test]
    fn trees_come_back_as_they_were() {
        let source = "/// 설명\nfn f<'a>(x: [u8; 1]) { /* é */ x::y(\"한\") }\n// The end.\n";
        let roots = [
            lex(source, Some(FileId(3))).unwrap(),
            Token::new(Kind::Raw, "generated"),
            Token { caller: Some(CrateId::PROGRAM), ..Token::new(Kind::Ident, "crate") },
        ];
        assert_eq!(format!("{:?}", decode(&encode(&roots)).unwrap()), format!("{roots:?}"));
    }
}
