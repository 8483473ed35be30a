//! Says where a problem's settings are stored, and changes them there.

use crate::problem::Source;
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use std::path::{Path, PathBuf};
use toml_edit::{Item, Value};

pub const PACKAGE_TABLE: &str = "package.metadata.ps";
/// A `NAME.ps.toml` has its keys at the top, without a table's heading.
pub const WHOLE_FILE: &str = "";

/// A file that holds a problem's settings. It need not exist yet.
pub struct SettingsFile {
    pub path: PathBuf,
    pub(super) table: &'static str,
}

impl SettingsFile {
    pub fn of_package(dir: &Path) -> Self {
        SettingsFile { path: dir.join("Cargo.toml"), table: PACKAGE_TABLE }
    }

    pub fn beside(source: &Source) -> Self {
        SettingsFile { path: source.file.with_extension("ps.toml"), table: WHOLE_FILE }
    }

    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    pub(super) fn open(&self) -> Result<Manifest> {
        if self.exists() {
            Manifest::read_file(self.path.clone())
        } else {
            Ok(Manifest::empty(self.path.clone()))
        }
    }

    /// Returns whether the file sets this key.
    pub fn has(&self, key: &str) -> Result<bool> {
        Ok(self.open()?.get(self.table).is_some_and(|table| table.get(key).is_some()))
    }

    /// Writes the keys, and returns a line for each change. The file keeps its comments and layout.
    pub fn set(&self, wanted: Vec<(&str, Value)>) -> Result<Vec<String>> {
        let mut manifest = self.open()?;
        let mut changes = Vec::new();
        for (key, mut value) in wanted {
            let table = manifest.table_mut(self.table)?;
            let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
                changes.push(format!("{key} = {value}"));
                table.insert(key, Item::Value(value));
                continue;
            };
            if !is_same_value(old, &value) {
                changes.push(format!("{key} = {value} (was {})", old.clone().decorated("", "")));
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
        }
        if !changes.is_empty() {
            manifest.save()?;
        }
        Ok(changes)
    }
}

/// Compares what two values mean, however they are spelt.
fn is_same_value(old: &Value, new: &Value) -> bool {
    let meaning = |value: &Value| serde_json::Value::deserialize(value.clone().into_deserializer());
    meaning(old).ok() == meaning(new).ok()
}

/// Makes a TOML string with escapes. A multi-line string would change with the file's line ends.
pub fn one_line_string(text: &str) -> Result<Value> {
    // Every JSON string is also a TOML string, except that TOML wants DEL escaped.
    let quoted = serde_json::to_string(text)?.replace('\u{7f}', "\\u007f");
    Ok(quoted.parse()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn setting_a_key_changes_only_a_different_value() {
        let dir = tempfile::tempdir().unwrap();
        let file = SettingsFile { path: dir.path().join("a.ps.toml"), table: WHOLE_FILE };
        std::fs::write(&file.path, "title = 'A'\nfloat-tolerance = 0.5 # mine\n").unwrap();
        let changes = file.set(vec![("title", "A".into()), ("float-tolerance", 0.25.into())]);
        assert_eq!(changes.unwrap(), ["float-tolerance = 0.25 (was 0.5)"]);
        let text = files::read_utf8(&file.path).unwrap();
        assert_eq!(text, "title = 'A'\nfloat-tolerance = 0.25 # mine\n");
    }
}
