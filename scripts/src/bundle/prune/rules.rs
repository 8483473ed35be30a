//! When each kind of item is kept. Every rule errs towards keeping.

use super::facts::{Fact, PieceId, Solver};
use super::names::Names;
use super::outline::Item;
use super::plan::Plan;
use crate::bundle::macros::{self, UNNAMED_EFFECTS};
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::walk::{self, Region};
use crate::bundle::syntax::{
    Kind, Token, at_statement_start, attributes, ends, is_std_macro, mentions,
};
use std::collections::HashSet;
use syn::ext::IdentExt;

pub struct Rules<'a> {
    pub solver: Solver<'a>,
    pub names: Names<'a>,
    pub known_macros: HashSet<&'a str>,
    pub macros_with_effects: HashSet<&'a str>,
}

#[derive(Clone, Copy)]
struct Scope<'a, 'b> {
    root: PieceId,
    module: PieceId,
    /// The types and traits that this module defines on every platform.
    own_types: &'b HashSet<&'a str>,
}

impl<'a> Rules<'a> {
    /// `module` is the piece that stands for the module with these items.
    pub fn module(&mut self, items: &[Item<'a>], root: PieceId, module: PieceId) -> Vec<Plan<'a>> {
        self.solver.rule(&[Fact::Filled(module)], Fact::Kept(module));
        self.solver.rule(&[Fact::Kept(module)], Fact::Open(module));
        let certain = items.iter().filter(|item| item.is_nominal() && !item.has_attribute("cfg"));
        let own_types = &certain.filter_map(Item::name).collect();
        items.iter().map(|item| self.item(item, Scope { root, module, own_types })).collect()
    }

    /// A piece that keeps its module, and is itself kept when all `conditions` hold.
    fn piece(&mut self, code: &'a [Token], scope: Scope, conditions: &[Fact<'a>]) -> PieceId {
        let piece = self.solver.piece(code, Region::Code);
        self.solver.rule(conditions, Fact::Kept(piece));
        self.solver.rule(&[Fact::Kept(piece)], Fact::Filled(scope.module));
        piece
    }

    /// A [`piece`](Self::piece) that is also kept if its code does something without being called.
    fn whole(&mut self, item: &Item<'a>, scope: Scope, conditions: &[Fact<'a>]) -> PieceId {
        let piece = self.piece(item.tokens, scope, conditions);
        if mentions(item.tokens, UNNAMED_EFFECTS) || item.has_attribute("used") {
            self.solver.rule(&[], Fact::Kept(piece));
        } else if item.tokens.iter().any(|token| self.may_implement_outer_type(&token.inner)) {
            self.solver.rule(&[Fact::Open(scope.root)], Fact::Kept(piece));
        }
        piece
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
            (Some(syn::Item::Macro(call)), None) => {
                let name = call.mac.path.segments.last().map(|last| last.ident.unraw().to_string());
                let is_plain = name.is_some_and(|name| self.is_plain_macro(&name));
                self.whole(item, scope, &[if is_plain { open } else { crate_open }])
            }
            (Some(syn::Item::Verbatim(_)) | None, _) => self.whole(item, scope, &[crate_open]),
            (_, Some(name)) if name != "_" => self.whole(item, scope, &[open, Fact::Named(name)]),
            (Some(syn::Item::Const(_)), _) => {
                self.whole(item, scope, &[Fact::Filled(scope.module)])
            }
            _ => self.whole(item, scope, &[open]),
        };
        Plan::Whole { piece, tokens: item.tokens }
    }

    /// Whether a call makes only things that must be named to matter.
    fn is_plain_macro(&self, name: &str) -> bool {
        (self.known_macros.contains(name) || is_std_macro(name))
            && !self.macros_with_effects.contains(name)
    }

    /// An `impl` inside a function applies everywhere, whether or not the function is called.
    fn may_implement_outer_type(&self, body: &[Token]) -> bool {
        let (mut local_types, mut headers, mut through_macro) = (HashSet::new(), Vec::new(), false);
        walk::each(body, Region::Code, &mut |before, rest, _| {
            if ["struct", "enum", "trait"].iter().any(|keyword| ends(before, &[keyword])) {
                local_types.insert(rest[0].text.as_str());
            }
            let is_item = at_statement_start(before) || ends(before, &["unsafe"]);
            let end = (rest[0].is("impl") && is_item)
                .then(|| rest.iter().position(|token| token.is("{")));
            headers.extend(end.flatten().map(|end| &rest[..end]));
            through_macro |=
                walk::macro_call(rest).is_some_and(|name| self.macros_with_effects.contains(name));
        });
        through_macro
            || headers
                .iter()
                .any(|header| !header.iter().any(|token| local_types.contains(token.text.as_str())))
    }

    fn submodule(&mut self, item: &Item<'a>, name: &'a str, scope: Scope) -> Plan<'a> {
        let piece = self.piece(&[], scope, &[Fact::Open(scope.root), Fact::Path(name)]);
        self.solver.rule(&[Fact::Open(scope.root), Fact::Entered(name)], Fact::Open(piece));
        self.solver.rule(&[Fact::Kept(piece)], Fact::ModuleKept(name));
        Plan::Block {
            piece,
            tokens: item.tokens,
            parts: self.module(&item.children, scope.root, piece),
        }
    }

    fn imports(&mut self, item: &Item<'a>, scope: Scope) -> Plan<'a> {
        let head = attributes::past_visibility(item.tokens);
        let tree = use_tree::tree_at(head).unwrap_or_default();
        let is_private =
            attributes::visibility_len(&item.tokens[attributes::leading_len(item.tokens)..]) == 0;
        let visible =
            if is_private { Fact::Filled(scope.module) } else { Fact::Open(scope.module) };
        let pieces = use_tree::imports(tree)
            .iter()
            .map(|import| self.import(import, visible, scope))
            .collect();
        Plan::Imports { pieces, head: &item.tokens[..item.tokens.len() - head.len() + 1], tree }
    }

    /// An import is an edge, not a root. A trait's import counts as used when one of its methods is.
    fn import(&mut self, import: &Import<'a>, visible: Fact<'a>, scope: Scope) -> PieceId {
        let source = import.source();
        let needed = match import.binding() {
            None if self.names.is_only_module(import) => {
                self.solver.rule(&[visible], Fact::Entered(import.root()));
                self.solver.rule(&[visible], Fact::Entered(source));
                Fact::ModuleKept(source)
            }
            Some(binding) if !self.names.may_be_foreign_trait(import) => Fact::Named(binding),
            _ => visible,
        };
        let piece = self.piece(&[], scope, &[visible, needed]);
        if self.names.is_trait(source) {
            self.solver.rule(&[visible, Fact::Named(source)], Fact::Kept(piece));
        }
        for &segment in
            import.path.iter().filter(|_| !crate::bundle::syntax::is_std_crate(import.root()))
        {
            self.solver.rule(&[Fact::Kept(piece)], Fact::Named(segment));
            self.solver.rule(&[Fact::Kept(piece)], Fact::Path(segment));
        }
        piece
    }

    fn definition_of_trait(&mut self, item: &Item<'a>, name: &'a str, scope: Scope) -> Plan<'a> {
        let piece =
            self.piece(item.header(), scope, &[Fact::Open(scope.module), Fact::Named(name)]);
        let parts = item.children.iter().map(|member| {
            let used: Vec<_> = member.name().map(Fact::Member).into_iter().collect();
            self.solver.rule(&used, Fact::Named(name));
            let is_provided = matches!(member.syntax, Some(syn::Item::Fn(_)));
            let conditions =
                [&[Fact::Kept(piece)][..], if is_provided { &used[..] } else { &[] }].concat();
            self.member(member, piece, scope, &conditions)
        });
        Plan::Block { piece, tokens: item.tokens, parts: parts.collect() }
    }

    fn member(
        &mut self,
        member: &Item<'a>,
        parent: PieceId,
        scope: Scope,
        conditions: &[Fact<'a>],
    ) -> Plan<'a> {
        let piece = self.whole(member, scope, conditions);
        self.solver.rule(&[Fact::Kept(piece)], Fact::Kept(parent));
        Plan::Whole { piece, tokens: member.tokens }
    }

    /// A trait's `impl` stays whole while its types do: dropping `Drop` or an override would compile.
    fn implementation(
        &mut self,
        item: &Item<'a>,
        block: &syn::ItemImpl,
        scope: Scope<'a, '_>,
    ) -> Plan<'a> {
        let mut conditions = vec![Fact::Open(scope.root)];
        self.type_conditions(&block.self_ty, block, scope, &mut conditions);
        if let Some((path, _)) = &block.trait_ {
            self.path_conditions(path, block, scope, &mut conditions);
            let piece = self.piece(item.tokens, scope, &conditions);
            for member in &item.children {
                self.member(member, piece, scope, &[Fact::Kept(piece)]);
            }
            return Plan::Whole { piece, tokens: item.tokens };
        }
        let piece = self.solver.piece(item.header(), Region::Code);
        let parts = item.children.iter().map(|member| {
            let conditions: Vec<_> =
                conditions.iter().copied().chain(member.name().map(Fact::Member)).collect();
            self.member(member, piece, scope, &conditions)
        });
        Plan::Block { piece, tokens: item.tokens, parts: parts.collect() }
    }

    /// Adds what must hold for any value to have this type.
    fn type_conditions(
        &self,
        kind: &syn::Type,
        block: &syn::ItemImpl,
        scope: Scope<'a, '_>,
        found: &mut Vec<Fact<'a>>,
    ) {
        match kind {
            syn::Type::Path(kind) if kind.qself.is_none() => {
                self.path_conditions(&kind.path, block, scope, found)
            }
            syn::Type::Reference(kind) => self.type_conditions(&kind.elem, block, scope, found),
            syn::Type::Slice(kind) => self.type_conditions(&kind.elem, block, scope, found),
            syn::Type::Tuple(kind) => {
                kind.elems.iter().for_each(|kind| self.type_conditions(kind, block, scope, found))
            }
            _ => {}
        }
    }

    fn path_conditions(
        &self,
        path: &syn::Path,
        block: &syn::ItemImpl,
        scope: Scope<'a, '_>,
        found: &mut Vec<Fact<'a>>,
    ) {
        let (Some(root), Some(last)) = (path.segments.first(), path.segments.last()) else {
            return;
        };
        let name = last.ident.unraw().to_string();
        if block.generics.type_params().any(|parameter| parameter.ident == root.ident) {
            return;
        }
        if let Some(own) = scope.own_types.get(name.as_str()).filter(|_| path.segments.len() == 1) {
            found.extend([Fact::Open(scope.module), Fact::Named(own)]);
        } else if self.names.is_alias(&name) {
            return;
        } else {
            found.extend(
                self.names.library_type(&root.ident.unraw().to_string(), &name).map(Fact::Named),
            );
        }
        let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else { return };
        for argument in &arguments.args {
            if let syn::GenericArgument::Type(kind) = argument {
                self.type_conditions(kind, block, scope, found);
            }
        }
    }

    /// A macro is in scope by text as well as by path, so its module need not be open.
    fn definition_of_macro(&mut self, item: &Item<'a>, name: &'a str, scope: Scope) -> Plan<'a> {
        let piece = self.piece(&[], scope, &[Fact::Open(scope.root), Fact::Named(name)]);
        let arms = macros::definition(attributes::past_visibility(item.tokens))
            .map_or(&[][..], |(_, arms)| &arms.inner);
        let parts = arms.split_inclusive(|token| token.is(";")).map(|tokens| {
            let template = tokens
                .iter()
                .rfind(|token| token.kind == Kind::Group)
                .map_or(&[][..], |group| &group.inner);
            let arm = self.solver.piece(template, Region::Template { exported: false });
            let mut conditions = vec![Fact::Kept(piece)];
            required_words(&tokens[0].inner, &mut conditions);
            self.solver.rule(&conditions, Fact::Kept(arm));
            Plan::Whole { piece: arm, tokens }
        });
        Plan::Block { piece, tokens: item.tokens, parts: parts.collect() }
    }
}

/// `macro_rules!` cannot make up identifiers, so an arm that demands an unseen word never matches.
fn required_words<'a>(matcher: &'a [Token], found: &mut Vec<Fact<'a>>) {
    for (index, token) in matcher.iter().enumerate() {
        let before = &matcher[..index];
        let is_fragment = index >= 3 && before[index - 3].is("$") && ends(before, &[":"]);
        // After `$(..)` comes the separator, which a single repetition does without.
        if ends(before, &["$"]) || ends(before, &["$", "("]) || is_fragment {
            continue;
        }
        // A doc comment arrives as `#[doc = ..]` without the word ever being written.
        found.extend(token.name().filter(|word| !matches!(*word, "doc" | "crate")).map(Fact::Word));
        required_words(&token.inner, found);
    }
}
