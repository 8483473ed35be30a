//! States when each kind of item is kept. In doubt, a rule keeps the item.
//!
//! # Example
//!
//! ```text
//! // The program                       // The library `geo`
//! fn main() {                          pub mod shapes {
//!     geo::shapes::Square(2).area();       pub struct Square(pub u32);
//!     "ab".len();                          impl Square {
//! }                                            pub fn area(&self) -> u32 { self.0 * self.0 }
//!                                              pub fn len(&self) -> u32 { self.0 }
//!                                          }
//!                                          pub struct Circle;
//!                                      }
//! ```
//!
//! Each item becomes a *piece*, with rules that say when it is kept. These are the main ones:
//!
//! ```text
//! Open(geo)     if Entered("geo")
//! Open(shapes)  if Open(geo)    and Entered("shapes")
//! Kept(Square)  if Open(shapes) and Named("Square")
//! Kept(Circle)  if Open(shapes) and Named("Circle")
//! Kept(area)    if Open(shapes) and Named("Square") and NamedAsMember("area")
//! Kept(len)     if Open(shapes) and Named("Square") and NamedAsMember("len")
//! ```
//!
//! The program is always kept. The names in kept code become facts, here
//! `Entered("geo")`, `Entered("shapes")`, `Named("Square")`, `NamedAsMember("area")` and
//! `NamedAsMember("len")`. So `Square`, `area` and `len` are kept, and their names become facts in
//! turn. Nothing gives `Named("Circle")`, so `Circle` goes.
//!
//! `len` stayed only because `str` has a method of that name. In the second run, rustc reports which
//! item each name means, and the rule for `len` is `Kept(len) if Used(len)`. Now `len` goes too.
//!
//! `facts.rs` explains each kind of fact. Each rule stands as a comment above its code.

use super::context::{self, EnclosingCall, ItemContext, Knowledge};
use super::facts::Fact::{
    Entered, FunctionDefined, FunctionDefinedByMacro, HasKeptItem, Kept, ModuleKept, Named,
    NamedAsMember, NamedAsModule, Open, Used,
};
use super::facts::PieceId;
use super::names::NameSet;
use super::outline::{Item, LibraryOutline};
use super::plan::{LibraryPlan, Plan};
use super::solver::Solver;
use super::usage::DraftReport;
use super::{implementations, imports, macro_definitions};
use crate::bundle::syntax::{ItemKind, Region, Token, attributes};

/// Adds the facts from which all others follow.
pub fn add_program<'a>(solver: &mut Solver<'a>, program: &'a Token, report: &DraftReport) {
    // Kept(program) always.
    let piece = solver.add_piece(&program.inner, Region::Code);
    solver.add_fact(Kept(piece));
    // Used(item) always, if we cannot tell which code uses it.
    for &item in report.used_from_unknown_places() {
        solver.add_fact(Used(item));
    }
    // NamedAsMember("write_fmt") if Named("write") or Named("writeln"). It is the only method that
    // the standard macros call without naming its trait.
    solver.add_rule(NamedAsMember("write_fmt"), &[Named("write")]);
    solver.add_rule(NamedAsMember("write_fmt"), &[Named("writeln")]);
}

/// Adds the rules of a library, which other crates know by `crate_names`.
pub fn add_library<'a>(
    solver: &mut Solver<'a>,
    library: &LibraryOutline<'a>,
    crate_names: &[&'a str],
    knowledge: &Knowledge<'a>,
) -> LibraryPlan<'a> {
    let root = solver.add_empty_piece();
    for &name in crate_names {
        // Kept(crate) if Entered(name), and Entered(name) if Kept(crate).
        solver.add_rule(Kept(root), &[Entered(name)]);
        solver.add_rule(Entered(name), &[Kept(root)]);
    }
    let context = ItemContext {
        knowledge,
        crate_root: root,
        module: root,
        module_types: &NameSet::default(),
        fully_checked_by_rustc: library.fully_checked_by_rustc,
        macro_call: None,
    };
    LibraryPlan { root, items: add_module_content(solver, &library.items, context) }
}

/// Adds the `items` of the module that is `context.module`.
fn add_module_content<'a>(
    solver: &mut Solver<'a>,
    items: &[Item<'a>],
    context: ItemContext<'a, '_>,
) -> Vec<Plan<'a>> {
    // Kept(module) if HasKeptItem(module).
    solver.add_rule(Kept(context.module), &[HasKeptItem(context.module)]);
    // Open(module) if Kept(module).
    solver.add_rule(Open(context.module), &[Kept(context.module)]);

    let mut module_types = NameSet::default();
    collect_unconditional_types(items, &mut module_types);
    let context = ItemContext { module_types: &module_types, ..context };
    let mut plans = Vec::new();
    for item in items {
        plans.push(add_item(solver, item, context));
    }
    plans
}

/// Collects the names of the types and traits among `items` that no `#[cfg]` can remove.
fn collect_unconditional_types<'a>(items: &[Item<'a>], types: &mut NameSet<'a>) {
    for item in items {
        if attributes::has_leading(item.tokens, "cfg") {
            continue;
        }
        if item.is_type_or_trait() {
            types.extend(item.name);
        }
        if let Some(expansion) = &item.expansion {
            collect_unconditional_types(expansion, types);
        }
    }
}

fn add_item<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    if let Some(header) = &item.impl_header {
        return implementations::add(solver, item, header, context);
    }
    match (&item.kind, item.name) {
        (ItemKind::Use, _) => imports::add(solver, item, context),
        (ItemKind::Module, Some(name)) => add_module(solver, item, name, context),
        (ItemKind::Trait, Some(name)) => add_trait(solver, item, name, context),
        (ItemKind::MacroDefinition, Some(name)) => {
            macro_definitions::add(solver, item, name, context)
        }
        (ItemKind::MacroCall, _) => Plan::whole(add_macro_call(solver, item, context), item),
        _ => Plan::whole(add_simple_item(solver, item, context), item),
    }
}

/// Adds an item without parts, such as a function or a struct.
fn add_simple_item<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    context: ItemContext<'a, '_>,
) -> PieceId {
    let conditions = match (&item.kind, item.name) {
        // Kept(item) if Open(crate), because we cannot tell what the item is.
        (ItemKind::Unknown | ItemKind::Impl, _) => vec![Open(context.crate_root)],
        // Kept(`const _`) if HasKeptItem(module).
        (ItemKind::Constant, Some("_")) => vec![HasKeptItem(context.module)],
        // Kept(item) if Open(module) and Named(name).
        (_, Some(name)) => vec![Open(context.module), Named(name)],
        // Kept(item) if Open(module). An `extern` block, for example, has no name of its own.
        (_, None) => vec![Open(context.module)],
    };
    context.add_whole_item(solver, item, &conditions)
}

fn add_module<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    name: &'a str,
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    // Every way into a module leads through its parent, even the way of a re-export.
    let parent_is_open = Open(context.module);
    let piece = context.add_piece(solver, &[]);
    // Kept(module) if Open(parent) and NamedAsModule(name).
    solver.add_rule(Kept(piece), &[parent_is_open, NamedAsModule(name)]);
    // Open(module) if Open(parent) and Entered(name).
    solver.add_rule(Open(piece), &[parent_is_open, Entered(name)]);
    // ModuleKept(name) if Kept(module).
    solver.add_rule(ModuleKept(name), &[Kept(piece)]);

    let inside = ItemContext { module: piece, ..context };
    Plan::block(piece, item, add_module_content(solver, &item.children, inside))
}

fn add_macro_call<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    context: ItemContext<'a, '_>,
) -> PieceId {
    let Some(expansion) = &item.expansion else {
        return add_unexpanded_call(solver, item, context);
    };
    // Kept(call) if any item of its expansion is kept. `ItemContext::add_piece` adds those rules.
    let piece = context.add_piece(solver, item.tokens);
    context.keep_for_effects(solver, piece, item);
    let macro_call = Some(EnclosingCall { piece, tokens: item.tokens });
    for expanded_item in expansion {
        add_item(solver, expanded_item, ItemContext { macro_call, ..context });
    }
    piece
}

/// Adds a macro call whose expansion we do not know.
fn add_unexpanded_call<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    context: ItemContext<'a, '_>,
) -> PieceId {
    if let Some(call) = item.macro_call()
        && context.knowledge.effects.is_macro_without_effects(call.name)
    {
        // Kept(call) if Open(module).
        context.add_whole_item(solver, item, &[Open(context.module)])
    } else {
        // Kept(call) if Open(crate), because the call may expand to an `impl`.
        context.add_whole_item(solver, item, &[Open(context.crate_root)])
    }
}

fn add_trait<'a>(
    solver: &mut Solver<'a>,
    item: &Item<'a>,
    name: &'a str,
    context: ItemContext<'a, '_>,
) -> Plan<'a> {
    // Kept(trait) if Open(module) and Named(name).
    let piece = context.add_piece(solver, item.header());
    context::keep_if_used(solver, piece, item, &[Open(context.module), Named(name)]);

    let mut parts = Vec::new();
    for member in &item.children {
        match member.name {
            // Named(trait) if NamedAsMember(member), as a method's call need not name its trait.
            Some(member_name) => solver.add_rule(Named(name), &[NamedAsMember(member_name)]),
            // Named(trait) always, as this member is a macro call that may define any method.
            None => solver.add_fact(Named(name)),
        }
        parts.push(Plan::whole(add_trait_member(solver, member, piece, context), member));
    }
    Plan::block(piece, item, parts)
}

fn add_trait_member<'a>(
    solver: &mut Solver<'a>,
    member: &Item<'a>,
    trait_piece: PieceId,
    context: ItemContext<'a, '_>,
) -> PieceId {
    let trait_is_kept = Kept(trait_piece);
    // A method that nobody calls must stay if it is implemented in code that we cannot prune.
    if let Some(id) = member.id
        && let Some(name) = member.name
    {
        // Used(method) if Kept(trait) and FunctionDefined(name).
        solver.add_rule(Used(id), &[trait_is_kept, FunctionDefined(name)]);
        // Used(method) if Kept(trait) and FunctionDefinedByMacro and NamedAsMember(name).
        solver.add_rule(Used(id), &[trait_is_kept, FunctionDefinedByMacro, NamedAsMember(name)]);
    }
    let conditions = match (&member.kind, member.name) {
        // Kept(method with a body) if Kept(trait) and NamedAsMember(name).
        (ItemKind::Function, Some(name)) => vec![trait_is_kept, NamedAsMember(name)],
        // Kept(any other member) if Kept(trait).
        _ => vec![trait_is_kept],
    };
    context.add_member(solver, member, trait_piece, &conditions)
}
