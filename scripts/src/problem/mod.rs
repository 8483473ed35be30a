//! Problems on disk. A problem is a program with its settings and cases, and need not be a package.
//!
//! A [`Workspace`] turns what the user typed into a [`Source`], which is a file and its package.
//! [`Problem::load`] then reads the settings, and decides where the cases and helpers are:
//!
//! | Program | Cases | Helpers | New settings go into |
//! |---|---|---|---|
//! | `boj-1000/src/main.rs` | `boj-1000/samples/` | `boj-1000/stress/` | `boj-1000/Cargo.toml` |
//! | `boj-1000/src/bin/slow.rs`, a second attempt | The same | The same | The same |
//! | `abc/src/bin/a.rs`, a contest's task | `abc/samples/a/` | `abc/stress/a/` | `abc/src/bin/a.ps.toml` |
//! | `old/1000.rs`, a loose file | `old/samples/1000/` | `old/stress/1000/` | `old/1000.ps.toml` |

mod address;
mod binaries;
pub mod cases;
mod inventory;
mod libraries;
mod new_manifest;
mod number;
pub mod scaffold;
mod select;
pub mod settings;
mod short_name;
pub mod source;
pub mod starters;
mod workspace;

pub use address::Address;
pub use number::Number;
pub use source::Source;
pub use workspace::{Workspace, is_file_name};

use crate::files;
use crate::site::{self, Site};
use crate::toolchain::manifest::Manifest;
use anyhow::Result;
use settings::{Settings, SettingsFile};
use std::path::{Path, PathBuf};

pub struct Problem {
    pub name: String,
    pub source: Source,
    /// The package's folder, or the folder of a loose file. Paths in the settings start here.
    pub dir: PathBuf,
    pub settings: Settings,
    owner: CaseOwner,
    /// The problem that the program's package is for, which may not be the program's own.
    package_address: Option<Address>,
}

/// Whom a program's cases and helpers belong to.
#[derive(Clone, Copy, PartialEq)]
enum CaseOwner {
    /// They are in the package's `samples/` and `stress/`, which its programs share.
    Package,
    /// They are in folders that are named after the program's file.
    Program,
}

impl Problem {
    pub fn load(source: Source) -> Result<Self> {
        let mut settings = Settings::default();
        let mut package_address = None;
        if let Some(package) = &source.package {
            let manifest = Manifest::read(&package.dir)?;
            settings = Settings::of_package(&manifest)?;
            let by_name = Number::of_package(&package.name).map(Address::implied_by);
            // The package's address is set aside, because whatever is known of the program itself
            // comes before it.
            package_address = settings.address.take().or(by_name);
            settings.address = cargo_compete_address(&manifest, &source);
        }
        settings.override_with(&SettingsFile::beside(&source))?;
        if settings.address.is_none() {
            let by_name = address_in_name(&source, package_address.as_ref());
            settings.address = by_name.or(package_address.clone());
        }
        Ok(Problem {
            name: source.name(),
            dir: source.home().to_owned(),
            owner: case_owner(&source, package_address.as_ref()),
            source,
            settings,
            package_address,
        })
    }

    /// Returns the problem's judge, which is Baekjoon unless the address says otherwise.
    pub fn site(&self) -> &'static Site {
        match &self.settings.address {
            Some(address) => address.site,
            None => &site::BAEKJOON,
        }
    }

    pub fn submit_url(&self) -> Option<&str> {
        Some(&self.settings.address.as_ref()?.submit_page)
    }

    pub fn samples_dir(&self) -> PathBuf {
        self.source.own_samples_dir().unwrap_or_else(|| self.folder("samples"))
    }

    /// Returns whether a folder of cases exists for this program. A second attempt only borrows one.
    pub fn owns_cases(&self) -> bool {
        let is_second_attempt = self.owner == CaseOwner::Package && !self.source.is_default();
        !is_second_attempt && self.samples_dir().is_dir()
    }

    /// Returns the folder of the reference and the generator.
    pub fn stress_dir(&self) -> PathBuf {
        self.folder("stress")
    }

    fn folder(&self, name: &str) -> PathBuf {
        match self.owner {
            CaseOwner::Package => self.dir.join(name),
            CaseOwner::Program => self.dir.join(name).join(self.source.stem()),
        }
    }

    /// Returns where a new checker or interactor goes, from the problem's folder.
    fn helper_path(&self, role: &str) -> String {
        match self.owner {
            CaseOwner::Package => format!("{role}.rs"),
            CaseOwner::Program => format!("{role}s/{}.rs", self.source.stem()),
        }
    }

    /// Returns the file that new settings go into.
    pub fn settings_file(&self) -> SettingsFile {
        let own = SettingsFile::beside(&self.source);
        if self.owner == CaseOwner::Package && !own.exists() {
            SettingsFile::of_package(&self.dir)
        } else {
            own
        }
    }

    /// A second program in a package is an attempt at the package's problem. If `address` is another
    /// problem, the program stops sharing the package's cases and address.
    pub fn detach_if_other_problem(&mut self, address: &Address) {
        if self.source.is_default() || self.package_address.as_ref() == Some(address) {
            return;
        }
        self.owner = CaseOwner::Program;
        if self.settings.address == self.package_address {
            self.settings.address = None;
        }
    }

    /// Returns what the user types to name this problem on the command line.
    pub fn selector(&self) -> String {
        if !self.source.is_default() {
            return files::display_from_cwd(&self.source.file);
        }
        match Number::of_package(&self.name) {
            Some(number) => number.to_string(),
            None => self.name.clone(),
        }
    }
}

fn case_owner(source: &Source, package_address: Option<&Address>) -> CaseOwner {
    if source.package.is_none() || source.own_samples_dir().is_some() {
        return CaseOwner::Program;
    }
    if source.is_default()
        || package_address.is_some()
        || holds_cases(&source.home().join("samples"))
    {
        return CaseOwner::Package;
    }
    // The package is not a problem itself, so it is a contest with a task in each binary.
    CaseOwner::Program
}

/// Returns whether there is an input directly in `dir`.
fn holds_cases(dir: &Path) -> bool {
    let paths = files::list(dir).unwrap_or_default();
    paths.iter().any(|path| path.extension().unwrap_or_default().eq_ignore_ascii_case("in"))
}

/// Reads a problem's number from the program's name.
///
/// | Program | Its package has an address | A number counts |
/// |---|---|---|
/// | The package's default binary | Yes | Never |
/// | Any other | No | Always |
/// | Otherwise | | From 1000 up, so not in a second attempt `2.rs` or a package `p2` |
fn address_in_name(source: &Source, package_address: Option<&Address>) -> Option<Address> {
    let number = Number::in_name(&source.stem())?;
    let counts = match (source.is_default(), package_address) {
        (true, Some(_)) => false,
        (false, None) => true,
        _ => number >= Number::FIRST,
    };
    if !counts {
        return None;
    }
    Some(Address::implied_by(number))
}

/// cargo-compete records each binary's problem in the manifest.
fn cargo_compete_address(manifest: &Manifest, source: &Source) -> Option<Address> {
    let entries = manifest.get("package.metadata.cargo-compete.bin")?;
    let entry = entries.get(&source.binary.as_ref()?.name)?;
    Address::parse(entry.get("problem")?.as_str()?)
}
