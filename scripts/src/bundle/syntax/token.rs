//! One token, with the comments in front of it and its position in the sources.

use super::intern;
use crate::bundle::crate_id::CrateId;

/// An index into [`Sources`](crate::bundle::sources::Sources).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The first file that is read is the program's root.
    pub const ROOT: FileId = FileId(0);
}

/// A position in a source file. Lines and columns count from 1, as in rustc's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

/// Where a token stands. A replacement inherits this from the token that it replaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// The white space and comments in front of the token.
    pub trivia: &'static str,
    /// This is `None` for code that the bundler wrote.
    pub origin: Option<Origin>,
}

impl Placement {
    const NONE: Placement = Placement { trivia: "", origin: None };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Ident,
    Lifetime,
    Literal,
    /// One punctuation character, or `::`.
    Punct,
    /// A doc comment.
    Doc,
    /// Brackets of any shape. The token's text is the opening bracket.
    Group,
    /// Text that is printed as it is and that no pass looks into, such as code under a false `cfg`.
    Raw,
    /// What a macro's `$name:kind` has matched. It has no text, and `inner` holds the tokens.
    Fragment(FragmentKind),
}

/// The `kind` of a macro's `$name:kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FragmentKind {
    Block,
    Expr,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

#[derive(Debug)]
pub struct Token {
    pub kind: Kind,
    /// A text that is made at run time comes from [`intern`].
    pub text: &'static str,
    pub place: Placement,
    /// The content of a group or a fragment.
    pub inner: Vec<Token>,
    /// The placement of a group's closing bracket.
    pub close: Placement,
    /// A `crate` in a macro's body means the crate that calls the macro. This names that crate.
    pub caller: Option<CrateId>,
}

impl Clone for Token {
    /// The derived method would make a call for each field in the unoptimised build of `cargo ps`.
    fn clone(&self) -> Self {
        let inner = if self.inner.is_empty() { Vec::new() } else { self.inner.clone() };
        Token { inner, ..*self }
    }
}

impl Token {
    pub fn new(kind: Kind, text: &'static str) -> Self {
        Token {
            kind,
            text,
            place: Placement::NONE,
            inner: Vec::new(),
            close: Placement::NONE,
            caller: None,
        }
    }

    /// Builds a group. `opener` is `(`, `[` or `{`.
    pub fn group(opener: &'static str, inner: Vec<Token>) -> Self {
        Token { inner, ..Token::new(Kind::Group, opener) }
    }

    /// Builds `{ inner }`.
    pub fn block(inner: Vec<Token>) -> Self {
        Token::group("{", inner)
    }

    /// Builds `(inner)`.
    pub fn parenthesized(inner: Vec<Token>) -> Self {
        Token::group("(", inner)
    }

    /// Builds a string literal that has this value.
    pub fn string(value: &str) -> Self {
        Token::new(Kind::Literal, intern(&proc_macro2::Literal::string(value).to_string()))
    }

    /// Replaces the white space and comments in front of the token.
    pub fn with_trivia(mut self, trivia: &'static str) -> Self {
        self.place.trivia = trivia;
        self
    }

    /// Copies this group's brackets, and puts other content between them.
    pub fn with_inner(&self, inner: Vec<Token>) -> Token {
        Token { inner, ..*self }
    }

    /// Tells whether the token has this text. A group's text is its opening bracket.
    pub fn is(&self, text: &str) -> bool {
        // Most tests fail on the first byte, and a pattern reads that without a call.
        match (self.text.as_bytes(), text.as_bytes()) {
            ([own], [other]) => *own == *other,
            ([own, ..], [other, ..]) if *own != *other => false,
            _ => self.text == text,
        }
    }

    pub fn is_any(&self, mut texts: &[&str]) -> bool {
        let [initial, ..] = self.text.as_bytes() else { return false };
        while let [text, others @ ..] = texts {
            if matches!(text.as_bytes(), [other, ..] if *other == *initial) && self.is(text) {
                return true;
            }
            texts = others;
        }
        false
    }

    /// Tells whether this is a `{..}` group.
    pub fn is_block(&self) -> bool {
        matches!(self.kind, Kind::Group) && self.is("{")
    }

    /// Tells whether this is a `(..)` group.
    pub fn is_parenthesized(&self) -> bool {
        matches!(self.kind, Kind::Group) && self.is("(")
    }

    /// Tells whether this is a `[..]` group.
    pub fn is_bracketed(&self) -> bool {
        matches!(self.kind, Kind::Group) && self.is("[")
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group)
    }

    /// Tells whether this is an identifier or a keyword.
    pub fn is_ident(&self) -> bool {
        matches!(self.kind, Kind::Ident)
    }

    /// Tells whether this is a lifetime or a label.
    pub fn is_lifetime(&self) -> bool {
        matches!(self.kind, Kind::Lifetime)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Literal)
    }

    pub fn is_punct(&self) -> bool {
        matches!(self.kind, Kind::Punct)
    }

    pub fn is_doc(&self) -> bool {
        matches!(self.kind, Kind::Doc)
    }

    /// Tells whether this is a doc comment, raw text or a fragment. They are not read as code.
    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Doc | Kind::Raw | Kind::Fragment(_))
    }

    /// Returns an identifier without its `r#`. Keywords are not names, but `self`, `super` and
    /// `crate` are.
    pub fn name(&self) -> Option<&str> {
        if !self.is_ident() {
            return None;
        }
        let text = self.text;
        match text.as_bytes() {
            [b'r', b'#', ..] => Some(&text[2..]),
            word if is_keyword(word) => None,
            _ => Some(text),
        }
    }

    /// Returns the value of a string literal, with its escapes resolved.
    pub fn string_value(&self) -> Option<String> {
        if !self.is_literal() || !self.text.starts_with(['"', 'r']) {
            return None;
        }
        let literal: syn::LitStr = syn::parse_str(self.text).ok()?;
        Some(literal.value())
    }

    /// Returns a group's closing bracket.
    pub fn closer(&self) -> &'static str {
        match self.text.as_bytes() {
            b"(" => ")",
            b"[" => "]",
            _ => "}",
        }
    }
}

#[rustfmt::skip]
fn is_keyword(word: &[u8]) -> bool {
    // Unlike a search of a list, a match on bytes is quick in the unoptimised build of `cargo ps`.
    matches!(
        word,
        b"as" | b"box" | b"break" | b"const" | b"continue" | b"dyn" | b"else" | b"enum" | b"extern"
        | b"fn" | b"for" | b"if" | b"impl" | b"in" | b"let" | b"loop" | b"match" | b"mod" | b"move"
        | b"mut" | b"pub" | b"ref" | b"return" | b"static" | b"struct" | b"trait" | b"type"
        | b"unsafe" | b"use" | b"where" | b"while" | b"yield"
    )
}

pub fn is_std_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}

/// Spells `name` so that it is an identifier in every edition.
pub fn escaped(name: &str) -> String {
    if is_keyword(name.as_bytes()) || matches!(name, "async" | "await" | "gen" | "try") {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}
