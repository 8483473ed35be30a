//! Finds exported macros whose meaning depends on the edition and on their arguments. Only linting the
//! finished bundle, on the older edition, shows whether a call is affected.

use super::remedy;
use crate::bundle::graph::{CrateId, Edition, Graph};
use crate::bundle::load::Crates;
use crate::bundle::syntax::walk::{self, Region};
use crate::bundle::syntax::{mentions, starts};
use std::collections::BTreeMap;

/// What a macro gives reason to check.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// It has a closure or a block, as nearly every macro does.
    DropOrder,
    /// It has `.into_iter()` or `if let .. else`.
    Meaning,
}

pub struct Probe {
    pub edition: Edition,
    pub doubt: Doubt,
    pub remedy: String,
}

pub fn probes(crates: &Crates, graph: &Graph) -> Vec<Probe> {
    let target = graph[CrateId::PROGRAM].edition;
    // A probe costs a run of rustc, and many published crates have a `Drop` that only tidies up.
    let shows_drops =
        crates.iter().any(|(&id, body)| graph[id].is_local && mentions(&body.inner, &["Drop"]));
    let mut probes = Vec::new();
    for (&id, body) in crates.iter().filter(|&(&id, _)| graph[id].edition != target) {
        let crosses = |edition| (graph[id].edition >= edition) != (target >= edition);
        let mut doubts = BTreeMap::new();
        walk::each(&body.inner, Region::Code, &mut |_, rest, region| {
            if region != (Region::Template { exported: true }) {
                return;
            }
            let iterates = starts(rest, &[".", "into_iter"]);
            let holds_temporary = starts(rest, &["if", "let"]) && mentions(rest, &["else"]);
            let captures = shows_drops && (rest[0].is("|") || rest[0].is("||"));
            let has_tail = shows_drops && rest[0].is("{");
            for (before, after, changes_meaning, changes_drops) in [
                (Edition::E2018, Edition::E2021, iterates, captures),
                (Edition::E2021, Edition::E2024, iterates || holds_temporary, has_tail),
            ] {
                if crosses(after) && changes_meaning {
                    doubts.insert(before, Doubt::Meaning);
                } else if crosses(after) && changes_drops {
                    doubts.entry(before).or_insert(Doubt::DropOrder);
                }
            }
        });
        for (edition, doubt) in doubts {
            probes.push(Probe { edition, doubt, remedy: remedy(graph, id) });
        }
    }
    probes
}
