//! Finds code that matters although nothing names it: an allocator, or an `impl` inside a function.

use super::expand::Expander;
use crate::bundle::crates::Crates;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::macros;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token, at_statement_start, mentions};
use std::cell::LazyCell;
use std::collections::HashSet;

/// How many macro calls within calls are looked into.
const DEEPEST_CALL: usize = 8;

/// In a macro's body these count anywhere, as it may hand them to another macro.
#[rustfmt::skip]
const EFFECT_WORDS: &[&str] = &[
    "impl", "macro_rules", "global_allocator", "no_mangle", "export_name", "link_section",
    "panic_handler", "global_asm", "macro_export",
];

pub struct Effects<'a> {
    pub expander: Expander<'a>,
    pub macros: &'a MacroGraph,
    /// The macros that may make an `impl`, a macro, or an item for the linker.
    with_effects: HashSet<&'a str>,
}

impl<'a> Effects<'a> {
    pub fn of(crates: &'a Crates, macros: &'a MacroGraph) -> Self {
        let direct = crates.cursors().filter_map(Cursor::definition).filter(|found| {
            let arms = &found.arms.inner;
            mentions(arms, EFFECT_WORDS) || reaches_the_linker(arms)
        });
        let with_effects = macros.leading_to(direct.map(|found| found.name));
        Effects { expander: Expander::new(crates), macros, with_effects }
    }

    /// Whether the macro's own body makes only things that must be named to matter.
    pub fn is_plain_macro(&self, name: &str) -> bool {
        (self.macros.defines(name) || macros::is_std(name)) && !self.with_effects.contains(name)
    }

    /// An `impl` inside a function applies everywhere, whether or not the function is called.
    pub fn may_implement_outer_type(&self, item: &[Token]) -> bool {
        let mut groups =
            walk::top_level_cursors(item, Region::Code).filter(|it| !it.token().inner.is_empty());
        groups.any(|group| self.implements(&group.token().inner, group.inside(), 0))
    }

    fn implements(&self, body: &[Token], region: Region, depth: usize) -> bool {
        // Few bodies hold an `impl`, so few need this.
        let local_types = LazyCell::new(|| {
            let keywords =
                walk::cursors(body).filter(|it| it.token().is_any(&["struct", "enum", "trait"]));
            keywords.filter_map(|it| it.rest.get(1)?.name()).collect::<HashSet<_>>()
        });
        let is_local = |token: &Token| local_types.contains(token.text.as_str());
        walk::cursors_in(body, region).any(|cursor| match cursor.call() {
            Some(call) if self.with_effects.contains(call.name) => {
                let is_understood = cursor.region == Region::Code && depth < DEEPEST_CALL;
                let made = is_understood.then(|| self.expander.expand(call)).flatten();
                made.is_none_or(|made| self.implements(&made.inner, Region::Code, depth + 1))
            }
            _ => impl_header(cursor).is_some_and(|header| !header.iter().any(is_local)),
        })
    }
}

fn impl_header<'a>(cursor: Cursor<'a>) -> Option<&'a [Token]> {
    // A macro may be handed an item after any token. After `->`, `impl` is a type.
    let is_item = cursor.token().is("impl")
        && (at_statement_start(cursor.before)
            || cursor.follows(&["unsafe"])
            || (cursor.region != Region::Code && !cursor.follows(&["-", ">"])));
    is_item.then(|| Some(&cursor.rest[..cursor.rest.iter().position(|token| token.is("{"))?]))?
}

/// Whether an attribute makes the code count for the whole program, as an allocator does.
pub fn reaches_the_linker(item: &[Token]) -> bool {
    #[rustfmt::skip]
    const ATTRIBUTES: &[&str] = &[
        "global_allocator", "no_mangle", "export_name", "link_section", "panic_handler", "used",
        "macro_export", "ctor", "dtor",
    ];
    walk::cursors(item).any(|cursor| match cursor.starts_with(&["#", "["]) {
        true => mentions(&cursor.rest[1].inner, ATTRIBUTES),
        false => cursor.call().is_some_and(|call| call.name == "global_asm"),
    })
}
