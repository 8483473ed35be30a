//! Sorts the files of one folder into inputs and answers.

use crate::{files, text};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const INPUT_EXTENSIONS: [&str; 1] = ["in"];
pub const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];
/// A file with one of these extensions is the answer only if there is no usual one.
pub const RARE_ANSWER_EXTENSIONS: [&str; 5] = ["sol", "a", "output", "answer", "expected"];

/// The text of one case.
#[derive(Clone)]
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
    rare_answers: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl FileGroup {
    fn best_answers(&self) -> &[PathBuf] {
        if self.answers.is_empty() { &self.rare_answers } else { &self.answers }
    }
}

#[derive(Default)]
pub struct Folder {
    groups: BTreeMap<String, FileGroup>,
    pub subfolders: Vec<PathBuf>,
}

impl Folder {
    /// A folder that does not exist counts as empty.
    pub fn read(dir: &Path) -> Result<Self> {
        let mut folder = Folder::default();
        if !dir.exists() {
            return Ok(folder);
        }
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
        let group = self.groups.entry(name).or_default();
        if is_input(&path) {
            group.inputs.push(path);
        } else if has_extension(&path, &ANSWER_EXTENSIONS) {
            group.answers.push(path);
        } else if path.is_dir() {
            self.subfolders.push(path);
        } else if has_extension(&path, &RARE_ANSWER_EXTENSIONS) {
            group.rare_answers.push(path);
        } else {
            group.others.push(path);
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
        for same_kind in [&group.inputs, group.best_answers()] {
            if let [first, second, ..] = same_kind {
                bail!(
                    "{} and {} both belong to the case `{name}`; remove one",
                    files::display_from_cwd(first),
                    files::display_from_cwd(second)
                );
            }
        }
        let answer = group.best_answers().first().cloned();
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
    pub fn stray_files(&self) -> Vec<&PathBuf> {
        let mut stray = Vec::new();
        for group in self.groups.values() {
            let has_input = !group.inputs.is_empty();
            if !has_input {
                stray.extend(&group.answers);
            }
            if !has_input || !group.answers.is_empty() {
                stray.extend(&group.rare_answers);
            }
            let lacks_answer = has_input && group.best_answers().is_empty();
            for file in &group.others {
                if !is_code_or_notes(file) && (lacks_answer || is_named_like_case(file)) {
                    stray.push(file);
                }
            }
        }
        stray
    }
}

fn is_code_or_notes(file: &Path) -> bool {
    has_extension(file, &["rs", "c", "cc", "cpp", "py", "java", "md", "toml"])
}

/// Returns true for a name such as `output2.txt`, or the `1.in.txt` that an editor makes when Windows
/// hides extensions.
fn is_named_like_case(file: &Path) -> bool {
    const WORDS: [&str; 7] = ["in", "input", "out", "output", "ans", "answer", "expected"];
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split(|letter: char| !letter.is_alphabetic()).any(|word| WORDS.contains(&word))
}

/// Returns the name of the case that a file belongs to.
pub fn case_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_input(file: &Path) -> bool {
    has_extension(file, &INPUT_EXTENSIONS)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
}
