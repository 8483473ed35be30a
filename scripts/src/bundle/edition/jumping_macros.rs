//! Finds the macros whose expansion may hold a `break` or a `continue` for the caller's loop.
//!
//! Such a jump cannot leave the labelled block that an [`if let`](super::if_let) usually becomes.
//! Nor can it be given a label, because hygiene hides the caller's labels from a macro.

use super::loops::has_bare_jump;
use crate::bundle::crates::Crates;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::macros;
use std::collections::HashSet;

/// Returns the names of the macros that write such a jump, or that are given one as an argument.
pub fn names(crates: &Crates, macros: &MacroGraph) -> HashSet<String> {
    let mut defined = Vec::new();
    let mut writing_a_jump = Vec::new();
    let mut given_a_jump = HashSet::new();
    for definition in crates.definitions() {
        defined.push(definition.name);
        let arms = macros::arms(&definition.arms.inner);
        if arms.iter().any(|arm| has_bare_jump(&arm.template.inner)) {
            writing_a_jump.push(definition.name);
        }
    }
    for cursor in crates.call_names() {
        if let Some(call) = cursor.call()
            && has_bare_jump(call.arguments)
        {
            given_a_jump.insert(call.name);
        }
    }

    let mut names = macros.leading_to(writing_a_jump);
    for name in defined {
        // A macro may pass its argument on to this one.
        if !macros.leading_to([name]).is_disjoint(&given_a_jump) {
            names.insert(name);
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_counts_unless_the_macro_has_the_loop_too() {
        let crates = Crates::of(
            "fn main() { loop { outer!(continue); looping!(1) } }",
            "macro_rules! skip { () => { continue } }
            macro_rules! looping { ($e:expr) => { loop { break } } }
            macro_rules! inner { ($e:expr) => { $e } }
            macro_rules! outer { ($e:expr) => { inner!($e) } }",
        );
        let expected = ["skip", "inner", "outer"].map(String::from);
        assert_eq!(names(&crates, &MacroGraph::of(&crates)), HashSet::from(expected));
    }
}
