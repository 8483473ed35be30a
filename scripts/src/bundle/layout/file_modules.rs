//! Moves the program's modules that had their own file to after the root file.
//!
//! There they can keep their lines and comments without moving any line of the root file. A module
//! whose position decides which macros are in scope stays, and is printed on one line.

use crate::bundle::crates::Crates;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::ModuleItem;
use crate::bundle::syntax::{FileId, Kind, Token, attributes, intern, macros, mentions, walk};
use std::collections::HashSet;

/// Removes the modules that can move from the program's root, and returns the tokens of each.
pub fn take_out(crates: &mut Crates, sources: &Sources) -> Vec<Vec<Token>> {
    let called_by_macros = macros_called_by_macros(crates);
    let mut modules = Vec::new();
    edit::rewrite(&mut crates.program.inner, |before, rest| {
        let module = FileModule::at(before, rest)?;
        if module.shares_macros() || module.would_see_later_macro(&called_by_macros) {
            return None;
        }
        let mut tokens = module.tokens.to_vec();
        tokens[0].place.trivia = intern(&format!("\n// {}\n", sources.file(module.file).shown));
        modules.push(tokens);
        let note = Token::new(Kind::Raw, intern(&format!("/* mod {} is below */", module.name)));
        Some(Edit::replace(module.tokens.len(), vec![note]))
    });
    modules
}

fn macros_called_by_macros(crates: &Crates) -> HashSet<String> {
    let mut names = HashSet::new();
    for cursor in crates.call_names() {
        if cursor.region.is_template()
            && let Some(call) = cursor.call()
        {
            names.insert(call.name.to_owned());
        }
    }
    names
}

/// A module at the program's root whose body came from another file.
struct FileModule<'a> {
    /// The name as it is spelt in the source.
    name: &'a str,
    file: FileId,
    /// The whole item, with its attributes.
    tokens: &'a [Token],
    body: &'a [Token],
    /// The rest of the root, after the item.
    later_items: &'a [Token],
}

impl<'a> FileModule<'a> {
    fn at(before: &[Token], rest: &'a [Token]) -> Option<Self> {
        if !attributes::starts_item(before, rest) {
            return None;
        }
        let from_keyword = attributes::past_visibility(rest);
        let module = ModuleItem::at(from_keyword)?;
        let body = module.body?;
        let file = body.close.origin?.file;
        if file == FileId::ROOT {
            return None;
        }
        let later_items = &from_keyword[ModuleItem::LEN..];
        let tokens = &rest[..rest.len() - later_items.len()];
        Some(FileModule {
            name: module.name_token.text,
            file,
            tokens,
            body: &body.inner,
            later_items,
        })
    }

    /// Tells whether `#[macro_use]` makes the module's macros visible to the items after it.
    fn shares_macros(&self) -> bool {
        attributes::has_leading(self.tokens, "macro_use")
            || attributes::has_leading(self.body, "macro_use")
    }

    /// Tells whether a name in the module could come to mean a macro that is defined after it.
    fn would_see_later_macro(&self, called_by_macros: &HashSet<String>) -> bool {
        walk::macros_outside_blocks(self.later_items).into_iter().any(|name| {
            mentions(self.body, &[name]) || called_by_macros.contains(name) || macros::is_std(name)
        })
    }
}
