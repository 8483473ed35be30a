//! Reads `[package.metadata.ps]`, a program's own `NAME.ps.toml`, and `[workspace.metadata.ps]`.

use super::{Address, Source};
use crate::files;
use crate::judge::Limits;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml_edit::{Item, Value};

pub const LONGEST_TIME_MS: u64 = 3_600_000;
pub const MOST_MEMORY_MB: u64 = 65_536;
const MOST_SOURCE_KB: u64 = 1 << 20;

const PACKAGE_TABLE: &str = "package.metadata.ps";
const WORKSPACE_TABLE: &str = "workspace.metadata.ps";
/// A `NAME.ps.toml` has its keys at the top, without a table's heading.
const WHOLE_FILE: &str = "";

#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub address: Option<Address>,
    pub limits: Limits,
    /// How hard the problem is, such as `Gold 4`.
    pub tier: Option<String>,
    /// The topics of the problem.
    pub tags: Vec<String>,
    /// Whether the judge accepts several answers, so that a plain comparison may be wrong.
    pub special_judge: Option<bool>,
    pub judging: Judging,
    /// What was wrong with a `url`. It is no error, as everything but `submit` works without one.
    pub(super) warnings: Vec<String>,
}

/// What decides whether an output is right. The paths start at the problem's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Judging {
    /// The output is compared with the stored answer.
    Compare { float_tolerance: Option<f64>, ignore_case: bool },
    /// A program reads the output and decides.
    Checker(PathBuf),
    /// A program talks to the solution and decides. A checker may then read what it wrote.
    Interactor { interactor: PathBuf, checker: Option<PathBuf> },
}

impl Default for Judging {
    fn default() -> Self {
        Judging::Compare { float_tolerance: None, ignore_case: false }
    }
}

impl Judging {
    /// Returns whether the output is compared with the answer, with no allowance.
    pub fn is_plain(&self) -> bool {
        *self == Judging::default()
    }

    pub fn checker(&self) -> Option<&Path> {
        match self {
            Judging::Checker(checker) => Some(checker),
            Judging::Interactor { checker, .. } => checker.as_deref(),
            Judging::Compare { .. } => None,
        }
    }

    pub fn interactor(&self) -> Option<&Path> {
        match self {
            Judging::Interactor { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    /// Returns the key that chose this way of judging, for a message.
    pub fn key(&self) -> Option<&'static str> {
        match self {
            Judging::Interactor { .. } => Some("interactor"),
            Judging::Checker(_) => Some("checker"),
            Judging::Compare { float_tolerance: Some(_), .. } => Some("float-tolerance"),
            Judging::Compare { ignore_case: true, .. } => Some("ignore-case"),
            Judging::Compare { .. } => None,
        }
    }
}

impl Settings {
    pub fn of_package(manifest: &Manifest) -> Result<Self> {
        let mut settings = Settings::default();
        settings.read_from(manifest, PACKAGE_TABLE)?;
        Ok(settings)
    }

    /// Replaces each setting that `file` has a key for.
    pub fn override_with(&mut self, file: &SettingsFile) -> Result<()> {
        self.read_from(&file.open()?, file.table)
    }

    fn read_from(&mut self, manifest: &Manifest, table: &str) -> Result<()> {
        let file_name = || files::display_from_cwd(&manifest.path);
        let keys: ProblemKeys = read_table(manifest, table).with_context(file_name)?;
        if let Some(judging) = keys.judging().with_context(file_name)? {
            self.judging = judging;
        }
        if keys.title.is_some() {
            self.title = keys.title;
        }
        if keys.tier.is_some() {
            self.tier = keys.tier;
        }
        if let Some(tags) = keys.tags {
            self.tags = tags;
        }
        if keys.special_judge.is_some() {
            self.special_judge = keys.special_judge;
        }
        if let Some(url) = &keys.url {
            self.read_url(url, &manifest.path);
        }
        if let Some(WholeNumber(milliseconds)) = keys.time_limit_ms {
            self.limits.time = Duration::from_millis(milliseconds);
        }
        if let Some(WholeNumber(megabytes)) = keys.memory_limit_mb {
            self.limits.memory = megabytes << 20;
        }
        Ok(())
    }

    fn read_url(&mut self, url: &str, file: &Path) {
        let file = files::display_from_cwd(file);
        let title = self.title.as_deref().unwrap_or_default();
        let Some(address) = Address::parse_typed(url, title) else {
            self.warnings.push(format!(
                "{file}: `url` is not a web address that starts with https://, so it is ignored"
            ));
            return;
        };
        if address.site.is_known() && !address.is_exact {
            self.warnings.push(format!(
                "{file}: `url` does not look like a problem's page on {}, so `submit` opens it as it is",
                address.site.name
            ));
        }
        self.address = Some(address);
    }
}

/// A problem's keys, as one file has them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct ProblemKeys {
    title: Option<String>,
    url: Option<String>,
    tier: Option<String>,
    tags: Option<Vec<String>>,
    special_judge: Option<bool>,
    time_limit_ms: Option<WholeNumber<LONGEST_TIME_MS>>,
    memory_limit_mb: Option<WholeNumber<MOST_MEMORY_MB>>,
    float_tolerance: Option<Tolerance>,
    ignore_case: Option<bool>,
    checker: Option<String>,
    interactor: Option<String>,
}

impl ProblemKeys {
    /// Returns `None` if the file says nothing about judging. The way of judging is one choice, so
    /// a file that has any key for it inherits none of the others.
    fn judging(&self) -> Result<Option<Judging>> {
        let comparison = Judging::Compare {
            float_tolerance: self.float_tolerance.map(|Tolerance(tolerance)| tolerance),
            ignore_case: self.ignore_case == Some(true),
        };
        let (key, judging) = match (&self.interactor, &self.checker) {
            (Some(interactor), checker) => {
                let checker = checker.as_ref().map(PathBuf::from);
                ("interactor", Judging::Interactor { interactor: interactor.into(), checker })
            }
            (None, Some(checker)) => ("checker", Judging::Checker(checker.into())),
            (None, None) if self.float_tolerance.is_none() && self.ignore_case.is_none() => {
                return Ok(None);
            }
            (None, None) => return Ok(Some(comparison)),
        };
        if let Some(other_key) = comparison.key() {
            bail!("`{key}` and `{other_key}` are both set, but the {key} decides alone");
        }
        Ok(Some(judging))
    }
}

pub struct WorkspaceSettings {
    /// The largest bundle that is allowed, in bytes.
    pub source_limit: Option<usize>,
    /// The text of a new solution. The path starts at the workspace's root.
    pub template: Option<PathBuf>,
    /// A folder of ready-made helpers. The path starts at the workspace's root.
    pub collection: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct WorkspaceKeys {
    source_limit_kb: Option<WholeNumber<MOST_SOURCE_KB>>,
    template: Option<String>,
    collection: Option<String>,
}

impl WorkspaceSettings {
    pub fn read(root: &Manifest) -> Result<Self> {
        let keys: WorkspaceKeys = read_table(root, WORKSPACE_TABLE)
            .with_context(|| files::display_from_cwd(&root.path))?;
        Ok(WorkspaceSettings {
            source_limit: keys.source_limit_kb.map(|WholeNumber(kb)| kb as usize * 1024),
            template: keys.template.map(PathBuf::from),
            collection: keys.collection.map(PathBuf::from),
        })
    }
}

/// Reads the table at a dotted path. A missing table is the same as an empty one.
fn read_table<Keys: Default + DeserializeOwned>(manifest: &Manifest, path: &str) -> Result<Keys> {
    let Some(item) = manifest.get(path) else {
        return Ok(Keys::default());
    };
    let Ok(table @ Value::InlineTable(_)) = item.clone().into_value() else {
        bail!("`{path}` must be a table");
    };
    Keys::deserialize(table.into_deserializer()).map_err(|error| {
        // The error names its key on a second line, and uses Rust's word for a key.
        let message = error.to_string().trim_end().replace('\n', " ");
        anyhow!(message.replacen("unknown field", "unknown key", 1))
    })
}

#[derive(Clone, Copy)]
struct WholeNumber<const MAX: u64>(u64);

impl<'de, const MAX: u64> Deserialize<'de> for WholeNumber<MAX> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        match u64::deserialize(value) {
            Ok(number) if (1..=MAX).contains(&number) => Ok(WholeNumber(number)),
            _ => Err(D::Error::custom(format!("expected a whole number from 1 to {MAX}"))),
        }
    }
}

#[derive(Clone, Copy)]
struct Tolerance(f64);

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        match f64::deserialize(value) {
            Ok(number) if (0.0..1.0).contains(&number) => Ok(Tolerance(number)),
            _ => Err(D::Error::custom("expected a number from 0 to below 1")),
        }
    }
}

/// A file that holds a problem's settings. It need not exist yet.
pub struct SettingsFile {
    pub path: PathBuf,
    table: &'static str,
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

    fn open(&self) -> Result<Manifest> {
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

    /// Reads each text over the ones before it, as a `NAME.ps.toml` is read over its package.
    fn read(texts: &[&str]) -> Result<Settings> {
        let mut settings = Settings::default();
        for text in texts {
            let mut manifest = Manifest::empty("a.ps.toml".into());
            manifest.document = text.parse().unwrap();
            settings.read_from(&manifest, WHOLE_FILE)?;
        }
        Ok(settings)
    }

    #[test]
    fn a_bad_setting_names_its_file_key_and_cause() {
        for (text, key, cause) in [
            ("time-limit = 1", "unknown key `time-limit`", "`time-limit-ms`"),
            ("time-limit-ms = '2s'", "`time-limit-ms`", "a whole number from 1 to 3600000"),
            ("memory-limit-mb = 0", "`memory-limit-mb`", "a whole number from 1 to 65536"),
            ("float-tolerance = nan", "`float-tolerance`", "from 0 to below 1"),
            ("tags = 'dp'", "`tags`", "expected a sequence"),
            ("title = 5", "`title`", "expected a string"),
            ("checker = true", "`checker`", "expected a string"),
            ("ignore-case = 'yes'", "`ignore-case`", "expected a boolean"),
            ("checker = 'c.rs'\nignore-case = true", "`ignore-case`", "checker decides alone"),
        ] {
            let message = format!("{:#}", read(&[text]).err().unwrap());
            assert!(message.starts_with("a.ps.toml: "), "{message}");
            assert!(message.contains(key) && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn the_way_of_judging_is_inherited_whole_or_not_at_all() {
        let judging = |texts: &[&str]| read(texts).unwrap().judging;
        let checker = Judging::Checker("c.rs".into());
        assert_eq!(judging(&["checker = 'c.rs'", "title = 'A'"]), checker);
        assert_eq!(judging(&["checker = 'c.rs'\nignore-case = false"]), checker);
        assert!(judging(&["checker = 'c.rs'", "ignore-case = false"]).is_plain());
        assert_eq!(
            judging(&["ignore-case = true", "float-tolerance = 0"]),
            Judging::Compare { float_tolerance: Some(0.0), ignore_case: false }
        );
    }

    #[test]
    fn a_url_that_is_not_understood_gets_a_warning() {
        let warnings = |url: &str| read(&[&format!("url = '{url}'")]).unwrap().warnings.concat();
        assert!(warnings("ftp://a.org/1").contains("not a web address"));
        assert!(warnings("https://acmicpc.net/problems/1000").contains("page on Baekjoon"));
        assert_eq!(warnings("https://open.kattis.com/problems/hello"), "");
    }

    #[test]
    fn an_interactor_may_have_a_checker() {
        let judging = read(&["interactor = 'i.rs'\nchecker = 'c.cpp'"]).unwrap().judging;
        assert_eq!(judging.interactor(), Some(Path::new("i.rs")));
        assert_eq!(judging.checker(), Some(Path::new("c.cpp")));
    }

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
