//! Which macros of a bundle call which, and where the code calls them.

use super::crates::Crates;
use super::graph::CrateId;
use super::syntax::macros::{Call, Definition};
use super::syntax::walk::{self, Cursor};
use super::syntax::{FileId, Origin, Region, at_bare_name};
use std::collections::{HashMap, HashSet};

/// Macros by name alone: two with one name count as one, which errs on the safe side.
#[derive(Default)]
pub struct MacroGraph {
    /// For each name, the macros that call it and the aliases that import it.
    users: HashMap<String, Vec<String>>,
    /// For each name of a macro, the files that define it. An alias has none.
    homes: HashMap<String, Vec<FileId>>,
    /// The calls outside all definitions.
    sites: HashMap<String, Vec<CallSite>>,
    /// Some macro calls one whose name it is given, as in `$name!(..)`.
    calls_by_name: bool,
}

#[derive(Clone, Copy)]
pub struct CallSite {
    pub owner: CrateId,
    pub origin: Origin,
}

impl MacroGraph {
    pub fn of(crates: &Crates) -> Self {
        let (mut graph, mut definitions) = (MacroGraph::default(), Vec::new());
        for (owner, body) in crates.iter() {
            for cursor in walk::cursors(&body.inner) {
                match cursor.token().text.as_str() {
                    "$" => graph.calls_by_name |= Call::at(&cursor.rest[1..]).is_some(),
                    "macro_rules" => definitions.extend(cursor.definition()),
                    "use" => cursor.imports().iter().for_each(|import| {
                        import.rename.inspect(|alias| graph.add_user(import.source(), alias));
                    }),
                    _ if cursor.call().is_some() => graph.add_site(cursor, owner),
                    _ => {}
                }
            }
        }
        let names = graph.leading_to(definitions.iter().map(|found| found.name));
        graph.homes = names.into_iter().map(|name| (name.to_owned(), Vec::new())).collect();
        definitions.into_iter().for_each(|definition| graph.add_definition(definition));
        if graph.calls_by_name {
            graph.add_passed_names(crates);
        }
        graph
    }

    fn add_passed_names(&mut self, crates: &Crates) {
        for (owner, body) in crates.iter() {
            for cursor in walk::cursors(&body.inner).filter(|cursor| cursor.region == Region::Call)
            {
                if cursor.token().name().is_some_and(|name| self.defines(name)) {
                    self.add_site(cursor, owner);
                }
            }
        }
    }

    fn add_site(&mut self, cursor: Cursor, owner: CrateId) {
        let found = cursor.token().name().zip(cursor.token().place.origin);
        if let Some((name, origin)) = found.filter(|_| cursor.region.is_outside_definitions()) {
            self.sites.entry(name.to_owned()).or_default().push(CallSite { owner, origin });
        }
    }

    fn add_definition(&mut self, definition: Definition) {
        let file = definition.arms.place.origin.map(|origin| origin.file);
        self.homes.entry(definition.name.to_owned()).or_default().extend(file);
        for cursor in definition.cursors() {
            let name = cursor.token().name().unwrap_or_default();
            let is_passed = self.calls_by_name && self.defines(name) && at_bare_name(cursor.before);
            if is_passed || cursor.call().is_some() {
                self.add_user(name, definition.name);
            }
        }
    }

    fn add_user(&mut self, used: &str, user: &str) {
        self.users.entry(used.to_owned()).or_default().push(user.to_owned());
    }

    pub fn defines(&self, name: &str) -> bool {
        self.homes.contains_key(name)
    }

    pub fn is_defined_in(&self, name: &str, file: FileId) -> bool {
        self.homes.get(name).is_some_and(|files| files.contains(&file))
    }

    /// The calls in ordinary code that may expand this macro, directly or through others.
    pub fn call_sites<'a>(&'a self, name: &'a str) -> impl Iterator<Item = CallSite> {
        let entries = self.leading_to([name]).into_iter();
        entries.filter_map(|entry| self.sites.get(entry)).flatten().copied()
    }

    /// `targets`, and every name whose call may expand one of them.
    pub fn leading_to<'a>(
        &'a self,
        targets: impl IntoIterator<Item = &'a str>,
    ) -> HashSet<&'a str> {
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(targets));
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending.extend(self.users.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        found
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
