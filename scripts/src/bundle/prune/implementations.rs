//! When an `impl` is kept. Nothing names one, so it stays for as long as its types do.

use super::facts::Fact;
use super::outline::{Item, ItemId};
use super::plan::Plan;
use super::rules::{Rules, Scope};
use crate::bundle::syntax::{Region, Token, walk};
use std::collections::BTreeSet;
use syn::ext::IdentExt;

#[derive(Clone, Copy)]
struct Header<'a, 'b> {
    tokens: &'a [Token],
    generics: &'b syn::Generics,
    scope: Scope<'a, 'b>,
}

impl<'a> Rules<'a> {
    pub fn implementation(
        &mut self,
        item: &Item<'a>,
        block: &syn::ItemImpl,
        scope: Scope<'a, '_>,
    ) -> Plan<'a> {
        let header = Header { tokens: item.header(), generics: &block.generics, scope };
        let mut conditions = vec![Fact::Open(scope.root)];
        self.type_conditions(&block.self_ty, header, &mut conditions);
        let Some((path, _)) = &block.trait_ else {
            let piece = self.solver.piece(item.header(), Region::Code);
            let parts = item.children.iter().map(|member| {
                let mut by_name = conditions.clone();
                by_name.extend(member.name().map(Fact::Member));
                self.member(member, piece, scope, &by_name)
            });
            return Plan::Block { piece, tokens: item.tokens, parts: parts.collect() };
        };
        self.path_conditions(path, header, &mut conditions);
        let name = path.segments.last().map(|last| last.ident.unraw().to_string());
        let implemented = name.and_then(|name| self.resolve(&name, header.tokens));
        self.members_for_trait(item, implemented, scope, &conditions)
    }

    /// A member goes only with the trait's own: dropping `drop` or an override would compile.
    fn members_for_trait(
        &mut self,
        item: &Item<'a>,
        implemented: Option<ItemId>,
        scope: Scope,
        conditions: &[Fact<'a>],
    ) -> Plan<'a> {
        let piece = self.piece(item.header(), scope, conditions);
        let parts = item.children.iter().map(|member| {
            let methods = implemented.iter().flat_map(|id| &self.declarations[id.0].methods);
            let declared: Vec<_> =
                methods.filter(|(name, _)| member.name() == Some(name)).collect();
            let mut conditions = vec![Fact::Kept(piece)];
            match (&declared[..], member.name()) {
                ([(_, id)], _) => conditions.push(Fact::Used(*id)),
                (_, Some(name)) => self.solver.rule(&conditions, Fact::Implemented(name)),
                (_, None) => {}
            }
            let plan = self.member(member, piece, scope, &conditions);
            // If a member stays for an `impl` inside it, so must the method that it implements.
            if let Plan::Whole { piece, .. } = plan {
                self.solver.rule(&[Fact::Kept(piece)], conditions[conditions.len() - 1]);
            }
            plan
        });
        Plan::Block { piece, tokens: item.tokens, parts: parts.collect() }
    }

    /// Adds what must hold for any value to have this type.
    fn type_conditions(&self, kind: &syn::Type, header: Header<'a, '_>, found: &mut Vec<Fact<'a>>) {
        match kind {
            syn::Type::Path(kind) if kind.qself.is_none() => {
                self.path_conditions(&kind.path, header, found)
            }
            syn::Type::Reference(kind) => self.type_conditions(&kind.elem, header, found),
            syn::Type::Slice(kind) => self.type_conditions(&kind.elem, header, found),
            syn::Type::Tuple(kind) => {
                kind.elems.iter().for_each(|kind| self.type_conditions(kind, header, found))
            }
            _ => {}
        }
    }

    /// The arguments of a library's own type or trait add none, as rustc may infer them from this
    /// very `impl`: `Heap::new()` is a `Heap<Plain>` if only `impl Heap<Plain>` has a `new`.
    fn path_conditions(&self, path: &syn::Path, header: Header<'a, '_>, found: &mut Vec<Fact<'a>>) {
        let (Some(root), Some(last)) = (path.segments.first(), path.segments.last()) else {
            return;
        };
        if header.generics.type_params().any(|parameter| parameter.ident == root.ident) {
            return;
        }
        let (name, scope) = (last.ident.unraw().to_string(), header.scope);
        let own = scope.own_types.get(name.as_str()).filter(|_| path.segments.len() == 1);
        let root = root.ident.unraw().to_string();
        let owner = self.names.defining_crate(&root, &name).filter(|_| path.segments.len() == 2);
        found.extend(owner.map(Fact::Entered));
        if let Some(id) = self.resolve(&name, header.tokens) {
            found.push(Fact::Used(id));
        } else if let Some(name) = own.copied().or_else(|| self.names.library_type(&root, &name)) {
            found.extend(own.map(|_| Fact::Open(scope.module)));
            // rustc reports what a macro makes at its call.
            let in_call = scope.maker.map(|(_, call)| self.usage.references_in(call));
            let id = self.only_type(name, in_call.unwrap_or_default());
            found.push(id.map_or(Fact::Named(name), Fact::Used));
        } else if let syn::PathArguments::AngleBracketed(list) = &last.arguments
            && !self.names.is_alias(&name)
        {
            for argument in &list.args {
                if let syn::GenericArgument::Type(kind) = argument {
                    self.type_conditions(kind, header, found);
                }
            }
        }
    }

    /// The type or trait that rustc takes `name` for, wherever it stands in `tokens`.
    fn resolve(&self, name: &str, tokens: &[Token]) -> Option<ItemId> {
        let words = walk::cursors(tokens).filter(|cursor| cursor.token().name() == Some(name));
        let mut meanings: BTreeSet<_> = words
            .map(|cursor| {
                self.only_type(name, self.usage.references(cursor.token()).iter().copied())
            })
            .collect();
        meanings.pop_first().filter(|_| meanings.is_empty())?
    }

    fn only_type(&self, name: &str, among: impl IntoIterator<Item = ItemId>) -> Option<ItemId> {
        let named = among.into_iter().filter(|id| self.declarations[id.0].name == name);
        let mut named: BTreeSet<_> = named.collect();
        named.pop_first().filter(|id| named.is_empty() && self.declarations[id.0].is_nominal)
    }
}
