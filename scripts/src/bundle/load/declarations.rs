//! Expands the macros that declare modules or import crates, as in `$(pub mod $name;)*` and
//! `pub use $name::*;`. Until then nothing shows which files and dependencies a crate needs.

use super::Loader;
use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{Call, Definition};
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{
    Kind, Origin, Region, Token, any_token, attributes, expand, items, matcher, mentions,
    parse_code, refusal_item,
};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// The definitions under each name that some declaring macro has.
#[derive(Default)]
pub struct Declaring(BTreeMap<String, Vec<Namesake>>);

struct Namesake {
    position: Position,
    is_exported: bool,
    arms: Token,
}

/// Unlike an [`Origin`], it stays the same when everything is read again.
#[derive(PartialEq)]
struct Position {
    owner: CrateId,
    file: PathBuf,
    line: u32,
    column: u32,
}

impl Position {
    fn of(token: &Token, owner: CrateId, sources: &Sources) -> Option<Self> {
        let Origin { file, line, column } = token.place.origin?;
        Some(Position { owner, file: sources.file(file).path.clone(), line, column })
    }
}

impl Declaring {
    /// Returns whether `crates` call one that was not known when they were loaded.
    pub fn learn(&mut self, crates: &Crates, macros: &MacroGraph, sources: &Sources) -> bool {
        let (mut defined, mut called) = (Vec::new(), HashSet::new());
        for (owner, body) in crates.iter() {
            for cursor in walk::cursors(&body.inner).filter(|cursor| cursor.region == Region::Code)
            {
                defined.extend(cursor.definition().map(|found| (found, owner, cursor.before)));
                called.extend(cursor.call().map(|call| call.name));
            }
        }
        let declaring = defined.iter().filter(|(found, ..)| declares(*found));
        let mut wanted = macros.leading_to(declaring.map(|(found, ..)| found.name));
        wanted.retain(|name| called.contains(name));
        // The calls of a known name are gone, though a new namesake may show that they were misread.
        defined
            .retain(|(found, ..)| wanted.contains(found.name) || self.0.contains_key(found.name));
        let mut has_learnt = false;
        for (Definition { name, arms }, owner, before) in defined {
            let Some(position) = Position::of(arms, owner, sources) else { continue };
            let namesakes = self.0.entry(name.to_owned()).or_default();
            if namesakes.iter().all(|known| known.position != position) {
                let is_exported = attributes::has_preceding(before, "macro_export");
                namesakes.push(Namesake { position, is_exported, arms: arms.clone() });
                has_learnt = true;
            }
        }
        has_learnt
    }
}

/// Whether a template has `mod ..;`, or an import that starts with one of its arguments.
fn declares(definition: Definition) -> bool {
    const IMPORTS: [&[&str]; 3] = [&["use"], &["use", "::"], &["extern", "crate"]];
    definition.cursors().any(|cursor| {
        let is_argument = cursor.starts_with(&["$"]) && !cursor.starts_with(&["$", "crate"]);
        let is_imported = is_argument && IMPORTS.iter().any(|lead| cursor.follows(lead));
        (is_imported && cursor.region.is_compiled()) || module_declaration_len(cursor).is_some()
    })
}

/// The length of `mod name;` or `mod $name;`.
fn module_declaration_len(cursor: Cursor) -> Option<usize> {
    let len = 3 + usize::from(cursor.starts_with(&["mod", "$"]));
    let is_one = cursor.token().is("mod") && cursor.rest.get(len - 1)?.is(";");
    (is_one && cursor.region.is_compiled()).then_some(len)
}

impl Loader<'_> {
    /// Returns whether it expanded any call among `items`.
    pub(super) fn expand_declarations(&self, items: &mut Vec<Token>) -> bool {
        let mut found = false;
        edit::rewrite(items, |before, rest| {
            if !attributes::starts_item(before, rest) {
                return None;
            }
            let start = attributes::leading_len(rest);
            let call = Call::with_path(&rest[start..])?;
            let expanded = self.expansion(self.only_meaning(call)?, call)?;
            let conditions = attributes::conditions(attributes::leading(rest));
            let entries = items::split(&expanded).into_iter();
            found = true;
            let each_with_conditions = entries.flat_map(|it| [&conditions, it.tokens].concat());
            Some(Edit::replace(start + call.statement_len(), each_with_conditions.collect()))
        });
        found
    }

    fn only_meaning(&self, call: Call) -> Option<&Namesake> {
        let namesakes = self.context.declaring.0.get(call.name)?;
        let at = Position::of(call.token, self.id, self.sources)?;
        let below = self.context.graph.closure(self.id);
        let is_above = |Namesake { position, .. }: &Namesake| {
            call.path.is_empty() && position.file == at.file && position.line <= at.line
        };
        let has_one_above = namesakes.iter().any(is_above);
        let mut visible = namesakes.iter().filter(|it| match it.position.owner {
            _ if has_one_above => is_above(it),
            owner => owner == self.id || (it.is_exported && below.contains(&owner)),
        });
        visible.next().filter(|_| visible.next().is_none())
    }

    fn expansion(
        &self,
        Namesake { position, arms, .. }: &Namesake,
        call: Call,
    ) -> Option<Vec<Token>> {
        // A function's body has hygiene and an edition, which plain tokens would lose.
        let has_bodies = mentions(&arms.inner, &["fn", "let", "|"]);
        let is_shared = |word: &Token| may_bind(Definition { name: call.name, arms }, word);
        let crosses_editions = self.context.graph[position.owner].edition != self.owner.edition;
        if (has_bodies && (crosses_editions || any_token(call.arguments, &is_shared)))
            || (position.owner != self.id && mentions(&arms.inner, &["crate"]))
        {
            return None;
        }
        let mut expanded = expand::once(&arms.inner, call.arguments, &mut Default::default())?;
        matcher::bracket_expressions(&mut expanded);
        let mut expanded = matcher::flatten(expanded);
        place_at(&mut expanded, call.token.place.origin);
        Some(expanded)
    }
}

/// Whether the macro's own text may use `word` as a variable or a label.
fn may_bind(definition: Definition, word: &Token) -> bool {
    let is_word = |cursor: Cursor| cursor.token().is(&word.text) && !cursor.follows(&["$"]);
    (word.name().is_some() || word.kind == Kind::Lifetime)
        && definition.cursors().any(|cursor| cursor.region.is_compiled() && is_word(cursor))
}

/// Puts the macro's own tokens on the line of its call.
fn place_at(tokens: &mut [Token], origin: Option<Origin>) {
    for token in tokens {
        let is_spaced = token.kind != Kind::Punct || !token.place.trivia.is_empty();
        token.place.trivia = if is_spaced { " " } else { "" }.to_owned();
        token.close.trivia.clear();
        token.place.origin = token.place.origin.or(origin);
        token.close.origin = token.close.origin.or(origin);
        place_at(&mut token.inner, origin);
    }
}

/// Sees to the declaring macros themselves, once their calls have been expanded.
pub fn settle(crates: &mut Crates, macros: &MacroGraph) {
    for (id, body) in crates.iter_mut() {
        edit::rewrite_deep(&mut body.inner, Region::Code, &mut |cursor| {
            let name = cursor.definition().filter(|&found| declares(found))?.name;
            let mut definition = cursor.rest[..Definition::LEN].to_vec();
            if macros.call_sites(name).next().is_some() {
                refuse_modules(&mut definition[3].inner);
            } else if id == CrateId::PROGRAM {
                definition[0].place.trivia = " ".to_owned();
                definition.splice(..0, parse_code("#[allow(unused_macros)]"));
            }
            Some(Edit::replace(Definition::LEN, definition))
        });
    }
}

/// A call that could not be expanded would make rustc look for a file beside the bundle.
fn refuse_modules(arms: &mut Vec<Token>) {
    edit::rewrite_deep(arms, Region::Arms { exported: false }, &mut |cursor| {
        let len = module_declaration_len(cursor)?;
        let cause = "this macro is too involved to tell which module it declares; if it is yours, write `mod` out";
        Some(Edit::replace(
            len,
            [&cursor.rest[..len - 1], &[Token::group("{", refusal_item(cause))]].concat(),
        ))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macro_declares_if_it_may_need_a_file_or_a_dependency() {
        let declares =
            |arms| declares(Definition { name: "m", arms: &Token::group("{", parse_code(arms)) });
        assert!(declares("($($name:ident)*) => { $(pub mod $name;)* }"));
        assert!(declares("($from:ident) => { pub use $from::*; }"));
        assert!(!declares("($name:ident) => { mod $name { use $crate::Thing; } }"));
    }
}
