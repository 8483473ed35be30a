//! A finished bundle, and the way back from its positions to the user's files.

use super::graph::{CrateId, Edition};
use super::layout::{Layout, Part};
use super::{LibraryFormat, PruningLevel, Sources};
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

pub struct Bundle {
    pub(super) layout: Layout,
    pub(super) sources: Sources,
    pub(super) warnings: Vec<String>,
    pub(super) licence_warnings: Vec<String>,
    pub edition: Edition,
    pub pruning: PruningLevel,
    pub format: LibraryFormat,
    /// The user's code declares or defines symbols, so only the linker can tell whether it is right.
    pub needs_linker: bool,
    /// A macro may build `cfg` predicates that the bundler has not seen.
    pub builds_cfgs: bool,
}

/// A position in one of the source files.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Bundle {
    pub fn text(&self) -> &str {
        &self.layout.text
    }

    /// Returns the program and its modules, without the libraries.
    pub fn own_text(&self) -> &str {
        &self.text()[..self.own_part().bytes]
    }

    /// Lists the program's part of the text, and then the part of each library.
    pub fn parts(&self) -> &[Part] {
        &self.layout.parts
    }

    fn own_part(&self) -> &Part {
        &self.parts()[0]
    }

    /// Lists the lines that may mean something else in one file than they do under Cargo.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// These warnings matter only when the text is handed to someone else.
    pub fn licence_warnings(&self) -> &[String] {
        &self.licence_warnings
    }

    /// Says how large the bundle is and how it was pruned, for `--verbose`.
    pub fn summary(&self) -> String {
        let libraries = match self.pruning {
            _ if self.parts().len() == 1 => "it holds no library",
            PruningLevel::ByRustc => "its libraries were pruned by rustc",
            PruningLevel::ByNames => "its libraries were pruned by names only",
            PruningLevel::Whole => "its libraries are whole",
        };
        format!("the bundle has {} bytes, and {libraries}", self.text().len())
    }

    /// Lists every file that was read or looked for, also those that were pruned away.
    pub fn source_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.paths()
    }

    /// Lists the files of which some code is in the text.
    pub fn code_files(&self) -> BTreeSet<&Path> {
        let ids: HashSet<_> = self.layout.map.origins().map(|origin| origin.file).collect();
        ids.into_iter().map(|id| self.sources.file(id).path.as_path()).collect()
    }

    pub fn is_library_line(&self, line: usize) -> bool {
        line as u32 > self.own_part().last_line
    }

    /// Returns the library that a line belongs to.
    pub fn library_at(&self, line: usize) -> Option<CrateId> {
        if !self.is_library_line(line) {
            return None;
        }
        let part = self.parts().iter().find(|part| line as u32 <= part.last_line)?;
        Some(part.owner)
    }

    /// Tells whether the bundler wrote the token at this position.
    pub fn is_generated(&self, line: u32, column: u32) -> bool {
        self.layout.map.is_generated(line, column)
    }

    /// Finds where a position of the bundle came from.
    pub fn locate(&self, line: u32, column: u32) -> Option<Location<'_>> {
        let mut origin = self.layout.map.origin(line, column);
        // Only the program keeps its comments.
        if origin.is_none() && !self.is_library_line(line as usize) {
            origin = self.layout.map.origin_of_comment(line, column);
        }
        let origin = origin?;
        let file = &self.sources.file(origin.file).shown;
        Some(Location { file, line: origin.line, column: origin.column })
    }

    /// Works like [`locate`](Self::locate), but only in the program's own files.
    pub fn locate_own(&self, line: u32, column: u32) -> Option<Location<'_>> {
        if self.is_library_line(line as usize) {
            return None;
        }
        self.locate(line, column)
    }

    /// Replaces each `name:line:column` in `text` by the position in the source files.
    /// `name` is the name of the bundle's file.
    pub fn relocate(&self, text: &str, name: &str) -> String {
        let marker = format!("{name}:");
        let mut relocated = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once(&marker) {
            relocated += before;
            if let Some((line, column, after_position)) = split_position(after)
                && let Some(location) = self.locate(line, column)
            {
                relocated += &location.to_string();
                rest = after_position;
            } else {
                relocated += &marker;
                rest = after;
            }
        }
        relocated + rest
    }
}

/// Splits `12:5 and more` into the line, the column and the rest.
fn split_position(text: &str) -> Option<(u32, u32, &str)> {
    let (line, after_line) = text.split_once(':')?;
    let rest = after_line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let column = after_line.strip_suffix(rest)?;
    Some((line.parse().ok()?, column.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::split_position;

    #[test]
    fn a_position_is_two_numbers() {
        assert_eq!(split_position("12:5:\nboom"), Some((12, 5, ":\nboom")));
        assert_eq!(split_position("12:5"), Some((12, 5, "")));
        assert_eq!(split_position("12: five"), None);
    }
}
