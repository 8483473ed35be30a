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
pub mod cases;
pub mod gitignore;
mod hints;
mod inventory;
mod libraries;
mod new_manifest;
mod number;
mod number_in_path;
mod package;
pub mod scaffold;
mod select;
pub mod settings;
mod short_name;
pub mod source;
pub mod starters;
mod template;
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
use std::path::PathBuf;

pub struct Problem {
    pub name: String,
    pub source: Source,
    /// The package's folder, or the folder of a loose file. Paths in the settings start here.
    pub dir: PathBuf,
    pub settings: Settings,
    /// Doubts about the problem's address, for the user.
    pub warnings: Vec<String>,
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
        let mut problem = Problem {
            name: source.name(),
            dir: source.home().to_owned(),
            owner: case_owner(&source, package_address.as_ref()),
            warnings: std::mem::take(&mut settings.warnings),
            source,
            settings,
            package_address,
        };
        if problem.settings.address.is_none() {
            problem.infer_address();
        }
        problem.check_address_against_name();
        Ok(problem)
    }

    /// Finds an address for a program that has no `url` of its own.
    fn infer_address(&mut self) {
        let stem = self.source.stem();
        if self.package_address.is_some() {
            // A second attempt is for the package's problem, unless its name starts with a number.
            self.settings.address = match number_in_path::leading_number(&stem) {
                Some(number) if number.is_plausible() && !self.source.is_default() => {
                    Some(Address::implied_by(number))
                }
                _ => self.package_address.clone(),
            };
            return;
        }
        match number_in_path::candidates(&self.source.file, &stem)[..] {
            [] => {}
            [only] => self.settings.address = Some(Address::implied_by(only)),
            [one, other, ..] => self.warnings.push(format!(
                "{} could be problem {one} or {other}; import its page, or set `url` in {}",
                files::display_from_cwd(&self.source.file),
                files::display_from_cwd(&self.settings_file().path)
            )),
        }
    }

    /// Warns if the `url` is another problem's than the name says, as it is in a copied folder.
    fn check_address_against_name(&mut self) {
        let Some(address) = &self.settings.address else { return };
        let Some(in_url) = address.number() else { return };
        let mut in_name = number_in_path::candidates(&self.source.file, &self.source.stem());
        if let Some(package) = &self.source.package
            && let Some(number) = Number::of_package(&package.name)
            && self.settings.address == self.package_address
        {
            in_name = vec![number];
        }
        if let [in_name] = in_name[..]
            && in_name != in_url
            && !address.is_implied
        {
            self.warnings.push(format!(
                "the `url` of {} is problem {in_url}, but its name says {in_name}; \
                 `submit` follows the `url`",
                self.name
            ));
        }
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
}

fn case_owner(source: &Source, package_address: Option<&Address>) -> CaseOwner {
    if source.package.is_none() || source.own_samples_dir().is_some() {
        return CaseOwner::Program;
    }
    if source.is_default()
        || package_address.is_some()
        || cases::any_in(&source.home().join("samples"))
    {
        return CaseOwner::Package;
    }
    // The package is not a problem itself, so it is a contest with a task in each binary.
    CaseOwner::Program
}

/// cargo-compete records each binary's problem in the manifest.
fn cargo_compete_address(manifest: &Manifest, source: &Source) -> Option<Address> {
    let entries = manifest.get("package.metadata.cargo-compete.bin")?;
    let entry = entries.get(&source.binary.as_ref()?.name)?;
    Address::parse(entry.get("problem")?.as_str()?)
}
