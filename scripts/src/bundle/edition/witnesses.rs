//! What a bundle must hold for a difference between editions to show at all.

use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::walk::{self, Spot};
use crate::bundle::syntax::{Token, mentions};

/// These tell whether a standard guard is still held.
const GUARD_TESTS: &[&str] = &["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write"];

#[derive(Clone, Copy, Default)]
pub struct Witnesses {
    /// Something could tell when a value is dropped, and any generic value may be that one.
    pub drop: bool,
    pub boxed_slice: bool,
}

impl Witnesses {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let mut found = Witnesses::default();
        for (id, body) in crates.iter() {
            let is_own = graph[id].is_local;
            for spot in walk::spots(&body.inner) {
                found.drop |= (is_own && spot.token().is_any(GUARD_TESTS))
                    || destructor(spot).is_some_and(|body| is_visible(body, is_own));
                found.boxed_slice |= spot.token().is("into_boxed_slice")
                    || spot.starts(&["Box", "<", "["])
                    || spot.starts(&["Box", "::", "<", "["]);
            }
        }
        found
    }
}

fn destructor<'a>(spot: Spot<'a>) -> Option<&'a [Token]> {
    let rest = spot.starts(&["Drop", "for"]).then_some(spot.rest)?;
    Some(&rest.iter().find(|token| token.is("{"))?.inner)
}

/// Nearly every program has a destructor that flushes its output, unlocks its input or frees a
/// published container. Those do not count, or every program would get a warning.
fn is_visible(destructor: &[Token], is_own: bool) -> bool {
    let mut calls = walk::spots(destructor).filter_map(Spot::call);
    calls.any(|call| ["print", "println", "write", "writeln"].contains(&call.name))
        || (is_own && !mentions(destructor, &["flush", "write_all", "panicking"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destructor_counts_unless_it_only_ends_the_output() {
        let shows = |body| {
            let library = format!("impl Drop for A {{ fn drop(&mut self) {{ {body} }} }}");
            Witnesses::of(&Crates::of("", &library), &Graph::example()).drop
        };
        assert!(shows("*self.0.borrow_mut() += 1"));
        assert!(shows("writeln!(self.out); self.out.flush()"));
        assert!(!shows("self.out.flush()"));
    }
}
