//! Looks through a bundle's code for what needs more than an ordinary check.

use super::graph::Graph;
use super::load::{self, Crates};
use super::syntax::attributes::{self, Attribute};
use super::syntax::walk::{self, Region};
use super::syntax::{Token, arguments, refusal_item, starts};

/// Every Rust program is linked with these already.
const SYSTEM_LIBRARIES: &[&str] = &["c", "m", "dl", "rt", "pthread", "util", "kernel32"];

#[derive(Default)]
pub struct Survey {
    /// The code declares or defines symbols, so only the linker can accept it.
    pub needs_linker: bool,
    /// A macro may build `cfg` predicates that the bundler has not seen.
    pub builds_cfgs: bool,
}

impl Survey {
    pub fn of(crates: &Crates) -> Self {
        let mut survey = Survey::default();
        for body in crates.values() {
            walk::each(&body.inner, Region::Code, &mut |before, rest, region| {
                let token = &rest[0];
                survey.needs_linker |= token.is("extern") && !starts(rest, &["extern", "crate"]);
                survey.needs_linker |=
                    ["asm", "global_asm", "no_main", "no_mangle"].contains(&token.text.as_str());
                survey.builds_cfgs |= load::builds_predicate(before, token);
                survey.builds_cfgs |= token.is("feature") && region != Region::Code;
            });
        }
        survey
    }
}

/// The first thing that describes the source, and so would describe the bundle instead, unless it
/// only goes into a message on standard error.
pub fn self_description(tokens: &[Token], region: Region) -> Option<&Token> {
    const MESSAGES: &[&str] =
        &["eprint", "eprintln", "dbg", "panic", "unreachable", "unimplemented", "todo"];
    tokens.iter().enumerate().find_map(|(index, token)| {
        let (before, rest) = tokens.split_at(index);
        let is_position =
            matches!(walk::macro_call(rest), Some("file" | "module_path" | "line" | "column"))
                && rest[2].inner.is_empty();
        if (is_position && matches!(region, Region::Template { .. }))
            || starts(rest, &["type_name", "::"])
            || starts(rest, &["type_name_of_val", "("])
        {
            return Some(token);
        }
        let is_message = walk::called_macro(before)
            .is_some_and(|name| MESSAGES.contains(&name) || name.contains("assert"));
        (!token.inner.is_empty() && !is_message)
            .then(|| self_description(&token.inner, region.inside(before, &rest[1..])))?
    })
}

/// The refusal goes inside the `extern` block, where the block's own `cfg` decides whether it counts.
pub fn refuse_native_libraries(crates: &mut Crates, graph: &Graph) {
    fn refuse(tokens: &mut [Token], owner: &str) {
        walk::each_group(tokens, Region::Code, |before, group, _| {
            let keywords = before.iter().rev().take(3).take_while(|token| !token.is("[")).count();
            let (head, keywords) = before.split_at(before.len() - keywords);
            let is_block = group.is("{") && keywords.iter().any(|token| token.is("extern"));
            match attributes::preceding(head).find_map(native_library).filter(|_| is_block) {
                Some(name) => group.inner.extend(refusal_item(&format!(
                    "cannot inline {owner}: it links the native library {name}"
                ))),
                None => refuse(&mut group.inner, owner),
            }
        });
    }
    crates.iter_mut().for_each(|(&id, body)| refuse(&mut body.inner, &graph[id].label()));
}

fn native_library(attribute: Attribute) -> Option<String> {
    let name =
        arguments(attribute.list()).find(|part| attribute.is("link") && part[0].is("name"))?;
    name.last()?.string_value().filter(|name| !SYSTEM_LIBRARIES.contains(&name.as_str()))
}
