//! Adds cases to a folder. No case is stored twice, and no file of the user's is overwritten.

use super::folder::{self, Case, Folder};
use crate::files::{self, Digest};
use crate::problem::gitignore;
use crate::text;
use anyhow::{Context, Result};
use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// A case, and the name that it should get if that is free.
pub struct NamedCase {
    pub name: String,
    pub case: Case,
}

/// The input file that holds a case after [`Store::save`].
pub enum Saved {
    New(PathBuf),
    /// The same input was there already, and the same answer if one was given.
    Present(PathBuf),
}

/// What [`Store::import`] did with a case.
pub enum Added {
    New,
    Present,
    /// The input was there without an answer, and now it has one.
    Answer,
    /// The case is saved as `name`, but the case `other` has the same input and another answer.
    Conflicting {
        name: String,
        other: String,
    },
}

#[derive(Clone)]
struct KnownCase {
    input_file: PathBuf,
    answer: Option<Digest>,
}

/// A folder that cases are added to. It is read once, however many cases are added.
pub struct Store {
    dir: PathBuf,
    /// The names are in lower case, because some file systems ignore the case of letters.
    taken_names: HashSet<String>,
    by_input: HashMap<Digest, Vec<KnownCase>>,
    /// The answers that have no input, by their names.
    lone_answers: HashMap<String, Digest>,
}

impl Store {
    /// A case that cannot be read keeps its name, and is otherwise ignored. `test` reports it.
    pub fn open(dir: PathBuf) -> Result<Self> {
        let folder = Folder::read(&dir)?;
        let mut store = Store {
            dir,
            taken_names: folder.names().map(|name| name.to_lowercase()).collect(),
            by_input: HashMap::new(),
            lone_answers: HashMap::new(),
        };
        for name in folder.names() {
            if let Ok(Some(files)) = folder.case(name)
                && let Ok(case) = files.read()
            {
                store.remember(&case, &files.input);
            }
        }
        for file in folder.lone_answers() {
            if let Ok(answer) = text::read(file) {
                store.lone_answers.insert(folder::case_name(file), Digest::of(&answer));
            }
        }
        Ok(store)
    }

    /// Saves a case as `name`, or as `name-2` and so on if that is taken.
    pub fn save(&mut self, name: &str, case: &Case) -> Result<Saved> {
        if let Some(input_file) = self.file_of(case) {
            return Ok(Saved::Present(input_file));
        }
        Ok(Saved::New(self.write(name, case)?))
    }

    /// Saves a case as `large-1`, `large-2` and so on. Git ignores it, because of its size.
    pub fn save_large(&mut self, case: &Case) -> Result<Saved> {
        if let Some(input_file) = self.file_of(case) {
            return Ok(Saved::Present(input_file));
        }
        let mut number = 1;
        while self.taken_names.contains(&format!("large-{number}")) {
            number += 1;
        }
        let name = format!("large-{number}");
        gitignore::ignore_cases(&self.dir, &format!("{name}.*"))?;
        Ok(Saved::New(self.write(&name, case)?))
    }

    /// Returns the path of the input.
    fn write(&mut self, name: &str, case: &Case) -> Result<PathBuf> {
        let input_file = self.take_free_name(name);
        // The answer is written first, so that the case never runs without it.
        if let Some(answer) = &case.answer {
            files::create(&input_file.with_extension("out"), answer)?;
        }
        files::create(&input_file, &case.input)?;
        self.remember(case, &input_file);
        Ok(input_file)
    }

    /// Replaces a case that this store saved. At no moment does an input have the wrong answer.
    pub fn supersede(mut self, input_file: PathBuf, case: &Case) -> Result<Saved> {
        for stored in self.by_input.values_mut() {
            stored.retain(|stored| stored.input_file != input_file);
        }
        let answer_file = input_file.with_extension("out");
        remove_if_present(&answer_file)?;
        if let Some(equal_case) = self.file_of(case) {
            remove_if_present(&input_file)?;
            return Ok(Saved::Present(equal_case));
        }
        files::replace(&input_file, &case.input)?;
        if let Some(answer) = &case.answer {
            files::create(&answer_file, answer)?;
        }
        Ok(Saved::New(input_file))
    }

    /// Works like [`Self::save`], but also completes a case of which one file is missing. That is how
    /// a second import finishes one that was stopped.
    pub fn import(&mut self, NamedCase { name, case }: &NamedCase) -> Result<Added> {
        if self.file_of(case).is_some() {
            return Ok(Added::Present);
        }
        let same_input = self.by_input.entry(Digest::of(&case.input)).or_default();
        if let Some(answer) = &case.answer
            && let [stored @ KnownCase { answer: None, .. }] = &mut same_input[..]
        {
            files::create(&stored.input_file.with_extension("out"), answer)?;
            stored.answer = Some(Digest::of(answer));
            return Ok(Added::Answer);
        }
        let conflict = same_input.iter().find(|stored| stored.answer.is_some()).cloned();
        let mut input_file = self.dir.join(format!("{name}.in"));
        if case.answer.is_some() && self.lone_answers.remove(name) == answer_digest(case) {
            files::create(&input_file, &case.input)?;
            self.remember(case, &input_file);
        } else {
            input_file = self.write(name, case)?;
        }
        match conflict {
            Some(other) => Ok(Added::Conflicting {
                name: folder::case_name(&input_file),
                other: folder::case_name(&other.input_file),
            }),
            None => Ok(Added::New),
        }
    }

    /// Returns the path for the input.
    fn take_free_name(&mut self, wanted: &str) -> PathBuf {
        let mut name = wanted.to_owned();
        let mut copy = 1;
        while !self.taken_names.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{wanted}-{copy}");
        }
        self.dir.join(format!("{name}.in"))
    }

    fn remember(&mut self, case: &Case, input_file: &Path) {
        let stored = KnownCase { input_file: input_file.to_owned(), answer: answer_digest(case) };
        self.by_input.entry(Digest::of(&case.input)).or_default().push(stored);
    }

    /// Returns the input file of a stored case that has all that `case` has.
    fn file_of(&self, case: &Case) -> Option<PathBuf> {
        let answer = answer_digest(case);
        let same_input = self.by_input.get(&Digest::of(&case.input))?;
        let stored =
            same_input.iter().find(|stored| answer.is_none() || stored.answer == answer)?;
        Some(stored.input_file.clone())
    }
}

fn answer_digest(case: &Case) -> Option<Digest> {
    case.answer.as_ref().map(Digest::of)
}

fn remove_if_present(file: &Path) -> Result<()> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", files::display_from_cwd(file)))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_cases_are_numbered_and_only_they_are_ignored() {
        let dir = tempfile::tempdir().unwrap();
        files::create(&dir.path().join("large-1.in"), "mine").unwrap();
        let mut store = Store::open(dir.path().to_owned()).unwrap();
        for input in ["a", "b", "a"] {
            store.save_large(&Case::new(input.to_owned(), None)).unwrap();
        }
        let read = |name| files::read_utf8(&dir.path().join(name)).unwrap();
        assert_eq!(["large-1.in", "large-2.in", "large-3.in"].map(read), ["mine", "a", "b"]);
        assert!(read(".gitignore").ends_with("\n.gitignore\nlarge-2.*\nlarge-3.*\n"));
    }
}
