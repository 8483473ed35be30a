//! Writes the commands that a message suggests, so that they work when they are pasted.

use super::{CaseOwner, Number, Problem, cases};
use crate::files;
use std::path::PathBuf;

impl Problem {
    /// Returns what the user types to name this problem on the command line.
    pub fn selector(&self) -> String {
        if !self.source.is_default() {
            return shell_word(&files::display_from_cwd(&self.source.file));
        }
        match Number::of_package(&self.name) {
            Some(number) => number.to_string(),
            None => self.name.clone(),
        }
    }

    /// Says that the problem has no cases, and how to get some.
    pub fn no_cases_message(&self) -> String {
        let Some(dir) = self.cases_elsewhere() else {
            return cases::no_cases_message(&self.samples_dir());
        };
        let samples = files::display_from_cwd(&self.samples_dir());
        let elsewhere = files::display_from_cwd(&dir);
        let selector = self.selector();
        let argument = shell_word(&elsewhere);
        format!(
            "no cases in {samples}, but {elsewhere} has some: `test {selector} --cases {argument}` \
             runs them, and `import {selector} {argument}` copies them"
        )
    }

    /// Looks for cases in the folders where other tools keep them.
    fn cases_elsewhere(&self) -> Option<PathBuf> {
        let mut candidates = Vec::new();
        for name in ["tests", "test", "testcases", "cases", "data"] {
            for parent in [self.source.folder(), self.source.home()] {
                candidates.push(parent.join(name).join(self.source.stem()));
            }
            if self.owner == CaseOwner::Package || self.source.package.is_none() {
                candidates.push(self.dir.join(name));
            }
        }
        candidates.into_iter().find(|dir| cases::any_in(dir))
    }
}

/// Quotes a path, if a shell would not take it as one argument.
fn shell_word(path: &str) -> String {
    if path.starts_with('-') {
        return shell_word(&format!("./{path}"));
    }
    if path.chars().all(|letter| letter.is_alphanumeric() || "/._-+:".contains(letter)) {
        return path.to_owned();
    }
    // Double quotes work in every shell, unless the text has a character that is special in them.
    let special = if cfg!(windows) { "$`" } else { "$`\"\\!" };
    if !path.contains(|letter| special.contains(letter)) {
        return format!("\"{path}\"");
    }
    let escaped_quote = if cfg!(windows) { "''" } else { r"'\''" };
    format!("'{}'", path.replace('\'', escaped_quote))
}

#[cfg(test)]
mod tests {
    use super::shell_word;

    #[test]
    fn only_a_path_that_needs_quotes_gets_them() {
        assert_eq!(shell_word("백준/1000.rs"), "백준/1000.rs");
        assert_eq!(shell_word("-1.rs"), "./-1.rs");
        assert_eq!(shell_word("Jo's Pet (2).rs"), "\"Jo's Pet (2).rs\"");
        assert_eq!(shell_word("$5.rs"), "'$5.rs'");
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_the_path_back() {
        for path in ["a b", "it's $HOME!", "`a` \"b\" \\c", "a*;&|<>#~"] {
            let script = format!("printf %s {}", shell_word(path));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, path.as_bytes());
        }
    }
}
