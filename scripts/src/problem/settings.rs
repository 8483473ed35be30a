//! `[package.metadata.ps]` and `[workspace.metadata.ps]`.

use super::manifest::Manifest;
use crate::judge::Limits;
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use std::time::Duration;
use toml_edit::Item;

pub const PACKAGE_TABLE: &str = "package.metadata.ps";
pub const LONGEST_TIME_MS: u64 = 3_600_000;
pub const MOST_MEMORY_MB: u64 = 65_536;

const PACKAGE_KEYS: &[&str] =
    &["title", "url", "time-limit-ms", "memory-limit-mb", "float-tolerance", "checker"];
const DEFAULT_SOURCE_LIMIT_KB: u64 = 512;

pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub limits: Limits,
    pub float_tolerance: Option<f64>,
    /// Relative to the problem's folder.
    pub checker: Option<PathBuf>,
}

impl Settings {
    pub fn read(manifest: &Manifest) -> Result<Self> {
        let table = Table::read(manifest, PACKAGE_TABLE, PACKAGE_KEYS)?;
        let defaults = Limits::default();
        let time = table
            .number("time-limit-ms", LONGEST_TIME_MS)?
            .map_or(defaults.time, Duration::from_millis);
        let memory =
            table.number("memory-limit-mb", MOST_MEMORY_MB)?.map_or(defaults.memory, |mb| mb << 20);
        let settings = Settings {
            title: table.text("title")?,
            url: table.text("url")?,
            limits: Limits { time, memory, ..defaults },
            float_tolerance: table.value(
                "float-tolerance",
                "a number from 0 to below 1",
                |item| {
                    item.as_float()
                        .or(item.as_integer().map(|whole| whole as f64))
                        .filter(|it| (0.0..1.0).contains(it))
                },
            )?,
            checker: table.text("checker")?.map(PathBuf::from),
        };
        ensure!(
            settings.checker.is_none() || settings.float_tolerance.is_none(),
            "`checker` and `float-tolerance` are both set, but a checker decides alone"
        );
        Ok(settings)
    }
}

/// The largest bundle that the judge takes, in bytes.
pub fn source_limit(root: &Manifest) -> Result<usize> {
    let limit = Table::read(root, "workspace.metadata.ps", &["source-limit-kb"])
        .and_then(|table| table.number("source-limit-kb", 1 << 20))
        .with_context(|| root.path.display().to_string())?;
    Ok(limit.unwrap_or(DEFAULT_SOURCE_LIMIT_KB) as usize * 1024)
}

struct Table<'a>(Option<&'a Item>);

impl<'a> Table<'a> {
    fn read(manifest: &'a Manifest, path: &str, known: &[&str]) -> Result<Self> {
        let Some(item) = manifest.get(path) else { return Ok(Table(None)) };
        let table = item.as_table_like().with_context(|| format!("`{path}` must be a table"))?;
        if let Some((key, _)) = table.iter().find(|(key, _)| !known.contains(key)) {
            bail!("unknown key `{key}` in [{path}]; the keys are {}", known.join(", "));
        }
        Ok(Table(Some(item)))
    }

    fn value<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl Fn(&Item) -> Option<T>,
    ) -> Result<Option<T>> {
        let item = self.0.and_then(|table| table.get(key));
        item.map(|item| read(item).with_context(|| format!("`{key}` must be {wanted}"))).transpose()
    }

    fn text(&self, key: &str) -> Result<Option<String>> {
        self.value(key, "a string", |item| item.as_str().map(str::to_owned))
    }

    fn number(&self, key: &str, most: u64) -> Result<Option<u64>> {
        self.value(key, &format!("a whole number from 1 to {most}"), |item| {
            u64::try_from(item.as_integer()?).ok().filter(|number| (1..=most).contains(number))
        })
    }
}
