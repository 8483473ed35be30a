//! Finds, by tokens alone, the differences between editions that rustc's migration lints miss.
//!
//! The lints do not see *unlinted* code: a macro that another crate calls, and code for another
//! platform. They also miss a block in the middle of an expression, whose last temporary lives
//! while the rest of that expression runs, unless the edition is 2024.
//!
//! | Caveat for | In | If the user's own [destructors](OwnDestructors) are |
//! |---|---|---|
//! | `.into_iter()` | Unlinted code of any library | Whatever they are |
//! | A closure | Unlinted code of the user's libraries | `WithEffects` |
//! | `{ let ..; make().peek() }` | Unlinted code of the user's libraries | `WithEffects` |
//! | `f({ make().peek() })` | The user's libraries | Not `None`, or whatever they are if the library is the newer one |

use super::crossing::Crossing;
use super::destructors::OwnDestructors;
use crate::bundle::cfg;
use crate::bundle::crates::Caveat;
use crate::bundle::graph::{Crate, CrateId, Edition, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::attributes::Attribute;
use crate::bundle::syntax::control::ListContent;
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, arguments, control, rough_len, shapes};

const INTO_ITER: &str =
    "`.into_iter()` on an array or a boxed slice changes between borrowing and moving";
const CLOSURE: &str =
    "this closure may capture a field instead of a variable, and drop it at another time";
const BLOCK: &str = "this block may drop its last temporary at another time";

/// This holds what is known about the whole bundle.
pub struct BundleTraits<'a> {
    pub macros: &'a MacroGraph,
    pub destructors: OwnDestructors,
    pub may_have_boxed_slices: bool,
}

pub fn caveats(id: CrateId, body: &[Token], graph: &Graph, bundle: &BundleTraits) -> Vec<Caveat> {
    let crossing = Crossing::of(graph, id);
    let mut search =
        BlindSpotSearch { id, owner: &graph[id], crossing, bundle, caveats: Vec::new() };
    let crate_root =
        ListTraits { region: Region::Code, content: ListContent::Statements, is_unlinted: false };
    search.search_list(body, crate_root);
    search.caveats
}

/// This describes the list of tokens between one pair of brackets.
#[derive(Clone, Copy)]
struct ListTraits {
    region: Region,
    content: ListContent,
    is_unlinted: bool,
}

struct BlindSpotSearch<'a> {
    id: CrateId,
    owner: &'a Crate,
    crossing: Crossing,
    bundle: &'a BundleTraits<'a>,
    caveats: Vec<Caveat>,
}

impl BlindSpotSearch<'_> {
    fn search_list(&mut self, tokens: &[Token], list: ListTraits) {
        let mut unlinted_end = 0;
        for cursor in walk::top_level_cursors(tokens, list.region) {
            let token = cursor.token();
            let index = cursor.before.len();
            unlinted_end = unlinted_end.max(index + self.unlinted_len(cursor));
            let is_unlinted = list.is_unlinted || index < unlinted_end;

            if list.region.is_compiled() {
                if is_unlinted && let Some(text) = self.difference_in_unlinted_code(cursor) {
                    self.caveats.extend(Caveat::at(token, text));
                } else if token.is_block() && self.differs_as_operand(cursor, list) {
                    self.caveats.extend(Caveat::at(token, BLOCK));
                }
            }
            if !token.inner.is_empty() {
                let region = cursor.inside();
                let content = control::content_of(cursor.before, token, list.region, region);
                self.search_list(&token.inner, ListTraits { region, content, is_unlinted });
            }
        }
    }

    /// Returns how many tokens, from the cursor on, the lints may not have seen.
    fn unlinted_len(&self, cursor: Cursor) -> usize {
        if let Some(definition) = cursor.definition() {
            let mut calls = self.bundle.macros.call_sites(definition.name);
            return if calls.any(|call| call.owner != self.id) { Definition::LEN } else { 0 };
        }
        let Some(attribute) = Attribute::at(cursor.rest) else { return 0 };
        if !attribute.is("cfg") || cfg::evaluate(attribute.list(), self.owner).is_some() {
            return 0;
        }
        // In a `cfg_if!`, a `cfg` also decides the branches after its own.
        if attribute.is_inner || cursor.region == Region::Call {
            cursor.rest.len()
        } else {
            rough_len(cursor.rest)
        }
    }

    fn difference_in_unlinted_code(&self, cursor: Cursor) -> Option<&'static str> {
        let token = cursor.token();
        let crosses_2021 = self.crossing.crosses(Edition::E2021);
        let is_into_iter = token.is("into_iter") && cursor.follows(&["."]);
        if is_into_iter && (crosses_2021 || self.bundle.may_have_boxed_slices) {
            return Some(INTO_ITER);
        }
        if !self.owner.is_local || self.bundle.destructors != OwnDestructors::WithEffects {
            return None;
        }
        let starts_closure = token.is("|") && !control::ends_operand(cursor.before);
        if starts_closure && crosses_2021 {
            return Some(CLOSURE);
        }
        let has_variables = token.is_block() && shapes::position_of(&token.inner, "let").is_some();
        if has_variables && self.crossing.crosses(Edition::E2024) && tail_borrows_temporary(token) {
            return Some(BLOCK);
        }
        None
    }

    /// Tells whether the block at the cursor ends before its statement does, and leaves a temporary.
    fn differs_as_operand(&self, block: Cursor, list: ListTraits) -> bool {
        // On an older edition the temporary lives longer, and then even a `RefCell` can tell.
        let can_show =
            self.crossing.loses(Edition::E2024) || self.bundle.destructors != OwnDestructors::None;
        if !self.owner.is_local || !can_show || !self.crossing.crosses(Edition::E2024) {
            return false;
        }
        // A tree of raw pointers has `unsafe { node.get().as_ref() }.unwrap()` on every other line.
        if block.follows(&["unsafe"]) {
            return false;
        }
        let ends_statement = block.next_is(";")
            || (block.after().is_empty() && list.content == ListContent::Statements);
        control::is_operand(block.before, list.content)
            && !ends_statement
            && tail_borrows_temporary(block.token())
    }
}

/// Tells whether the block's last expression calls a method of a new value, as in `make().peek()`,
/// or takes a reference to one, as in `&make()`. A macro's variable may stand for a new value.
fn tail_borrows_temporary(block: &Token) -> bool {
    let (_statements, tail) = control::split_tail(&block.inner);
    walk::cursors(tail).any(|cursor| {
        if cursor.token().is("&") {
            let operand = arguments(cursor.after()).next().unwrap_or_default();
            return walk::top_level_cursors(operand, cursor.region).any(ends_new_value);
        }
        ends_new_value(cursor) && cursor.next_is(".")
    })
}

/// Tells whether the cursor is at the brackets of a call or a struct literal, or at a macro's variable.
fn ends_new_value(cursor: Cursor) -> bool {
    let token = cursor.token();
    let is_macro_variable = shapes::ends_with_dollar(cursor.before) && !token.is("crate");
    token.is_parenthesized() || token.is_block() || is_macro_variable
}
