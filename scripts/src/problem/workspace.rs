//! Finds the workspace and its members. Cargo is asked only when a look at the folders is not enough.

use super::Address;
use super::settings::WorkspaceSettings;
use crate::files;
use crate::toolchain::cargo::{self, Cargo};
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use toml_edit::Item;

pub struct Workspace {
    /// For a file outside any Cargo project, this is the file's folder.
    pub root: PathBuf,
    /// For a file outside any Cargo project, this is empty.
    pub manifest: Manifest,
    pub settings: WorkspaceSettings,
    /// The tool's own folder in Cargo's target directory.
    pub cache_dir: PathBuf,
    /// The nearest folder with a manifest, going up from where the search began.
    nearest: PathBuf,
    members: OnceLock<Vec<Package>>,
}

/// Returns whether a selector names a source file. The file need not exist.
pub fn is_file_name(selector: &str) -> bool {
    selector.ends_with(".rs") && !Path::new(selector).is_dir()
}

impl Workspace {
    /// Finds the workspace around `selector` if that is a file or a package's folder. Otherwise it
    /// finds the one around the current folder.
    pub fn find(selector: Option<&str>) -> Result<Self> {
        let start = files::absolute(&search_start(selector)?)?;
        if let Some(nearest) = start.ancestors().find(|dir| Manifest::is_in(dir)) {
            let root = root_of(nearest)?;
            return Workspace::new(&root, nearest, Manifest::read(&root)?);
        }
        if !selector.is_some_and(is_file_name) {
            bail!(
                "no Cargo.toml in {} or above it; outside a Cargo project, name a .rs file",
                start.display()
            );
        }
        Workspace::new(&start, &start, Manifest::empty(start.join("Cargo.toml")))
    }

    fn new(root: &Path, nearest: &Path, manifest: Manifest) -> Result<Self> {
        Ok(Workspace {
            root: root.to_owned(),
            settings: WorkspaceSettings::read(&manifest)?,
            manifest,
            cache_dir: cargo::target_dir(root)?.join("pskit"),
            nearest: nearest.to_owned(),
            members: OnceLock::new(),
        })
    }

    /// Waits until no other command is adding to the workspace. The others then wait until the
    /// returned file is dropped.
    pub fn lock(&self) -> Result<File> {
        files::create_dir(&self.cache_dir)?;
        let path = self.cache_dir.join("lock");
        let opened = File::options().append(true).read(true).create(true).open(&path);
        let file =
            opened.with_context(|| format!("cannot write {}", files::display_from_cwd(&path)))?;
        // Some network drives have no locks, which is no reason to refuse.
        let _ = file.lock();
        Ok(file)
    }

    /// Returns whether the search began outside every member but the root's own package.
    pub(super) fn is_at_root(&self) -> bool {
        self.nearest == self.root
    }

    /// Returns the folder of the package in which the search began.
    pub fn current_package(&self) -> Option<&Path> {
        if self.is_at_root() && self.manifest.package_name().is_none() {
            return None;
        }
        Some(&self.nearest)
    }

    /// Returns the folder of the member with this name, wherever it is.
    pub fn member(&self, name: &str) -> Option<PathBuf> {
        if let Some(dir) = self.member_in_usual_place(name) {
            return Some(dir);
        }
        // Cargo fails while a pattern matches nothing. The member is then missing, which is no error.
        let members = self.members().ok()?;
        members.iter().find(|member| *member.name == name).map(dir_of)
    }

    /// Looks for a member at the root and beside the other members, without asking Cargo.
    pub(super) fn member_in_usual_place(&self, name: &str) -> Option<PathBuf> {
        let mut candidates = vec![self.root.join(name), self.root.clone()];
        for pattern in self.member_patterns() {
            candidates.push(self.root.join(pattern).with_file_name(name));
        }
        for dir in candidates {
            if Manifest::read(&dir).is_ok_and(|manifest| manifest.package_name() == Some(name)) {
                return files::absolute(&dir).ok();
            }
        }
        None
    }

    /// Returns the folders of the members whose `url` is this address, whatever they are called.
    pub fn members_at(&self, address: &Address) -> Vec<PathBuf> {
        let mut dirs = Vec::new();
        for member in self.members().unwrap_or_default() {
            let url = member.metadata["ps"]["url"].as_str().unwrap_or_default();
            if Address::parse_typed(url, "").as_ref() == Some(address) {
                dirs.push(dir_of(member));
            }
        }
        dirs
    }

    /// Returns the patterns for the members' folders. An ending `/src/..` only asks that the folder
    /// has a `src`, so it is left out.
    pub(super) fn member_patterns(&self) -> impl Iterator<Item = &str> {
        self.manifest.strings("workspace.members").map(|entry| entry.trim_end_matches("/src/.."))
    }

    /// Returns the members as they were when Cargo first listed them.
    pub(super) fn members(&self) -> Result<&[Package]> {
        if let Some(members) = self.members.get() {
            return Ok(members);
        }
        let cargo = Cargo { dir: &self.root, manifest: &self.manifest.path };
        let listed = cargo.metadata(&["--no-deps"])?.packages;
        Ok(self.members.get_or_init(|| listed))
    }

    /// Returns a path as the user would type it at the workspace's root.
    pub fn display_relative(&self, path: &Path) -> String {
        files::display_relative(path, &self.root)
    }
}

/// Returns the folder from which to look upwards for a manifest.
fn search_start(selector: Option<&str>) -> Result<PathBuf> {
    match selector {
        Some(file) if is_file_name(file) => {
            // The folder of a new file may not exist yet.
            let file = std::path::absolute(file)?;
            Ok(file.ancestors().find(|dir| dir.is_dir()).unwrap_or(&file).to_owned())
        }
        Some(dir) if Manifest::is_in(Path::new(dir)) => Ok(dir.into()),
        _ => Ok(".".into()),
    }
}

/// Finds the root of a package's workspace, by Cargo's rules.
fn root_of(package: &Path) -> Result<PathBuf> {
    for dir in package.ancestors().filter(|dir| Manifest::is_in(dir)) {
        let manifest = Manifest::read(dir)?;
        if let Some(root) = manifest.get("package.workspace").and_then(Item::as_str) {
            return files::absolute(&dir.join(root));
        }
        let is_listed_in =
            |key| manifest.strings(key).any(|entry| package.starts_with(dir.join(entry)));
        let is_excluded = is_listed_in("workspace.exclude") && !is_listed_in("workspace.members");
        if manifest.get("workspace").is_some() && !is_excluded {
            return Ok(dir.to_owned());
        }
    }
    Ok(package.to_owned())
}

pub(super) fn dir_of(package: &Package) -> PathBuf {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).into()
}
