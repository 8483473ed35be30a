//! Reads a package, and finds its binaries by Cargo's rules, without waiting for Cargo.

use crate::files;
use crate::toolchain::manifest::Manifest;
use std::path::{Path, PathBuf};
use toml_edit::{Item, TableLike, Value};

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
    /// Whether the package's name means this binary. It is then the only one, the `default-run`, or
    /// the one that is named after the package.
    pub is_default: bool,
    pub edition: Option<String>,
    pub required_features: Vec<String>,
}

impl Package {
    /// Returns `None` for the manifest of a workspace that is not a package itself.
    pub fn of(manifest: &Manifest, dir: &Path) -> Option<Self> {
        Some(Package {
            name: manifest.package_name()?.to_owned(),
            dir: dir.to_owned(),
            // A `[target]` table may hold dev-dependencies too.
            has_dev_dependencies: manifest.get("dev-dependencies").is_some()
                || manifest.get("target").is_some(),
        })
    }
}

/// Returns the binaries that the manifest declares, and then those that Cargo discovers.
pub fn binaries(manifest: &Manifest, package: &Package) -> Vec<Binary> {
    let discovered = discover(package);
    let mut binaries = Vec::new();
    for table in manifest.tables("bin") {
        binaries.extend(declared_by(table, package, &discovered));
    }
    if manifest.get("package.autobins").and_then(Item::as_bool) != Some(false) {
        let mut undeclared = discovered;
        undeclared.retain(|binary| {
            !binaries.iter().any(|other| other.name == binary.name || other.file == binary.file)
        });
        binaries.extend(undeclared);
    }
    let default_run = manifest.get("package.default-run").and_then(Item::as_str);
    let default_name = default_run.unwrap_or(&package.name);
    let is_alone = binaries.len() == 1;
    for binary in &mut binaries {
        binary.is_default = is_alone || binary.name == default_name;
    }
    binaries
}

/// Looks for `src/main.rs`, `src/bin/NAME.rs` and `src/bin/NAME/main.rs`.
fn discover(package: &Package) -> Vec<Binary> {
    let src = package.dir.join("src");
    let mut binaries = vec![plain_binary(&package.name, src.join("main.rs"))];
    for path in files::list(&src.join("bin")).unwrap_or_default() {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
        if name.starts_with('.') {
            continue;
        }
        binaries.push(match name.strip_suffix(".rs") {
            Some(stem) => plain_binary(stem, path.clone()),
            None => plain_binary(name, path.join("main.rs")),
        });
    }
    binaries.retain(|binary| binary.file.is_file());
    binaries
}

/// Reads one `[[bin]]` table. Without a `path`, it means the discovered file of that name.
fn declared_by(table: &dyn TableLike, package: &Package, discovered: &[Binary]) -> Option<Binary> {
    let text = |key| table.get(key).and_then(Item::as_str);
    let name = text("name")?;
    let file = match text("path") {
        Some(path) => {
            let joined = package.dir.join(path);
            files::absolute(&joined).unwrap_or(joined)
        }
        None => discovered.iter().find(|binary| binary.name == name)?.file.clone(),
    };
    let mut binary = plain_binary(name, file);
    binary.edition = text("edition").map(str::to_owned);
    if let Some(features) = table.get("required-features").and_then(Item::as_array) {
        let names = features.iter().filter_map(Value::as_str);
        binary.required_features = names.map(str::to_owned).collect();
    }
    Some(binary)
}

fn plain_binary(name: &str, file: PathBuf) -> Binary {
    Binary {
        name: name.to_owned(),
        file,
        is_default: false,
        edition: None,
        required_features: Vec::new(),
    }
}
