//! Creates a problem, as a package of its own or as one file.

pub use super::template::Heading;

use super::libraries::Libraries;
use super::{Address, Number, Source, Workspace, new_manifest, number_in_path, starters};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// What is to be created.
pub enum New {
    Package { name: PackageName, address: Option<Address> },
    File(PathBuf),
}

impl New {
    /// Returns the problem's address, if that was given or follows from its name.
    pub fn address(&self) -> Option<Address> {
        match self {
            New::Package { address: Some(address), .. } => Some(address.clone()),
            New::Package { name, .. } => Number::of_package(&name.0).map(Address::from),
            New::File(path) => {
                let source = Source::of_file(&std::path::absolute(path).ok()?).ok()?;
                match number_in_path::candidates(&source.file, &source.stem())[..] {
                    [only] => Some(only.into()),
                    _ => None,
                }
            }
        }
    }
}

/// A name that Cargo and every file system accept.
pub struct PackageName(String);

impl std::str::FromStr for PackageName {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        #[rustfmt::skip]
        const RESERVED: &[&str] = &[
            "target", "build", "deps", "examples", "incremental", "common", "proconio", "rustc-hash",
            "ac-library-rs", "con", "prn", "aux", "nul",
        ];
        if let Ok(number) = text.parse::<Number>() {
            return Ok(PackageName(number.package_name()));
        }
        let starts_with_letter = text.starts_with(|letter: char| letter.is_ascii_lowercase());
        let is_plain = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
        ensure!(
            starts_with_letter && text.chars().all(is_plain),
            "`{text}` is not a problem number such as 1000, an address, a name in small letters, \
             or a .rs file"
        );
        ensure!(!RESERVED.contains(&text), "`{text}` is reserved, so choose another name");
        Ok(PackageName(text.to_owned()))
    }
}

/// Writes the solution, lets `fill` add to the problem, and returns the solution's file. If anything
/// fails, the solution is not left behind.
pub fn create(
    workspace: &Workspace,
    new: &New,
    heading: &Heading,
    mut fill: impl FnMut(&Source) -> Result<()>,
) -> Result<PathBuf> {
    let mut own_template = None;
    if let Some(file) = &workspace.settings.template {
        let text = files::read(&workspace.root.join(file));
        own_template = Some(text.context("the `template` in [workspace.metadata.ps]")?);
    }
    let mut scaffold = Scaffold { workspace, heading, own_template, fill: &mut fill };
    match new {
        New::Package { name, .. } => scaffold.create_package(&name.0),
        New::File(path) => scaffold.create_file(path),
    }
}

struct Scaffold<'a> {
    workspace: &'a Workspace,
    heading: &'a Heading,
    own_template: Option<Vec<u8>>,
    fill: &'a mut dyn FnMut(&Source) -> Result<()>,
}

impl Scaffold<'_> {
    fn create_file(&mut self, path: &Path) -> Result<PathBuf> {
        let path = std::path::absolute(path)?;
        let (Some(dir), Some(name)) = (path.parent(), path.file_name()) else {
            bail!("{} is not a file's name", path.display());
        };
        self.ensure_makes_no_member(dir)?;
        files::create_dir(dir)?;
        let file = files::absolute(dir)?.join(name);
        let source = self.write_solution(&file, &Source::of_file(&file)?.stem())?;
        if let Err(error) = (self.fill)(&source) {
            let _ = fs::remove_file(&source.file);
            return Err(error);
        }
        Ok(source.file)
    }

    /// Cargo takes a folder with a `src` for a member, and fails if that has no manifest.
    fn ensure_makes_no_member(&self, new_dir: &Path) -> Result<()> {
        for src in new_dir.ancestors().filter(|dir| dir.ends_with("src") && !dir.exists()) {
            let Some(package) = src.parent() else { continue };
            let name = package.file_name().unwrap_or_default().to_string_lossy();
            if let Some(member) = new_manifest::dir_among_members(self.workspace, &name)
                && member == package
                && !Manifest::is_in(package)
            {
                bail!(
                    "{name} has no Cargo.toml, so a `src` in it would stop Cargo; use `new NAME`"
                );
            }
        }
        Ok(())
    }

    fn create_package(&mut self, name: &str) -> Result<PathBuf> {
        let workspace = self.workspace;
        let among_members = new_manifest::dir_among_members(workspace, name);
        let dir = among_members.clone().unwrap_or_else(|| workspace.root.join(name));
        let shown = files::display_from_cwd(&dir);
        let is_left_over = is_left_over(&dir);
        ensure!(is_left_over || dir.symlink_metadata().is_err(), "{shown} exists already");
        let manifest = new_manifest::text(workspace, name, self.heading.address.as_ref(), &dir)?;

        let mut result = if is_left_over {
            self.write_package(&dir, name, &manifest)
        } else {
            self.write_elsewhere_and_move(&dir, name, &manifest)?;
            Ok(())
        };
        if result.is_ok() && among_members.is_none() {
            result = new_manifest::add_member(workspace, name);
        }
        if result.is_err() && is_left_over {
            let _ = fs::remove_dir_all(dir.join("src"));
            let _ = fs::remove_file(dir.join("Cargo.toml"));
        } else if result.is_err() {
            let _ = fs::remove_dir_all(&dir);
        }
        result?;
        Ok(dir.join("src").join("main.rs"))
    }

    /// Builds the package in a scratch folder, and then moves it in whole. A half-made member would
    /// break every Cargo command.
    fn write_elsewhere_and_move(&mut self, dir: &Path, name: &str, manifest: &str) -> Result<()> {
        let shown = files::display_from_cwd(dir);
        // A rename cannot cross disks. If the cache is on another one, the root is tried next.
        for scratch_parent in [self.workspace.cache_dir.join("tmp"), self.workspace.root.clone()] {
            let scratch = files::scratch_dir(&scratch_parent)?;
            let draft = scratch.path().join(name);
            self.write_package(&draft, name, manifest)?;
            files::create_dir(dir.parent().unwrap_or(dir))?;
            match files::rename(&draft, dir) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
                moved => return moved.with_context(|| format!("cannot create {shown}")),
            }
        }
        bail!("cannot create {shown}, because it is on another disk than the workspace's root")
    }

    fn write_package(&mut self, dir: &Path, name: &str, manifest: &str) -> Result<()> {
        files::create_dir(&dir.join("samples"))?;
        files::create(&dir.join("Cargo.toml"), manifest)?;
        let source = self.write_solution(&dir.join("src/main.rs"), name)?;
        (self.fill)(&source)
    }

    fn write_solution(&self, file: &Path, name: &str) -> Result<Source> {
        if let Some(template) = &self.own_template {
            files::create(file, self.heading.fill_in(template, name))?;
        } else {
            let libraries = Libraries::of(self.workspace, &Source::of_file(file)?)?;
            files::create(file, self.heading.comment() + starters::solution(&libraries))?;
        }
        // Only now that the file exists can it be found among its package's binaries.
        Source::of_file(file)
    }
}

/// Git leaves the ignored samples behind when it removes a problem. Returns whether `dir` is such a
/// folder, which a new problem may use again.
fn is_left_over(dir: &Path) -> bool {
    let is_code = |path: &PathBuf| path.extension() == Some("rs".as_ref());
    let has_loose_files = files::list(dir).unwrap_or_default().iter().any(is_code);
    let is_package = Manifest::is_in(dir) || dir.join("src").exists();
    dir.join("samples").is_dir() && !is_package && !has_loose_files
}
