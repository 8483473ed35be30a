//! Creates a problem, as a package of its own or as one file.

pub use super::template::Heading;

use super::libraries::Libraries;
use super::{Number, Source, Workspace, new_manifest, number_in_path, starters};
use crate::files;
use anyhow::{Context, Result, bail, ensure};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// What is to be created.
pub enum New {
    Package(PackageName),
    File(PathBuf),
}

impl New {
    /// Returns the problem's number, if its name has one.
    pub fn number(&self) -> Option<Number> {
        match self {
            New::Package(PackageName(name)) => Number::of_package(name),
            New::File(path) => {
                let source = Source::of_file(&std::path::absolute(path).ok()?).ok()?;
                match number_in_path::candidates(&source.file, &source.stem())[..] {
                    [only] => Some(only),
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
            "`{text}` is not a problem number such as 1000, a name such as cf-118a, or a .rs file"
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
        New::Package(PackageName(name)) => scaffold.create_package(name),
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
        files::create_dir(dir)?;
        let file = files::absolute(dir)?.join(name);
        let source = self.write_solution(&file, &Source::of_file(&file)?.stem())?;
        if let Err(error) = (self.fill)(&source) {
            let _ = std::fs::remove_file(&source.file);
            return Err(error);
        }
        Ok(source.file)
    }

    /// Builds the package in a scratch folder, and then moves it in whole. A half-made `boj-*` folder
    /// would break every Cargo command.
    fn create_package(&mut self, name: &str) -> Result<PathBuf> {
        let workspace = self.workspace;
        let among_members = new_manifest::dir_among_members(workspace, name);
        let dir = among_members.clone().unwrap_or_else(|| workspace.root.join(name));
        let shown = files::display_from_cwd(&dir);
        ensure!(dir.symlink_metadata().is_err(), "{shown} exists already");
        let manifest = new_manifest::text(workspace, name, self.heading.address.as_ref(), &dir)?;

        // A rename cannot cross disks. If the cache is on another one, the root is tried next.
        for scratch_parent in [workspace.cache_dir.join("tmp"), workspace.root.clone()] {
            let scratch = files::scratch_dir(&scratch_parent)?;
            let draft = scratch.path().join(name);
            self.write_package(&draft, name, &manifest)?;
            files::create_dir(dir.parent().unwrap_or(&dir))?;
            match files::rename(&draft, &dir) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => continue,
                moved => moved.with_context(|| format!("cannot create {shown}"))?,
            }
            if among_members.is_none()
                && let Err(error) = new_manifest::add_member(workspace, name)
            {
                // Moved back, the package is removed with the scratch folder.
                let _ = files::rename(&dir, &draft);
                return Err(error);
            }
            return Ok(dir.join("src").join("main.rs"));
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
