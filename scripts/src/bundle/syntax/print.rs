//! Tokens to text, with a map from the text back to the sources.

use super::{FileId, Kind, Origin, Placement, Token};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// With all white space and comments.
    Verbatim,
    /// Verbatim, and each token of this file on its own line number. Other files fold into one line.
    KeepLines(FileId),
    /// Without comments and blank lines, indented with tabs.
    Compact,
    /// Without any space that the lexer does not need.
    Minified {
        /// Leaves spaces inside macros, where `stringify!` can see them.
        careful: bool,
    },
}

/// For a few tokens that go into generated code.
pub const ONE_LINE: Style = Style::Minified { careful: false };

/// Minified lines break at the first statement end past this column.
const MINIFIED_WIDTH: u32 = 200;

#[derive(Clone, Copy)]
struct Mark {
    line: u32,
    column: u32,
    origin: Origin,
}

/// Finds the source of a position in printed text.
#[derive(Clone, Default)]
pub struct SourceMap {
    marks: Vec<Mark>,
    /// The lines and columns of the tokens that have no origin.
    generated: Vec<(u32, u32)>,
}

impl SourceMap {
    /// The origin of the token at this position, or else of the nearest one on its line.
    pub fn origin(&self, line: u32, column: u32) -> Option<Origin> {
        let after = self.marks.partition_point(|mark| (mark.line, mark.column) <= (line, column));
        let nearest = self.marks[after.saturating_sub(1)..].iter().take(2);
        nearest.filter(|mark| mark.line == line).map(|mark| mark.origin).next()
    }

    /// The origin of a comment's line, counted back from the next token. Only for verbatim text.
    pub fn origin_of_comment(&self, line: u32, column: u32) -> Option<Origin> {
        let next = self.marks.get(self.marks.partition_point(|mark| mark.line < line))?;
        Some(Origin {
            line: next.origin.line.checked_sub(next.line - line)?,
            column,
            ..next.origin
        })
    }

    /// The origin of the token that starts at this line and column.
    pub fn origin_exactly(&self, position: (u32, u32)) -> Option<Origin> {
        let found = self.marks.binary_search_by_key(&position, |mark| (mark.line, mark.column));
        Some(self.marks[found.ok()?].origin)
    }

    /// The origins of the tokens that start in none of these ranges of lines and columns.
    pub fn origins_outside(&self, ranges: impl Iterator<Item = Range<(u32, u32)>>) -> Vec<Origin> {
        let index =
            |position| self.marks.partition_point(|mark| (mark.line, mark.column) < position);
        let mut origins: Vec<_> = self.origins().map(Some).collect();
        ranges.for_each(|range| origins[index(range.start)..index(range.end)].fill(None));
        origins.into_iter().flatten().collect()
    }

    pub fn is_generated(&self, line: u32, column: u32) -> bool {
        self.generated.binary_search(&(line, column)).is_ok()
    }

    pub fn origins(&self) -> impl Iterator<Item = Origin> {
        self.marks.iter().map(|mark| mark.origin)
    }
}

pub struct Printer {
    pub text: String,
    pub map: SourceMap,
    line: u32,
    column: u32,
    last: Kind,
    in_line_comment: bool,
}

pub fn to_text(tokens: &[Token], style: Style) -> String {
    let mut printer = Printer::new();
    printer.tokens(tokens, style);
    printer.text
}

/// Moves a position past `text`.
fn step_over(text: &str, line: &mut u32, column: &mut u32) {
    match text.rsplit_once('\n') {
        Some((above, last)) => {
            *line += 1 + above.bytes().filter(|&byte| byte == b'\n').count() as u32;
            *column = 1 + last.chars().count() as u32;
        }
        None => *column += text.chars().count() as u32,
    }
}

impl Printer {
    pub fn new() -> Self {
        let (text, map) = Default::default();
        Printer { text, map, line: 1, column: 1, last: Kind::Group, in_line_comment: false }
    }

    /// Where the next text goes.
    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn write(&mut self, text: &str) {
        if !text.is_empty() && std::mem::take(&mut self.in_line_comment) && !text.starts_with('\n')
        {
            self.write("\n");
        }
        self.text += text;
        step_over(text, &mut self.line, &mut self.column);
    }

    pub fn tokens(&mut self, tokens: &[Token], style: Style) {
        for (index, token) in tokens.iter().enumerate() {
            self.token(token.kind, &token.text, &token.place, style);
            if token.kind == Kind::Group {
                let in_macro = || tokens[..index].iter().rev().take(3).any(|token| token.is("!"));
                let spaced = style == Style::Minified { careful: true } && in_macro();
                let style = if spaced { Style::Compact } else { style };
                self.tokens(&token.inner, style);
                self.token(Kind::Group, token.closer(), &token.close, style);
            }
        }
    }

    fn token(&mut self, kind: Kind, text: &str, place: &Placement, style: Style) {
        let spaced = !place.trivia.is_empty();
        let mut folded = None;
        match style {
            Style::Verbatim => self.write(&place.trivia),
            Style::KeepLines(file) => match place.origin.filter(|origin| origin.file == file) {
                Some(origin) => self.catch_up(&place.trivia, origin.line),
                None if matches!(kind, Kind::Doc | Kind::Raw | Kind::Fragment(_)) => return,
                None => {
                    self.write(if spaced { " " } else { "" });
                    folded = on_one_line(text);
                }
            },
            Style::Compact => match place.trivia.rsplit_once('\n') {
                Some((_, indent)) => self.indent(indent),
                None => self.write(if spaced { " " } else { "" }),
            },
            Style::Minified { .. } => {
                if spaced && self.column > MINIFIED_WIDTH && self.text.ends_with([';', '}']) {
                    self.write("\n");
                } else if spaced && self.would_merge(kind, text) {
                    self.write(" ");
                }
            }
        }
        // An edit can put two words side by side.
        if self.text.ends_with(is_word) && text.starts_with(is_word) {
            self.write(" ");
        }
        self.write_marked(folded.as_deref().unwrap_or(text), place.origin);
        self.in_line_comment = kind == Kind::Doc && text.starts_with("//");
        self.last = kind;
    }

    fn write_marked(&mut self, text: &str, origin: Option<Origin>) {
        let (line, column) = (self.line, self.column);
        match origin {
            Some(origin) => self.map.marks.push(Mark { line, column, origin }),
            None => self.map.generated.push((line, column)),
        }
        self.write(text);
    }

    /// Makes up for line breaks that went with removed tokens, or came twice with copied ones.
    fn catch_up(&mut self, before: &str, line: u32) {
        let reached = self.line + before.matches('\n').count() as u32;
        if reached > line && before.contains('\n') {
            return self.catch_up(" ", line);
        }
        self.write(&"\n".repeat(line.saturating_sub(reached) as usize));
        self.write(before);
    }

    fn indent(&mut self, original: &str) {
        let blanks = original.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
        let width: usize = blanks.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
        self.write("\n");
        self.write(&"\t".repeat(width / 4));
    }

    /// Whether this token would lex differently with no space in front.
    fn would_merge(&self, kind: Kind, text: &str) -> bool {
        const OPERATORS: &[&str] = &[
            "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", ".=", "<<", ">>", "+=",
            "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<-", "//", "/*", "##", "#!", "<!", "--",
        ];
        let (Some(last), Some(next)) = (self.text.chars().next_back(), text.chars().next()) else {
            return false;
        };
        match self.last {
            Kind::Ident | Kind::Lifetime => is_word(next) || matches!(next, '#' | '"' | '\''),
            Kind::Literal => is_word(next) || matches!(next, '.' | '#' | '"' | '\''),
            Kind::Punct if kind == Kind::Literal => matches!(last, '.' | '#'),
            Kind::Punct => OPERATORS.iter().any(|pair| pair.chars().eq([last, next])),
            Kind::Doc | Kind::Group | Kind::Raw | Kind::Fragment(_) => false,
        }
    }
}

fn is_word(letter: char) -> bool {
    letter == '_' || letter.is_ascii_alphanumeric() || !letter.is_ascii()
}

/// A literal that spans lines, written with escapes instead.
fn on_one_line(text: &str) -> Option<String> {
    use proc_macro2::Literal;
    let literal = match text.contains('\n').then(|| syn::parse_str(text).ok())?? {
        syn::Lit::Str(literal) => Literal::string(&literal.value()),
        syn::Lit::ByteStr(literal) => Literal::byte_string(&literal.value()),
        syn::Lit::CStr(literal) => Literal::c_string(&literal.value()),
        _ => return None,
    };
    Some(literal.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    const SOURCE: &str = "fn f() {\n    // A comment.\n\n    let x = 1 - -1;\n}";

    #[test]
    fn each_style_leaves_out_more() {
        let printed = |style| to_text(&parse_code(SOURCE), style);
        assert_eq!(printed(Style::Verbatim), SOURCE);
        assert_eq!(printed(Style::Compact), "fn f() {\n\tlet x = 1 - -1;\n}");
        assert_eq!(printed(Style::Minified { careful: false }), "fn f(){let x=1- -1;}");
    }

    #[test]
    fn the_map_leads_back_to_the_source() {
        let file = FileId(0);
        let mut printer = Printer::new();
        printer.tokens(&super::super::lex::lex(SOURCE, Some(file)).unwrap().inner, Style::Compact);
        assert_eq!(printer.map.origin_exactly((2, 6)), Some(Origin { file, line: 4, column: 9 }));
    }
}
