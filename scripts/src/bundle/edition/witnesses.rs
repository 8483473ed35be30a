//! What a bundle must hold for a difference between editions to show at all.

use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Token, mentions};

/// These tell whether a standard guard is still held.
const GUARD_TESTS: &[&str] = &["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write"];

#[derive(Clone, Copy, Default)]
pub struct Witnesses {
    /// Any generic value may be the one with that destructor.
    pub drops: Drops,
    pub boxed_slice: bool,
}

/// Whether the program can tell when a value is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drops {
    #[default]
    Hidden,
    /// A destructor of the user's does something, if only to free memory.
    MayShow,
    /// One prints, or a guard is tested.
    Show,
}

impl Witnesses {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let mut found = Witnesses::default();
        for (id, body) in crates.iter() {
            for cursor in walk::cursors(&body.inner) {
                found.drops = found.drops.max(drops_at(cursor, graph[id].is_local));
                found.boxed_slice |= may_box_a_slice(cursor);
            }
        }
        found
    }
}

/// Nearly every program has a destructor that flushes its output, unlocks its input or frees a
/// published container. Those do not count, or every program would get a warning.
fn drops_at(cursor: Cursor, is_own: bool) -> Drops {
    let prints = |call: Call| ["print", "println", "write", "writeln"].contains(&call.name);
    match destructor(cursor) {
        Some(body) if walk::cursors(body).filter_map(Cursor::call).any(prints) => Drops::Show,
        Some(body) if is_own && !mentions(body, &["flush", "write_all", "panicking"]) => {
            Drops::MayShow
        }
        None if is_own && cursor.token().is_any(GUARD_TESTS) => Drops::Show,
        _ => Drops::Hidden,
    }
}

fn may_box_a_slice(cursor: Cursor) -> bool {
    let mut after = cursor.rest[1..].iter().filter(|token| !token.is_any(&["::", "<"]));
    cursor.token().text.starts_with("into_boxed_")
        || (cursor.token().is("Box")
            && after.next().is_some_and(|it| it.is_any(&["[", "_", "from", "from_iter"])))
}

fn destructor<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    let rest = cursor.starts_with(&["Drop", "for"]).then_some(cursor.rest)?;
    Some(&rest.iter().find(|token| token.is("{"))?.inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destructor_counts_unless_it_only_ends_the_output() {
        let drops = |body| {
            let library = format!("impl Drop for A {{ fn drop(&mut self) {{ {body} }} }}");
            Witnesses::of(&Crates::of("", &library), &Graph::example()).drops
        };
        assert_eq!(drops("writeln!(self.out); self.out.flush()"), Drops::Show);
        assert_eq!(drops("free(self.root)"), Drops::MayShow);
        assert_eq!(drops("self.out.flush()"), Drops::Hidden);
    }
}
