//! Which program a problem is: a file, and the package whose dependencies it may use, if any.

use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use toml_edit::{Item, TableLike, Value};

#[derive(Clone)]
pub struct Source {
    pub file: PathBuf,
    pub package: Option<Package>,
    /// The package's target that the file is the root of.
    pub binary: Option<Binary>,
    pub features: Features,
}

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub dir: PathBuf,
    pub has_dev_dependencies: bool,
}

#[derive(Clone)]
pub struct Binary {
    pub name: String,
    pub file: PathBuf,
    /// The one that the package stands for: its only binary, its `default-run` or its namesake.
    pub is_default: bool,
    pub edition: Option<String>,
    pub required_features: Vec<String>,
}

/// As in Cargo.
#[derive(Clone, Default, Hash, clap::Args)]
pub struct Features {
    /// Features to turn on, separated by commas or spaces
    #[arg(long = "features", short = 'F', value_name = "FEATURES")]
    pub named: Vec<String>,
    /// Leave the package's `default` feature off
    #[arg(long)]
    pub no_default_features: bool,
}

impl Source {
    /// `file` is absolute. It belongs to the nearest manifest above it, if that is a package's.
    pub fn of_file(file: &Path) -> Result<Self> {
        let loose = Source {
            file: file.into(),
            package: None,
            binary: None,
            features: Features::default(),
        };
        let Some(dir) = file.ancestors().skip(1).find(|dir| Manifest::is_in(dir)) else {
            return Ok(loose);
        };
        let manifest = Manifest::read(dir)?;
        if manifest.package_name().is_none() {
            return Ok(loose);
        }
        let package = Package::of(&manifest, dir)?;
        let binary = binaries(&manifest, &package).into_iter().find(|it| it.file == file);
        Ok(Source { package: Some(package), binary, ..loose })
    }

    /// One for each of the package's binaries.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let manifest = Manifest::read(dir)?;
        let package = Package::of(&manifest, dir)?;
        let sources = binaries(&manifest, &package).into_iter().map(|binary| Source {
            file: binary.file.clone(),
            package: Some(package.clone()),
            binary: Some(binary),
            features: Features::default(),
        });
        Ok(sources.collect())
    }

    /// The binary of the package in `dir` that is called `wanted`, or else its default one.
    pub fn in_package(dir: &Path, wanted: Option<&str>) -> Result<Chosen> {
        let all = Source::all_in(dir)?;
        let names: Vec<_> = all.iter().flat_map(|it| &it.binary).map(|it| &*it.name).collect();
        let listed = match names.split_at_checked(12) {
            Some((first, [_, ..])) => format!("{}, ...", first.join(", ")),
            _ => names.join(", "),
        };
        let Some(Package { name: package, .. }) = all.first().and_then(|it| it.package.as_ref())
        else {
            bail!("{} has no binary to bundle", files::display_from_cwd(dir));
        };
        let Some(wanted) = wanted else {
            let source = all.iter().find(|it| it.is_default()).cloned().with_context(|| {
                format!("`{package}` has several binaries; choose one with --bin: {listed}")
            })?;
            let note = (all.len() > 1).then(|| {
                let file = files::display_from_cwd(&source.file);
                format!("`{package}` has several binaries, and this is {file}; --bin chooses among {listed}")
            });
            return Ok(Chosen { source, note });
        };
        let by_name = names.iter().position(|name| *name == wanted);
        let index = by_name.or_else(|| all.iter().position(|it| it.stem() == wanted));
        let index = index
            .with_context(|| format!("`{package}` has no binary `{wanted}`, only {listed}"))?;
        Ok(all[index].clone().into())
    }

    pub fn is_default(&self) -> bool {
        self.binary.as_ref().is_some_and(|binary| binary.is_default)
    }

    /// The file's name without `.rs`. A `main.rs` is called after its binary or its folder.
    pub fn stem(&self) -> String {
        let of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match (of(&self.file), &self.binary) {
            (stem, _) if stem != "main" => stem,
            (_, Some(binary)) => binary.name.clone(),
            (_, None) => of(self.folder()),
        }
    }

    /// What headings call it. It is fit for a file's name.
    pub fn name(&self) -> String {
        let own = self.binary.as_ref().map_or_else(|| self.stem(), |binary| binary.name.clone());
        match &self.package {
            Some(package) if self.is_default() => package.name.clone(),
            Some(package) if !own.starts_with(&package.name) => format!("{}-{own}", package.name),
            _ => own,
        }
    }

    /// Where cases of its own may be, in order.
    pub fn own_samples_dirs(&self) -> [PathBuf; 2] {
        [self.folder(), self.home()].map(|dir| dir.join("samples").join(self.stem()))
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// The package's folder, or the one that a loose file lies in.
    pub fn home(&self) -> &Path {
        self.package.as_ref().map_or(self.folder(), |package| &package.dir)
    }
}

impl Features {
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let named = self.named.iter().map(|names| format!("--features={names}"));
        named.chain(self.no_default_features.then(|| "--no-default-features".to_owned()))
    }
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

impl Package {
    fn of(manifest: &Manifest, dir: &Path) -> Result<Self> {
        let name = manifest.package_name();
        let name =
            name.with_context(|| format!("{} is not a package", files::display_from_cwd(dir)))?;
        let has_dev_dependencies =
            manifest.get("dev-dependencies").or(manifest.get("target")).is_some();
        Ok(Package { name: name.to_owned(), dir: dir.to_owned(), has_dev_dependencies })
    }
}

/// By Cargo's rules, but without waiting for Cargo.
fn binaries(manifest: &Manifest, package: &Package) -> Vec<Binary> {
    let mut found = discovered(package);
    let declared: Vec<_> =
        manifest.tables("bin").filter_map(|table| declared(table, package, &found)).collect();
    let is_automatic = manifest.get("package.autobins").and_then(Item::as_bool) != Some(false);
    found.retain(|it| {
        is_automatic && !declared.iter().any(|other| other.name == it.name || other.file == it.file)
    });
    found.splice(..0, declared);
    let default_run = manifest.get("package.default-run").and_then(Item::as_str);
    let is_alone = found.len() == 1;
    for binary in &mut found {
        binary.is_default = is_alone || binary.name == default_run.unwrap_or(&package.name);
    }
    found
}

fn discovered(package: &Package) -> Vec<Binary> {
    let src = package.dir.join("src");
    let others = files::list(&src.join("bin")).unwrap_or_default().into_iter().filter_map(|path| {
        let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
        Some(match name.strip_suffix(".rs") {
            Some(stem) => Binary::new(stem, path.clone()),
            None => Binary::new(name, path.join("main.rs")),
        })
    });
    let main = Binary::new(&package.name, src.join("main.rs"));
    std::iter::once(main).chain(others).filter(|binary| binary.file.is_file()).collect()
}

fn declared(table: &dyn TableLike, package: &Package, discovered: &[Binary]) -> Option<Binary> {
    let text = |key| table.get(key).and_then(Item::as_str);
    let name = text("name")?;
    let file = match text("path") {
        Some(path) => files::absolute(&package.dir.join(path)).unwrap_or(package.dir.join(path)),
        None => discovered.iter().find(|binary| binary.name == name)?.file.clone(),
    };
    let required = table.get("required-features").and_then(Item::as_array).into_iter().flatten();
    Some(Binary {
        edition: text("edition").map(str::to_owned),
        required_features: required.filter_map(Value::as_str).map(str::to_owned).collect(),
        ..Binary::new(name, file)
    })
}

impl Binary {
    fn new(name: &str, file: PathBuf) -> Self {
        let name = name.to_owned();
        Binary { name, file, is_default: false, edition: None, required_features: Vec::new() }
    }
}
