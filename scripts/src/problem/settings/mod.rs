//! Reads `[package.metadata.ps]`, a program's own `NAME.ps.toml`, and `[workspace.metadata.ps]`.

mod file;
mod judging;
mod keys;

pub use file::{SettingsFile, one_line_string};
pub use judging::Judging;
pub use keys::{LONGEST_TIME_MS, MOST_MEMORY_MB};

use super::Address;
use crate::files;
use crate::judge::Limits;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result};
use file::PACKAGE_TABLE;
use keys::{ProblemKeys, WholeNumber, WorkspaceKeys, read_table};
use std::path::{Path, PathBuf};
use std::time::Duration;

const WORKSPACE_TABLE: &str = "workspace.metadata.ps";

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
    /// Whether the checker's verdicts count although it has not passed its test.
    pub trust_checker: bool,
    /// What was wrong with a `url`. It is no error, as everything but `submit` works without one.
    pub(super) warnings: Vec<String>,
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
        if let Some(trust_checker) = keys.trust_checker {
            self.trust_checker = trust_checker;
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

pub struct WorkspaceSettings {
    /// The largest bundle that is allowed, in bytes.
    pub source_limit: Option<usize>,
    /// The text of a new solution. The path starts at the workspace's root.
    pub template: Option<PathBuf>,
    /// A folder of ready-made helpers. The path starts at the workspace's root.
    pub collection: Option<PathBuf>,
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

#[cfg(test)]
mod tests {
    use super::file::WHOLE_FILE;
    use super::*;
    use crate::judge::compare::Tolerance;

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
            ("float-tolerance = 0\nrelative-tolerance = 0", "`float-tolerance`", "both kinds"),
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
            Judging::Compare {
                tolerance: Some(Tolerance::absolute_or_relative(0.0)),
                ignore_case: false
            }
        );
    }

    #[test]
    fn each_key_for_a_tolerance_allows_its_own_kinds_of_error() {
        for (text, absolute, relative) in [
            ("float-tolerance = 0.5", 0.5, 0.5),
            ("absolute-tolerance = 0.5", 0.5, 0.0),
            ("relative-tolerance = 0.5", 0.0, 0.5),
            ("absolute-tolerance = 0.5\nrelative-tolerance = 0.25", 0.5, 0.25),
        ] {
            let tolerance = Some(Tolerance { absolute, relative });
            let expected = Judging::Compare { tolerance, ignore_case: false };
            assert_eq!(read(&[text]).unwrap().judging, expected);
        }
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
}
