//! How far rustc's view of a bundle holds on the judge: it sees only the code whose `cfg` is true.

use crate::bundle::cfg;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Kind, Region, Token, arguments, attributes, parse_code, starts_with, walk,
};
use std::collections::BTreeSet;

/// Each switch doubles the runs of rustc.
const MOST_SWITCHES: usize = 2;

/// Stands for `target_pointer_width = "32"` in a draft. Unlike code for another system, code for
/// another width compiles here.
const NARROW_POINTERS: &str = "pskit_narrow_pointers";

pub struct View {
    /// Options that can be tried both ways here: `debug_assertions`, `ONLINE_JUDGE`, [`NARROW_POINTERS`].
    switches: BTreeSet<String>,
    /// The libraries of which rustc sees every use.
    pub clear: BTreeSet<CrateId>,
}

/// One `cfg` or `cfg_attr`.
struct Condition<'a> {
    predicate: &'a [Token],
    /// It cannot change what a name means in another crate.
    is_internal: bool,
}

impl View {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let clear = crates.libraries.keys().copied().collect();
        let mut view = View { switches: BTreeSet::new(), clear };
        for (owner, body) in crates.iter() {
            let mut conditions = Vec::new();
            collect(&body.inner, Region::Code, false, &mut conditions);
            conditions.retain(|it| cfg::evaluate(it.predicate, &graph[owner]).is_none());
            conditions.retain(|it| !view.try_switches(it));
            if conditions.iter().any(|it| !it.is_internal) {
                view.clear.clear();
            } else if !conditions.is_empty() {
                view.clear = &view.clear - &graph.closure(owner);
            }
        }
        view
    }

    /// Returns whether the predicate will be tried both ways.
    fn try_switches(&mut self, condition: &Condition) -> bool {
        let (mut switches, mut predicate) = (self.switches.clone(), condition.predicate.to_vec());
        // Elsewhere it costs only one library its pruning, which is not worth another run.
        if !condition.is_internal {
            switch_widths(&mut predicate);
        }
        let fits = add_switches(&predicate, &mut switches) && switches.len() <= MOST_SWITCHES;
        if fits {
            self.switches = switches;
        }
        fits
    }

    /// Makes a draft follow the switches.
    pub fn prepare(&self, draft: &mut Crates) {
        if self.switches.contains(NARROW_POINTERS) {
            draft.iter_mut().for_each(|(_, body)| switch_widths(&mut body.inner));
        }
    }

    /// rustc's flags for each way to set the switches.
    pub fn settings(&self) -> Vec<Vec<String>> {
        self.switches.iter().fold(vec![vec!["-Cdebug-assertions=off".to_owned()]], |off, name| {
            let flag = match name.as_str() {
                "debug_assertions" => "-Cdebug-assertions=on".to_owned(),
                _ => format!("--cfg={name}"),
            };
            let on = off.iter().map(|flags| flags.iter().cloned().chain([flag.clone()]).collect());
            on.chain(off.clone()).collect()
        })
    }
}

fn collect<'a>(
    tokens: &'a [Token],
    region: Region,
    is_internal: bool,
    found: &mut Vec<Condition<'a>>,
) {
    for cursor in
        walk::top_level_cursors(tokens, region).filter(|it| it.token().kind == Kind::Group)
    {
        let (group, inside, after) = (cursor.token(), cursor.inside(), &cursor.rest[1..]);
        if group.is("(") && (cursor.follows(&["cfg"]) || cursor.follows(&["cfg_attr"])) {
            let predicate = arguments(&group.inner).next().unwrap_or_default();
            found.push(Condition { predicate, is_internal });
        } else if cursor.follows(&["cfg_select", "!"]) {
            found.push(Condition { predicate: &group.inner, is_internal });
        }
        let is_hidden = match inside {
            Region::Code if group.is("{") => is_function_body(cursor.before),
            Region::Code if cursor.follows(&["#"]) => {
                starts_with(&after[attributes::leading_len(after)..], &["const"])
            }
            _ => false,
        };
        let is_exported = inside == Region::Arms { exported: true };
        collect(&group.inner, inside, (is_internal || is_hidden) && !is_exported, found);
    }
}

fn is_function_body(before: &[Token]) -> bool {
    let mut head = before.iter().rev().take_while(|token| !token.is_any(&[";", "{"]));
    head.find(|token| token.is_any(&["fn", "impl"])).is_some_and(|token| token.is("fn"))
}

fn switch_widths(tokens: &mut Vec<Token>) {
    edit::rewrite_deep(tokens, Region::Code, &mut |cursor| {
        let is_width = |bits| cursor.starts_with(&["target_pointer_width", "=", bits]);
        match cursor.region.is_compiled() {
            true if is_width("\"32\"") => Some(Edit::replace(3, parse_code(NARROW_POINTERS))),
            true if is_width("\"64\"") => {
                Some(Edit::replace(3, parse_code(&format!("not({NARROW_POINTERS})"))))
            }
            _ => None,
        }
    });
}

/// Returns whether the predicate has nothing but switches.
fn add_switches(predicate: &[Token], switches: &mut BTreeSet<String>) -> bool {
    arguments(predicate).all(|part| match part {
        [operator, list] if list.is("(") => {
            operator.is_any(&["all", "any", "not"]) && add_switches(&list.inner, switches)
        }
        [name] if name.is_any(&["true", "false"]) => true,
        [name] if name.kind == Kind::Ident && !name.is_any(&["unix", "windows"]) => {
            switches.insert(name.text.clone());
            true
        }
        _ => false,
    })
}
