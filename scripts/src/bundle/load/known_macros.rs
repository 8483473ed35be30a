//! Remembers the macros that change how other code must be loaded.
//!
//! A call may be read before the macro's definition, which can be in another file or crate. So the
//! first round of loading knows no macro, and each further round knows those of the rounds before.

use super::builtins::Builtin;
use super::declaring_macros::DeclaringMacros;
use crate::bundle::crates::Crates;
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::sources::Sources;

#[derive(Default)]
pub struct KnownMacros {
    /// Some crate has a macro of its own with the name of each of these.
    redefined_builtins: Vec<Builtin>,
    declaring: DeclaringMacros,
}

impl KnownMacros {
    /// Returns whether `crates` hold such a macro that was not known while they were loaded.
    pub fn learn(&mut self, crates: &Crates, macros: &MacroGraph, sources: &Sources) -> bool {
        let mut has_learned = self.declaring.learn(crates, macros, sources);
        for (name, builtin) in Builtin::BY_NAME {
            if macros.defines(name) && !self.is_redefined(builtin) {
                self.redefined_builtins.push(builtin);
                has_learned = true;
            }
        }
        has_learned
    }

    /// Tells whether the builtin's bare name, such as `line`, may mean some crate's own macro.
    pub fn is_redefined(&self, builtin: Builtin) -> bool {
        self.redefined_builtins.contains(&builtin)
    }

    pub fn declaring(&self) -> &DeclaringMacros {
        &self.declaring
    }
}
