//! States when an `impl` and its members are kept.
//!
//! No code names an `impl`. It can matter as soon as a value of its type can exist, so its
//! conditions come from the names in its header:
//!
//! | Header | Conditions besides `Open(crate)` |
//! |---|---|
//! | `impl Drop for Tree` | `Named("Tree")` |
//! | `impl Weigh for Vec<Tree>` | `Named("Weigh")` and `Named("Tree")` |
//! | `impl<T> Weigh for T` | `Named("Weigh")` |
//!
//! Where rustc has reported which item a name means, `Used(item)` replaces `Named(name)`.

use super::context::{ItemContext, Knowledge};
use super::facts::Fact::{self, Entered, FunctionDefined, Kept, Named, NamedAsMember, Open, Used};
use super::facts::PieceId;
use super::outline::{Item, ItemId};
use super::plan::Plan;
use super::solver::Solver;
use crate::bundle::syntax::{Region, Token, walk};
use syn::ext::IdentExt;

pub fn add<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    block: &syn::ItemImpl,
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    let header = ImplHeader { tokens: item.header(), generics: &block.generics, context };
    let mut conditions = vec![Open(context.crate_root)];
    header.add_type_conditions(&block.self_ty, &mut conditions);
    let Some((trait_path, _)) = &block.trait_ else {
        return add_inherent_impl(solver, item, &conditions, context);
    };
    header.add_path_conditions(trait_path, &mut conditions);

    // Kept(`impl Trait for Type`) if the conditions of the type and of the trait hold.
    let piece = context.add_piece(solver, item.header());
    solver.add_rule(Kept(piece), &conditions);

    let trait_id = last_name(trait_path).and_then(|name| header.resolve(&name));
    let mut parts = Vec::new();
    for member in &item.children {
        let member_piece = add_trait_impl_member(solver, member, piece, trait_id, context);
        parts.push(Plan::whole(member_piece, member));
    }
    Plan::block(piece, item, parts)
}

/// Adds an `impl` without a trait. It is kept only if one of its members is.
fn add_inherent_impl<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    type_conditions: &[Fact<'a>],
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    let piece = solver.add_piece(item.header(), Region::Code);
    let mut parts = Vec::new();
    for member in &item.children {
        // Kept(member) if the conditions of the type hold and NamedAsMember(name).
        let mut conditions = type_conditions.to_vec();
        if let Some(name) = member.name {
            conditions.push(NamedAsMember(name));
        }
        parts.push(Plan::whole(context.add_member(solver, member, piece, &conditions), member));
    }
    Plan::block(piece, item, parts)
}

/// A member of a trait's `impl` goes only if the trait's own method goes too. Otherwise the bundle
/// would still compile without an override, and would silently use the default.
fn add_trait_impl_member<'a>(
    solver: &mut Solver<'a>,
    member: &Item<'a>,
    impl_piece: PieceId,
    trait_id: Option<ItemId>,
    context: ItemContext<'a, '_>,
) -> PieceId {
    if let Some(trait_id) = trait_id
        && let Some(name) = member.name
        && let Some(method) = method_of_trait(trait_id, name, context.knowledge)
    {
        // Kept(member) if Kept(impl) and Used(the trait's method).
        let conditions = [Kept(impl_piece), Used(method)];
        let piece = context.add_member(solver, member, impl_piece, &conditions);
        // Used(the trait's method) if Kept(member), which may stay for an `impl` inside it.
        solver.add_rule(Used(method), &[Kept(piece)]);
        return piece;
    }
    if let Some(name) = member.name {
        // FunctionDefined(name) if Kept(impl), because we do not know which method this implements.
        solver.add_rule(FunctionDefined(name), &[Kept(impl_piece)]);
    }
    // Kept(member) if Kept(impl).
    context.add_member(solver, member, impl_piece, &[Kept(impl_piece)])
}

/// Returns the trait's method of this name, unless it has none, or several under different `cfg`s.
fn method_of_trait(trait_id: ItemId, name: &str, knowledge: &Knowledge) -> Option<ItemId> {
    only_item_named(name, &knowledge.declarations.get(trait_id).methods, knowledge)
}

/// Reads conditions from the part of an `impl` in front of its body.
struct ImplHeader<'a, 'b> {
    tokens: &'a [Token],
    generics: &'b syn::Generics,
    context: ItemContext<'a, 'b>,
}

impl<'a> ImplHeader<'a, '_> {
    /// Adds what must hold for a value of this type to exist.
    fn add_type_conditions(&self, syntax: &syn::Type, conditions: &mut Vec<Fact<'a>>) {
        match syntax {
            syn::Type::Path(named) if named.qself.is_none() => {
                self.add_path_conditions(&named.path, conditions);
            }
            syn::Type::Reference(reference) => {
                self.add_type_conditions(&reference.elem, conditions);
            }
            syn::Type::Slice(slice) => self.add_type_conditions(&slice.elem, conditions),
            syn::Type::Tuple(tuple) => {
                for element in &tuple.elems {
                    self.add_type_conditions(element, conditions);
                }
            }
            _ => {}
        }
    }

    /// Adds what must hold for the type or trait at `path` to be in use.
    fn add_path_conditions(&self, path: &syn::Path, conditions: &mut Vec<Fact<'a>>) {
        let Some(first) = path.segments.first() else { return };
        let Some(name) = last_name(path) else { return };
        // A type parameter can stand for any type.
        if self.generics.type_params().any(|parameter| parameter.ident == first.ident) {
            return;
        }
        let names = &self.context.knowledge.names;
        let root = first.ident.unraw().to_string();
        if path.segments.len() == 2
            && let Some(crate_name) = names.defining_crate(&root, &name)
        {
            conditions.push(Entered(crate_name));
        }

        // The arguments of a library's own type or trait add no condition, because rustc may infer
        // them from this `impl`. `Heap::new()` is a `Heap<Plain>` if only `impl Heap<Plain>` has `new`.
        if let Some(id) = self.resolve(&name) {
            conditions.push(Used(id));
        } else if path.segments.len() == 1
            && let Some(own_type) = self.context.module_types.get(name.as_str())
        {
            conditions.push(Open(self.context.module));
            conditions.push(self.library_type_is_used(own_type));
        } else if let Some(library_type) = names.library_type(&root, &name) {
            conditions.push(self.library_type_is_used(library_type));
        } else if !names.is_alias(&name) {
            // An alias is left out here because it may ignore its arguments.
            self.add_argument_conditions(path, conditions);
        }
    }

    /// Adds the conditions of each type in `Path<..>`.
    fn add_argument_conditions(&self, path: &syn::Path, conditions: &mut Vec<Fact<'a>>) {
        let Some(last) = path.segments.last() else { return };
        let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else { return };
        for argument in &arguments.args {
            if let syn::GenericArgument::Type(argument_type) = argument {
                self.add_type_conditions(argument_type, conditions);
            }
        }
    }

    /// Returns the condition for a library's type that rustc has not reported in the header itself.
    fn library_type_is_used(&self, name: &'a str) -> Fact<'a> {
        let knowledge = self.context.knowledge;
        // rustc reports the names in a macro's expansion at the macro's call.
        if let Some(call) = self.context.macro_call {
            let referenced = knowledge.report.references_in(call.tokens);
            if let Some(id) = only_type_named(name, &referenced, knowledge) {
                return Used(id);
            }
        }
        Named(name)
    }

    /// Returns the type or trait that rustc takes `name` for, if that is the same one at each place
    /// in the header.
    fn resolve(&self, name: &str) -> Option<ItemId> {
        let knowledge = self.context.knowledge;
        let mut meaning = None;
        for cursor in walk::cursors(self.tokens) {
            if cursor.token().name() != Some(name) {
                continue;
            }
            let id = only_type_named(name, knowledge.report.references(cursor.token()), knowledge)?;
            if meaning.is_some_and(|earlier| earlier != id) {
                return None;
            }
            meaning = Some(id);
        }
        meaning
    }
}

/// Returns the name of the path's last segment, without `r#`.
fn last_name(path: &syn::Path) -> Option<String> {
    Some(path.segments.last()?.ident.unraw().to_string())
}

/// Does the same as [`only_item_named`], but the item must be a type or a trait.
fn only_type_named(name: &str, candidates: &[ItemId], knowledge: &Knowledge) -> Option<ItemId> {
    let id = only_item_named(name, candidates, knowledge)?;
    if !knowledge.declarations.get(id).is_type_or_trait {
        return None;
    }
    Some(id)
}

/// Returns the candidate with this name, unless there is none or there are different ones.
fn only_item_named(name: &str, candidates: &[ItemId], knowledge: &Knowledge) -> Option<ItemId> {
    let mut only_item = None;
    for &id in candidates {
        if knowledge.declarations.get(id).name != name {
            continue;
        }
        if only_item.is_some_and(|earlier| earlier != id) {
            return None;
        }
        only_item = Some(id);
    }
    only_item
}
