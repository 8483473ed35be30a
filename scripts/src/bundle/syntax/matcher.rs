//! Matches a macro call's arguments against the left side of one arm.

use super::fragment::{self, first_token};
use super::{FragmentKind, Token};
use std::collections::HashMap;

pub use super::fragment::{bracket_expressions, flatten};

/// What one of a macro's variables has matched.
pub enum Binding {
    One(Vec<Token>),
    /// A variable inside `$(..)*` has one binding for each iteration.
    Many(Vec<Binding>),
}

/// The binding of each variable, by its name.
pub type Bindings<'a> = HashMap<&'a str, Binding>;

/// `$(body) separator *`, or the same with `+` or `?`.
pub struct Repetition<'a> {
    pub body: &'a [Token],
    /// This is empty if there is no separator.
    pub separator: &'a [Token],
    operator: &'a Token,
    /// The number of tokens, from the `$` to the operator.
    pub len: usize,
}

impl<'a> Repetition<'a> {
    /// Reads the repetition if `tokens` start with its `$`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let [dollar, group, rest @ ..] = tokens else { return None };
        if !group.is_parenthesized() || !dollar.is("$") {
            return None;
        }
        let separator = match first_token(rest) {
            [operator] if operator.is_any(&["*", "+", "?"]) => &[],
            separator => separator,
        };
        let operator = rest.get(separator.len())?;
        Some(Repetition { body: &group.inner, separator, operator, len: separator.len() + 3 })
    }
}

/// `$name:kind` on the left side of an arm.
struct MatcherVariable<'a> {
    name: &'a str,
    kind: FragmentKind,
}

impl<'a> MatcherVariable<'a> {
    const LEN: usize = 4;

    fn at(matcher: &'a [Token]) -> Option<Self> {
        let [dollar, name, colon, kind, ..] = matcher else { return None };
        if !dollar.is("$") || !name.is_ident() || !colon.is(":") {
            return None;
        }
        Some(MatcherVariable { name: name.text, kind: fragment::kind_named(kind.text) })
    }
}

/// Returns what each variable matches, or `None` unless `matcher` matches all of `input`.
pub fn bind<'a>(matcher: &'a [Token], input: &[Token]) -> Option<Bindings<'a>> {
    let mut bindings = Bindings::new();
    let rest = match_prefix(matcher, input, &mut bindings)?;
    if rest.is_empty() { Some(bindings) } else { None }
}

/// Matches the start of `input`, and returns the input that is left.
fn match_prefix<'a, 'input>(
    mut matcher: &'a [Token],
    mut input: &'input [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'input [Token]> {
    loop {
        input = skip_doc_comments(input);
        if matcher.is_empty() {
            return Some(input);
        }
        if let Some(repetition) = Repetition::at(matcher) {
            input = match_repetition(&repetition, input, bindings)?;
            matcher = &matcher[repetition.len..];
        } else if let Some(variable) = MatcherVariable::at(matcher) {
            let (matched, rest) = input.split_at(fragment::matched_len(variable.kind, input)?);
            bindings.insert(variable.name, Binding::One(fragment::wrap(variable.kind, matched)));
            input = rest;
            matcher = &matcher[MatcherVariable::LEN..];
        } else {
            let expected = first_token(matcher);
            let rest = strip_token(input, expected)?;
            if expected[0].is_group() {
                bindings.extend(bind(&expected[0].inner, &input[0].inner)?);
            }
            input = rest;
            matcher = &matcher[expected.len()..];
        }
    }
}

fn skip_doc_comments(mut input: &[Token]) -> &[Token] {
    while let [first, rest @ ..] = input
        && first.is_doc()
    {
        input = rest;
    }
    input
}

/// Matches as many iterations as it can, and returns the input that is left.
fn match_repetition<'a, 'input>(
    repetition: &Repetition<'a>,
    mut input: &'input [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'input [Token]> {
    let mut iterations: Vec<Bindings> = Vec::new();
    while iterations.is_empty() || !repetition.operator.is("?") {
        let separator = if iterations.is_empty() { &[] } else { repetition.separator };
        let Some(start) = strip_token(input, separator) else { break };
        let mut iteration = Bindings::new();
        let Some(rest) = match_prefix(repetition.body, start, &mut iteration) else { break };
        // An iteration that matches no token would repeat for ever.
        if rest.len() == input.len() {
            break;
        }
        input = rest;
        iterations.push(iteration);
    }
    if iterations.is_empty() && repetition.operator.is("+") {
        return None;
    }
    for name in variable_names(repetition.body) {
        let matches = iterations.iter_mut().filter_map(|iteration| iteration.remove(name));
        bindings.insert(name, Binding::Many(matches.collect()));
    }
    Some(input)
}

/// Returns the names of the variables in `matcher`, at any depth.
fn variable_names(matcher: &[Token]) -> Vec<&str> {
    let mut names = Vec::new();
    for (index, token) in matcher.iter().enumerate() {
        if let Some(variable) = MatcherVariable::at(&matcher[index..]) {
            names.push(variable.name);
        }
        names.extend(variable_names(&token.inner));
    }
    names
}

/// Returns the rest of `input` if it starts with `expected`, which rustc takes for one token or is
/// empty. The content of a group is not compared.
fn strip_token<'a>(input: &'a [Token], expected: &[Token]) -> Option<&'a [Token]> {
    if expected.is_empty() {
        return Some(input);
    }
    let actual = first_token(input);
    if actual.len() != expected.len() {
        return None;
    }
    for (actual, expected) in actual.iter().zip(expected) {
        if actual.kind != expected.kind || actual.text != expected.text {
            return None;
        }
    }
    Some(&input[expected.len()..])
}
