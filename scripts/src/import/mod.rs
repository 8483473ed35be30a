//! Reads a problem's title, limits and cases from what the user saved, and stores them.
//!
//! Every source becomes a [`Statement`]: a saved [`page`], a [`companion`] message, a contest's
//! published [`data`], or a case that the user can [`paste`].

pub mod companion;
mod data;
pub mod destination;
pub mod http;
mod page;
pub mod paste;
mod statement;
mod store;

pub use data::read_case;
pub use statement::Statement;
pub use store::Summary;

use crate::files;
use anyhow::{Context, Result, bail};
use statement::read_capped;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of a file is read to tell what kind of file it is.
const START_BYTES: u64 = 16 << 10;

#[derive(Debug, PartialEq)]
enum FileKind {
    Page,
    WebArchive,
    Companion,
    Zip,
    OtherArchive,
    Input,
}

/// Reads a saved page, a Companion message, a folder or a zip of cases, or one input.
pub fn read(source: &Path) -> Result<Statement> {
    if source.to_string_lossy().contains("://") {
        bail!(
            "pskit never contacts a judge; save the page in your browser, and give the file instead"
        );
    }
    let read = if source.is_dir() { data::read_folder(source) } else { read_file(source) };
    let mut statement =
        read.with_context(|| format!("cannot import {}", files::display_from_cwd(source)))?;
    statement.downloads.push(source.to_owned());
    // A browser saves the pictures of `NAME.html` into `NAME_files`.
    let stem = source.file_stem().unwrap_or_default().display();
    statement.downloads.push(source.with_file_name(format!("{stem}_files")));
    Ok(statement)
}

fn read_file(path: &Path) -> Result<Statement> {
    // The file is opened once, because a pipe such as `<(command)` cannot be read twice.
    let mut file = File::open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    let content = start.chain(file);
    match kind_of(path, &start) {
        FileKind::Page => page::parse(&read_capped(content)?),
        FileKind::Companion => companion::parse(&read_capped(content)?),
        FileKind::Zip => data::read_zip(path),
        FileKind::Input => data::read_input(path, content),
        FileKind::WebArchive => {
            bail!("it is a Safari web archive; save the page again with the format Page Source")
        }
        FileKind::OtherArchive => {
            bail!("only zip archives can be read; unpack this one, and import the folder")
        }
    }
}

/// Goes by the file's name where that says enough, and by the start of its content otherwise.
fn kind_of(path: &Path, start: &[u8]) -> FileKind {
    if start.starts_with(b"bplist0") {
        return FileKind::WebArchive;
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "html" | "htm" | "mhtml" | "mht" => return FileKind::Page,
        "json" | "prob" => return FileKind::Companion,
        "zip" => return FileKind::Zip,
        "7z" | "rar" | "tar" | "gz" | "tgz" | "bz2" | "xz" => return FileKind::OtherArchive,
        _ => {}
    }
    if data::is_named_like_input(path) {
        return FileKind::Input;
    }
    if start.starts_with(b"PK\x03\x04") {
        return FileKind::Zip;
    }
    // The start may end in the middle of a character, so errors do not count here.
    let (start, ..) = encoding_rs::UTF_8.decode(start);
    let start = start.to_lowercase();
    let after_brace = start.trim_start().strip_prefix('{').unwrap_or_default();
    if after_brace.trim_start().starts_with('"') {
        FileKind::Companion
    } else if ["<!doctype", "<html", "problem_title"].iter().any(|mark| start.contains(mark)) {
        FileKind::Page
    } else {
        FileKind::Input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_name_or_else_by_its_start() {
        for (name, start, kind) in [
            ("page.HTML", "1 2", FileKind::Page),
            ("saved", "\u{feff}<!DOCTYPE html>", FileKind::Page),
            ("saved", " {\n \"name\": 1", FileKind::Companion),
            ("download", "PK\x03\x04", FileKind::Zip),
            ("data.tar.gz", "", FileKind::OtherArchive),
            ("tags.in", "<html>", FileKind::Input),
            ("brackets.txt", "{[()]}", FileKind::Input),
            ("list.txt", "[1, 2]", FileKind::Input),
        ] {
            assert_eq!(kind_of(Path::new(name), start.as_bytes()), kind, "{name}");
        }
    }
}
