//! Decides for which libraries rustc's report also holds on the judge.
//!
//! rustc sees only the code whose `cfg` is true here, and the judge may compile other code.
//!
//! | The `cfg` | Consequence |
//! |---|---|
//! | Is a *switch* that we can set, such as `ONLINE_JUDGE` | rustc runs with it on and with it off |
//! | Cannot change a name in another crate | Its crate and that crate's dependencies are pruned by names only |
//! | Is any other, such as `#[cfg(windows)] pub type Handle` | All libraries are pruned by names only |

use crate::bundle::cfg;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Region, Token, arguments, attributes, mentions, parse_code, starts_with,
};
use std::collections::BTreeSet;

/// Each switch doubles the number of runs of rustc.
const MAX_SWITCHES: usize = 2;

/// This switch replaces `target_pointer_width = "32"` in a draft. Code for another width compiles
/// here, unlike code for another system. Without this, ac-library's bundles are three times larger.
const NARROW_POINTERS: &str = "pskit_narrow_pointers";

pub struct CfgCoverage {
    /// rustc tries each of these options both ways.
    switches: BTreeSet<String>,
    /// rustc sees every use of these libraries.
    pub fully_checked_by_rustc: BTreeSet<CrateId>,
}

/// Says where a `cfg` can change what a name means.
#[derive(Clone, Copy, PartialEq)]
enum CfgReach {
    /// It stands in a function's body or on a constant.
    OwnCrate,
    AnyCrate,
}

/// Describes one `cfg`, `cfg_attr` or `cfg_select!`.
struct CfgCondition<'a> {
    predicate: &'a [Token],
    reach: CfgReach,
}

impl CfgCoverage {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let mut coverage = CfgCoverage {
            switches: BTreeSet::new(),
            fully_checked_by_rustc: crates.libraries.keys().copied().collect(),
        };
        for (owner, body) in crates.iter() {
            let mut conditions = Vec::new();
            collect_conditions(&body.inner, Region::Code, CfgReach::AnyCrate, &mut conditions);
            for condition in conditions {
                let is_decided = cfg::evaluate(condition.predicate, &graph[owner]).is_some();
                if !is_decided && !coverage.try_to_add_switches(&condition) {
                    coverage.exclude(condition.reach, owner, graph);
                }
            }
        }
        coverage
    }

    /// Returns whether rustc will try the condition both ways.
    fn try_to_add_switches(&mut self, condition: &CfgCondition) -> bool {
        let mut predicate = condition.predicate.to_vec();
        // A width that matters only in its own crate is not worth another run of rustc.
        if condition.reach == CfgReach::AnyCrate {
            replace_pointer_widths(&mut predicate);
        }
        let Some(mut switches) = switches_in(&predicate) else { return false };
        switches.extend(self.switches.iter().cloned());
        if switches.len() > MAX_SWITCHES {
            return false;
        }
        self.switches = switches;
        true
    }

    /// Excludes the libraries that code of `owner` may use under a `cfg` that rustc does not see.
    fn exclude(&mut self, reach: CfgReach, owner: CrateId, graph: &Graph) {
        match reach {
            CfgReach::AnyCrate => self.fully_checked_by_rustc.clear(),
            CfgReach::OwnCrate => {
                for library in graph.closure(owner) {
                    self.fully_checked_by_rustc.remove(&library);
                }
            }
        }
    }

    /// Rewrites the `cfg`s of a draft so that the switches control them.
    pub fn adapt_draft(&self, draft: &mut Crates) {
        if self.switches.contains(NARROW_POINTERS) {
            for (_, body) in draft.iter_mut() {
                replace_pointer_widths(&mut body.inner);
            }
        }
    }

    /// Returns rustc's flags for each way to set the switches.
    pub fn flag_combinations(&self) -> Vec<Vec<String>> {
        let mut combinations = vec![vec!["-Cdebug-assertions=off".to_owned()]];
        for switch in &self.switches {
            let mut with_switch_on = combinations.clone();
            for flags in &mut with_switch_on {
                flags.push(flag_that_turns_on(switch));
            }
            combinations = [with_switch_on, combinations].concat();
        }
        combinations
    }
}

fn flag_that_turns_on(switch: &str) -> String {
    if switch == "debug_assertions" {
        "-Cdebug-assertions=on".to_owned()
    } else {
        format!("--cfg={switch}")
    }
}

/// Collects the conditions at any depth. `reach` is that of a condition directly among `tokens`.
fn collect_conditions<'a>(
    tokens: &'a [Token],
    region: Region,
    reach: CfgReach,
    conditions: &mut Vec<CfgCondition<'a>>,
) {
    if !mentions(tokens, &["cfg", "cfg_attr", "cfg_select"]) {
        return;
    }
    for cursor in walk::top_level_cursors(tokens, region) {
        let group = cursor.token();
        if !group.is_group() {
            continue;
        }
        if let Some(predicate) = predicate_in_group(cursor) {
            conditions.push(CfgCondition { predicate, reach });
        }
        let inside = cursor.inside();
        let reach_inside = if inside == (Region::Arms { exported: true }) {
            CfgReach::AnyCrate
        } else if inside == Region::Code && hides_content_from_other_crates(cursor) {
            CfgReach::OwnCrate
        } else {
            reach
        };
        collect_conditions(&group.inner, inside, reach_inside, conditions);
    }
}

/// Returns the predicate, if `cursor` is at the brackets of a `cfg`, a `cfg_attr` or a `cfg_select!`.
fn predicate_in_group<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    let group = cursor.token();
    if group.is_parenthesized() && (cursor.follows(&["cfg"]) || cursor.follows(&["cfg_attr"])) {
        return Some(arguments(&group.inner).next().unwrap_or_default());
    }
    if cursor.follows(&["cfg_select", "!"]) {
        return Some(&group.inner);
    }
    None
}

/// Tells whether the group at `cursor` is a function's body or an attribute of a private `const`.
fn hides_content_from_other_crates(cursor: Cursor) -> bool {
    if cursor.token().is_block() {
        return is_function_body(cursor.before);
    }
    if !cursor.follows(&["#"]) {
        return false;
    }
    let after = cursor.after();
    starts_with(&after[attributes::leading_len(after)..], &["const"])
}

/// Tells whether a `{` after `before` opens the body of a function.
fn is_function_body(before: &[Token]) -> bool {
    for token in before.iter().rev() {
        if token.is("fn") {
            return true;
        }
        if token.is_block() || token.is(";") || token.is("impl") {
            return false;
        }
    }
    false
}

/// Writes each test for 32 or 64 bits in terms of [`NARROW_POINTERS`].
fn replace_pointer_widths(tokens: &mut Vec<Token>) {
    const NARROW: &[&str] = &["target_pointer_width", "=", "\"32\""];
    const WIDE: &[&str] = &["target_pointer_width", "=", "\"64\""];
    edit::rewrite_at(tokens, &["target_pointer_width"], |cursor| {
        if !cursor.region.is_compiled() {
            None
        } else if cursor.starts_with(NARROW) {
            Some(Edit::replace(NARROW.len(), parse_code(NARROW_POINTERS)))
        } else if cursor.starts_with(WIDE) {
            Some(Edit::replace(WIDE.len(), parse_code(&format!("not({NARROW_POINTERS})"))))
        } else {
            None
        }
    });
}

/// Returns the switches in a predicate, or `None` if it also tests something that we cannot set.
fn switches_in(predicate: &[Token]) -> Option<BTreeSet<String>> {
    let mut switches = BTreeSet::new();
    for operand in arguments(predicate) {
        match operand {
            [operator, operands]
                if operator.is_any(&["all", "any", "not"]) && operands.is_parenthesized() =>
            {
                switches.extend(switches_in(&operands.inner)?);
            }
            [constant] if constant.is_any(&["true", "false"]) => {}
            [option] if option.is_ident() && !option.is_any(&["unix", "windows"]) => {
                switches.insert(option.text.to_owned());
            }
            _ => return None,
        }
    }
    Some(switches)
}
