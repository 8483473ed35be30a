//! Makes a package for a file that belongs to none, so that Cargo can resolve and build it too.

use super::WorkspaceRoot;
use crate::files::{self, CacheFolder};
use crate::toolchain::cargo;
use crate::toolchain::lock_file::LockFile;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item};

const MANIFEST: &str = r#"[package]
name = "loose-file"
edition = "2021"

[[bin]]
name = "loose-file"

[workspace]
resolver = "2"
"#;

/// Returns the package's folder. That is named after its content, and so it never changes.
pub fn package_for(file: &Path, workspace: WorkspaceRoot) -> Result<PathBuf> {
    let manifest = manifest_for(file, workspace)?.to_string();
    // With the workspace's lock file, the loose file gets the versions that the packages get.
    let lock = LockFile::read(workspace.dir);
    let versions = lock.as_ref().map(LockFile::published_entries);
    let entry = CacheFolder::new(&workspace.cache_dir.join("loose"), (&manifest, versions));
    let dir = entry.get_or_fill(|dir| {
        // Outside a Cargo project, nothing else tells Git to ignore `target/`.
        let _ = files::create(&workspace.cache_dir.join(".gitignore"), "*\n");
        files::write_scratch(&dir.join("Cargo.toml"), &manifest)
    })?;
    // Cargo rewrites this file, so it has no checksum. A damaged one shows by not being TOML.
    let own_lock = dir.join("Cargo.lock");
    if Manifest::read_file(own_lock.clone()).is_err() {
        files::replace(&own_lock, lock.as_ref().map_or("", LockFile::text))?;
    }
    Ok(dir)
}

fn manifest_for(file: &Path, workspace: WorkspaceRoot) -> Result<DocumentMut> {
    let mut manifest: DocumentMut = MANIFEST.parse()?;
    manifest["bin"][0]["path"] = path_item(file)?;
    if let Some(edition) = workspace.manifest.get("workspace.package.edition") {
        manifest["package"]["edition"] = edition.clone();
    }
    if let Some(dependencies) = workspace.manifest.get("workspace.dependencies") {
        manifest["dependencies"] = with_absolute_paths(dependencies, workspace.dir)?;
    }
    manifest["patch"] = toml_edit::table();
    for (registry, patches) in cargo::named_entries(workspace.manifest.get("patch")) {
        manifest["patch"][registry] = with_absolute_paths(patches, workspace.dir)?;
    }
    Ok(manifest)
}

/// Copies a table of dependencies whose paths start at `base`, for use in another folder.
fn with_absolute_paths(dependencies: &Item, base: &Path) -> Result<Item> {
    let mut copy = toml_edit::table();
    for (name, dependency) in cargo::named_entries(Some(dependencies)) {
        copy[name] = dependency.clone().into_value().map_or(Item::None, Item::Value);
        if let Some(path) = dependency.get("path").and_then(Item::as_str) {
            copy[name]["path"] = path_item(&base.join(path))?;
        }
    }
    Ok(copy)
}

fn path_item(path: &Path) -> Result<Item> {
    let text = path.to_str();
    let text = text.with_context(|| format!("{} is not UTF-8", files::display_from_cwd(path)))?;
    Ok(toml_edit::value(text))
}
