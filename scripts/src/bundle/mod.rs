//! Turns a program and its dependencies into one source file. Nothing here runs the program.
//!
//! `graph` → `load` → `prune` → `edition` → `prune` again, with rustc → `link` → `layout`.

mod bundler;
mod cfg;
mod crates;
pub mod edition;
mod exotic;
pub mod graph;
mod layout;
mod licence;
mod link;
mod load;
mod macro_graph;
mod prune;
mod sources;
mod syntax;

pub use bundler::{Bundler, Selection};
pub use sources::Sources;
pub use syntax::REFUSAL_PREFIX;

use graph::{CrateId, Edition};
use layout::{Layout, Part};
use std::path::PathBuf;

/// Some source cannot be compiled. If it is the user's, Cargo explains it better than the bundler.
#[derive(Debug)]
pub struct Uncompilable(String);

impl std::fmt::Display for Uncompilable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Uncompilable {}

#[derive(Clone, Copy)]
pub struct Options {
    pub minify: bool,
    pub prune: bool,
}

pub struct Bundle {
    layout: Layout,
    sources: Sources,
    pub edition: Edition,
    pub warnings: Vec<String>,
    /// These matter only for a text that is handed on.
    pub licence_warnings: Vec<String>,
    /// The code declares or defines symbols, so only the linker can accept it.
    pub needs_linker: bool,
    /// A macro may build `cfg` predicates that the bundler has not seen.
    pub builds_cfgs: bool,
}

/// A position in one of the sources.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Bundle {
    pub fn text(&self) -> &str {
        &self.layout.text
    }

    /// The program and its modules, without the libraries.
    pub fn own_text(&self) -> &str {
        &self.text()[..self.parts()[0].bytes]
    }

    pub fn parts(&self) -> &[Part] {
        &self.layout.parts
    }

    pub fn source_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.paths()
    }

    pub fn is_library_line(&self, line: usize) -> bool {
        line as u32 > self.parts()[0].last_line
    }

    /// Whether the bundler wrote the token at this position.
    pub fn is_generated(&self, line: u32, column: u32) -> bool {
        self.layout.map.is_generated(line, column)
    }

    /// Where a position of the bundle came from.
    pub fn locate(&self, line: u32, column: u32) -> Option<Location<'_>> {
        let map = &self.layout.map;
        let in_comment =
            || map.origin_of_comment(line, column).filter(|_| !self.is_library_line(line as usize));
        let origin = map.origin(line, column).or_else(in_comment)?;
        Some(Location {
            file: &self.sources.file(origin.file).shown,
            line: origin.line,
            column: origin.column,
        })
    }

    /// Like [`locate`](Self::locate), but only in the program's own files.
    pub fn locate_own(&self, line: u32, column: u32) -> Option<Location<'_>> {
        self.locate(line, column).filter(|_| !self.is_library_line(line as usize))
    }

    /// The library that a line belongs to.
    pub fn library_at(&self, line: usize) -> Option<CrateId> {
        let part = self.parts().iter().find(|part| line as u32 <= part.last_line)?;
        Some(part.owner).filter(|&owner| owner != CrateId::PROGRAM)
    }

    /// `text` with each `NAME:line:column` in the bundle replaced by the position in the sources.
    pub fn relocate(&self, text: &str, name: &str) -> String {
        let marker = format!("{name}:");
        let mut parts = text.split(&marker);
        let mut relocated = parts.next().unwrap_or("").to_owned();
        for part in parts {
            let located = part.split_once(':').and_then(|(line, rest)| {
                let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
                let column = rest[..rest.len() - after.len()].parse().ok()?;
                Some(format!("{}{after}", self.locate(line.parse().ok()?, column)?))
            });
            relocated += &located.unwrap_or_else(|| format!("{marker}{part}"));
        }
        relocated
    }
}
