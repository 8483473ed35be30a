//! Derives facts from rules of the form "this fact holds if all of those do".
//!
//! The solver counts each rule's unmet conditions, so its time is linear in the size of the rules.

use super::facts::{Fact, PieceId};
use super::mentions;
use super::usage::DraftReport;
use crate::bundle::syntax::{Region, Token};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct FactState {
    holds: bool,
    /// These are the indices of the rules that have the fact as a condition.
    waiting_rules: Vec<usize>,
}

struct PendingRule<'a> {
    conclusion: Fact<'a>,
    unmet_conditions: usize,
}

struct PieceState<'a> {
    /// The names in this code count once the piece is kept.
    code: &'a [Token],
    region: Region,
    kept: FactState,
    open: FactState,
    has_kept_item: FactState,
}

#[derive(Default)]
pub struct Solver<'a> {
    pieces: Vec<PieceState<'a>>,
    /// Facts about pieces are not in this map, because hashing is slow in an unoptimised build.
    other_facts: FxHashMap<Fact<'a>, FactState>,
    rules: Vec<PendingRule<'a>>,
    /// These facts hold, and their consequences are still to be drawn.
    new_facts: Vec<Fact<'a>>,
}

/// The solver's answer.
pub struct KeptPieces(Vec<bool>);

impl KeptPieces {
    pub fn contains(&self, piece: PieceId) -> bool {
        self.0[piece.0]
    }
}

impl<'a> Solver<'a> {
    /// Adds a piece. Once it is kept, each name in `code` becomes a fact.
    pub fn add_piece(&mut self, code: &'a [Token], region: Region) -> PieceId {
        let id = PieceId(self.pieces.len());
        self.pieces.push(PieceState {
            code,
            region,
            kept: FactState::default(),
            open: FactState::default(),
            has_kept_item: FactState::default(),
        });
        id
    }

    /// Adds a piece that names nothing.
    pub fn add_empty_piece(&mut self) -> PieceId {
        self.add_piece(&[], Region::Code)
    }

    /// States that `fact` always holds.
    pub fn add_fact(&mut self, fact: Fact<'a>) {
        self.new_facts.push(fact);
    }

    /// States that `conclusion` holds if all `conditions` do.
    pub fn add_rule(&mut self, conclusion: Fact<'a>, conditions: &[Fact<'a>]) {
        if conditions.is_empty() {
            self.add_fact(conclusion);
            return;
        }
        let index = self.rules.len();
        self.rules.push(PendingRule { conclusion, unmet_conditions: conditions.len() });
        for &condition in conditions {
            self.state_of(condition).waiting_rules.push(index);
        }
    }

    /// Derives facts until no new one follows.
    pub fn solve(mut self, report: &DraftReport) -> KeptPieces {
        while let Some(fact) = self.new_facts.pop() {
            let state = self.state_of(fact);
            if state.holds {
                continue;
            }
            state.holds = true;
            for rule in std::mem::take(&mut state.waiting_rules) {
                self.meet_condition(rule);
            }
            self.apply_built_in_rules(fact, report);
        }
        KeptPieces(self.pieces.iter().map(|piece| piece.kept.holds).collect())
    }

    fn state_of(&mut self, fact: Fact<'a>) -> &mut FactState {
        match fact {
            Fact::Kept(piece) => &mut self.pieces[piece.0].kept,
            Fact::Open(piece) => &mut self.pieces[piece.0].open,
            Fact::HasKeptItem(piece) => &mut self.pieces[piece.0].has_kept_item,
            _ => self.other_facts.entry(fact).or_default(),
        }
    }

    fn meet_condition(&mut self, rule_index: usize) {
        let rule = &mut self.rules[rule_index];
        rule.unmet_conditions -= 1;
        if rule.unmet_conditions == 0 {
            self.new_facts.push(rule.conclusion);
        }
    }

    /// Applies the two rules that hold for every piece and every name.
    fn apply_built_in_rules(&mut self, fact: Fact<'a>, report: &DraftReport) {
        match fact {
            // All that a piece's code mentions holds if Kept(piece).
            Fact::Kept(piece) => {
                let PieceState { code, region, .. } = self.pieces[piece.0];
                mentions::collect(code, region, report, &mut self.new_facts);
            }
            // Entered(name) if NamedAsModule(name).
            Fact::NamedAsModule(name) => self.add_fact(Fact::Entered(name)),
            _ => {}
        }
    }
}
