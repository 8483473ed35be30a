//! Which program a problem is: a file, and the package whose dependencies it may use, if any.

use super::package::{self, Binary, Package};
pub use crate::toolchain::cargo::Features;
use crate::toolchain::manifest::Manifest;
use crate::{files, text};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Source {
    pub file: PathBuf,
    /// A loose file has no package.
    pub package: Option<Package>,
    /// The package's binary whose root is this file. A file such as an example has none.
    pub binary: Option<Binary>,
    pub features: Features,
}

/// A source, and what to tell a user who may have meant another.
pub struct Chosen {
    pub source: Source,
    pub note: Option<String>,
}

impl From<Source> for Chosen {
    fn from(source: Source) -> Self {
        Chosen { source, note: None }
    }
}

impl Source {
    /// `file` must be absolute. It belongs to the nearest manifest above it, if that is a package's.
    pub fn of_file(file: &Path) -> Result<Self> {
        let mut source = Source {
            file: file.to_owned(),
            package: None,
            binary: None,
            features: Features::default(),
        };
        let Some(dir) = file.ancestors().skip(1).find(|dir| Manifest::is_in(dir)) else {
            return Ok(source);
        };
        let manifest = Manifest::read(dir)?;
        if let Some(package) = Package::of(&manifest, dir) {
            let binaries = package::binaries(&manifest, &package);
            source.binary = binaries.into_iter().find(|binary| binary.file == file);
            source.package = Some(package);
        }
        Ok(source)
    }

    /// Returns a source for each binary of the package in `dir`.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let manifest = Manifest::read(dir)?;
        let Some(package) = Package::of(&manifest, dir) else {
            bail!("{} is not a package", files::display_from_cwd(dir));
        };
        let mut sources = Vec::new();
        for binary in package::binaries(&manifest, &package) {
            sources.push(Source {
                file: binary.file.clone(),
                package: Some(package.clone()),
                binary: Some(binary),
                features: Features::default(),
            });
        }
        Ok(sources)
    }

    /// Chooses the binary called `wanted` of the package in `dir`, or else its default binary.
    pub fn in_package(dir: &Path, wanted: Option<&str>) -> Result<Chosen> {
        let sources = Source::all_in(dir)?;
        let Some(package) = sources.first().and_then(|source| source.package.as_ref()) else {
            bail!("{} has no binary to bundle", files::display_from_cwd(dir));
        };
        match wanted {
            Some(wanted) => choose_by_name(&package.name, &sources, wanted),
            None => choose_default(&package.name, &sources),
        }
    }

    pub fn is_default(&self) -> bool {
        self.binary.as_ref().is_some_and(|binary| binary.is_default)
    }

    fn binary_name(&self) -> Option<&str> {
        Some(&self.binary.as_ref()?.name)
    }

    /// Returns the file's name without `.rs`. A `main.rs` is called after its binary or its folder.
    pub fn stem(&self) -> String {
        let stem = file_stem(&self.file);
        if stem != "main" {
            return stem;
        }
        match self.binary_name() {
            Some(name) => name.to_owned(),
            None => file_stem(self.folder()),
        }
    }

    /// Returns what headings call the program. It is also fit for a file's name.
    pub fn name(&self) -> String {
        let own = self.binary_name().map_or_else(|| self.stem(), str::to_owned);
        match &self.package {
            Some(package) if self.is_default() => package.name.clone(),
            Some(package) if !own.starts_with(&package.name) => format!("{}-{own}", package.name),
            _ => own,
        }
    }

    /// Returns the places where the program may have cases of its own, in order.
    pub fn own_samples_dirs(&self) -> [PathBuf; 2] {
        [self.folder(), self.home()].map(|dir| dir.join("samples").join(self.stem()))
    }

    /// Returns the first of [`Self::own_samples_dirs`] that exists.
    pub(super) fn own_samples_dir(&self) -> Option<PathBuf> {
        self.own_samples_dirs().into_iter().find(|dir| dir.is_dir())
    }

    /// Returns the folder that the file is in.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Returns the package's folder, or the folder that a loose file is in.
    pub fn home(&self) -> &Path {
        match &self.package {
            Some(package) => &package.dir,
            None => self.folder(),
        }
    }
}

/// `wanted` is the name of a binary, or else the name of its file.
fn choose_by_name(package: &str, sources: &[Source], wanted: &str) -> Result<Chosen> {
    let by_binary = sources.iter().find(|source| source.binary_name() == Some(wanted));
    let by_file = sources.iter().find(|source| source.stem() == wanted);
    match by_binary.or(by_file) {
        Some(source) => Ok(source.clone().into()),
        None => bail!("`{package}` has no binary `{wanted}`, only {}", list_binaries(sources)),
    }
}

pub(super) fn choose_default(package: &str, sources: &[Source]) -> Result<Chosen> {
    let names = list_binaries(sources);
    let Some(source) = sources.iter().find(|source| source.is_default()) else {
        bail!("`{package}` has several binaries; choose one with --bin: {names}");
    };
    let mut chosen = Chosen::from(source.clone());
    if sources.len() > 1 {
        let file = files::display_from_cwd(&source.file);
        chosen.note = Some(format!(
            "`{package}` has several binaries, and this is {file}; --bin chooses among {names}"
        ));
    }
    Ok(chosen)
}

fn list_binaries(sources: &[Source]) -> String {
    const MAX_NAMES: usize = 12;
    let names: Vec<&str> = sources.iter().filter_map(Source::binary_name).collect();
    text::list_first(&names, MAX_NAMES)
}

fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
