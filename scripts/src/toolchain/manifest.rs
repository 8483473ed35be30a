//! Reads and edits a `Cargo.toml` or a settings file, and keeps its comments and layout.

use crate::files;
use crate::toolchain::cargo;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

const BOM: char = '\u{feff}';

pub struct Manifest {
    pub path: PathBuf,
    pub document: DocumentMut,
    has_bom: bool,
    has_crlf: bool,
}

impl Manifest {
    /// Tells whether `dir` holds a `Cargo.toml`.
    pub fn is_in(dir: &Path) -> bool {
        dir.join("Cargo.toml").is_file()
    }

    pub fn read(dir: &Path) -> Result<Self> {
        Manifest::read_file(dir.join("Cargo.toml"))
    }

    pub fn read_file(path: PathBuf) -> Result<Self> {
        let text = files::read_utf8(&path)?;
        let document = text.trim_start_matches(BOM).parse();
        let document = document
            .with_context(|| format!("{} is not valid TOML", files::display_from_cwd(&path)))?;
        Ok(Manifest {
            path,
            document,
            has_bom: text.starts_with(BOM),
            has_crlf: text.contains("\r\n"),
        })
    }

    /// Stands for a file that does not exist.
    pub fn empty(path: PathBuf) -> Self {
        Manifest { path, document: DocumentMut::new(), has_bom: false, has_crlf: false }
    }

    /// Writes the file with the byte-order mark and the line ends that it had.
    pub fn save(&self) -> Result<()> {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.has_bom {
            text.insert(0, BOM);
        }
        files::replace(&self.path, text)
    }

    /// Returns the value at a dotted path, such as `package.name`.
    pub fn get(&self, path: &str) -> Option<&Item> {
        cargo::lookup(&self.document, path)
    }

    /// Lists the strings of the array at a dotted path.
    pub fn strings(&self, path: &str) -> impl Iterator<Item = &str> {
        self.get(path).and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// Lists the tables at a dotted path, whether they are written as `[[path]]` or as an array.
    pub fn tables(&self, path: &str) -> impl Iterator<Item = &dyn TableLike> {
        let mut tables: Vec<&dyn TableLike> = Vec::new();
        if let Some(list) = self.get(path) {
            let items = (0..).map_while(|index| list.get(index));
            tables.extend(items.filter_map(Item::as_table_like));
        }
        tables.into_iter()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get("package.name")?.as_str()
    }

    /// Returns the table at a dotted path. Missing tables on the way are made.
    pub fn table_mut(&mut self, path: &str) -> Result<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for key in path.split_terminator('.') {
            if !table.contains_key(key) {
                let mut implicit = Table::new();
                implicit.set_implicit(true);
                table.insert(key, Item::Table(implicit));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            table = inner.with_context(|| {
                format!("{}: `{key}` is not a table", files::display_from_cwd(&self.path))
            })?;
        }
        Ok(table)
    }
}
