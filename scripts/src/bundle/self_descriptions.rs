//! Finds code that describes its own source, such as `type_name`. It would describe the bundle.

use super::crates::{Caveat, Crates};
use super::graph::Graph;
use super::macro_graph::MacroGraph;
use super::syntax::macros::{self, Call};
use super::syntax::walk::{self, Cursor};
use super::syntax::{FileId, Region, Token, mentions};

pub fn find(crates: &Crates, graph: &Graph) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for (_, root) in crates.iter() {
        find_in(&root.inner, Region::Code, &mut caveats);
    }
    caveats.extend(stringified_crate_paths(crates, graph));
    caveats
}

fn find_in(tokens: &[Token], region: Region, caveats: &mut Vec<Caveat>) {
    for cursor in walk::top_level_cursors(tokens, region) {
        let token = cursor.token();
        if describes_source(cursor) {
            let text = format!(
                "`{}` describes the bundle here, not your files, so its value may differ from Cargo's",
                token.text
            );
            caveats.extend(Caveat::at(token, text));
        }
        if !token.inner.is_empty() && !macros::callee(cursor.before).is_some_and(writes_to_stderr) {
            find_in(&token.inner, cursor.inside(), caveats);
        }
    }
}

/// What such a macro prints cannot change a verdict, so its arguments need no warning.
fn writes_to_stderr(macro_name: &str) -> bool {
    const NAMES: &[&str] =
        &["eprint", "eprintln", "dbg", "panic", "unreachable", "unimplemented", "todo"];
    NAMES.contains(&macro_name) || macro_name.contains("assert")
}

fn describes_source(cursor: Cursor) -> bool {
    match cursor.token().text.as_bytes() {
        // Outside a macro's body, the `load` pass has already replaced these by their values.
        b"file" | b"module_path" | b"line" | b"column" => {
            cursor.region.is_template()
                && cursor.call().is_some_and(|call| call.arguments.is_empty())
        }
        b"type_name" => cursor.next_is("::"),
        b"type_name_of_val" => cursor.next_is("("),
        b"Location" => {
            cursor.starts_with(&["Location", "::", "caller"]) && !reads_line_of_root_file(cursor)
        }
        _ => false,
    }
}

/// The program's root file keeps its line numbers in the bundle.
fn reads_line_of_root_file(cursor: Cursor) -> bool {
    let is_in_root = cursor.token().place.origin.is_some_and(|origin| origin.file == FileId::ROOT);
    is_in_root && cursor.starts_with(&["Location", "::", "caller", "(", ".", "line"])
}

/// Finds the calls that pass a `crate::` path to a macro that may `stringify!` it. The `link` pass
/// makes such a path longer.
fn stringified_crate_paths(crates: &Crates, graph: &Graph) -> Vec<Caveat> {
    let calls = local_calls_that_mention_crate(crates, graph);
    if calls.is_empty() {
        return Vec::new();
    }
    let macro_graph = MacroGraph::of(crates);
    let stringifying = macro_graph.leading_to(["stringify"]);
    let mut caveats = Vec::new();
    for call in calls {
        if stringifying.contains(call.name) {
            let text = format!(
                "`{}!` may turn a `crate::` path into text, which is longer in the bundle",
                call.name
            );
            caveats.extend(Caveat::at(call.token, text));
        }
    }
    caveats
}

/// A direct call of `stringify!` is left out, because no pass changes its arguments.
fn local_calls_that_mention_crate<'a>(crates: &'a Crates, graph: &Graph) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for (&id, root) in &crates.libraries {
        if !graph[id].is_local {
            continue;
        }
        for cursor in walk::call_names(&root.inner, Region::Code) {
            if let Some(call) = cursor.call()
                && cursor.region == Region::Code
                && call.name != "stringify"
                && mentions(call.arguments, &["crate"])
            {
                calls.push(call);
            }
        }
    }
    calls
}
