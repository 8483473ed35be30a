//! When an import is kept. It is an edge, and not a root.

use super::facts::{Fact, PieceId};
use super::outline::Item;
use super::plan::Plan;
use super::rules::{Rules, Scope};
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::{attributes, is_std_crate, starts_with};
use std::collections::BTreeSet;

impl<'a> Rules<'a> {
    pub fn imports(&mut self, item: &Item<'a>, scope: Scope) -> Plan<'a> {
        let head = attributes::past_visibility(item.tokens);
        let tree = use_tree::tree_at(head).unwrap_or_default();
        let is_private =
            !starts_with(&item.tokens[attributes::leading_len(item.tokens)..], &["pub"]);
        let imports = use_tree::imports_at(head);
        let pieces = imports.iter().map(|import| self.import(import, is_private, scope));
        let head = &item.tokens[..item.tokens.len() - head.len() + 1];
        Plan::Imports { pieces: pieces.collect(), head, tree }
    }

    /// A trait's import counts as used when one of its methods is.
    fn import(&mut self, import: &Import<'a>, is_private: bool, scope: Scope) -> PieceId {
        let Import { tokens, .. } = import;
        let visible =
            if is_private { Fact::Filled(scope.module) } else { Fact::Open(scope.module) };
        // The lint also reports a `pub` glob that is used, if nothing in it is `pub`. No linked macro is.
        let is_known = scope.is_clear && (is_private || !import.is_glob);
        let is_unused = is_known && tokens.last().is_some_and(|it| self.usage.is_unused(it));
        // Such a crate offers nothing but macros, and rustc misses any of them that is used.
        if is_unused || (import.is_glob && self.names.is_refused_macro_crate(import)) {
            return self.solver.empty_piece();
        }
        let source = import.source();
        let needed = match import.binding() {
            None if self.names.is_only_module(import) => {
                import
                    .path
                    .iter()
                    .for_each(|step| self.solver.rule(&[visible], Fact::Entered(step)));
                Fact::ModuleKept(source)
            }
            Some(binding) if !self.names.may_be_foreign_trait(import) => Fact::Named(binding),
            _ => visible,
        };
        // One name can bring in a function, a module and a macro at once. Only the first has an id.
        let targets: BTreeSet<_> = tokens.iter().flat_map(|it| self.usage.references(it)).collect();
        let is_all = !self.names.is_module_or_crate(source) && !self.effects.macros.defines(source);
        let target = targets.first().filter(|id| {
            is_all && targets.len() == 1 && import.path.contains(&self.declarations[id.0].name)
        });
        let exists = target.map_or(visible, |&&id| Fact::Used(id));
        let piece = self.piece(&[], scope, &[visible, exists, needed]);
        if self.names.is_trait(source) {
            self.solver.rule(&[visible, exists, Fact::Named(source)], Fact::Kept(piece));
        }
        targets.iter().for_each(|&&id| self.solver.rule(&[Fact::Kept(piece)], Fact::Used(id)));
        self.solver.rule(&[Fact::Kept(piece)], Fact::Imported(source));
        for &segment in import.path.iter().filter(|_| !is_std_crate(import.root())) {
            self.solver.rule(&[Fact::Kept(piece)], Fact::Named(segment));
            self.solver.rule(&[Fact::Kept(piece)], Fact::Path(segment));
        }
        piece
    }
}
