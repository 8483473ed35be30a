//! Finds the workspace and its problems. Cargo is asked only when a look at the folders is not enough.

use super::manifest::Manifest;
use super::{Number, Problem, cases};
use crate::{cargo, files};
use anyhow::{Context, Result, bail};
use cargo_metadata::{Package, Target};
use std::path::{Path, PathBuf};

pub struct Workspace {
    pub root: PathBuf,
    pub manifest: Manifest,
    /// The tool's own folder in Cargo's target directory.
    pub cache_dir: PathBuf,
    /// The nearest folder with a manifest, from where the search began.
    nearest: PathBuf,
}

/// Absolute and without `..`. Windows' canonical form starts with `\\?\`, which Cargo's does not.
fn absolute(path: &Path) -> Result<PathBuf> {
    let resolved = if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() };
    resolved.with_context(|| format!("cannot find {}", path.display()))
}

fn has_manifest(dir: &Path) -> bool {
    dir.join("Cargo.toml").is_file()
}

impl Workspace {
    /// The workspace around `selector` if that is a package's folder, else around the current folder.
    pub fn find(selector: Option<&str>) -> Result<Self> {
        let start = absolute(
            selector.map(Path::new).filter(|dir| has_manifest(dir)).unwrap_or(Path::new(".")),
        )?;
        let nearest = start.ancestors().find(|dir| has_manifest(dir));
        let nearest =
            nearest.with_context(|| format!("no Cargo.toml in {} or above it", start.display()))?;
        let root = Self::root_of(nearest)?;
        let cache_dir = Self::target_dir(&root)?.join("pskit");
        Ok(Workspace {
            manifest: Manifest::read(&root)?,
            root,
            cache_dir,
            nearest: nearest.to_owned(),
        })
    }

    fn root_of(package: &Path) -> Result<PathBuf> {
        for dir in package.ancestors().filter(|dir| has_manifest(dir)) {
            let manifest = Manifest::read(dir)?;
            if let Some(pointer) = manifest.get("package.workspace").and_then(|item| item.as_str())
            {
                return absolute(&dir.join(pointer));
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

    fn target_dir(root: &Path) -> Result<PathBuf> {
        match std::env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => Ok(std::path::absolute(dir)?),
            None => Ok(root.join("target")),
        }
    }

    /// The folder of the package that the user stands in, unless that is the workspace's root.
    pub fn current_package(&self) -> Option<&Path> {
        Some(self.nearest.as_path()).filter(|dir| *dir != self.root)
    }

    /// The problem that `selector` names, or else the one that the user stands in.
    pub fn problem(&self, selector: Option<&str>) -> Result<Problem> {
        match selector {
            Some(selector) => Problem::load(&self.select(selector)?),
            None if self.current_package().is_some() || self.manifest.package_name().is_some() => {
                Problem::load(&self.nearest)
            }
            None => bail!("name a problem, or run this inside a problem's folder"),
        }
    }

    /// The folder for a number, a package name or a folder.
    pub fn select(&self, selector: &str) -> Result<PathBuf> {
        if has_manifest(Path::new(selector)) {
            return absolute(Path::new(selector));
        }
        let name = selector.parse().map_or(selector.to_owned(), Number::package_name);
        if let Some(dir) = self.member_in_usual_place(&name) {
            return Ok(dir);
        }
        let members = self.members()?;
        let is_meant =
            |package: &&Package| *package.name == name || dir_of(package).ends_with(selector);
        if let [only] = members.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            return Ok(dir_of(only));
        }
        let distance = |other: &str| {
            strsim::damerau_levenshtein(
                selector.trim_start_matches("boj-"),
                other.trim_start_matches("boj-"),
            )
        };
        let mut near: Vec<_> =
            members.iter().filter(|it| has_binary(it)).map(|it| it.name.as_str()).collect();
        near.retain(|other| distance(other) <= 2 || other.contains(selector));
        near.sort_by_key(|other| (distance(other), *other));
        near.truncate(3);
        let hint = match selector.parse::<Number>() {
            _ if !near.is_empty() => format!("; did you mean {}?", near.join(" or ")),
            Ok(number) => format!("; `new {number}` creates it"),
            Err(_) => String::new(),
        };
        bail!("there is no problem `{selector}` in {}{hint}", self.root.display())
    }

    /// The folder of the member with this name, wherever it is.
    pub fn member(&self, name: &str) -> Option<PathBuf> {
        // Cargo fails on a workspace whose `boj-*` matches nothing yet, and that has no such member.
        let from_cargo =
            || self.members().ok()?.iter().find(|package| *package.name == name).map(dir_of);
        self.member_in_usual_place(name).or_else(from_cargo)
    }

    fn member_in_usual_place(&self, name: &str) -> Option<PathBuf> {
        let beside_members = self
            .manifest
            .strings("workspace.members")
            .map(|entry| self.root.join(entry).with_file_name(name));
        let mut candidates =
            [self.root.join(name), self.root.clone()].into_iter().chain(beside_members);
        let found = candidates
            .find(|dir| Manifest::read(dir).is_ok_and(|found| found.package_name() == Some(name)));
        absolute(&found?).ok()
    }

    fn members(&self) -> Result<Vec<Package>> {
        Ok(cargo::metadata(&self.root, &["--no-deps"])?.packages)
    }

    /// The folders of all binary packages that are called `boj-*`, or have settings or samples.
    pub fn all_problems(&self) -> Result<Vec<PathBuf>> {
        let mut members = self.members()?;
        members.retain(|package| {
            let has_cases =
                package.metadata.get("ps").is_some() || dir_of(package).join("samples").is_dir();
            has_binary(package) && (has_cases || package.name.starts_with("boj-"))
        });
        members.sort_by_cached_key(|package| cases::natural_key(&package.name));
        if members.is_empty() {
            bail!("there are no problems in {}; `new NUMBER` creates one", self.root.display());
        }
        Ok(members.iter().map(dir_of).collect())
    }

    /// A path as the user would type it from the workspace's root.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }
}

fn dir_of(package: &Package) -> PathBuf {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).into()
}

fn has_binary(package: &Package) -> bool {
    package.targets.iter().any(Target::is_bin)
}
