//! Matches a macro call's arguments against the left side of one arm.

use super::edit::{self, Edit};
use super::print::{Style, to_text};
use super::{Kind, Region, Token, any_token, attributes, items, starts_with};
use std::collections::HashMap;

/// Operators that rustc takes for one token, the longest first.
#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "...", "..=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "<<", ">>",
    "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<-",
];

/// The `kind` of a `$name:kind`.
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

impl FragmentKind {
    fn named(name: &str) -> FragmentKind {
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
            _ => FragmentKind::Stmt,
        }
    }
}

pub enum Binding {
    One(Vec<Token>),
    /// One for each turn of a repetition.
    Many(Vec<Binding>),
}

pub type Bindings<'a> = HashMap<&'a str, Binding>;

/// `$(body) separator *`, or with `+` or `?`.
pub struct Repetition<'a> {
    pub body: &'a [Token],
    pub separator: &'a [Token],
    operator: &'a Token,
    pub len: usize,
}

impl<'a> Repetition<'a> {
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let rest = starts_with(tokens, &["$", "("]).then(|| &tokens[2..])?;
        let first = first_token(rest);
        let has_separator = !matches!(first, [only] if only.is_any(&["*", "+", "?"]));
        let separator = if has_separator { first } else { &[] };
        let operator = rest.get(separator.len())?;
        Some(Repetition { body: &tokens[1].inner, separator, operator, len: separator.len() + 3 })
    }
}

/// `None` unless all of `input` fits.
pub fn bind<'a>(matcher: &'a [Token], input: &[Token]) -> Option<Bindings<'a>> {
    let mut bindings = Bindings::new();
    consume(matcher, input, &mut bindings)?.is_empty().then_some(bindings)
}

/// Opens the fragments that [`bind`] sealed.
pub fn flatten(tokens: Vec<Token>) -> Vec<Token> {
    let open = |mut token: Token| {
        token.inner = flatten(token.inner);
        if sealed_kind(&token).is_some() { token.inner } else { vec![token] }
    };
    tokens.into_iter().flat_map(open).collect()
}

/// Keeps each sealed expression one operand, whatever stands beside it once it is opened.
pub fn bracket_expressions(tokens: &mut Vec<Token>) {
    edit::rewrite_deep(tokens, Region::Code, &mut |cursor| {
        let inner = &cursor.token().inner;
        let has_operator = || any_token(inner, &|it| it.kind == Kind::Punct && !it.is("!"));
        (sealed_kind(cursor.token())? == FragmentKind::Expr && has_operator())
            .then(|| Some(Edit::replace(1, vec![Token::group("(", inner.clone())])))?
    });
}

/// A matched fragment is passed on as one token.
fn sealed_kind(token: &Token) -> Option<FragmentKind> {
    match token.kind {
        Kind::Fragment(kind) => Some(kind),
        _ => None,
    }
}

/// Returns the input that is left.
fn consume<'a, 'b>(
    mut matcher: &'a [Token],
    mut input: &'b [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'b [Token]> {
    loop {
        input = &input[input.iter().take_while(|token| token.kind == Kind::Doc).count()..];
        let Some(expected) = matcher.first() else { return Some(input) };
        if let Some(repetition) = Repetition::at(matcher) {
            input = repeat(&repetition, input, bindings)?;
            matcher = &matcher[repetition.len..];
        } else if let Some((name, kind)) = variable(matcher) {
            let (fragment, rest) = input.split_at(fragment_len(kind, input)?);
            bindings.insert(name, Binding::One(seal(kind, fragment)));
            (matcher, input) = (&matcher[4..], rest);
        } else {
            let literal = first_token(matcher);
            let rest = past(literal, input)?;
            bindings.extend(bind(&expected.inner, &input[0].inner)?);
            (matcher, input) = (&matcher[literal.len()..], rest);
        }
    }
}

fn repeat<'a, 'b>(
    repetition: &Repetition<'a>,
    mut input: &'b [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'b [Token]> {
    let mut turns = Vec::new();
    while turns.is_empty() || !repetition.operator.is("?") {
        let mut turn = Bindings::new();
        let start = past(if turns.is_empty() { &[] } else { repetition.separator }, input);
        match start.and_then(|start| consume(repetition.body, start, &mut turn)) {
            Some(rest) if rest.len() < input.len() => input = rest,
            _ => break,
        }
        turns.push(turn);
    }
    for name in variables(repetition.body) {
        let each = turns.iter_mut().filter_map(|turn| turn.remove(name));
        bindings.insert(name, Binding::Many(each.collect()));
    }
    (!turns.is_empty() || !repetition.operator.is("+")).then_some(input)
}

/// The name and the kind, if `matcher` starts with `$name:kind`.
fn variable(matcher: &[Token]) -> Option<(&str, &str)> {
    let [dollar, name, colon, kind, ..] = matcher else { return None };
    (dollar.is("$") && name.kind == Kind::Ident && colon.is(":"))
        .then_some((&name.text, &kind.text))
}

fn variables(matcher: &[Token]) -> Vec<&str> {
    let from = |at| variable(&matcher[at..]).map(|(name, _)| name);
    (0..matcher.len())
        .flat_map(|at| from(at).into_iter().chain(variables(&matcher[at].inner)))
        .collect()
}

/// What rustc takes for the first token: an operator may be several of ours.
fn first_token(tokens: &[Token]) -> &[Token] {
    let spells = |operator: &&&str| {
        tokens.len() >= operator.len()
            && tokens.iter().zip(0..operator.len()).all(|(token, at)| {
                token.is(&operator[at..=at]) && (at == 0 || token.place.trivia.is_empty())
            })
    };
    &tokens[..OPERATORS.iter().find(spells).map_or(tokens.len().min(1), |found| found.len())]
}

/// The input after `literal`, which is one token or none.
fn past<'a>(literal: &[Token], input: &'a [Token]) -> Option<&'a [Token]> {
    let spelt = |token: &Token| (token.kind, token.text.clone());
    let fits =
        literal.is_empty() || literal.iter().map(spelt).eq(first_token(input).iter().map(spelt));
    fits.then(|| &input[literal.len()..])
}

fn seal(kind: &str, fragment: &[Token]) -> Vec<Token> {
    let mut tokens = fragment.to_vec();
    tokens.iter_mut().take(1).for_each(|first| first.place.trivia = " ".to_owned());
    match kind {
        "ident" | "lifetime" | "tt" => tokens,
        _ => vec![Token {
            inner: tokens,
            ..Token::new(Kind::Fragment(FragmentKind::named(kind)), "")
        }],
    }
}

fn fragment_len(kind: &str, input: &[Token]) -> Option<usize> {
    let Some(first) = input.first() else { return (kind == "vis").then_some(0) };
    let single = |fits: bool| fits.then_some(1);
    let at_comma = |_: &Token, rest: &[Token]| {
        [&[","][..], &[";"], &["=", ">"]].iter().any(|end| starts_with(rest, end))
    };
    let at_type_end = |last: &Token, rest: &[Token]| {
        let goes_on = [&["::"][..], &["<"], &["!"], &["+"], &["-", ">"]];
        !(goes_on.iter().any(|next| starts_with(rest, next))
            || last.kind == Kind::Ident && rest[0].is("("))
    };
    let at_pattern_end =
        |last: &Token, rest: &[Token]| at_comma(last, rest) || rest[0].is_any(&["=", "if", "in"]);
    match kind {
        "tt" => Some(first_token(input).len()),
        "item" | "vis" | "block" | "literal" | "meta"
            if sealed_kind(first) == Some(FragmentKind::named(kind)) =>
        {
            Some(1)
        }
        "ident" => single(first.kind == Kind::Ident && !first.is("_")),
        "lifetime" => single(first.kind == Kind::Lifetime),
        "block" => single(first.is("{")),
        "vis" => Some(attributes::visibility_len(input)),
        "literal" if first.is("-") => fragment_len(kind, &input[1..]).map(|len| len + 1),
        "literal" => {
            let bare = if sealed_kind(first) == Some(FragmentKind::Expr) {
                &first.inner[..]
            } else {
                &input[..1]
            };
            single(
                bare.iter()
                    .all(|it| it.kind == Kind::Literal || it.is_any(&["true", "false", "-"])),
            )
        }
        "item" => items::item(input).map(|(len, _)| len),
        "meta" => shortest::<syn::Meta>(input, at_comma),
        "path" => shortest::<syn::Path>(input, at_type_end),
        "ty" => shortest::<syn::Type>(input, at_type_end),
        "expr" | "expr_2021" => shortest::<syn::Expr>(input, at_comma),
        "pat" | "pat_param" => possible_lengths(input, at_pattern_end).next(),
        _ => possible_lengths(input, at_comma).next(),
    }
}

/// The lengths at which `is_end` accepts the last token and the rest, and then the whole length.
fn possible_lengths(
    input: &[Token],
    is_end: impl Fn(&Token, &[Token]) -> bool,
) -> impl Iterator<Item = usize> {
    (1..=input.len())
        .filter(move |&len| len == input.len() || is_end(&input[len - 1], &input[len..]))
}

fn shortest<T: syn::parse::Parse>(
    input: &[Token],
    is_end: impl Fn(&Token, &[Token]) -> bool,
) -> Option<usize> {
    const MOST_TRIES: usize = 32;
    possible_lengths(input, is_end).take(MOST_TRIES).find(|&len| {
        syn::parse_str::<T>(&to_text(&flatten(input[..len].to_vec()), Style::Compact)).is_ok()
    })
}
