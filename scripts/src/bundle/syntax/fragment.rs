//! Finds how many tokens a macro's `$name:kind` matches, and keeps those tokens together.
//!
//! rustc passes a matched `$e:expr` on to other macros as one opaque token. A token of the kind
//! [`Kind::Fragment`] does the same here, until [`flatten`] opens it.

use super::edit::{self, Edit};
use super::print::{Style, to_text};
use super::{
    FragmentKind, ItemShape, Kind, Region, Token, any_token, attributes, shapes, starts_with,
};

/// rustc takes each of these for one token. The longest come first.
#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "...", "..=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "<<", ">>",
    "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<-",
];

/// syn is asked about at most this many possible ends of one fragment.
const MOST_TRIES: usize = 32;

/// Tells whether a fragment may end with the token `last`, when the tokens `rest` follow it.
type EndTest = fn(last: &Token, rest: &[Token]) -> bool;

pub fn kind_named(name: &str) -> FragmentKind {
    match name {
        "block" => FragmentKind::Block,
        "expr" | "expr_2021" => FragmentKind::Expr,
        "ident" => FragmentKind::Ident,
        "item" => FragmentKind::Item,
        "lifetime" => FragmentKind::Lifetime,
        "literal" => FragmentKind::Literal,
        "meta" => FragmentKind::Meta,
        "pat" | "pat_param" => FragmentKind::Pat,
        "path" => FragmentKind::Path,
        "tt" => FragmentKind::Tt,
        "ty" => FragmentKind::Ty,
        "vis" => FragmentKind::Vis,
        // rustc rejects any name but `stmt` here.
        _ => FragmentKind::Stmt,
    }
}

/// Copies matched tokens into one opaque token, unless their kind is one that rustc leaves open.
pub fn wrap(kind: FragmentKind, matched: &[Token]) -> Vec<Token> {
    let mut tokens = matched.to_vec();
    if let Some(first) = tokens.first_mut() {
        first.place.trivia = " ";
    }
    match kind {
        FragmentKind::Ident | FragmentKind::Lifetime | FragmentKind::Tt => tokens,
        _ => vec![Token { inner: tokens, ..Token::new(Kind::Fragment(kind), "") }],
    }
}

/// Replaces each fragment, at any depth, by the tokens in it.
pub fn flatten(tokens: Vec<Token>) -> Vec<Token> {
    let mut flat = Vec::with_capacity(tokens.len());
    for mut token in tokens {
        if !token.inner.is_empty() {
            token.inner = flatten(token.inner);
        }
        match token.kind {
            Kind::Fragment(_) => flat.extend(token.inner),
            _ => flat.push(token),
        }
    }
    flat
}

/// Puts parentheses around each expression fragment that has an operator. Without them, `$e * 2`
/// would change its meaning once `$e`, say `1 + 1`, is flattened.
pub fn bracket_expressions(tokens: &mut Vec<Token>) {
    let is_operator = |token: &Token| token.is_punct() && !token.is("!");
    edit::rewrite_deep(tokens, Region::Code, &mut |cursor| {
        let token = cursor.token();
        if token.kind != Kind::Fragment(FragmentKind::Expr)
            || !any_token(&token.inner, &is_operator)
        {
            return None;
        }
        Some(Edit::replace(1, vec![Token::parenthesized(token.inner.clone())]))
    });
}

/// Returns what rustc takes for the first token. An operator such as `=>` is several tokens here.
pub fn first_token(tokens: &[Token]) -> &[Token] {
    if let [first, second, ..] = tokens
        && first.is_punct()
        && second.is_punct()
    {
        for operator in OPERATORS {
            if starts_with_operator(tokens, operator) {
                return &tokens[..operator.len()];
            }
        }
    }
    &tokens[..tokens.len().min(1)]
}

fn starts_with_operator(tokens: &[Token], operator: &str) -> bool {
    let Some(marks) = tokens.get(..operator.len()) else { return false };
    for (index, mark) in marks.iter().enumerate() {
        let is_detached = index > 0 && !mark.place.trivia.is_empty();
        if is_detached || !mark.is(&operator[index..=index]) {
            return false;
        }
    }
    true
}

/// Counts the tokens at the start of `input` that a fragment of this kind matches.
pub fn matched_len(kind: FragmentKind, input: &[Token]) -> Option<usize> {
    use FragmentKind::*;
    let Some(first) = input.first() else {
        // Only a visibility may be empty.
        return if kind == Vis { Some(0) } else { None };
    };
    match kind {
        Item | Vis | Block | Literal | Meta if first.kind == Kind::Fragment(kind) => Some(1),
        Tt => Some(first_token(input).len()),
        Ident if first.is_ident() && !first.is("_") => Some(1),
        Lifetime if first.is_lifetime() => Some(1),
        Block if first.is_block() => Some(1),
        Literal if first.is("-") => Some(1 + matched_len(Literal, &input[1..])?),
        Literal if is_literal(first) => Some(1),
        Ident | Lifetime | Block | Literal => None,
        Vis => Some(attributes::visibility_len(input)),
        Item => Some(ItemShape::at(input)?.tokens.len()),
        Meta => shortest_parsed_len::<syn::Meta>(input, is_expression_end),
        Expr => shortest_parsed_len::<syn::Expr>(input, is_expression_end),
        Path => shortest_parsed_len::<syn::Path>(input, is_type_end),
        Ty => shortest_parsed_len::<syn::Type>(input, is_type_end),
        Pat => possible_lengths(input, is_pattern_end).next(),
        Stmt => possible_lengths(input, is_expression_end).next(),
    }
}

/// Tells whether `$x:literal` takes this token. It also takes an expression that is only a literal.
fn is_literal(token: &Token) -> bool {
    let is_part = |part: &Token| part.is_literal() || part.is_any(&["true", "false", "-"]);
    match token.kind {
        Kind::Fragment(FragmentKind::Expr) => token.inner.iter().all(is_part),
        _ => is_part(token),
    }
}

fn is_expression_end(_last: &Token, rest: &[Token]) -> bool {
    starts_with(rest, &[","]) || starts_with(rest, &[";"]) || shapes::starts_with_fat_arrow(rest)
}

fn is_pattern_end(last: &Token, rest: &[Token]) -> bool {
    is_expression_end(last, rest) || rest[0].is_any(&["=", "if", "in"])
}

fn is_type_end(last: &Token, rest: &[Token]) -> bool {
    let next = &rest[0];
    let has_parameters = last.is_ident() && next.is_parenthesized();
    !has_parameters && !next.is_any(&["::", "<", "!", "+"]) && !shapes::starts_with_thin_arrow(rest)
}

/// Returns each length at which `is_end` holds, and then the length of the whole input.
fn possible_lengths(input: &[Token], is_end: EndTest) -> impl Iterator<Item = usize> {
    (1..=input.len())
        .filter(move |&len| len == input.len() || is_end(&input[len - 1], &input[len..]))
}

fn shortest_parsed_len<T: syn::parse::Parse>(input: &[Token], is_end: EndTest) -> Option<usize> {
    for len in possible_lengths(input, is_end).take(MOST_TRIES) {
        let text = to_text(&flatten(input[..len].to_vec()), Style::Compact);
        if syn::parse_str::<T>(&text).is_ok() {
            return Some(len);
        }
    }
    None
}
