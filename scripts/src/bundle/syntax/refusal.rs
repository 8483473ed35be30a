//! Code that makes rustc refuse a bundle.
//!
//! A pass that meets something unsupported does not fail at once, because that code may be pruned
//! later, or be under a false `cfg`. It plants a `compile_error!`, which counts only if it stays.

use super::{Token, parse_code};

/// This prefix tells a planted `compile_error!` from one in the user's code.
pub const REFUSAL_PREFIX: &str = "pskit: ";

/// Builds a refusal that stands as an expression.
pub fn refusal(cause: &str) -> Vec<Token> {
    let message = Token::string(&format!("{REFUSAL_PREFIX}{cause}"));
    parse_code(&format!("compile_error!({})", message.text))
}

/// Builds a refusal that stands as an item.
pub fn refusal_item(cause: &str) -> Vec<Token> {
    let mut item = refusal(cause);
    item.extend(parse_code(";"));
    item
}
