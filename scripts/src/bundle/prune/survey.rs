//! Collects the macro definitions and the imports of all crates, in one walk over their tokens.

use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::macros::Definition;
use crate::bundle::syntax::use_tree::Import;
use crate::bundle::syntax::walk::{self, Cursor};
use crate::bundle::syntax::{Region, Token};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Survey<'a> {
    /// These `macro_rules!` stand outside any other macro's definition.
    pub outer_macros: Vec<Definition<'a>>,
    /// These `macro_rules!` stand inside another macro's definition.
    pub nested_macros: Vec<Definition<'a>>,
    /// These are each crate's imports, also those in functions and macros.
    pub imports: BTreeMap<CrateId, Vec<Import<'a>>>,
    /// These names follow a `type` in a library's macro or macro call, so they may become aliases.
    pub aliases_in_macros: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn of(crates: &'a Crates) -> Self {
        let mut survey = Survey::default();
        for (id, body) in crates.iter() {
            survey.add_crate(id, body);
        }
        survey
    }

    fn add_crate(&mut self, id: CrateId, body: &'a Token) {
        let mut imports = Vec::new();
        for cursor in walk::cursors_at(&body.inner, &["use", "macro_rules", "type"]) {
            match cursor.token().text {
                "use" => imports.extend(cursor.imports()),
                "macro_rules" => self.add_macro(cursor),
                "type" if id != CrateId::PROGRAM && cursor.region != Region::Code => {
                    self.aliases_in_macros.extend(cursor.after().first().and_then(Token::name));
                }
                _ => {}
            }
        }
        self.imports.insert(id, imports);
    }

    fn add_macro(&mut self, cursor: Cursor<'a>) {
        let Some(definition) = cursor.definition() else { return };
        if cursor.region.is_outside_definitions() {
            self.outer_macros.push(definition);
        } else {
            self.nested_macros.push(definition);
        }
    }
}
