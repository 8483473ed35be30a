//! Records which macros of a bundle call which, and where ordinary code calls them.

use super::crate_id::CrateId;
use super::crates::Crates;
use super::syntax::macros::Definition;
use super::syntax::walk::{self, Cursor};
use super::syntax::{FileId, Origin, Region, at_bare_name, shapes};
use rustc_hash::FxHashMap;
use std::collections::HashSet;

/// The graph knows macros by name alone. Two with one name count as one, so it may hold a call that
/// does not happen, but it misses none.
#[derive(Default)]
pub struct MacroGraph {
    /// For each name, the macros that call it and the aliases that import it.
    users: FxHashMap<String, Vec<String>>,
    /// For each macro and each alias of one, the files that define it. An alias has no file.
    defining_files: FxHashMap<String, Vec<FileId>>,
    /// For each name, its calls that are in no `macro_rules!`.
    call_sites: FxHashMap<String, Vec<CallSite>>,
    /// This is true if some macro calls one whose name it is given, as in `$name!(..)`. Then a
    /// macro's name counts as a call wherever it is passed to a macro.
    has_indirect_calls: bool,
}

#[derive(Clone, Copy)]
pub struct CallSite {
    /// The crate that holds the call.
    pub owner: CrateId,
    pub origin: Origin,
}

impl MacroGraph {
    pub fn of(crates: &Crates) -> Self {
        let mut graph = MacroGraph::default();
        let definitions = graph.scan(crates);
        // At this point the only users are aliases, so this finds each macro under all its names.
        let names = graph.leading_to(definitions.iter().map(|definition| definition.name));
        graph.defining_files =
            names.into_iter().map(|name| (name.to_owned(), Vec::new())).collect();
        for definition in definitions {
            graph.add_definition(definition);
        }
        if graph.has_indirect_calls {
            graph.add_passed_names(crates);
        }
        graph
    }

    /// Records the aliases and the call sites, and returns the definitions.
    fn scan<'a>(&mut self, crates: &'a Crates) -> Vec<Definition<'a>> {
        let mut definitions = Vec::new();
        for (owner, root) in crates.iter() {
            for cursor in walk::cursors_at(&root.inner, &["macro_rules", "use"]) {
                definitions.extend(cursor.definition());
                self.add_aliases(cursor);
            }
            for cursor in walk::call_names(&root.inner, Region::Code) {
                self.has_indirect_calls |= shapes::ends_with_dollar(cursor.before);
                self.add_call_site(cursor, owner);
            }
        }
        definitions
    }

    fn add_aliases(&mut self, use_item: Cursor) {
        for import in use_item.imports() {
            if let Some(alias) = import.rename {
                self.add_user(import.source(), alias);
            }
        }
    }

    fn add_call_site(&mut self, cursor: Cursor, owner: CrateId) {
        if cursor.region.is_outside_definitions()
            && let Some(name) = cursor.token().name()
            && let Some(origin) = cursor.token().place.origin
        {
            self.call_sites.entry(name.to_owned()).or_default().push(CallSite { owner, origin });
        }
    }

    fn add_definition(&mut self, definition: Definition) {
        let files = self.defining_files.entry(definition.name.to_owned()).or_default();
        if let Some(origin) = definition.arms.place.origin {
            files.push(origin.file);
        }
        for cursor in walk::call_names(&definition.arms.inner, Region::Arms { exported: false }) {
            if let Some(name) = cursor.token().name() {
                self.add_user(name, definition.name);
            }
        }
        if self.has_indirect_calls {
            self.add_names_passed_by(definition);
        }
    }

    fn add_names_passed_by(&mut self, definition: Definition) {
        for cursor in walk::cursors_in_arms(definition) {
            if let Some(name) = cursor.token().name()
                && self.defines(name)
                && at_bare_name(cursor.before)
            {
                self.add_user(name, definition.name);
            }
        }
    }

    /// Records a call site wherever a macro's name is among the arguments of a macro call.
    fn add_passed_names(&mut self, crates: &Crates) {
        for (owner, root) in crates.iter() {
            for cursor in walk::cursors(&root.inner) {
                if matches!(cursor.region, Region::Call)
                    && cursor.token().name().is_some_and(|name| self.defines(name))
                {
                    self.add_call_site(cursor, owner);
                }
            }
        }
    }

    fn add_user(&mut self, used: &str, user: &str) {
        self.users.entry(used.to_owned()).or_default().push(user.to_owned());
    }

    /// Tells whether the bundle has a macro with this name or alias.
    pub fn defines(&self, name: &str) -> bool {
        self.defining_files.contains_key(name)
    }

    pub fn is_defined_in(&self, name: &str, file: FileId) -> bool {
        self.defining_files.get(name).is_some_and(|files| files.contains(&file))
    }

    /// Returns the calls in ordinary code that may expand this macro, directly or through others.
    pub fn call_sites<'a>(&'a self, name: &'a str) -> impl Iterator<Item = CallSite> {
        let callers = self.leading_to([name]).into_iter();
        callers.filter_map(|caller| self.call_sites.get(caller)).flatten().copied()
    }

    /// Returns `targets`, and every name whose call may expand one of them.
    pub fn leading_to<'a>(
        &'a self,
        targets: impl IntoIterator<Item = &'a str>,
    ) -> HashSet<&'a str> {
        let mut reached = HashSet::new();
        let mut pending: Vec<&str> = targets.into_iter().collect();
        while let Some(name) = pending.pop() {
            if reached.insert(name)
                && let Some(users) = self.users.get(name)
            {
                pending.extend(users.iter().map(String::as_str));
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_aliases_and_passed_names_lead_to_a_macro() {
        let crates = Crates::of(
            "macro_rules! passing { () => { apply!(inner) } }",
            "macro_rules! inner { () => {} } macro_rules! apply { ($m:ident) => { $m!() } }
            macro_rules! outer { () => { inner!() } } use outer as alias;",
        );
        let expected = HashSet::from(["inner", "outer", "alias", "passing"]);
        assert_eq!(MacroGraph::of(&crates).leading_to(["inner"]), expected);
    }
}
