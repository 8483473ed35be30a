//! Expands `macro_rules!` calls, only to see which items they define. The bundle keeps the calls.

use super::survey::Survey;
use crate::bundle::syntax::expand::{self, ExpansionBudget};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::{FileId, Token, at_statement_start, ends_with, matcher, parse_code};
use rustc_hash::{FxHashMap, FxHashSet};

/// A call that needs more expansions than this counts as not understood.
const MAX_EXPANSIONS: usize = 256;

/// Holds the state of one outermost call, which the calls in its expansion share.
struct OuterCall {
    file: Option<FileId>,
    expansions_left: usize,
    tokens_left: ExpansionBudget,
}

#[derive(Default)]
pub struct Expander<'a> {
    /// This maps a macro's name to the arms of each definition with that name.
    definitions: FxHashMap<&'a str, Vec<&'a Token>>,
    /// Another macro or a `use .. as` defines these names, so `definitions` may miss their meaning.
    ambiguous_names: FxHashSet<&'a str>,
}

impl<'a> Expander<'a> {
    pub fn new(survey: &Survey<'a>) -> Self {
        let mut expander = Expander::default();
        for definition in &survey.outer_macros {
            expander.definitions.entry(definition.name).or_default().push(definition.arms);
        }
        for definition in &survey.nested_macros {
            expander.ambiguous_names.insert(definition.name);
        }
        for import in survey.imports.values().flatten() {
            expander.ambiguous_names.extend(import.rename);
        }
        expander
    }

    /// Returns the expansion of `call` as a `{` group, or `None` if the call is not understood.
    /// A call in the expansion that is not understood stays a call.
    pub fn expand(&self, call: Call) -> Option<Token> {
        let mut outer = OuterCall {
            file: file_of(call.token),
            expansions_left: MAX_EXPANSIONS,
            tokens_left: ExpansionBudget::default(),
        };
        let expansion = self.expand_fully(call, &mut outer)?;
        Some(Token::block(matcher::flatten(expansion)))
    }

    /// Expands `call`, and then each call that stands as an item or a statement in the result.
    fn expand_fully(&self, call: Call, outer: &mut OuterCall) -> Option<Vec<Token>> {
        let first_step = self.expand_once(call, outer)?;
        let mut expansion = Vec::new();
        let mut rest = first_step.as_slice();
        while let Some((first, after_first)) = rest.split_first() {
            if at_statement_start(&expansion)
                && let Some(inner_call) = Call::with_path(rest)
                && let Some(inner_expansion) = self.expand_fully(inner_call, outer)
            {
                expansion.extend(inner_expansion);
                rest = &rest[inner_call.statement_len()..];
            } else {
                expansion.push(first.clone());
                rest = after_first;
            }
        }
        Some(expansion)
    }

    /// If the call may mean several definitions, the result holds the expansions of all of them.
    fn expand_once(&self, call: Call, outer: &mut OuterCall) -> Option<Vec<Token>> {
        if outer.expansions_left == 0 {
            return None;
        }
        outer.expansions_left -= 1;
        if call.name == "thread_local" && !self.definitions.contains_key(call.name) {
            return Some(thread_local_statics(call));
        }
        let mut expansion = Vec::new();
        for arms in self.possible_definitions(call, outer.file)? {
            expansion.extend(expand::once(&arms.inner, call.arguments, &mut outer.tokens_left)?);
        }
        Some(expansion)
    }

    /// Returns the arms of each definition that `call` may mean. A call without a path means a
    /// definition in its own `file`, if there is one.
    fn possible_definitions(&self, call: Call, file: Option<FileId>) -> Option<Vec<&'a Token>> {
        if self.ambiguous_names.contains(call.name) {
            return None;
        }
        let mut definitions = self.definitions.get(call.name)?.clone();
        if call.path.is_empty() && definitions.iter().any(|arms| file_of(arms) == file) {
            definitions.retain(|arms| file_of(arms) == file);
        }
        Some(definitions)
    }
}

/// The arguments of `thread_local!` look like ordinary statics, and can be pruned as such.
fn thread_local_statics(call: Call) -> Vec<Token> {
    let mut statics = call.arguments.to_vec();
    if !ends_with(&statics, &[";"]) {
        statics.extend(parse_code(";"));
    }
    statics
}

fn file_of(token: &Token) -> Option<FileId> {
    token.place.origin.map(|origin| origin.file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::crates::Crates;
    use crate::bundle::syntax::print::{Style, to_text};

    /// Returns what `m!(arguments)` expands to, without spaces.
    fn expanded(arms: &str, arguments: &str) -> Option<String> {
        let crates = Crates::of("", &format!("macro_rules! m {{ {arms} }}"));
        let call = parse_code(&format!("m!({arguments});"));
        let expansion = Expander::new(&Survey::of(&crates)).expand(Call::at(&call)?)?;
        Some(to_text(&expansion.inner, Style::Compact).replace(' ', ""))
    }

    #[test]
    fn types_need_no_separator() {
        let expansion = expanded("($($t:ty)*) => { $(impl A for $t {})* }", "u8 Map<K, V> &'a str");
        assert_eq!(expansion.unwrap(), "implAforu8{}implAforMap<K,V>{}implAfor&'astr{}");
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
