//! Picks out the parts of `Cargo.lock` that one program depends on.
//!
//! Every new problem adds an entry to that file, and that must not make the other problems' cached
//! results out of date. Cargo always writes the entries in one form, so they are split as text. Parsing
//! a thousand of them would take longer than a build.

use std::path::Path;

pub struct LockFile {
    text: String,
}

impl LockFile {
    pub fn read(workspace: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(workspace.join("Cargo.lock")).ok()?;
        Some(LockFile { text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the entries of the packages with these names.
    pub fn entries_of(&self, names: &[&str]) -> Vec<&str> {
        let mut entries = self.entries();
        // An entry in an unknown form may be for any package.
        entries.retain(|entry| name_in(entry).is_none_or(|name| names.contains(&name)));
        entries
    }

    /// Returns the entries of the packages that come from a registry or from Git.
    pub fn published_entries(&self) -> Vec<&str> {
        let mut entries = self.entries();
        entries.retain(|entry| entry.contains("\nsource = "));
        entries
    }

    fn entries(&self) -> Vec<&str> {
        self.text.split("[[package]]").map(str::trim).collect()
    }
}

fn name_in(entry: &str) -> Option<&str> {
    let (name, _) = entry.strip_prefix("name = \"")?.split_once('"')?;
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "version = 4\n\n[[package]]\nname = \"boj-1\"\nversion = \"0.1.0\"\n\n\
        [[package]]\nname = \"rand\"\nversion = \"0.8.5\"\nsource = \"registry\"\n";

    fn lock(text: &str) -> LockFile {
        LockFile { text: text.to_owned() }
    }

    #[test]
    fn a_new_problem_changes_nothing_for_the_others() {
        let old = lock(OLD);
        let new = lock(&format!("{OLD}\n[[package]]\nname = \"task\"\nversion = \"0.1.0\"\n"));
        assert_eq!(old.entries_of(&["boj-1", "rand"]), new.entries_of(&["boj-1", "rand"]));
        assert_eq!(old.published_entries(), new.published_entries());
    }

    #[test]
    fn a_new_version_changes_something_only_for_its_users() {
        let old = lock(OLD);
        let new = lock(&OLD.replace("0.8.5", "0.8.6"));
        assert_ne!(old.entries_of(&["boj-1", "rand"]), new.entries_of(&["boj-1", "rand"]));
        assert_eq!(old.entries_of(&["boj-1"]), new.entries_of(&["boj-1"]));
        assert_ne!(old.published_entries(), new.published_entries());
    }
}
