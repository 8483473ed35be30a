//! Problems on disk. A problem is a program with cases and rules, and need not be a package.

mod address;
pub mod cases;
pub mod scaffold;
mod select;
pub mod settings;
pub mod source;
pub mod starters;
mod workspace;

pub use address::{Address, Number};
pub use source::Source;
pub use workspace::{Workspace, is_file_name};

use crate::files;
use crate::site::{self, Site};
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use settings::{Settings, SettingsFile};
use std::path::PathBuf;

pub struct Problem {
    pub name: String,
    pub source: Source,
    /// The package's folder, or a loose file's. Paths in the settings start here.
    pub dir: PathBuf,
    pub settings: Settings,
    /// Whether its cases and helpers are the package's, and not in folders named after the file.
    shares_with_package: bool,
    package_address: Option<Address>,
}

impl Problem {
    pub fn load(source: Source) -> Result<Self> {
        let manifest = source.package.as_ref().map(|it| Manifest::read(&it.dir)).transpose()?;
        let mut settings =
            manifest.as_ref().map(Settings::of_package).transpose()?.unwrap_or_default();
        let package_address = settings.address.take().or_else(|| {
            let digits = source.package.as_ref()?.name.strip_prefix("boj-")?;
            digits.parse().ok().map(Address::implied_by)
        });
        settings.override_with(&SettingsFile::beside(&source))?;
        settings.address = (settings.address.take())
            .or_else(|| cargo_compete_address(manifest.as_ref()?, &source))
            .or_else(|| address_in_name(&source, package_address.is_some()))
            .or_else(|| package_address.clone());
        let dir = source.home().to_owned();
        let is_package_a_problem = package_address.is_some() || holds_cases(&dir.join("samples"));
        let shares_with_package = source.package.is_some()
            && own_samples(&source).is_none()
            && (source.is_default() || is_package_a_problem);
        Ok(Problem {
            name: source.name(),
            source,
            dir,
            settings,
            shares_with_package,
            package_address,
        })
    }

    /// Baekjoon, unless the problem's address says otherwise.
    pub fn site(&self) -> &'static Site {
        self.settings.address.as_ref().map_or(&site::BAEKJOON, |address| address.site)
    }

    pub fn submit_url(&self) -> Option<&str> {
        self.settings.address.as_ref().map(|address| address.submit_page.as_str())
    }

    pub fn samples_dir(&self) -> PathBuf {
        own_samples(&self.source).unwrap_or_else(|| self.folder("samples"))
    }

    /// Whether a folder of cases is there for this very program.
    pub fn owns_cases(&self) -> bool {
        (self.source.is_default() || !self.shares_with_package) && self.samples_dir().is_dir()
    }

    /// Where `naive.rs` and `generate.rs` are.
    pub fn stress_dir(&self) -> PathBuf {
        self.folder("stress")
    }

    /// Where a new checker or interactor goes, from the problem's folder.
    fn helper_path(&self, role: &str) -> String {
        match self.shares_with_package {
            true => format!("{role}.rs"),
            false => format!("{role}s/{}.rs", self.source.stem()),
        }
    }

    /// A second program in a package is an attempt at the package's problem, until it is given another.
    pub fn detach_if_other_problem(&mut self, address: &Address) {
        if self.source.is_default() || self.package_address.as_ref() == Some(address) {
            return;
        }
        self.shares_with_package = false;
        self.settings.address.take_if(|own| self.package_address.as_ref() == Some(own));
    }

    /// How to name it on the command line.
    pub fn selector(&self) -> String {
        match self.name.strip_prefix("boj-").filter(|digits| digits.parse::<Number>().is_ok()) {
            _ if !self.source.is_default() => files::display_from_cwd(&self.source.file),
            digits => digits.unwrap_or(&self.name).to_owned(),
        }
    }

    fn folder(&self, kind: &str) -> PathBuf {
        match self.shares_with_package {
            true => self.dir.join(kind),
            false => self.dir.join(kind).join(self.source.stem()),
        }
    }

    /// The file that new settings go into.
    pub fn settings_file(&self) -> SettingsFile {
        let own = SettingsFile::beside(&self.source);
        if self.shares_with_package && !own.exists() {
            SettingsFile::of_package(&self.dir)
        } else {
            own
        }
    }
}

fn own_samples(source: &Source) -> Option<PathBuf> {
    source.own_samples_dirs().into_iter().find(|dir| dir.is_dir())
}

fn holds_cases(dir: &std::path::Path) -> bool {
    let is_input =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
    files::list(dir).is_ok_and(|paths| paths.iter().any(is_input))
}

/// In a package that has an address, `2.rs` is a second attempt. A package called `p2` is no number.
fn address_in_name(source: &Source, package_has_one: bool) -> Option<Address> {
    let number = Number::in_name(&source.stem())?;
    let is_meant = match (source.is_default(), package_has_one) {
        (true, true) => false,
        (false, false) => true,
        _ => number >= Number::FIRST,
    };
    is_meant.then(|| Address::implied_by(number))
}

/// cargo-compete records each binary's problem in the manifest.
fn cargo_compete_address(manifest: &Manifest, source: &Source) -> Option<Address> {
    let entries = manifest.get("package.metadata.cargo-compete.bin")?;
    Address::parse(entries.get(&source.binary.as_ref()?.name)?.get("problem")?.as_str()?)
}
