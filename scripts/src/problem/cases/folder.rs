//! Sorts the files of one folder into inputs and answers.

use super::staging;
use crate::{files, text};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const INPUT_EXTENSIONS: [&str; 1] = ["in"];
const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];

/// The text of one case.
pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

impl Case {
    pub fn new(input: String, answer: impl Into<Option<String>>) -> Self {
        Case { input, answer: answer.into() }
    }
}

/// The files of one case.
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl CaseFiles {
    pub fn read(&self) -> Result<Case> {
        let input = text::read(&self.input)?;
        match &self.answer {
            Some(answer) => Ok(Case::new(input, text::read(answer)?)),
            None => Ok(Case::new(input, None)),
        }
    }
}

/// The files that share a name, such as `1.in` and `1.out`.
#[derive(Default)]
struct FileGroup {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Folder {
    groups: BTreeMap<String, FileGroup>,
    /// Files such as `1.in.txt`, which an editor makes when Windows hides extensions.
    misnamed: Vec<PathBuf>,
    pub subfolders: Vec<PathBuf>,
}

impl Folder {
    /// A folder that does not exist counts as empty.
    pub fn read(dir: &Path) -> Result<Self> {
        let mut folder = Folder::default();
        if !dir.exists() {
            return Ok(folder);
        }
        staging::finish(dir)?;
        for path in files::list(dir)? {
            folder.add(path);
        }
        Ok(folder)
    }

    fn add(&mut self, path: PathBuf) {
        let name = case_name(&path);
        // macOS leaves a `._1.in` beside `1.in` on the disks of other systems.
        if name.starts_with('.') {
            return;
        }
        let without_extension = PathBuf::from(&name);
        let group = self.groups.entry(name).or_default();
        if is_input(&path) {
            group.inputs.push(path);
        } else if is_answer(&path) {
            group.answers.push(path);
        } else if path.is_dir() {
            self.subfolders.push(path);
        } else if is_input(&without_extension) || is_answer(&without_extension) {
            self.misnamed.push(path);
        }
    }

    /// Returns the name of every file and subfolder, without its extension.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.groups.keys()
    }

    /// Returns `None` if there is no input of that name. Two inputs or two answers are an error.
    pub fn case(&self, name: &str) -> Result<Option<CaseFiles>> {
        let Some(group) = self.groups.get(name) else { return Ok(None) };
        let Some(input) = group.inputs.first() else { return Ok(None) };
        for same_kind in [&group.inputs, &group.answers] {
            if let [first, second, ..] = &same_kind[..] {
                bail!(
                    "{} and {} both belong to the case `{name}`; remove one",
                    files::display_from_cwd(first),
                    files::display_from_cwd(second)
                );
            }
        }
        let answer = group.answers.first().cloned();
        Ok(Some(CaseFiles { name: name.to_owned(), input: input.clone(), answer }))
    }

    pub fn cases(&self) -> Result<Vec<CaseFiles>> {
        let mut cases = Vec::new();
        for name in self.names() {
            cases.extend(self.case(name)?);
        }
        Ok(cases)
    }

    /// Returns the answers that have no input.
    pub fn lone_answers(&self) -> impl Iterator<Item = &PathBuf> {
        let without_input = self.groups.values().filter(|group| group.inputs.is_empty());
        without_input.flat_map(|group| &group.answers)
    }

    /// Returns the files that look like a part of a case, but will not be run.
    pub fn stray_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.misnamed.iter().chain(self.lone_answers())
    }
}

/// Returns the name of the case that a file belongs to.
pub fn case_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_input(file: &Path) -> bool {
    has_extension(file, &INPUT_EXTENSIONS)
}

fn is_answer(file: &Path) -> bool {
    has_extension(file, &ANSWER_EXTENSIONS)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
}
