//! States when a `macro_rules!` and each of its arms are kept.

use super::context::ItemContext;
use super::facts::Fact::{Imported, Kept, NamedAsMacro, Open};
use super::outline::Item;
use super::plan::Plan;
use super::solver::Solver;
use crate::bundle::syntax::macros::{self, Arm, Call, Definition};
use crate::bundle::syntax::{Region, attributes};

/// A macro is in scope in all the text after it, so these rules do not ask for an open module.
pub fn add<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    name: &'a str,
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    let crate_is_open = Open(context.crate_root);
    let piece = context.add_piece(solver, &[]);
    let arms = possibly_used_arms(item, context);
    // Kept(macro) if Open(crate) and Imported(name).
    solver.add_rule(Kept(piece), &[crate_is_open, Imported(name)]);
    if !arms.is_empty() {
        // Kept(macro) if Open(crate) and NamedAsMacro(name).
        solver.add_rule(Kept(piece), &[crate_is_open, NamedAsMacro(name)]);
    }

    let mut parts = Vec::new();
    for arm in arms {
        // Kept(arm) if Kept(macro).
        let arm_piece = solver.add_piece(&arm.template.inner, Region::Template { exported: false });
        solver.add_rule(Kept(arm_piece), &[Kept(piece)]);
        parts.push(Plan::Whole { piece: arm_piece, tokens: arm.tokens });
    }
    Plan::block(piece, item, parts)
}

/// Returns the macro's arms, without those that rustc has shown to be unused.
fn possibly_used_arms<'a>(item: &Item<'a>, context: ItemContext) -> Vec<Arm<'a>> {
    let from_keyword = attributes::past_visibility(item.tokens);
    let Some(definition) = Definition::at(from_keyword) else { return Vec::new() };
    let mut arms = macros::arms(&definition.arms.inner);
    // rustc's lints are not reliable for a macro that another macro defines.
    if !context.fully_checked_by_rustc || context.macro_call.is_some() {
        return arms;
    }
    let report = context.knowledge.report;
    if report.is_unused(&from_keyword[Definition::NAME_INDEX]) {
        return Vec::new();
    }
    // rustc has accepted the program, so no call took an arm that only fails.
    arms.retain(|arm| !report.is_unused(arm.matcher) && !only_fails(arm));
    arms
}

fn only_fails(arm: &Arm) -> bool {
    Call::at(&arm.template.inner).is_some_and(|call| call.name == "compile_error")
}
