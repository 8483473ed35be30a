//! Caveats, by tokens alone, where rustc's migration lints are blind.
//!
//! They see neither what a macro becomes in another crate, nor code for another platform. And they
//! compare a temporary's drop only with other drops, not with what its statement goes on to do.

use super::{Crossing, Drops, Witnesses};
use crate::bundle::cfg;
use crate::bundle::crates::{Caveat, Crates};
use crate::bundle::graph::{Crate, CrateId, Edition, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::attributes::Attribute;
use crate::bundle::syntax::walk::{self, Spot};
use crate::bundle::syntax::{Kind, Region, Token, control, ends, items, mentions, starts};
use std::collections::HashSet;

pub fn caveats(
    library: CrateId,
    crates: &Crates,
    graph: &Graph,
    macros: &MacroGraph,
    witnesses: Witnesses,
) -> Vec<Caveat> {
    let (owner, crossing) = (&graph[library], Crossing::of(graph, library));
    let called_outside = (crates.iter().filter(|(id, _)| *id != library))
        .flat_map(|(_, body)| walk::spots(&body.inner).filter_map(|spot| Some(spot.call()?.name)))
        .collect();
    let mut search =
        Search { owner, crossing, witnesses, macros, called_outside, found: Vec::new() };
    search.list(&crates.libraries[&library].inner, Region::Code, true, false);
    search.found
}

struct Search<'a> {
    owner: &'a Crate,
    crossing: Crossing,
    witnesses: Witnesses,
    macros: &'a MacroGraph,
    called_outside: HashSet<&'a str>,
    found: Vec<Caveat>,
}

impl Search<'_> {
    fn list(&mut self, tokens: &[Token], region: Region, is_block: bool, is_unseen: bool) {
        let mut unseen_until = if is_unseen { tokens.len() } else { 0 };
        for spot in walk::top_spots(tokens, region) {
            unseen_until = unseen_until.max(spot.before.len() + self.unseen_len(spot));
            let (token, is_unseen) = (spot.token(), spot.before.len() < unseen_until);
            let text = region.is_compiled().then(|| self.difference(spot, is_block, is_unseen));
            self.found.extend(text.flatten().and_then(|text| Caveat::at(token, text)));
            if !token.inner.is_empty() {
                let is_block = control::is_block(spot.before, token, region, spot.inside());
                self.list(&token.inner, spot.inside(), is_block, is_unseen);
            }
        }
    }

    /// How many tokens from here on the lints may not have seen.
    fn unseen_len(&self, spot: Spot) -> usize {
        if let Some(definition) = spot.definition() {
            let mut entries = self.macros.leading_to([definition.name]).into_iter();
            return if entries.any(|name| self.called_outside.contains(name)) { 4 } else { 0 };
        }
        let is_open =
            |it: &Attribute| it.is("cfg") && cfg::evaluate(it.list(), self.owner).is_none();
        match Attribute::at(spot.rest).filter(is_open) {
            // In a `cfg_if!`, it also decides the branches after its own.
            Some(found) if found.is_inner || spot.region == Region::Call => spot.rest.len(),
            Some(_) => items::rough_len(spot.rest),
            None => 0,
        }
    }

    fn difference(
        &self,
        spot: Spot,
        among_statements: bool,
        is_unseen: bool,
    ) -> Option<&'static str> {
        let (crossing, Witnesses { drops, boxed_slice }) = (self.crossing, self.witnesses);
        let (passes_2021, may_show) = (crossing.passes(Edition::E2021), drops > Drops::Hidden);
        if is_unseen && spot.starts(&[".", "into_iter"]) && (passes_2021 || boxed_slice) {
            Some("`.into_iter()` on an array or a boxed slice changes between borrowing and moving")
        } else if is_unseen && may_show && passes_2021 && captures_a_field(spot) {
            Some(
                "this closure may capture a field instead of a variable, and drop it at another time",
            )
        } else if may_show && crossing.rises_to(Edition::E2024) && spot.token().is("{") {
            let has_variable = spot.token().inner.iter().any(|token| token.is("let"));
            // As in `unsafe { p.get().as_ref() }.unwrap()`, which a tree with a destructor is full of.
            let is_routine = spot.follows(&["unsafe"]) && drops < Drops::Show;
            let matters = (is_unseen && has_variable)
                || (!is_routine && statement_goes_on(spot, among_statements));
            (matters && self.borrows_in_tail(spot))
                .then_some("this block may drop its last temporary at another time")
        } else {
            None
        }
    }

    /// In a published macro, only the caller's arguments can have a destructor that shows.
    fn borrows_in_tail(&self, block: Spot) -> bool {
        let calls_count = self.owner.is_local || !block.region.is_template();
        walk::spots(control::split_tail(&block.token().inner).1).any(|spot| match spot.rest {
            [dollar, name, after @ ..] if dollar.is("$") && !name.is_any(&["crate", "("]) => {
                spot.follows(&["&"]) || after.first().is_some_and(|it| it.is_any(&[".", "::", "("]))
            }
            [value, after @ ..] if calls_count && value.is_any(&["(", "{"]) => {
                let mut path =
                    spot.before.iter().rev().skip_while(|it| it.name().is_some() || it.is("::"));
                starts(after, &["."]) || path.next().is_some_and(|it| it.is_any(&["&", "*", "mut"]))
            }
            _ => false,
        })
    }
}

/// Whether more is evaluated after this block, before its statement ends.
fn statement_goes_on(Spot { before, rest, .. }: Spot, among_statements: bool) -> bool {
    let before = &before[..before.len() - usize::from(ends(before, &["unsafe"]))];
    control::is_operand(before, among_statements)
        && rest.get(1).map_or(!among_statements, |next| !next.is(";"))
}

/// Whether a closure starts here whose body uses a field of something other than its parameters.
fn captures_a_field(Spot { before, rest, .. }: Spot) -> bool {
    if !rest[0].is("|") || control::ends_operand(before) || ends(before, &["|"]) {
        return false;
    }
    let Some(end) = rest[1..].iter().position(|token| token.is("|")) else { return false };
    let (parameters, after) = rest.split_at(end + 2);
    let body = after.split(|token| token.is_any(&[",", ";"])).next().unwrap_or(&[]);
    walk::spots(body).any(|spot| {
        let [owner, dot, field, after @ ..] = spot.rest else { return false };
        let is_call = after.first().is_some_and(|next| next.is_any(&["(", "::"]));
        let is_field = dot.is(".") && field.kind != Kind::Punct && !is_call;
        is_field && owner.name().is_some_and(|name| !mentions(parameters, &[name]))
    })
}
