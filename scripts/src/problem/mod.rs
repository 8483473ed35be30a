//! Problems on disk: finding them, their settings and cases, and creating them.

pub mod cases;
pub mod manifest;
pub mod scaffold;
pub mod settings;
pub mod text;
mod workspace;

pub use workspace::Workspace;

use anyhow::{Context, Result};
use manifest::Manifest;
use settings::Settings;
use std::path::{Path, PathBuf};

/// A problem's number on Baekjoon Online Judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number(u32);

impl std::str::FromStr for Number {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            text.parse().ok().filter(|&number: &u32| number > 0 && number.to_string() == text);
        number
            .map(Number)
            .with_context(|| format!("`{text}` is not a problem number, such as 1000"))
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl Number {
    /// From the address of a problem's page. Any other site gives `None`.
    pub fn from_url(url: &str) -> Option<Self> {
        let address = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
        let page =
            address.strip_prefix("www.").unwrap_or(address).strip_prefix("acmicpc.net/problem/")?;
        page.split(['?', '#']).next()?.trim_end_matches('/').parse().ok()
    }

    pub fn package_name(self) -> String {
        format!("boj-{self}")
    }

    pub fn problem_url(self) -> String {
        format!("https://acmicpc.net/problem/{self}")
    }

    pub fn submit_url(self) -> String {
        format!("https://acmicpc.net/submit/{self}")
    }
}

pub struct Problem {
    /// The package's name.
    pub name: String,
    pub dir: PathBuf,
    pub settings: Settings,
    pub has_dev_dependencies: bool,
}

impl Problem {
    pub fn load(dir: &Path) -> Result<Self> {
        let manifest = Manifest::read(dir)?;
        let name = manifest
            .package_name()
            .with_context(|| format!("{} is not a package", dir.display()))?;
        let settings =
            Settings::read(&manifest).with_context(|| manifest.path.display().to_string())?;
        let has_dev_dependencies =
            manifest.get("dev-dependencies").or(manifest.get("target")).is_some();
        Ok(Problem { name: name.to_owned(), dir: dir.to_owned(), settings, has_dev_dependencies })
    }

    pub fn number(&self) -> Option<Number> {
        let from_name = self.name.strip_prefix("boj-").and_then(|digits| digits.parse().ok());
        from_name.or_else(|| Number::from_url(self.settings.url.as_deref()?))
    }

    pub fn samples_dir(&self) -> PathBuf {
        self.dir.join("samples")
    }
}
