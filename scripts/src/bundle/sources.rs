//! Reads the source files of one bundle, and remembers which they were.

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
    /// The path for messages and for the bundle. See [`Sources::shown`].
    pub shown: String,
}

#[derive(Clone)]
pub struct Sources {
    workspace: PathBuf,
    /// The files of Rust code. A [`FileId`] is an index into this list.
    files: Vec<SourceFile>,
    /// This also holds data such as that of `include_str!`, and files that were only looked for.
    paths: Vec<PathBuf>,
}

impl Sources {
    pub fn new(workspace: &Path) -> Self {
        Sources { workspace: workspace.to_owned(), files: Vec::new(), paths: Vec::new() }
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// Returns every path on which the bundle depends.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter()
    }

    pub fn is_file(&mut self, path: &Path) -> bool {
        self.paths.push(path.to_owned());
        path.is_file()
    }

    pub fn read_bytes(&mut self, path: &Path) -> anyhow::Result<Vec<u8>> {
        self.paths.push(path.to_owned());
        files::read(path)
    }

    pub fn read_text(&mut self, path: &Path) -> anyhow::Result<String> {
        files::to_utf8(self.read_bytes(path)?, path)
    }

    /// Returns `file:line` for a message.
    pub fn describe(&self, origin: Option<Origin>) -> String {
        match origin {
            Some(origin) => format!("{}:{}", self.file(origin.file).shown, origin.line),
            None => "generated code".to_owned(),
        }
    }

    /// Spells the path in a way that is the same on every machine. It starts at the workspace if it
    /// can, or else at the package, as in `rand-0.8.5/src/lib.rs`.
    pub fn shown(&self, path: &Path, owner: &Crate) -> String {
        if owner.is_local && path.starts_with(&self.workspace) {
            files::display_relative(path, &self.workspace)
        } else if path.starts_with(&owner.dir) {
            let in_package = files::display_relative(path, &owner.dir);
            format!("{}-{}/{in_package}", owner.package, owner.version)
        } else {
            path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
    }

    /// Reads a file of Rust code, and returns its tokens as a `{` group.
    pub fn read(&mut self, path: &Path, owner: &Crate) -> Result<Token, LoadError> {
        let text = normalised(&self.read_text(path)?);
        let shown = self.shown(path, owner);
        let id = FileId(self.files.len() as u32);
        self.files.push(SourceFile { path: path.to_owned(), shown: shown.clone() });
        match lex(&text, Some(id)) {
            Ok(root) => Ok(root),
            Err(LexError::Invalid { line }) => {
                let message = format!("{shown}:{line}: unbalanced bracket or invalid token");
                Err(LoadError::Unlexable(message))
            }
            Err(LexError::TooDeep { line }) => {
                let error =
                    anyhow!("{shown}:{line}: the code nests more than {DEEPEST_NESTING} deep");
                Err(error.into())
            }
        }
    }
}

/// Returns the text as rustc sees it: without a byte-order mark or a shebang, and with LF for CRLF.
fn normalised(source: &str) -> String {
    let mut text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if text.starts_with("#!/") || text.starts_with("#! /") {
        text.insert_str(0, "// ");
    }
    // Otherwise a comment on the last line would swallow the code that is printed after the file.
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
