//! Source code as a tree of tokens that remember their comments and where they came from.
//!
//! Every pass works on tokens, because syn does not look into macros and drops comments. syn decides
//! where items end and what they declare.

#![allow(dead_code)] // The passes do not ask every question yet.

pub mod attributes;
pub mod control;
pub mod edit;
pub mod expand;
pub mod items;
pub mod lex;
pub mod macros;
pub mod matcher;
pub mod print;
mod region;
pub mod shapes;
pub mod use_tree;
pub mod walk;

pub use lex::parse_code;
pub use matcher::FragmentKind;
pub use region::Region;

use super::graph::CrateId;

/// An index into [`Sources`](super::sources::Sources).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The first file that is read is the program's root.
    pub const ROOT: FileId = FileId(0);
}

/// Lines and columns count from 1, as in rustc's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// The white space and comments in front.
    pub trivia: String,
    /// `None` for code that the bundler made.
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ident,
    Lifetime,
    Literal,
    /// One character, or `::`.
    Punct,
    /// A doc comment.
    Doc,
    /// Brackets of any shape. The text is the opening one.
    Group,
    /// Text that is printed as it is, and that no pass looks into, such as code under a false `cfg`.
    Raw,
    /// What a macro's `$name:kind` has matched. It has no text, and `inner` holds the tokens.
    Fragment(FragmentKind),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub place: Placement,
    /// A group's content.
    pub inner: Vec<Token>,
    /// The place of a group's closing bracket.
    pub close: Placement,
    /// For a `crate` in a macro's body: the crate that calls the macro, which is the one it means.
    pub caller: Option<CrateId>,
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    // Unlike a search of a list, this is quick in the unoptimised build that `cargo ps` runs.
    matches!(
        word.as_bytes(),
        b"as" | b"box" | b"break" | b"const" | b"continue" | b"dyn" | b"else" | b"enum" | b"extern"
        | b"fn" | b"for" | b"if" | b"impl" | b"in" | b"let" | b"loop" | b"match" | b"mod" | b"move"
        | b"mut" | b"pub" | b"ref" | b"return" | b"static" | b"struct" | b"trait" | b"type"
        | b"unsafe" | b"use" | b"where" | b"while" | b"yield"
    )
}

pub fn is_std_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}

/// `name` spelt so that it is an identifier in every edition.
pub fn escaped(name: &str) -> String {
    let reserved = is_keyword(name) || matches!(name, "async" | "await" | "gen" | "try");
    if reserved { format!("r#{name}") } else { name.to_owned() }
}

impl Token {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        let (place, close) = Default::default();
        Token { kind, text: text.into(), place, inner: Vec::new(), close, caller: None }
    }

    pub fn group(opener: &str, inner: Vec<Token>) -> Self {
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

    /// Tells whether this is a `{..}` group.
    pub fn is_block(&self) -> bool {
        self.is("{")
    }

    /// Tells whether this is a `(..)` group.
    pub fn is_parenthesized(&self) -> bool {
        self.is("(")
    }

    /// Tells whether this is a `[..]` group.
    pub fn is_bracketed(&self) -> bool {
        self.is("[")
    }

    /// Tells whether this is a group in brackets of any shape.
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

    /// Tells whether this is a literal.
    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Literal)
    }

    /// Tells whether this is a punctuation mark.
    pub fn is_punct(&self) -> bool {
        matches!(self.kind, Kind::Punct)
    }

    /// Tells whether this is a doc comment.
    pub fn is_doc(&self) -> bool {
        matches!(self.kind, Kind::Doc)
    }

    pub fn string(value: &str) -> Self {
        Token::new(Kind::Literal, proc_macro2::Literal::string(value).to_string())
    }

    pub fn with_trivia(mut self, space: &str) -> Self {
        self.place.trivia = space.to_owned();
        self
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text.as_str())
    }

    /// These brackets around other content.
    pub fn with_inner(&self, inner: Vec<Token>) -> Token {
        let (place, close) = (self.place.clone(), self.close.clone());
        Token { place, close, ..Token::group(&self.text, inner) }
    }

    /// An identifier without its `r#`. Keywords are not names, but `self`, `super` and `crate` are.
    pub fn name(&self) -> Option<&str> {
        let named = self.kind == Kind::Ident && !is_keyword(&self.text);
        named.then(|| self.text.strip_prefix("r#").unwrap_or(&self.text))
    }

    pub fn string_value(&self) -> Option<String> {
        let quoted = self.kind == Kind::Literal && self.text.starts_with(['"', 'r']);
        quoted.then(|| syn::parse_str::<syn::LitStr>(&self.text).ok())?.map(|text| text.value())
    }

    pub fn closer(&self) -> &'static str {
        match self.text.as_str() {
            "(" => ")",
            "[" => "]",
            _ => "}",
        }
    }
}

/// Whether `tokens` start with exactly these texts.
pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    // The passes' innermost test. Iterators are slow in an unoptimised build.
    match (tokens, texts) {
        (_, []) => true,
        ([token, tokens @ ..], [text, texts @ ..]) => token.is(text) && starts_with(tokens, texts),
        _ => false,
    }
}

/// Whether `tokens` end with exactly these texts.
pub fn ends_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && starts_with(&tokens[tokens.len() - texts.len()..], texts)
}

/// Whether an item or a statement may begin after `before`.
pub fn at_statement_start(before: &[Token]) -> bool {
    let after_attribute = ends_with(before, &["#", "["]) || ends_with(before, &["#", "!", "["]);
    before.last().is_none_or(|last| {
        after_attribute
            || last.is(";")
            || last.is("{")
            || matches!(last.kind, Kind::Doc | Kind::Raw | Kind::Fragment(_))
    })
}

/// Whether one of a list's [`arguments`] begins after `before`.
pub fn at_argument_start(before: &[Token]) -> bool {
    before.last().is_none_or(|last| last.is(","))
}

/// Whether a name after `before` is looked up where it stands: it continues no path and is no `$name`.
pub fn at_bare_name(before: &[Token]) -> bool {
    !ends_with(before, &["::"]) && !ends_with(before, &["$"])
}

/// Whether any token, at any depth, passes `test`.
pub fn any_token(tokens: &[Token], test: &impl Fn(&Token) -> bool) -> bool {
    tokens.iter().any(|token| test(token) || any_token(&token.inner, test))
}

pub fn mentions(tokens: &[Token], words: &[&str]) -> bool {
    any_token(tokens, &|token| token.is_any(words))
}

/// The parts between commas.
pub fn arguments(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// Marks a `compile_error!` that the bundler planted.
pub const REFUSAL_PREFIX: &str = "pskit: ";

/// Code that refuses the bundle only if the compiler gets to it, so not when it is pruned or `cfg`ed out.
pub fn refusal(cause: &str) -> Vec<Token> {
    parse_code(&format!(
        "compile_error!({})",
        Token::string(&format!("{REFUSAL_PREFIX}{cause}")).text
    ))
}

/// A [`refusal`] that stands as an item.
pub fn refusal_item(cause: &str) -> Vec<Token> {
    [refusal(cause), parse_code(";")].concat()
}

/// The tokens as they were written.
#[cfg(test)]
pub fn source_text(tokens: &[Token]) -> String {
    print::to_text(tokens, print::Style::Verbatim).trim().to_owned()
}

/// Asserts that the printed `tokens` and `expected` are the same sequence of tokens.
#[cfg(test)]
#[track_caller]
pub fn assert_same_code(tokens: &[Token], expected: &str) {
    fn token_texts(source: &str) -> Vec<String> {
        let mut texts = Vec::new();
        push_texts(&parse_code(source), &mut texts);
        texts
    }
    fn push_texts(tokens: &[Token], texts: &mut Vec<String>) {
        for token in tokens {
            texts.push(token.text.clone());
            if token.is_group() {
                push_texts(&token.inner, texts);
                texts.push(token.closer().to_owned());
            }
        }
    }
    let actual = source_text(tokens);
    assert!(token_texts(&actual) == token_texts(expected), "got: {actual}\nexpected: {expected}");
}
