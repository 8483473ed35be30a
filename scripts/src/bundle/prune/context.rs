//! Describes where an item stands, and adds the rules that all kinds of item share.

use super::effects::{self, Effects};
use super::facts::Fact::{self, HasKeptItem, Kept, Open, Used};
use super::facts::PieceId;
use super::names::{NameIndex, NameSet};
use super::outline::{Declarations, Item};
use super::solver::Solver;
use super::usage::DraftReport;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::{Region, Token};

/// Holds what is known about the whole bundle before any rule is written.
pub struct Knowledge<'a> {
    pub names: NameIndex<'a>,
    pub effects: Effects<'a>,
    pub macros: &'a MacroGraph,
    /// This is empty when pruning by names.
    pub declarations: &'a Declarations<'a>,
    /// This is empty when pruning by names.
    pub report: &'a DraftReport,
}

/// The macro call whose expansion holds an item. The bundle has the call, and not the item.
#[derive(Clone, Copy)]
pub struct EnclosingCall<'a> {
    pub piece: PieceId,
    pub tokens: &'a [Token],
}

/// Describes where an item stands. The code lives for `'a`, and the context itself for `'b`.
#[derive(Clone, Copy)]
pub struct ItemContext<'a, 'b> {
    pub knowledge: &'b Knowledge<'a>,
    /// This piece stands for the whole library.
    pub crate_root: PieceId,
    pub module: PieceId,
    /// The module defines these types and traits on every platform.
    pub module_types: &'b NameSet<'a>,
    /// This is true if rustc has seen every use of this library.
    pub fully_checked_by_rustc: bool,
    pub macro_call: Option<EnclosingCall<'a>>,
}

impl<'a> ItemContext<'a, '_> {
    /// Adds a piece that stands in this module. The caller adds the rules that keep it.
    pub fn add_piece(self, solver: &mut Solver<'a>, code: &'a [Token]) -> PieceId {
        let piece = solver.add_piece(code, Region::Code);
        // HasKeptItem(module) if Kept(piece).
        solver.add_rule(HasKeptItem(self.module), &[Kept(piece)]);
        if let Some(call) = self.macro_call {
            // Kept(call) if Kept(piece).
            solver.add_rule(Kept(call.piece), &[Kept(piece)]);
        }
        piece
    }

    /// Adds an item that is kept or dropped as a whole. It is kept if it is used or has an effect.
    pub fn add_whole_item(
        self,
        solver: &mut Solver<'a>,
        item: &Item<'a>,
        conditions_by_name: &[Fact<'a>],
    ) -> PieceId {
        let piece = self.add_piece(solver, item.tokens);
        keep_if_used(solver, piece, item, conditions_by_name);
        self.keep_for_effects(solver, piece, item);
        piece
    }

    /// Adds an item inside the trait or `impl` whose piece is `parent`.
    pub fn add_member(
        self,
        solver: &mut Solver<'a>,
        member: &Item<'a>,
        parent: PieceId,
        conditions_by_name: &[Fact<'a>],
    ) -> PieceId {
        let piece = self.add_whole_item(solver, member, conditions_by_name);
        // Kept(parent) if Kept(member).
        solver.add_rule(Kept(parent), &[Kept(piece)]);
        piece
    }

    /// Keeps `piece` if the code of `item` matters even when nothing names it.
    pub fn keep_for_effects(self, solver: &mut Solver<'a>, piece: PieceId, item: &Item<'a>) {
        if effects::affects_whole_program(item.tokens) {
            // Kept(item) always.
            solver.add_fact(Kept(piece));
            return;
        }
        // The items of an expansion are checked one by one, so their call is not.
        if item.expansion.is_none() && self.knowledge.effects.may_implement_outer_type(item.tokens)
        {
            // Kept(item) if Open(crate).
            solver.add_rule(Kept(piece), &[Open(self.crate_root)]);
        }
    }
}

/// Keeps `piece` if `item` is used. rustc decides that for a numbered item, and
/// `conditions_by_name` decide it for any other.
pub fn keep_if_used<'a>(
    solver: &mut Solver<'a>,
    piece: PieceId,
    item: &Item<'a>,
    conditions_by_name: &[Fact<'a>],
) {
    let Some(id) = item.id else {
        solver.add_rule(Kept(piece), conditions_by_name);
        return;
    };
    // Kept(item) if Used(item).
    solver.add_rule(Kept(piece), &[Used(id)]);
    // Used(item) if Kept(item), so an item that stays for another reason also keeps its impls.
    solver.add_rule(Used(id), &[Kept(piece)]);
}
