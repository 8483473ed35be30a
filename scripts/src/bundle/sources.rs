//! The source files of one bundle.

use super::LoadError;
use super::graph::Crate;
use super::syntax::lex::{DEEPEST_NESTING, LexError, lex};
use super::syntax::{FileId, Origin, Token};
use crate::files;
use anyhow::anyhow;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The same on every machine: relative to the workspace, or else to the package.
    pub shown: String,
}

#[derive(Clone)]
pub struct Sources {
    workspace: PathBuf,
    files: Vec<SourceFile>,
    /// Every file that was read or looked for.
    pub data_files: Vec<PathBuf>,
}

impl Sources {
    pub fn new(workspace: &Path) -> Self {
        Sources { workspace: workspace.to_owned(), files: Vec::new(), data_files: Vec::new() }
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.data_files.iter()
    }

    /// Notes that the bundle depends on what is at `path`, even if nothing is.
    pub fn look_for(&mut self, path: &Path) {
        self.data_files.push(path.to_owned());
    }

    /// `file:line`.
    pub fn describe(&self, origin: Option<Origin>) -> String {
        origin.map_or("generated code".to_owned(), |origin| {
            format!("{}:{}", self.file(origin.file).shown, origin.line)
        })
    }

    pub fn shown(&self, path: &Path, owner: &Crate) -> String {
        if owner.is_local && path.starts_with(&self.workspace) {
            files::display_relative(path, &self.workspace)
        } else if path.starts_with(&owner.dir) {
            format!(
                "{}-{}/{}",
                owner.package,
                owner.version,
                files::display_relative(path, &owner.dir)
            )
        } else {
            path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
    }

    /// The file as a `{` group, read as rustc reads it: no BOM, no shebang, CRLF as LF.
    pub fn read(&mut self, path: &Path, owner: &Crate) -> Result<Token, LoadError> {
        self.look_for(path);
        let mut text = files::read_utf8(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if text.starts_with("#!/") || text.starts_with("#! /") {
            text.insert_str(0, "// ");
        }
        let shown = self.shown(path, owner);
        let id = FileId(self.files.len() as u32);
        self.files.push(SourceFile { path: path.to_owned(), shown: shown.clone() });
        match lex(&text, Some(id)) {
            Ok(group) => Ok(group),
            Err(LexError::Invalid { line }) => Err(LoadError::Unlexable(format!(
                "{shown}:{line}: unbalanced bracket or invalid token"
            ))),
            Err(LexError::TooDeep { line }) => {
                Err(anyhow!("{shown}:{line}: the code nests more than {DEEPEST_NESTING} deep")
                    .into())
            }
        }
    }
}
