//! Reads a folder of ready-made helpers, which the user names with the `collection` setting.
//!
//! `docs/stress.md` describes the folder's format. Nothing here writes to it.

use super::metadata::ProblemMetadata;
use super::{HelperFile, Language, Provider, Role};
use crate::problem::{Problem, Workspace};
use crate::{files, text};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Holds what the collection has for one problem. Each list is sorted by file name.
#[derive(Default)]
pub struct CollectionEntry {
    pub references: Vec<HelperFile>,
    pub generators: Vec<HelperFile>,
    pub validator: Option<HelperFile>,
    pub checker: Option<HelperFile>,
    pub fixed_inputs: Vec<FixedInput>,
    pub largest_inputs: Vec<FixedInput>,
    pub metadata: ProblemMetadata,
}

/// An input that does not depend on a seed.
#[derive(Clone)]
pub struct FixedInput {
    pub shown_path: String,
    pub content: FixedContent,
    pub answer_file: Option<PathBuf>,
}

impl FixedInput {
    pub fn file_name(&self) -> &str {
        self.shown_path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

#[derive(Clone)]
pub enum FixedContent {
    File(PathBuf),
    /// This program prints the input, which is often the largest one.
    Program(HelperFile),
}

/// Returns the collection's folder if the setting names one that does not exist, as on a push.
pub fn missing_folder(workspace: &Workspace) -> Option<PathBuf> {
    folder(workspace).filter(|dir| !dir.is_dir())
}

fn folder(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.root.join(workspace.settings.collection.as_ref()?))
}

/// Looks for a file in the collection's top three levels, the highest first. If the setting names
/// the inner `testcase` folder, the top is the folder above that.
pub(super) fn find_near_top(workspace: &Workspace, name: &str) -> Option<PathBuf> {
    let mut dirs = vec![folder(workspace)?];
    if dirs[0].ends_with("testcase") {
        dirs.push(dirs[0].join(".."));
    }
    for level in 1..=3 {
        if level > 1 {
            dirs = dirs.iter().flat_map(|dir| files::list(dir).unwrap_or_default()).collect();
        }
        if let Some(file) = dirs.iter().map(|dir| dir.join(name)).find(|file| file.is_file()) {
            return Some(file);
        }
    }
    None
}

fn problem_folder(workspace: &Workspace, problem: &Problem) -> Option<PathBuf> {
    let collection = folder(workspace)?;
    let number = problem.settings.address.as_ref()?.name.strip_prefix("boj-")?;
    let parents = [collection.join("boj"), collection.join("testcase").join("boj")];
    parents.into_iter().map(|parent| parent.join(number)).find(|dir| dir.is_dir())
}

impl CollectionEntry {
    /// The entry is empty if there is no collection, or if the collection lacks the problem.
    pub fn read(workspace: &Workspace, problem: &Problem) -> Result<Self> {
        let mut entry = CollectionEntry::default();
        let Some(dir) = problem_folder(workspace, problem) else { return Ok(entry) };
        let metadata_file = dir.join("metadata.yaml");
        if metadata_file.is_file() {
            entry.metadata = ProblemMetadata::parse(&text::read(&metadata_file)?);
        }
        for path in files::list(&dir)? {
            if path.is_file() {
                entry.add(&path, workspace.display_relative(&path));
            }
        }
        Ok(entry)
    }

    fn add(&mut self, path: &Path, shown_path: String) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let version = self.metadata.versions.get(name.as_ref()).cloned();
        let helper = |role, language| HelperFile {
            role,
            language,
            provider: Provider::Collection,
            path: path.to_owned(),
            shown_path: shown_path.clone(),
            version: version.clone(),
        };
        let fixed_input = |content| FixedInput {
            shown_path: shown_path.clone(),
            content,
            answer_file: answer_file(path, &name),
        };
        match (EntryFileKind::of(&name), Language::of(path)) {
            (EntryFileKind::Reference, Some(language)) => {
                self.references.push(helper(Role::Reference, language));
            }
            (EntryFileKind::Generator, Some(language)) => {
                self.generators.push(helper(Role::Generator, language));
            }
            (EntryFileKind::Validator, Some(language)) => {
                self.validator = Some(helper(Role::Validator, language));
            }
            (EntryFileKind::Checker, Some(language)) => {
                self.checker = Some(helper(Role::Checker, language));
            }
            (EntryFileKind::SingleGenerator, Some(language)) => {
                let program = helper(Role::Generator, language);
                self.largest_inputs.push(fixed_input(FixedContent::Program(program)));
            }
            (EntryFileKind::Input, _) => {
                self.fixed_inputs.push(fixed_input(FixedContent::File(path.to_owned())));
            }
            _ => {}
        }
    }
}

#[derive(Debug, PartialEq)]
enum EntryFileKind {
    Reference,
    Generator,
    SingleGenerator,
    Validator,
    Checker,
    Input,
    Other,
}

impl EntryFileKind {
    fn of(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        // macOS leaves a `._1.in` beside `1.in` on other systems' disks.
        if name.starts_with('.') || name.contains(".out") {
            EntryFileKind::Other
        } else if name.starts_with("correct") {
            EntryFileKind::Reference
        } else if name.starts_with("generator") {
            EntryFileKind::Generator
        } else if name.starts_with("singlegen") {
            EntryFileKind::SingleGenerator
        } else if name.starts_with("validator.") {
            EntryFileKind::Validator
        } else if name.starts_with("checker.") {
            EntryFileKind::Checker
        } else if name.starts_with("testcase") || name.contains(".in") {
            EntryFileKind::Input
        } else {
            EntryFileKind::Other
        }
    }
}

fn answer_file(input: &Path, input_name: &str) -> Option<PathBuf> {
    Some(input.with_file_name(answer_name(input_name)?)).filter(|file| file.is_file())
}

fn answer_name(input_name: &str) -> Option<String> {
    if EntryFileKind::of(input_name) == EntryFileKind::SingleGenerator {
        return Some(format!("{input_name}.out"));
    }
    let (before, after) = input_name.split_once(".in")?;
    Some(format!("{before}.out{after}"))
}

#[cfg(test)]
mod tests {
    use super::{EntryFileKind, answer_name};

    #[test]
    fn a_file_is_known_by_its_name() {
        for (name, kind) in [
            ("correct.py", EntryFileKind::Reference),
            ("generator.inverse.cpp", EntryFileKind::Generator),
            ("singlegen_1.py", EntryFileKind::SingleGenerator),
            ("singlegen_1.py.out", EntryFileKind::Other),
            ("testcase_1.txt", EntryFileKind::Input),
            ("testcase_1.out.txt", EntryFileKind::Other),
            ("sample.in.txt", EntryFileKind::Input),
            ("._sample.in", EntryFileKind::Other),
            ("rejected_slow.cpp", EntryFileKind::Other),
        ] {
            assert_eq!(EntryFileKind::of(name), kind, "{name}");
        }
    }

    #[test]
    fn an_answer_is_named_after_its_input() {
        assert_eq!(answer_name("a.in.in.txt").unwrap(), "a.out.in.txt");
        assert_eq!(answer_name("singlegen_1.py").unwrap(), "singlegen_1.py.out");
        assert_eq!(answer_name("testcase_1.txt"), None);
    }
}
