//! Finds code that deals with symbols or libraries outside Rust.

use super::crates::Crates;
use super::graph::Graph;
use super::syntax::attributes::{self, Attribute};
use super::syntax::{Region, Token, arguments, edit, refusal_item, walk};

/// Every Rust program is linked with these already.
const SYSTEM_LIBRARIES: &[&str] = &["c", "m", "dl", "rt", "pthread", "util", "kernel32"];

/// Tells whether the user's own crates declare or define symbols, so that only the linker can accept
/// them. A published crate that needs a native library is refused before that.
pub fn needs_linker(crates: &Crates, graph: &Graph) -> bool {
    const WORDS: &[&str] = &["extern", "asm", "global_asm", "no_main", "no_mangle"];
    crates.iter().filter(|(id, _)| graph[*id].is_local).any(|(_, root)| {
        let words = walk::cursors_at(&root.inner, WORDS);
        words.iter().any(|word| !word.starts_with(&["extern", "crate"]))
    })
}

/// Plants a refusal in each `extern` block that links a library which the judge may not have.
pub fn refuse_libraries(crates: &mut Crates, graph: &Graph) {
    for (id, root) in crates.iter_mut() {
        refuse_in(&mut root.inner, &graph[id].label());
    }
}

fn refuse_in(tokens: &mut [Token], crate_label: &str) {
    edit::each_group(tokens, Region::Code, |before, group, _| {
        if group.is_block()
            && let Some(name) = library_of_extern_block(before)
        {
            // Inside the block, the refusal counts only if the block's own `cfg` holds.
            let cause = format!("cannot inline {crate_label}: it links the native library {name}");
            group.inner.extend(refusal_item(&cause));
        } else {
            refuse_in(&mut group.inner, crate_label);
        }
    });
}

/// Returns the name if `before` ends with the like of `#[link(name = "z")] unsafe extern "C"`.
fn library_of_extern_block(mut before: &[Token]) -> Option<String> {
    if let [earlier @ .., abi] = before
        && abi.is_literal()
    {
        before = earlier;
    }
    let before_keywords = match before {
        [earlier @ .., safety, keyword] if keyword.is("extern") && safety.is("unsafe") => earlier,
        [earlier @ .., keyword] if keyword.is("extern") => earlier,
        _ => return None,
    };
    let mut names = attributes::preceding(before_keywords).filter_map(linked_library);
    names.find(|name| !SYSTEM_LIBRARIES.contains(&name.as_str()))
}

/// Returns the string of `#[link(name = "..")]`.
fn linked_library(attribute: Attribute) -> Option<String> {
    if !attribute.is("link") {
        return None;
    }
    let argument = arguments(attribute.list()).find(|argument| argument[0].is("name"))?;
    argument.last()?.string_value()
}
