//! Finds the workspace and its members. Cargo is asked only when a look at the folders is not enough.

use super::settings::WorkspaceSettings;
use crate::files;
use crate::toolchain::cargo::{self, Cargo};
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct Workspace {
    /// For a lone file, its folder.
    pub root: PathBuf,
    /// For a lone file, an empty one.
    pub manifest: Manifest,
    pub settings: WorkspaceSettings,
    /// The tool's own folder in Cargo's target directory.
    pub cache_dir: PathBuf,
    /// The nearest folder with a manifest, from where the search began.
    pub(super) nearest: PathBuf,
    members: OnceLock<Vec<Package>>,
}

/// Whether a selector names a source file, which need not exist.
pub fn is_file_name(selector: &str) -> bool {
    selector.ends_with(".rs") && !Path::new(selector).is_dir()
}

impl Workspace {
    /// The workspace around `selector` if that is a file or a package's folder, else around the current folder.
    pub fn find(selector: Option<&str>) -> Result<Self> {
        let start = match selector {
            Some(file) if is_file_name(file) => {
                let whole = std::path::absolute(file)?;
                whole.ancestors().find(|dir| dir.is_dir()).unwrap_or(&whole).to_owned()
            }
            Some(dir) if Manifest::is_in(dir.as_ref()) => dir.into(),
            _ => ".".into(),
        };
        let start = files::absolute(&start)?;
        let nearest = start.ancestors().find(|dir| Manifest::is_in(dir));
        ensure!(
            nearest.is_some() || selector.is_some_and(is_file_name),
            "no Cargo.toml in {} or above it; outside a Cargo project, name a .rs file",
            start.display()
        );
        let root = nearest.map_or_else(|| Ok(start.clone()), Self::root_of)?;
        let manifest = match nearest {
            Some(_) => Manifest::read(&root)?,
            None => Manifest::empty(root.join("Cargo.toml")),
        };
        Ok(Workspace {
            settings: WorkspaceSettings::read(&manifest)?,
            manifest,
            cache_dir: cargo::target_dir(&root)?.join("pskit"),
            nearest: nearest.unwrap_or(&root).to_owned(),
            root,
            members: OnceLock::new(),
        })
    }

    fn root_of(package: &Path) -> Result<PathBuf> {
        for dir in package.ancestors().filter(|dir| Manifest::is_in(dir)) {
            let manifest = Manifest::read(dir)?;
            if let Some(pointer) = manifest.get("package.workspace").and_then(|item| item.as_str())
            {
                return files::absolute(&dir.join(pointer));
            }
            let lists =
                |key| manifest.strings(key).any(|entry| package.starts_with(dir.join(entry)));
            if manifest.get("workspace").is_some()
                && (lists("workspace.members") || !lists("workspace.exclude"))
            {
                return Ok(dir.to_owned());
            }
        }
        Ok(package.to_owned())
    }

    /// Waits until no other command is adding to the workspace, and keeps them out until the drop.
    pub fn lock(&self) -> Result<File> {
        files::create_dir(&self.cache_dir)?;
        let path = self.cache_dir.join("lock");
        let file = File::options().append(true).read(true).create(true).open(&path);
        let file =
            file.with_context(|| format!("cannot write {}", files::display_from_cwd(&path)))?;
        // Some network drives have no locks, which is no reason to refuse.
        let _ = file.lock();
        Ok(file)
    }

    /// The folder of the package that the user stands in.
    pub fn current_package(&self) -> Option<&Path> {
        let is_package = self.nearest != self.root || self.manifest.package_name().is_some();
        is_package.then_some(&self.nearest)
    }

    /// The folder of the member with this name, wherever it is.
    pub fn member(&self, name: &str) -> Option<PathBuf> {
        // Cargo fails on a workspace whose `boj-*` matches nothing yet, and that has no such member.
        let from_cargo =
            || self.members().ok()?.iter().find(|package| *package.name == name).map(dir_of);
        self.member_in_usual_place(name).or_else(from_cargo)
    }

    pub(super) fn member_in_usual_place(&self, name: &str) -> Option<PathBuf> {
        let beside_members = self
            .manifest
            .strings("workspace.members")
            .map(|entry| self.root.join(entry).with_file_name(name));
        let mut candidates =
            [self.root.join(name), self.root.clone()].into_iter().chain(beside_members);
        let found = candidates
            .find(|dir| Manifest::read(dir).is_ok_and(|found| found.package_name() == Some(name)));
        files::absolute(&found?).ok()
    }

    /// As they were when Cargo first listed them.
    pub(super) fn members(&self) -> Result<&[Package]> {
        if let Some(members) = self.members.get() {
            return Ok(members);
        }
        let cargo = Cargo { dir: &self.root, manifest: &self.manifest.path };
        let listed = cargo.metadata(&["--no-deps"])?.packages;
        Ok(self.members.get_or_init(|| listed))
    }

    /// A path as the user would type it from the workspace's root.
    pub fn display_relative(&self, path: &Path) -> String {
        files::display_relative(path, &self.root)
    }
}

pub(super) fn dir_of(package: &Package) -> PathBuf {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).into()
}
