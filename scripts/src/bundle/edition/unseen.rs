//! Caveats, by tokens alone, where rustc's migration lints are blind.
//!
//! They see neither what a macro becomes in another crate, nor code for another platform. And they
//! compare a temporary's drop only with other drops, not with what its statement goes on to do.

use super::crossing::Crossing;
use super::witnesses::{Drops, Witnesses};
use crate::bundle::cfg;
use crate::bundle::crates::Caveat;
use crate::bundle::graph::{Crate, CrateId, Edition, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::attributes::Attribute;
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Kind, Region, Token, control, ends_with, items, mentions, starts_with,
};

pub fn caveats(
    id: CrateId,
    body: &[Token],
    graph: &Graph,
    macros: &MacroGraph,
    witnesses: Witnesses,
) -> Vec<Caveat> {
    let (owner, crossing) = (&graph[id], Crossing::of(graph, id));
    let mut search = Search { id, owner, crossing, witnesses, macros, found: Vec::new() };
    search.list(body, Region::Code, true, false);
    search.found
}

struct Search<'a> {
    id: CrateId,
    owner: &'a Crate,
    crossing: Crossing,
    witnesses: Witnesses,
    macros: &'a MacroGraph,
    found: Vec<Caveat>,
}

const ITERATES: &str =
    "`.into_iter()` on an array or a boxed slice changes between borrowing and moving";
const CAPTURES: &str =
    "this closure may capture a field instead of a variable, and drop it at another time";
const DROPS_TAIL: &str = "this block may drop its last temporary at another time";

impl Search<'_> {
    fn list(&mut self, tokens: &[Token], region: Region, in_block: bool, is_unseen: bool) {
        let mut unseen_until = if is_unseen { tokens.len() } else { 0 };
        for cursor in walk::top_level_cursors(tokens, region) {
            unseen_until = unseen_until.max(cursor.before.len() + self.unseen_len(cursor));
            let (token, is_unseen) = (cursor.token(), cursor.before.len() < unseen_until);
            let text = region.is_compiled().then(|| self.difference(cursor, in_block, is_unseen));
            self.found.extend(text.flatten().and_then(|text| Caveat::at(token, text)));
            if !token.inner.is_empty() {
                let inside = cursor.inside();
                let is_block = control::may_hold_statements(cursor.before, token, region, inside);
                self.list(&token.inner, inside, is_block, is_unseen);
            }
        }
    }

    /// How many tokens from here on the lints may not have seen.
    fn unseen_len(&self, cursor: Cursor) -> usize {
        if let Some(definition) = cursor.definition() {
            let is_called_outside =
                self.macros.call_sites(definition.name).any(|it| it.owner != self.id);
            return if is_called_outside { Definition::LEN } else { 0 };
        }
        let is_open =
            |it: &Attribute| it.is("cfg") && cfg::evaluate(it.list(), self.owner).is_none();
        match Attribute::at(cursor.rest).filter(is_open) {
            // In a `cfg_if!`, it also decides the branches after its own.
            Some(found) if found.is_inner || cursor.region == Region::Call => cursor.rest.len(),
            Some(_) => items::rough_len(cursor.rest),
            None => 0,
        }
    }

    fn difference(&self, cursor: Cursor, in_block: bool, is_unseen: bool) -> Option<&'static str> {
        let may_show = self.witnesses.drops > Drops::Hidden;
        let passes_2021 = self.crossing.crosses(Edition::E2021);
        match cursor.token().text.as_str() {
            "into_iter" if is_unseen && cursor.follows(&["."]) => {
                (passes_2021 || self.witnesses.boxed_slice).then_some(ITERATES)
            }
            "|" if is_unseen && may_show && passes_2021 => {
                captures_a_field(cursor).then_some(CAPTURES)
            }
            "{" if may_show && self.crossing.gains(Edition::E2024) => {
                let has_variable = cursor.token().inner.iter().any(|token| token.is("let"));
                let has_more_to_do = (is_unseen && has_variable) || self.goes_on(cursor, in_block);
                (has_more_to_do && self.borrows_in_tail(cursor)).then_some(DROPS_TAIL)
            }
            _ => None,
        }
    }

    /// Whether more is evaluated after this block, before its statement ends.
    fn goes_on(&self, block: Cursor, in_block: bool) -> bool {
        let is_unsafe = block.follows(&["unsafe"]);
        // A tree that frees its nodes is full of `unsafe { p.get().as_ref() }.unwrap()`.
        (!is_unsafe || self.witnesses.drops == Drops::Show)
            && control::is_operand(
                &block.before[..block.before.len() - usize::from(is_unsafe)],
                in_block,
            )
            && block.rest.get(1).map_or(!in_block, |next| !next.is(";"))
    }

    /// In a published macro, only the caller's arguments can have a destructor that shows.
    fn borrows_in_tail(&self, block: Cursor) -> bool {
        let calls_count = self.owner.is_local || !block.region.is_template();
        walk::cursors(control::split_tail(&block.token().inner).1).any(|cursor| match cursor.rest {
            [dollar, name, after @ ..] if dollar.is("$") && !name.is_any(&["crate", "("]) => {
                cursor.follows(&["&"])
                    || after.first().is_some_and(|it| it.is_any(&[".", "::", "("]))
            }
            [value, after @ ..] if calls_count && value.is_any(&["(", "{"]) => {
                let mut path =
                    cursor.before.iter().rev().skip_while(|it| it.name().is_some() || it.is("::"));
                starts_with(after, &["."])
                    || path.next().is_some_and(|it| it.is_any(&["&", "*", "mut"]))
            }
            _ => false,
        })
    }
}

/// Whether this `|` starts a closure whose body uses a field of something other than its parameters.
fn captures_a_field(Cursor { before, rest, .. }: Cursor) -> bool {
    if control::ends_operand(before) || ends_with(before, &["|"]) {
        return false;
    }
    let Some(end) = rest[1..].iter().position(|token| token.is("|")) else { return false };
    let (parameters, after) = rest.split_at(end + 2);
    let body = after.split(|token| token.is_any(&[",", ";"])).next().unwrap_or(&[]);
    walk::cursors(body).any(|cursor| {
        let [owner, dot, field, after @ ..] = cursor.rest else { return false };
        let is_call = after.first().is_some_and(|next| next.is_any(&["(", "::"]));
        let is_field = dot.is(".") && field.kind != Kind::Punct && !is_call;
        is_field && owner.name().is_some_and(|name| !mentions(parameters, &[name]))
    })
}
