//! Remembers the macros that change how other code must be loaded.
//!
//! A call may be read before the macro's definition, which can be in another file or crate. So the
//! first round of loading knows no macro, and each further round knows those of the rounds before.

use super::builtins::Builtin;
use super::crate_names;
use super::declaring_macros::DeclaringMacros;
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::macro_graph::MacroGraph;
use std::collections::HashSet;

#[derive(Default)]
pub struct KnownMacros {
    /// Some crate has a macro of its own with the name of each of these.
    redefined_builtins: Vec<Builtin>,
    declaring: DeclaringMacros,
    /// These dependencies are named only in the arguments of a macro.
    crates_in_arguments: HashSet<String>,
}

impl KnownMacros {
    /// Returns whether `crates` hold such a macro that was not known while they were loaded.
    pub fn learn(&mut self, crates: &Crates, macros: &MacroGraph, graph: &Graph) -> bool {
        let mut has_learned = self.declaring.learn(crates, macros);
        for (name, builtin) in Builtin::BY_NAME {
            if macros.defines(name) && !self.is_redefined(builtin) {
                self.redefined_builtins.push(builtin);
                has_learned = true;
            }
        }
        for name in crate_names::passed_to_macros(crates, macros, graph) {
            has_learned |= self.crates_in_arguments.insert(name);
        }
        has_learned
    }

    /// Tells whether the builtin's bare name, such as `line`, may mean some crate's own macro.
    pub fn is_redefined(&self, builtin: Builtin) -> bool {
        self.redefined_builtins.contains(&builtin)
    }

    pub fn crates_in_arguments(&self) -> &HashSet<String> {
        &self.crates_in_arguments
    }

    pub fn declaring(&self) -> &DeclaringMacros {
        &self.declaring
    }
}
