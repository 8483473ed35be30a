//! A `Cargo.toml` that can be edited without disturbing its comments and layout.

use crate::{cargo, files};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

pub struct Manifest {
    pub path: PathBuf,
    pub document: DocumentMut,
    has_bom: bool,
    has_crlf: bool,
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        let text = files::read_utf8(&path)?;
        let document = text.trim_start_matches('\u{feff}').parse();
        let document = document.with_context(|| format!("{} is not valid TOML", path.display()))?;
        Ok(Manifest {
            path,
            document,
            has_bom: text.starts_with('\u{feff}'),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn save(&self) -> Result<()> {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        files::replace(&self.path, format!("{}{text}", if self.has_bom { "\u{feff}" } else { "" }))
    }

    /// The value at a dotted path.
    pub fn get(&self, path: &str) -> Option<&Item> {
        cargo::lookup(&self.document, path)
    }

    pub fn strings(&self, path: &str) -> impl Iterator<Item = &str> {
        self.get(path).and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get("package.name")?.as_str()
    }

    /// The table at a dotted path, made if it is missing.
    pub fn table_mut(&mut self, path: &str) -> Result<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for key in path.split('.') {
            if !table.contains_key(key) {
                let mut implicit = Table::new();
                implicit.set_implicit(true);
                table.insert(key, Item::Table(implicit));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            table = inner
                .with_context(|| format!("{}: `{key}` is not a table", self.path.display()))?;
        }
        Ok(table)
    }
}
