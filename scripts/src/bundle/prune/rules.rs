//! When each kind of item is kept. Every rule errs towards keeping.

use super::effects::{self, Effects};
use super::facts::{Fact, PieceId, Solver};
use super::names::Names;
use super::outline::{Declaration, Item};
use super::plan::Plan;
use super::usage::Usage;
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::{Kind, Region, Token, attributes, ends_with};
use std::collections::HashSet;

pub struct Rules<'a> {
    pub solver: Solver<'a>,
    pub names: Names<'a>,
    pub effects: &'a Effects<'a>,
    pub usage: &'a Usage,
    /// By [`ItemId`](super::outline::ItemId).
    pub declarations: Vec<Declaration<'a>>,
}

/// Where an item stands.
#[derive(Clone, Copy)]
pub struct Scope<'a, 'b> {
    pub root: PieceId,
    pub module: PieceId,
    /// The types and traits that this module defines on every platform.
    pub own_types: &'b HashSet<&'a str>,
    /// rustc has seen every use of this library.
    pub is_clear: bool,
    /// The macro call that makes the item. The bundle holds the call, and not the item.
    pub maker: Option<(PieceId, &'a [Token])>,
}

impl<'a> Rules<'a> {
    /// Returns the piece that stands for the whole crate, and the plans of its items.
    pub fn library(
        &mut self,
        items: &[Item<'a>],
        known_as: impl Iterator<Item = &'a str>,
        is_clear: bool,
    ) -> (PieceId, Vec<Plan<'a>>) {
        let root = self.solver.empty_piece();
        for name in known_as {
            self.solver.rule(&[Fact::Entered(name)], Fact::Kept(root));
            self.solver.rule(&[Fact::Kept(root)], Fact::Entered(name));
        }
        let own_types = &HashSet::new();
        (root, self.module(items, Scope { root, module: root, own_types, is_clear, maker: None }))
    }

    fn module(&mut self, items: &[Item<'a>], scope: Scope<'a, '_>) -> Vec<Plan<'a>> {
        self.solver.rule(&[Fact::Filled(scope.module)], Fact::Kept(scope.module));
        self.solver.rule(&[Fact::Kept(scope.module)], Fact::Open(scope.module));
        let everywhere = |item: &&Item| !attributes::has_leading(item.tokens, "cfg");
        let made = items.iter().filter(everywhere).flat_map(|item| item.made.iter().flatten());
        let types = items.iter().chain(made).filter(everywhere).filter(|item| item.is_nominal());
        let own_types = &types.filter_map(Item::name).collect();
        items.iter().map(|item| self.item(item, Scope { own_types, ..scope })).collect()
    }

    /// A piece that keeps its module, and is itself kept when all `conditions` hold.
    pub fn piece(&mut self, code: &'a [Token], scope: Scope, conditions: &[Fact<'a>]) -> PieceId {
        let piece = self.solver.piece(code, Region::Code);
        self.solver.rule(conditions, Fact::Kept(piece));
        self.solver.rule(&[Fact::Kept(piece)], Fact::Filled(scope.module));
        if let Some((call, _)) = scope.maker {
            self.solver.rule(&[Fact::Kept(piece)], Fact::Kept(call));
        }
        piece
    }

    /// A [`piece`](Self::piece) of `item`. Where rustc knows its uses, those replace `by_name`.
    fn named(
        &mut self,
        item: &Item<'a>,
        code: &'a [Token],
        scope: Scope,
        by_name: &[Fact<'a>],
    ) -> PieceId {
        let Some(id) = item.id else { return self.piece(code, scope, by_name) };
        let piece = self.piece(code, scope, &[Fact::Used(id)]);
        self.solver.rule(&[Fact::Kept(piece)], Fact::Used(id));
        piece
    }

    /// A [`named`](Self::named) piece that is also kept if its code does something without being called.
    fn whole(&mut self, item: &Item<'a>, scope: Scope, by_name: &[Fact<'a>]) -> PieceId {
        let piece = self.named(item, item.tokens, scope, by_name);
        if effects::reaches_the_linker(item.tokens) {
            self.solver.rule(&[], Fact::Kept(piece));
        } else if item.made.is_none() && self.effects.may_implement_outer_type(item.tokens) {
            self.solver.rule(&[Fact::Open(scope.root)], Fact::Kept(piece));
        }
        piece
    }

    /// An item inside the trait or `impl` that is `parent`.
    pub fn member(
        &mut self,
        member: &Item<'a>,
        parent: PieceId,
        scope: Scope,
        by_name: &[Fact<'a>],
    ) -> Plan<'a> {
        let piece = self.whole(member, scope, by_name);
        self.solver.rule(&[Fact::Kept(piece)], Fact::Kept(parent));
        Plan::Whole { piece, tokens: member.tokens }
    }

    fn item(&mut self, item: &Item<'a>, scope: Scope<'a, '_>) -> Plan<'a> {
        let (open, crate_open) = (Fact::Open(scope.module), Fact::Open(scope.root));
        let piece = match (&item.syntax, item.name()) {
            (Some(syn::Item::Use(_)), _) => return self.imports(item, scope),
            (Some(syn::Item::Impl(block)), _) => return self.implementation(item, block, scope),
            (Some(syn::Item::Mod(_)), Some(name)) => return self.submodule(item, name, scope),
            (Some(syn::Item::Trait(_)), Some(name)) => {
                return self.definition_of_trait(item, name, scope);
            }
            (Some(syn::Item::Macro(_)), Some(name)) => {
                return self.definition_of_macro(item, name, scope);
            }
            (Some(syn::Item::Macro(_)), None) => self.macro_call(item, scope),
            (Some(syn::Item::Verbatim(_)) | None, _) => self.whole(item, scope, &[crate_open]),
            (_, Some(name)) if name != "_" => self.whole(item, scope, &[open, Fact::Named(name)]),
            (Some(syn::Item::Const(_)), _) => {
                self.whole(item, scope, &[Fact::Filled(scope.module)])
            }
            _ => self.whole(item, scope, &[open]),
        };
        Plan::Whole { piece, tokens: item.tokens }
    }

    /// A call is kept when any item that it makes would be.
    fn macro_call(&mut self, item: &Item<'a>, scope: Scope<'a, '_>) -> PieceId {
        let Some(made) = &item.made else {
            let call = Call::with_path(attributes::past_visibility(item.tokens));
            let is_plain = call.is_some_and(|call| self.effects.is_plain_macro(call.name));
            let visible = Fact::Open(if is_plain { scope.module } else { scope.root });
            return self.whole(item, scope, &[visible]);
        };
        let never = Fact::Kept(self.solver.empty_piece());
        let piece = self.whole(item, scope, &[never]);
        for part in made {
            self.item(part, Scope { maker: Some((piece, item.tokens)), ..scope });
        }
        piece
    }

    fn submodule(&mut self, item: &Item<'a>, name: &'a str, scope: Scope<'a, '_>) -> Plan<'a> {
        // Every way to a module leads through its parent, even that of a re-export.
        let piece = self.piece(&[], scope, &[Fact::Open(scope.module), Fact::Path(name)]);
        self.solver.rule(&[Fact::Open(scope.module), Fact::Entered(name)], Fact::Open(piece));
        self.solver.rule(&[Fact::Kept(piece)], Fact::ModuleKept(name));
        let parts = self.module(&item.children, Scope { module: piece, ..scope });
        Plan::Block { piece, tokens: item.tokens, parts }
    }

    fn definition_of_trait(&mut self, item: &Item<'a>, name: &'a str, scope: Scope) -> Plan<'a> {
        let by_name = [Fact::Open(scope.module), Fact::Named(name)];
        let piece = self.named(item, item.header(), scope, &by_name);
        let parts = item.children.iter().map(|member| {
            let used: Vec<_> = member.name().map(Fact::Member).into_iter().collect();
            self.solver.rule(&used, Fact::Named(name));
            // A method that nobody calls must stay if an `impl` that stays whole has it.
            if let Some((id, method)) = member.id.zip(member.name()) {
                self.solver.rule(&[Fact::Kept(piece), Fact::Implemented(method)], Fact::Used(id));
                let by_macro = [Fact::Kept(piece), Fact::ImplementedByMacro, Fact::Word(method)];
                self.solver.rule(&by_macro, Fact::Used(id));
            }
            let is_provided = matches!(member.syntax, Some(syn::Item::Fn(_)));
            let mut by_name = vec![Fact::Kept(piece)];
            by_name.extend(used.iter().filter(|_| is_provided));
            self.member(member, piece, scope, &by_name)
        });
        Plan::Block { piece, tokens: item.tokens, parts: parts.collect() }
    }

    /// A macro is in scope by text as well as by path, so its module need not be open.
    fn definition_of_macro(&mut self, item: &Item<'a>, name: &'a str, scope: Scope) -> Plan<'a> {
        let piece = self.piece(&[], scope, &[Fact::Open(scope.root), Fact::Imported(name)]);
        let head = attributes::past_visibility(item.tokens);
        let arms = Definition::at(head).map_or(&[][..], |found| &found.arms.inner);
        let is_known = scope.is_clear && scope.maker.is_none();
        let parts = arms.split_inclusive(|token| token.is(";")).filter_map(|tokens| {
            let template = &tokens.iter().rfind(|token| token.kind == Kind::Group)?.inner;
            // rustc has accepted the program, so no call took an arm that only fails.
            let only_fails = Call::at(template).is_some_and(|call| call.name == "compile_error");
            if is_known
                && (only_fails || [&head[2], &tokens[0]].iter().any(|it| self.usage.is_unused(it)))
            {
                return None;
            }
            let arm = self.solver.piece(template, Region::Template { exported: false });
            let mut conditions = vec![Fact::Kept(piece)];
            required_words(&tokens[0].inner, &mut conditions);
            self.solver.rule(&conditions, Fact::Kept(arm));
            Some(Plan::Whole { piece: arm, tokens })
        });
        let parts: Vec<_> = parts.collect();
        if !parts.is_empty() {
            self.solver.rule(&[Fact::Open(scope.root), Fact::Called(name)], Fact::Kept(piece));
        }
        Plan::Block { piece, tokens: item.tokens, parts }
    }
}

/// `macro_rules!` cannot make up identifiers, so an arm that demands an unseen word never matches.
fn required_words<'a>(matcher: &'a [Token], found: &mut Vec<Fact<'a>>) {
    for (index, token) in matcher.iter().enumerate() {
        let before = &matcher[..index];
        let is_fragment = index >= 3 && before[index - 3].is("$") && ends_with(before, &[":"]);
        // After `$(..)` comes the separator, which a single repetition does without.
        if ends_with(before, &["$"]) || ends_with(before, &["$", "("]) || is_fragment {
            continue;
        }
        // A doc comment arrives as `#[doc = ..]` without the word ever being written.
        found.extend(token.name().filter(|word| !matches!(*word, "doc" | "crate")).map(Fact::Word));
        required_words(&token.inner, found);
    }
}
