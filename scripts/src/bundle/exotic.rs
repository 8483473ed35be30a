//! Finds the rare code that needs more than an ordinary check.

use super::cfg;
use super::crates::{Caveat, Crates};
use super::graph::Graph;
use super::macro_graph::MacroGraph;
use super::syntax::attributes::{self, Attribute};
use super::syntax::{FileId, Region, Token, arguments, edit, macros, mentions, refusal_item, walk};

/// Every Rust program is linked with these already.
const SYSTEM_LIBRARIES: &[&str] = &["c", "m", "dl", "rt", "pthread", "util", "kernel32"];

pub fn needs_linker(crates: &Crates) -> bool {
    crates.cursors().any(|cursor| match cursor.token().text.as_str() {
        "extern" => !cursor.starts_with(&["extern", "crate"]),
        word => matches!(word, "asm" | "global_asm" | "no_main" | "no_mangle"),
    })
}

pub fn builds_cfgs(crates: &Crates) -> bool {
    crates.cursors().any(|it| {
        cfg::builds_predicate(it) || (it.region != Region::Code && it.token().is("feature"))
    })
}

/// Code that describes its source, and so would describe the bundle instead.
pub fn self_descriptions(crates: &Crates, graph: &Graph) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for (_, body) in crates.iter() {
        collect_descriptions(&body.inner, Region::Code, &mut caveats);
    }
    caveats.extend(quoted_roots(crates, graph));
    caveats
}

/// Passes over what only goes into a message on standard error.
fn collect_descriptions(tokens: &[Token], region: Region, found: &mut Vec<Caveat>) {
    const MESSAGES: &[&str] =
        &["eprint", "eprintln", "dbg", "panic", "unreachable", "unimplemented", "todo"];
    for cursor in walk::top_level_cursors(tokens, region) {
        let token = cursor.token();
        let describes = match token.text.as_str() {
            // Outside a macro's body, `load` has put in their values.
            "file" | "module_path" | "line" | "column" => {
                region.is_template() && cursor.call().is_some_and(|call| call.arguments.is_empty())
            }
            "type_name" => cursor.starts_with(&["type_name", "::"]),
            "type_name_of_val" => cursor.starts_with(&["type_name_of_val", "("]),
            // The solution keeps its line numbers.
            "Location" => {
                let keeps_lines = token.place.origin.is_some_and(|it| it.file == FileId::ROOT);
                cursor.starts_with(&["Location", "::", "caller"])
                    && !(keeps_lines
                        && cursor.starts_with(&["Location", "::", "caller", "(", ".", "line"]))
            }
            _ => false,
        };
        if describes {
            let text =
                "describes the bundle here, not your files, so its value may differ from Cargo's";
            found.extend(Caveat::at(token, format!("`{}` {text}", token.text)));
        }
        let is_message = |name: &str| MESSAGES.contains(&name) || name.contains("assert");
        if !token.inner.is_empty() && !macros::callee(cursor.before).is_some_and(is_message) {
            collect_descriptions(&token.inner, cursor.inside(), found);
        }
    }
}

/// The calls that hand a path which `link` rewrites to a macro that may `stringify!` it.
fn quoted_roots(crates: &Crates, graph: &Graph) -> Vec<Caveat> {
    let own = crates.libraries.iter().filter(|(id, _)| graph[**id].is_local);
    let cursors = own.flat_map(|(_, body)| walk::cursors(&body.inner));
    let mut calls: Vec<_> =
        cursors.filter(|it| it.region == Region::Code).filter_map(|it| it.call()).collect();
    calls.retain(|call| call.name != "stringify" && mentions(call.arguments, &["crate"]));
    if calls.is_empty() {
        return Vec::new();
    }
    let macros = MacroGraph::of(crates);
    let quoting = macros.leading_to(["stringify"]);
    let text = "may turn a `crate::` path into text, which is longer in the bundle";
    calls.retain(|call| quoting.contains(call.name));
    calls
        .iter()
        .filter_map(|call| Caveat::at(call.token, format!("`{}!` {text}", call.name)))
        .collect()
}

/// The refusal goes inside the `extern` block, where the block's own `cfg` decides whether it counts.
pub fn refuse_native_libraries(crates: &mut Crates, graph: &Graph) {
    fn refuse(tokens: &mut [Token], owner: &str) {
        edit::each_group(tokens, Region::Code, |before, group, _| {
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
    crates.iter_mut().for_each(|(id, body)| refuse(&mut body.inner, &graph[id].label()));
}

fn native_library(attribute: Attribute) -> Option<String> {
    let name =
        arguments(attribute.list()).find(|part| attribute.is("link") && part[0].is("name"))?;
    name.last()?.string_value().filter(|name| !SYSTEM_LIBRARIES.contains(&name.as_str()))
}
