//! Turns tokens into text, and records where each token came from.

use super::{FileId, Kind, Placement, Token};

pub use super::source_map::{PrintedAt, SourceMap};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Keeps all white space and comments.
    Verbatim,
    /// Keeps each token of this file on its line number, with its comments. The tokens of other
    /// files are folded into one line.
    KeepLines(FileId),
    /// Drops comments and blank lines, and indents with tabs.
    Compact,
    /// Drops every space that the lexer does not need.
    Minified,
    /// Minifies, but keeps the spaces inside macros, because `stringify!` can see them.
    MinifiedOutsideMacros,
}

/// The style for a few tokens that go into generated code.
pub const ONE_LINE: Style = Style::Minified;

/// A minified line is broken at the first end of a statement past this column.
const MINIFIED_WIDTH: u32 = 200;

/// A wrapping printer starts a new line before a word that would begin past this column.
const WRAPPED_WIDTH: u32 = 100;

const SPACES_PER_TAB: usize = 4;

pub fn to_text(tokens: &[Token], style: Style) -> String {
    let mut printer = Printer::new();
    printer.tokens(tokens, style);
    printer.text
}

pub struct Printer {
    pub text: String,
    pub map: SourceMap,
    /// The line and the column at which the next text goes. Both count from 1.
    line: u32,
    column: u32,
    last_kind: Kind,
    /// This is true after a `///` comment, which would swallow any further text on its line.
    in_line_comment: bool,
    wraps_lines: bool,
}

impl Printer {
    pub fn new() -> Self {
        Printer {
            text: String::new(),
            map: SourceMap::default(),
            line: 1,
            column: 1,
            last_kind: Kind::Group,
            in_line_comment: false,
            wraps_lines: false,
        }
    }

    /// Makes a printer that breaks long lines in every style, so that lines lose their numbers.
    pub fn wrapping() -> Self {
        Printer { wraps_lines: true, ..Printer::new() }
    }

    /// Returns the line on which the next text goes.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Appends text that is not a token.
    pub fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.in_line_comment {
            self.in_line_comment = false;
            if !text.starts_with('\n') {
                self.write("\n");
            }
        }
        self.text.push_str(text);
        for &byte in text.as_bytes() {
            match byte {
                b'\n' => {
                    self.line += 1;
                    self.column = 1;
                }
                // These bytes continue a character, and a column counts characters.
                0x80..=0xbf => {}
                _ => self.column += 1,
            }
        }
    }

    pub fn tokens(&mut self, tokens: &[Token], style: Style) {
        for index in 0..tokens.len() {
            let token = &tokens[index];
            self.token(token.kind, token.text, &token.place, style);
            if token.is_group() {
                let inner_style = match style {
                    Style::MinifiedOutsideMacros if may_be_macro(&tokens[..index]) => {
                        Style::Compact
                    }
                    _ => style,
                };
                self.tokens(&token.inner, inner_style);
                self.token(Kind::Group, token.closer(), &token.close, inner_style);
            }
        }
    }

    /// Prints one token, or one bracket of a group, with the white space in front of it.
    fn token(&mut self, kind: Kind, text: &str, place: &Placement, style: Style) {
        match style {
            Style::Verbatim => self.write(place.trivia),
            Style::KeepLines(file) => match place.origin {
                Some(origin) if origin.file == file => self.move_to_line(origin.line, place.trivia),
                _ => return self.folded_token(kind, text, place),
            },
            Style::Compact => self.compact_space(place.trivia),
            Style::Minified | Style::MinifiedOutsideMacros => {
                if !place.trivia.is_empty() {
                    self.minified_space(kind, text);
                }
            }
        }
        self.token_text(kind, text, place);
    }

    /// Prints a token without starting a new line. Doc comments and raw text are left out.
    fn folded_token(&mut self, kind: Kind, text: &str, place: &Placement) {
        if matches!(kind, Kind::Doc | Kind::Raw | Kind::Fragment(_)) {
            return;
        }
        if !place.trivia.is_empty() {
            self.write(" ");
        }
        match escape_line_breaks(text) {
            Some(escaped) => self.token_text(kind, &escaped, place),
            None => self.token_text(kind, text, place),
        }
    }

    fn token_text(&mut self, kind: Kind, text: &str, place: &Placement) {
        // A line break in front of a word never changes the tokens.
        if self.wraps_lines && self.column > WRAPPED_WIDTH && matches!(kind, Kind::Ident) {
            self.write("\n");
        }
        // An edit can put two words side by side, with no trivia between them.
        if let [first, ..] = text.as_bytes()
            && is_word_byte(*first)
            && let [.., last] = self.text.as_bytes()
            && is_word_byte(*last)
        {
            self.write(" ");
        }
        self.map.add(self.line, self.column, place.origin);
        self.write(text);
        self.in_line_comment = matches!(kind, Kind::Doc) && text.starts_with("//");
        self.last_kind = kind;
    }

    /// Writes `trivia` so that the next token is on `line`. Line breaks are missing where tokens
    /// were removed, and there are too many where tokens were copied.
    fn move_to_line(&mut self, line: u32, mut trivia: &str) {
        let mut line_breaks = trivia.matches('\n').count() as u32;
        if line_breaks > 0 && self.line + line_breaks > line {
            trivia = " ";
            line_breaks = 0;
        }
        for _ in self.line + line_breaks..line {
            self.write("\n");
        }
        self.write(trivia);
    }

    /// Writes one space, or one line break with the indentation, in place of `trivia`.
    fn compact_space(&mut self, trivia: &str) {
        if trivia.is_empty() {
            return;
        }
        let Some(line_break) = trivia.bytes().rposition(|byte| byte == b'\n') else {
            return self.write(" ");
        };
        let mut width = 0;
        for byte in &trivia.as_bytes()[line_break + 1..] {
            match byte {
                b' ' => width += 1,
                b'\t' => width += SPACES_PER_TAB,
                _ => break,
            }
        }
        self.write("\n");
        for _ in 0..width / SPACES_PER_TAB {
            self.write("\t");
        }
    }

    fn minified_space(&mut self, kind: Kind, text: &str) {
        if self.column > MINIFIED_WIDTH && self.text.ends_with([';', '}']) {
            self.write("\n");
        } else if self.would_merge(kind, text) {
            self.write(" ");
        }
    }

    /// Tells whether the token would be lexed differently without a space in front of it.
    fn would_merge(&self, kind: Kind, text: &str) -> bool {
        const JOINED_MARKS: &[&[u8; 2]] = &[
            b"::", b"->", b"=>", b"==", b"!=", b"<=", b">=", b"&&", b"||", b"..", b".=", b"<<",
            b">>", b"+=", b"-=", b"*=", b"/=", b"%=", b"^=", b"&=", b"|=", b"<-", b"//", b"/*",
            b"##", b"#!", b"<!", b"--",
        ];
        let Some(&last) = self.text.as_bytes().last() else { return false };
        let Some(&next) = text.as_bytes().first() else { return false };
        match self.last_kind {
            Kind::Ident | Kind::Lifetime => is_word_byte(next) || b"#\"'".contains(&next),
            Kind::Literal => is_word_byte(next) || b".#\"'".contains(&next),
            Kind::Punct if kind == Kind::Literal => b".#".contains(&last),
            Kind::Punct => JOINED_MARKS.contains(&&[last, next]),
            Kind::Doc | Kind::Group | Kind::Raw | Kind::Fragment(_) => false,
        }
    }
}

/// Tells whether a group after `before` may belong to `name!` or to `macro_rules! $name`.
fn may_be_macro(before: &[Token]) -> bool {
    before.iter().rev().take(3).any(|token| token.is("!"))
}

/// Tells whether the byte may be part of an identifier. Every byte outside ASCII counts.
fn is_word_byte(byte: u8) -> bool {
    matches!(byte, b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | 0x80..)
}

/// Spells a literal that spans lines with `\n` escapes. It returns `None` for any other token.
fn escape_line_breaks(text: &str) -> Option<String> {
    use proc_macro2::Literal;
    if !text.contains('\n') {
        return None;
    }
    let escaped = match syn::parse_str(text).ok()? {
        syn::Lit::Str(literal) => Literal::string(&literal.value()),
        syn::Lit::ByteStr(literal) => Literal::byte_string(&literal.value()),
        syn::Lit::CStr(literal) => Literal::c_string(&literal.value()),
        _ => return None,
    };
    Some(escaped.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex::lex;
    use crate::bundle::syntax::{Origin, parse_code};

    const SOURCE: &str = "fn f() {\n    // A comment.\n\n    let x = 1 - -1;\n}";

    #[test]
    fn each_style_leaves_out_more() {
        let printed = |style| to_text(&parse_code(SOURCE), style);
        assert_eq!(printed(Style::Verbatim), SOURCE);
        assert_eq!(printed(Style::Compact), "fn f() {\n\tlet x = 1 - -1;\n}");
        assert_eq!(printed(Style::Minified), "fn f(){let x=1- -1;}");
    }

    #[test]
    fn the_map_leads_back_to_the_source() {
        let file = FileId::ROOT;
        let mut printer = Printer::new();
        printer.tokens(&lex(SOURCE, Some(file)).unwrap().inner, Style::Compact);
        assert_eq!(printer.map.origin_exactly((2, 6)), Some(Origin { file, line: 4, column: 9 }));
    }
}
