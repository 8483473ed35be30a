//! Helpers for the unit tests of the passes.

use super::print::{Style, to_text};
use super::{Token, parse_code};

/// Prints the tokens as they were written.
pub fn source_text(tokens: &[Token]) -> String {
    to_text(tokens, Style::Verbatim).trim().to_owned()
}

/// Asserts that `tokens`, once printed, are the same sequence of tokens as `expected`.
#[track_caller]
pub fn assert_same_code(tokens: &[Token], expected: &str) {
    let actual = source_text(tokens);
    assert!(is_same_code(&actual, expected), "\n     got: {actual}\nexpected: {expected}");
}

fn is_same_code(left: &str, right: &str) -> bool {
    token_texts(&parse_code(left)) == token_texts(&parse_code(right))
}

fn token_texts(tokens: &[Token]) -> Vec<String> {
    let mut texts = Vec::new();
    for token in tokens {
        texts.push(token.text.to_owned());
        if token.is_group() {
            texts.extend(token_texts(&token.inner));
            texts.push(token.closer().to_owned());
        }
    }
    texts
}

#[test]
fn only_the_space_between_tokens_is_ignored() {
    assert!(is_same_code("f( a,b )", "f(a, b)"));
    assert!(!is_same_code("let x", "letx"));
    assert!(!is_same_code(r#""a b""#, r#""ab""#));
    assert!(!is_same_code("(a) b", "(a b)"));
}
