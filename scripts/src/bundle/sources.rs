//! Reads the source files of one bundle, and remembers which they were.
//!
//! Loading reads files and variables only through [`Sources`], because its cache relies on that record.

use super::LoadError;
use super::graph::{Crate, Environment};
use super::inputs::Input;
use super::syntax::lex::{DEEPEST_NESTING, LexError, lex};
use super::syntax::{FileId, Origin, Token};
use crate::files::{self, Digest};
use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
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
    inputs: Vec<Input>,
}

/// Says how much had been read at some moment.
#[derive(Clone, Copy)]
pub struct SourcesMark {
    pub files: usize,
    inputs: usize,
}

/// All that was read after a [`SourcesMark`].
#[derive(Serialize, Deserialize)]
pub struct SourcesRecord {
    files: Vec<SourceFile>,
    inputs: Vec<Input>,
}

impl SourcesRecord {
    pub fn is_unchanged(&self, environment: &Environment) -> bool {
        self.inputs.iter().all(|input| input.is_unchanged(environment))
    }
}

impl Sources {
    pub fn new(workspace: &Path) -> Self {
        Sources { workspace: workspace.to_owned(), files: Vec::new(), inputs: Vec::new() }
    }

    pub fn workspace(&self) -> &Path {
        &self.workspace
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// Returns every path on which the bundle depends.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().filter_map(Input::path)
    }

    pub fn mark(&self) -> SourcesMark {
        SourcesMark { files: self.files.len(), inputs: self.inputs.len() }
    }

    pub fn record_since(&self, mark: SourcesMark) -> SourcesRecord {
        SourcesRecord {
            files: self.files[mark.files..].to_vec(),
            inputs: self.inputs[mark.inputs..].to_vec(),
        }
    }

    /// Adds the files of `record` as if they had just been read.
    pub fn replay(&mut self, record: SourcesRecord) {
        self.files.extend(record.files);
        self.inputs.extend(record.inputs);
    }

    pub fn is_file(&mut self, path: &Path) -> bool {
        let is_file = path.is_file();
        self.inputs.push(Input::Presence { path: path.to_owned(), is_file });
        is_file
    }

    pub fn read_bytes(&mut self, path: &Path) -> anyhow::Result<Vec<u8>> {
        let content = files::read(path);
        let digest = content.as_ref().ok().map(Digest::of);
        self.inputs.push(Input::Content { path: path.to_owned(), digest });
        content
    }

    pub fn read_text(&mut self, path: &Path) -> anyhow::Result<String> {
        files::to_utf8(self.read_bytes(path)?, path)
    }

    pub fn variable(&mut self, name: &str, environment: &Environment) -> Option<String> {
        let value = environment.variable(name);
        self.inputs.push(Input::Variable { name: name.to_owned(), digest: Digest::of(&value) });
        value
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
