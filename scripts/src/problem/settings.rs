//! `[package.metadata.ps]`, a program's own `NAME.ps.toml`, and `[workspace.metadata.ps]`.

use super::{Address, Source};
use crate::files;
use crate::judge::Limits;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml_edit::{Item, Value};

pub const LONGEST_TIME_MS: u64 = 3_600_000;
pub const MOST_MEMORY_MB: u64 = 65_536;

const PACKAGE_TABLE: &str = "package.metadata.ps";
#[rustfmt::skip]
const PROBLEM_KEYS: &[&str] = &[
    "title", "url", "time-limit-ms", "memory-limit-mb",
    "float-tolerance", "ignore-case", "checker", "interactor",
];

/// At most one of `checker`, `interactor` and the two ways to compare is set.
#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub address: Option<Address>,
    pub limits: Limits,
    pub float_tolerance: Option<f64>,
    pub ignore_case: bool,
    /// Relative to the problem's folder.
    pub checker: Option<PathBuf>,
    /// Relative to the problem's folder.
    pub interactor: Option<PathBuf>,
}

impl Settings {
    pub fn of_package(manifest: &Manifest) -> Result<Self> {
        Settings::default().overlaid(manifest, PACKAGE_TABLE)
    }

    /// These settings, but for those that `file` sets.
    pub fn under(self, file: &SettingsFile) -> Result<Self> {
        self.overlaid(&file.open()?, file.table)
    }

    fn overlaid(self, manifest: &Manifest, table: &str) -> Result<Self> {
        let read = Table::read(manifest, table, PROBLEM_KEYS).and_then(|table| self.with(&table));
        read.with_context(|| files::display_from_cwd(&manifest.path))
    }

    fn with(self, table: &Table) -> Result<Self> {
        let time = table.number("time-limit-ms", LONGEST_TIME_MS)?.map(Duration::from_millis);
        let memory = table.number("memory-limit-mb", MOST_MEMORY_MB)?.map(|mb| mb << 20);
        let mut settings = Settings {
            title: table.text("title")?.or(self.title),
            address: table.text("url")?.and_then(|url| Address::parse(&url)).or(self.address),
            limits: Limits {
                time: time.unwrap_or(self.limits.time),
                memory: memory.unwrap_or(self.limits.memory),
                ..self.limits
            },
            ..self
        };
        let tolerance = table.value("float-tolerance", "a number from 0 to below 1", |item| {
            let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
            number.filter(|it| (0.0..1.0).contains(it))
        })?;
        let ignore_case = table.value("ignore-case", "true or false", Item::as_bool)?;
        let (checker, interactor) = (table.text("checker")?, table.text("interactor")?);
        // The rules are one choice, so a file that makes any part of it inherits none.
        if tolerance.is_some() || ignore_case.is_some() || checker.is_some() || interactor.is_some()
        {
            settings.float_tolerance = tolerance;
            settings.ignore_case = ignore_case.unwrap_or(false);
            settings.checker = checker.map(PathBuf::from);
            settings.interactor = interactor.map(PathBuf::from);
        }
        if let [decider @ ("interactor" | "checker"), other, ..] = settings.rule_keys()[..] {
            bail!("`{decider}` and `{other}` are both set, but the {decider} decides alone");
        }
        Ok(settings)
    }

    /// The keys in force that change what counts as right.
    pub fn rule_keys(&self) -> Vec<&'static str> {
        let keys = [
            ("interactor", self.interactor.is_some()),
            ("checker", self.checker.is_some()),
            ("float-tolerance", self.float_tolerance.is_some()),
            ("ignore-case", self.ignore_case),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key)).collect()
    }
}

/// A file that holds a problem's settings, or may come to.
pub struct SettingsFile {
    pub path: PathBuf,
    table: &'static str,
}

impl SettingsFile {
    pub fn of_package(dir: &Path) -> Self {
        SettingsFile { path: dir.join("Cargo.toml"), table: PACKAGE_TABLE }
    }

    pub fn beside(source: &Source) -> Self {
        SettingsFile { path: source.file.with_extension("ps.toml"), table: "" }
    }

    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    fn open(&self) -> Result<Manifest> {
        let path = self.path.clone();
        if self.exists() { Manifest::read_file(path) } else { Ok(Manifest::empty(path)) }
    }

    /// Keeps the file's comments and layout, and returns a line for each change.
    pub fn set(&self, wanted: Vec<(&str, Value)>) -> Result<Vec<String>> {
        let (mut manifest, mut changes) = (self.open()?, Vec::new());
        for (key, mut value) in wanted {
            let table = manifest.table_mut(self.table)?;
            let change = format!("{key} = {value}");
            match table.get_mut(key).and_then(Item::as_value_mut) {
                Some(old)
                    if (old.as_str(), old.as_integer()) == (value.as_str(), value.as_integer()) => {
                }
                Some(old) => {
                    changes.push(format!("{change} (was {})", old.clone().decorated("", "")));
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => {
                    changes.push(change);
                    table.insert(key, Item::Value(value));
                }
            }
        }
        if !changes.is_empty() {
            manifest.save()?;
        }
        Ok(changes)
    }
}

/// A TOML string with escapes. A multi-line one would change with the file's line ends.
pub fn one_line_string(text: &str) -> Result<Value> {
    // Every JSON string is a TOML string too, but for DEL.
    Ok(serde_json::to_string(text)?.replace('\u{7f}', "\\u007f").parse()?)
}

pub struct WorkspaceSettings {
    /// In bytes.
    pub source_limit: Option<usize>,
    /// Relative to the workspace's root.
    pub template: Option<PathBuf>,
}

impl WorkspaceSettings {
    pub fn read(root: &Manifest) -> Result<Self> {
        let read = || {
            let table =
                Table::read(root, "workspace.metadata.ps", &["source-limit-kb", "template"])?;
            anyhow::Ok(WorkspaceSettings {
                source_limit: table
                    .number("source-limit-kb", 1 << 20)?
                    .map(|kb| kb as usize * 1024),
                template: table.text("template")?.map(PathBuf::from),
            })
        };
        read().with_context(|| files::display_from_cwd(&root.path))
    }
}

struct Table<'a>(Option<&'a Item>);

impl<'a> Table<'a> {
    fn read(manifest: &'a Manifest, path: &str, known: &[&str]) -> Result<Self> {
        let Some(item) = manifest.get(path) else { return Ok(Table(None)) };
        let table = item.as_table_like().with_context(|| format!("`{path}` must be a table"))?;
        if let Some((key, _)) = table.iter().find(|(key, _)| !known.contains(key)) {
            let place = if path.is_empty() { String::new() } else { format!(" in [{path}]") };
            bail!("unknown key `{key}`{place}; the keys are {}", known.join(", "));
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
