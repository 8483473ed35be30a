//! A helper's source file: what it is for, its language, and where it came from.

use crate::files;
use crate::problem::Problem;
use anyhow::{Context, Result, bail};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Reference,
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Role::Reference => "reference",
            Role::Generator => "generator",
            Role::Validator => "validator",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    Cpp,
    C,
    Python,
    Java,
}

impl Language {
    /// Reads the language from the file's extension, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "rs" => Some(Language::Rust),
            "cpp" | "cc" => Some(Language::Cpp),
            "c" => Some(Language::C),
            "py" => Some(Language::Python),
            "java" => Some(Language::Java),
            _ => None,
        }
    }

    /// Says whether its programs run about as fast as the solution.
    pub fn is_compiled(self) -> bool {
        matches!(self, Language::Rust | Language::Cpp | Language::C)
    }
}

/// Says who supplied a helper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    User,
    Collection,
}

/// This is displayed as, for example, "the generator stress/generate.rs".
#[derive(Clone)]
pub struct HelperFile {
    pub role: Role,
    pub language: Language,
    pub provider: Provider,
    /// The path is absolute.
    pub path: PathBuf,
    /// Messages show this form of the path.
    pub shown_path: String,
    /// A collection may pin a version of the language, such as `cpp14`.
    pub version: Option<String>,
}

impl HelperFile {
    /// Describes one of the user's own files. A relative path starts at the problem's folder.
    pub fn of_problem(problem: &Problem, role: Role, path: &Path) -> Result<Self> {
        let path = problem.dir.join(path);
        let shown_path = if path.starts_with(&problem.dir) {
            files::display_relative(&path, &problem.dir)
        } else {
            files::display_from_cwd(&path)
        };
        let language = Language::of(&path).with_context(|| {
            format!("the {role} {shown_path} must end with .rs, .cpp, .cc, .c, .py or .java")
        })?;
        Ok(HelperFile { role, language, provider: Provider::User, path, shown_path, version: None })
    }

    /// Finds the file `STEM.*` in the problem's `stress` folder. Two such files are an error.
    pub fn in_stress_dir(problem: &Problem, role: Role, stem: &str) -> Result<Option<Self>> {
        let dir = problem.stress_dir();
        if !dir.is_dir() {
            return Ok(None);
        }
        let mut paths = files::list(&dir)?;
        paths.retain(|path| {
            let has_stem = path.file_stem().is_some_and(|name| name.eq_ignore_ascii_case(stem));
            has_stem && Language::of(path).is_some()
        });
        match &paths[..] {
            [] => Ok(None),
            [path] => Ok(Some(HelperFile::of_problem(problem, role, path)?)),
            [first, second, ..] => bail!(
                "both {} and {} could be the {role}; remove or rename one",
                files::display_from_cwd(first),
                files::display_from_cwd(second)
            ),
        }
    }

    /// Only a validator on testlib can, and testlib is for C++.
    pub fn can_run_backwards(&self) -> bool {
        self.language == Language::Cpp
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl fmt::Display for HelperFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the {} {}", self.role, self.shown_path)
    }
}
