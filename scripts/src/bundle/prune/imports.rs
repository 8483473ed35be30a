//! States when each import of a `use` item is kept.
//!
//! A `use` never keeps its target alive by itself. It stays only if kept code needs the name that it
//! gives, and only then does it keep its target.

use super::context::{ItemContext, Knowledge};
use super::facts::Fact::{
    self, Entered, HasKeptItem, Imported, Kept, ModuleKept, Named, NamedAsModule, Open, Used,
};
use super::facts::PieceId;
use super::outline::{Item, ItemId};
use super::plan::Plan;
use super::solver::Solver;
use crate::bundle::syntax::use_tree::{self, Import};
use crate::bundle::syntax::{attributes, is_std_crate, items};
use std::collections::BTreeSet;

/// Says which code can use an import.
#[derive(Clone, Copy, PartialEq)]
enum ImportAudience {
    /// A plain `use` serves its own module and the modules inside it.
    OwnModule,
    /// A `pub use` or a `pub(..) use` also serves other modules.
    OtherModules,
}

pub fn add<'a>(solver: &mut Solver<'a>, item: &Item<'a>, context: ItemContext<'a, '_>) -> Plan<'a> {
    let audience = if items::has_visibility(item.tokens) {
        ImportAudience::OtherModules
    } else {
        ImportAudience::OwnModule
    };
    let from_keyword = attributes::past_visibility(item.tokens);
    let mut pieces = Vec::new();
    for import in use_tree::imports_at(from_keyword) {
        if is_surely_unused(&import, audience, context) {
            // No rule keeps this piece.
            pieces.push(solver.add_empty_piece());
        } else {
            pieces.push(add_import(solver, &import, audience, context));
        }
    }
    let keyword_index = item.tokens.len() - from_keyword.len();
    let tree = use_tree::tree_at(from_keyword).unwrap_or_default();
    Plan::Imports { pieces, head: &item.tokens[..=keyword_index], tree }
}

fn is_surely_unused(import: &Import, audience: ImportAudience, context: ItemContext) -> bool {
    // A refused procedural macro offers nothing but macros. If the program uses one of them, rustc
    // rejects the bundle with this glob or without it.
    if import.is_glob && context.knowledge.names.is_refused_macro_crate(import) {
        return true;
    }
    // We do not trust `unused_imports` for `pub use x::*`. Linking makes macros `pub(crate)`, and
    // rustc calls such a glob unused if it holds nothing else.
    if import.is_glob && audience == ImportAudience::OtherModules {
        return false;
    }
    context.fully_checked_by_rustc
        && import.tokens.last().is_some_and(|last| context.knowledge.report.is_unused(last))
}

fn add_import<'a>(
    solver: &mut Solver<'a>,
    import: &Import<'a>,
    audience: ImportAudience,
    context: ItemContext<'a, '_>,
) -> PieceId {
    let knowledge = context.knowledge;
    let targets = reported_targets(import, knowledge);
    let is_visible = match audience {
        ImportAudience::OwnModule => HasKeptItem(context.module),
        ImportAudience::OtherModules => Open(context.module),
    };
    // Each rule below needs the import to be visible, and its only target to be used if rustc
    // has reported one.
    let mut conditions = vec![is_visible];
    if let Some(target) = only_target(import, &targets, knowledge) {
        conditions.push(Used(target));
    }
    let piece = context.add_piece(solver, &[]);
    let mut keep_if = |extra: &[Fact<'a>]| {
        solver.add_rule(Kept(piece), &[conditions.as_slice(), extra].concat());
    };

    let source = import.source();
    let is_glob_of_module = import.is_glob && knowledge.names.is_library_module(import);
    if is_glob_of_module {
        // Kept(`use module::*`) if ModuleKept(module).
        keep_if(&[ModuleKept(source)]);
    } else if let Some(binding) = import.binding()
        && !knowledge.names.may_be_unknown_trait(import)
    {
        // Kept(`use source as binding`) if Named(binding).
        keep_if(&[Named(binding)]);
    } else {
        // Kept(import) without more conditions, as we cannot tell which code needs it.
        keep_if(&[]);
    }
    if knowledge.names.is_trait(source) {
        // Kept(`use Trait as _`) if Named(Trait), which holds when one of its methods is named.
        keep_if(&[Named(source)]);
    }

    if is_glob_of_module {
        // Entered(segment) if the glob is visible, so that names can find the module's items.
        for &segment in &import.path {
            solver.add_rule(Entered(segment), &[is_visible]);
        }
    }
    keep_targets(solver, piece, import, &targets);
    piece
}

/// Makes a kept import keep what it refers to.
fn keep_targets<'a>(
    solver: &mut Solver<'a>,
    piece: PieceId,
    import: &Import<'a>,
    targets: &BTreeSet<ItemId>,
) {
    // Used(target) if Kept(import).
    for &target in targets {
        solver.add_rule(Used(target), &[Kept(piece)]);
    }
    // Imported(source) if Kept(import).
    solver.add_rule(Imported(import.source()), &[Kept(piece)]);
    if is_std_crate(import.root()) {
        return;
    }
    // Named(segment) and NamedAsModule(segment) if Kept(import).
    for &segment in &import.path {
        solver.add_rule(Named(segment), &[Kept(piece)]);
        solver.add_rule(NamedAsModule(segment), &[Kept(piece)]);
    }
}

/// Returns the numbered items that rustc says the import refers to.
fn reported_targets(import: &Import, knowledge: &Knowledge) -> BTreeSet<ItemId> {
    let mut targets = BTreeSet::new();
    for token in &import.tokens {
        targets.extend(knowledge.report.references(token));
    }
    targets
}

/// Returns the item that the import brings in, if it is certain that it brings in nothing else.
fn only_target(
    import: &Import,
    targets: &BTreeSet<ItemId>,
    knowledge: &Knowledge,
) -> Option<ItemId> {
    if targets.len() != 1 {
        return None;
    }
    // One name can import a function, a module and a macro at once. rustc reports only the function.
    let source = import.source();
    if knowledge.names.is_module_or_crate(source) || knowledge.macros.defines(source) {
        return None;
    }
    let target = *targets.first()?;
    if !import.path.contains(&knowledge.declarations.get(target).name) {
        return None;
    }
    Some(target)
}
