//! States when a `macro_rules!` and each of its arms are kept.

use super::context::ItemContext;
use super::facts::Fact::{self, Imported, Kept, NamedAsMacro, Open, Word};
use super::outline::Item;
use super::plan::Plan;
use super::solver::Solver;
use crate::bundle::syntax::macros::{self, Arm, Call, Definition};
use crate::bundle::syntax::{Region, Token, attributes, ends_with, shapes};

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
        // Kept(arm) if Kept(macro) and Word(word) for each word that the arm requires.
        let arm_piece = solver.add_piece(&arm.template.inner, Region::Template { exported: false });
        let mut conditions = vec![Kept(piece)];
        add_required_words(&arm.matcher.inner, &mut conditions);
        solver.add_rule(Kept(arm_piece), &conditions);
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

/// `macro_rules!` cannot invent identifiers, so an arm never matches if no code has one of its words.
fn add_required_words<'a>(matcher: &'a [Token], conditions: &mut Vec<Fact<'a>>) {
    for (index, token) in matcher.iter().enumerate() {
        let before = &matcher[..index];
        // A separator follows `$(..)`, and a single repetition does not need it.
        let is_separator = ends_with(before, &["$", "("]);
        if shapes::ends_with_dollar(before) || shapes::at_fragment_kind(before) || is_separator {
            continue;
        }
        // A doc comment arrives as `#[doc = ..]`, although nobody wrote that word.
        if let Some(word) = token.name()
            && word != "doc"
            && word != "crate"
        {
            conditions.push(Word(word));
        }
        add_required_words(&token.inner, conditions);
    }
}
