//! Expands `macro_rules!` calls, only to see which items they make. The bundle keeps the calls.

use crate::bundle::crates::Crates;
use crate::bundle::syntax::expand::{self, Budget};
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::{FileId, Token, at_statement_start, ends_with, matcher, parse_code};
use std::collections::{HashMap, HashSet};

/// Past this many expansions, one call counts as not understood.
const MOST_STEPS: usize = 256;

struct Allowance {
    steps: usize,
    tokens: Budget,
}

#[derive(Default)]
pub struct Expander<'a> {
    /// The arms of each definition of a name.
    definitions: HashMap<&'a str, Vec<&'a Token>>,
    /// Names that a macro or an `as` gives.
    unclear: HashSet<&'a str>,
}

impl<'a> Expander<'a> {
    pub fn new(crates: &'a Crates) -> Self {
        let mut found = Expander::default();
        for cursor in crates.cursors() {
            match cursor.definition() {
                Some(Definition { name, arms }) if cursor.region.is_outside_definitions() => {
                    found.definitions.entry(name).or_default().push(arms);
                }
                Some(made) => _ = found.unclear.insert(made.name),
                None => found.unclear.extend(cursor.imports().iter().filter_map(|it| it.rename)),
            }
        }
        found
    }

    /// What `call` makes, as a `{` group. A call in there that is not understood stays a call.
    pub fn expand(&self, call: Call) -> Option<Token> {
        let mut left = Allowance { steps: MOST_STEPS, tokens: Budget::default() };
        let made = self.fully(call, file_of(call.token), &mut left)?;
        Some(Token::group("{", matcher::flatten(made)))
    }

    fn fully(&self, call: Call, file: Option<FileId>, left: &mut Allowance) -> Option<Vec<Token>> {
        let (once, mut done) = (self.once(call, file, left)?, Vec::new());
        let mut rest = &once[..];
        while let Some(first) = rest.first() {
            let inner = Call::with_path(rest).filter(|_| at_statement_start(&done));
            match inner
                .and_then(|inner| Some((inner.statement_len(), self.fully(inner, file, left)?)))
            {
                Some((len, made)) => {
                    done.extend(made);
                    rest = &rest[len..];
                }
                None => {
                    done.push(first.clone());
                    rest = &rest[1..];
                }
            }
        }
        Some(done)
    }

    /// Where the name has several definitions, the result is what all of them make.
    fn once(&self, call: Call, file: Option<FileId>, left: &mut Allowance) -> Option<Vec<Token>> {
        left.steps = left.steps.checked_sub(1)?;
        // To the pruner, these are the statics that they look like.
        if call.name == "thread_local" && !self.definitions.contains_key(call.name) {
            let end = parse_code(if ends_with(call.arguments, &[";"]) { "" } else { ";" });
            return Some([call.arguments, &end].concat());
        }
        let all = self.definitions.get(call.name).filter(|_| !self.unclear.contains(call.name))?;
        let is_near = |arms: &Token| call.path.is_empty() && file_of(arms) == file;
        let has_near = all.iter().any(|arms| is_near(arms));
        let mut made = Vec::new();
        for arms in all.iter().filter(|arms| is_near(arms) || !has_near) {
            made.extend(expand::once(&arms.inner, call.arguments, &mut left.tokens)?);
        }
        Some(made)
    }
}

fn file_of(token: &Token) -> Option<FileId> {
    token.place.origin.map(|origin| origin.file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::print::{Style, to_text};

    /// What `m!(arguments)` makes, without spaces.
    fn expanded(arms: &str, arguments: &str) -> Option<String> {
        let crates = Crates::of("", &format!("macro_rules! m {{ {arms} }}"));
        let call = parse_code(&format!("m!({arguments});"));
        let made = Expander::new(&crates).expand(Call::at(&call)?)?;
        Some(to_text(&made.inner, Style::Compact).replace(' ', ""))
    }

    #[test]
    fn types_need_no_separator() {
        let made = expanded("($($t:ty)*) => { $(impl A for $t {})* }", "u8 Map<K, V> &'a str");
        assert_eq!(made.unwrap(), "implAforu8{}implAforMap<K,V>{}implAfor&'astr{}");
    }

    #[test]
    fn the_first_arm_that_fits_wins_and_calls_nest() {
        let arms = "() => {}; ($op:tt $(, $more:tt)*) => { f!($op); m!($($more),*); }";
        assert_eq!(expanded(arms, "+=, <<").unwrap(), "f!(+=);f!(<<);");
    }

    #[test]
    fn a_forwarded_type_is_one_token_that_no_word_matches() {
        let arms = "(@ u8) => { word }; (@ $one:tt) => { whole }; ($t:ty) => { m!(@ $t); }";
        assert_eq!(expanded(arms, "u8").unwrap(), "whole");
        assert_eq!(expanded(arms, "@ u8").unwrap(), "word");
    }

    #[test]
    fn what_is_not_understood_stays_a_call() {
        assert_eq!(expanded("(a) => {}", "b"), None);
        assert_eq!(expanded("() => { m!(); }", "").unwrap(), "m!();");
    }
}
