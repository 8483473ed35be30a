//! Which macros of a bundle call which.

use super::crates::Crates;
use super::syntax::at_bare_name;
use super::syntax::macros::{Call, Definition};
use std::collections::{HashMap, HashSet};

/// Macros by name alone: two with one name count as one, which errs on the safe side.
#[derive(Default)]
pub struct MacroGraph {
    /// For each name, the macros that call it and the aliases that import it.
    users: HashMap<String, Vec<String>>,
    /// Of all macros, with their aliases.
    names: HashSet<String>,
    /// Some macro calls one whose name it is given, as in `$name!(..)`.
    calls_by_name: bool,
}

impl MacroGraph {
    pub fn of(crates: &Crates) -> Self {
        let (mut graph, mut definitions) = (MacroGraph::default(), Vec::new());
        for spot in crates.spots() {
            match spot.token().text.as_str() {
                "$" => graph.calls_by_name |= Call::at(&spot.rest[1..]).is_some(),
                "macro_rules" => definitions.extend(spot.definition()),
                "use" => {
                    for import in spot.imports() {
                        import.rename.inspect(|alias| graph.add_user(import.source(), alias));
                    }
                }
                _ => {}
            }
        }
        let names = graph.leading_to(definitions.iter().map(|found| found.name));
        graph.names = names.into_iter().map(str::to_owned).collect();
        definitions.into_iter().for_each(|definition| graph.add_callees(definition));
        graph
    }

    fn add_callees(&mut self, definition: Definition) {
        for spot in definition.spots() {
            let name = spot.token().name().unwrap_or_default();
            if spot.call().is_some() || (self.may_be_passed(name) && at_bare_name(spot.before)) {
                self.add_user(name, definition.name);
            }
        }
    }

    fn add_user(&mut self, used: &str, user: &str) {
        self.users.entry(used.to_owned()).or_default().push(user.to_owned());
    }

    pub fn defines(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether this word may call a macro although it stands without a `!`.
    pub fn may_be_passed(&self, word: &str) -> bool {
        self.calls_by_name && self.defines(word)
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
