//! What is known about a program, and rules that derive more, in linear time.

use super::mentions;
use super::outline::ItemId;
use super::usage::Usage;
use crate::bundle::syntax::{Region, Token};
use std::collections::{HashMap, HashSet};

/// Anything that can be kept or dropped: an item, a method, an import, a macro arm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PieceId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    Kept(PieceId),
    /// rustc has seen kept code refer to this very item.
    Used(ItemId),
    /// Code that is kept or dropped as one has a function of this name, which may implement a trait's.
    Implemented(&'a str),
    /// ... has a function whose name a macro is handed.
    ImplementedByMacro,
    /// Kept code uses this name in a way that could mean a free item.
    Named(&'a str),
    /// ... could mean a method or an associated constant.
    Member(&'a str),
    /// ... could mean a macro.
    Called(&'a str),
    /// ... is an import, for which something of that name has to exist.
    Imported(&'a str),
    /// ... could mean a module or a crate, which then has to exist.
    Path(&'a str),
    /// ... is handed to a macro, and could match a literal word there.
    Word(&'a str),
    /// A path or a glob leads into modules of this name.
    Entered(&'a str),
    /// Names can resolve to the items of this module.
    Open(PieceId),
    /// This module keeps something.
    Filled(PieceId),
    /// Some module of this name is kept.
    ModuleKept(&'a str),
}

struct Rule<'a> {
    unmet: usize,
    conclusion: Fact<'a>,
}

#[derive(Default)]
pub struct Solver<'a> {
    /// For each piece, the code whose names count once it is kept.
    code: Vec<(&'a [Token], Region)>,
    rules: Vec<Rule<'a>>,
    waiting: HashMap<Fact<'a>, Vec<usize>>,
    pending: Vec<Fact<'a>>,
}

impl<'a> Solver<'a> {
    pub fn piece(&mut self, code: &'a [Token], region: Region) -> PieceId {
        self.code.push((code, region));
        PieceId(self.code.len() - 1)
    }

    /// A piece that only stands for something, or that no rule keeps.
    pub fn empty_piece(&mut self) -> PieceId {
        self.piece(&[], Region::Code)
    }

    /// When all `conditions` hold, so does `conclusion`.
    pub fn rule(&mut self, conditions: &[Fact<'a>], conclusion: Fact<'a>) {
        if conditions.is_empty() {
            return self.pending.push(conclusion);
        }
        for &condition in conditions {
            self.waiting.entry(condition).or_default().push(self.rules.len());
        }
        self.rules.push(Rule { unmet: conditions.len(), conclusion });
    }

    pub fn solve(mut self, usage: &Usage) -> HashSet<Fact<'a>> {
        let mut known = HashSet::new();
        while let Some(fact) = self.pending.pop() {
            if !known.insert(fact) {
                continue;
            }
            match fact {
                Fact::Kept(PieceId(index)) => {
                    let (code, region) = self.code[index];
                    mentions::collect(code, region, &mut self.pending);
                    self.pending.extend(usage.references_in(code).into_iter().map(Fact::Used));
                }
                Fact::Path(name) => self.pending.push(Fact::Entered(name)),
                _ => {}
            }
            for index in self.waiting.remove(&fact).unwrap_or_default() {
                let rule = &mut self.rules[index];
                rule.unmet -= 1;
                self.pending.extend((rule.unmet == 0).then_some(rule.conclusion));
            }
        }
        known
    }
}
