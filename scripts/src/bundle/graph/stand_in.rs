//! A package for a file that belongs to none, so that Cargo can resolve and build it like any other.

use crate::files::{self, Digest};
use crate::problem::Workspace;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, value};

/// Returns its folder, which is named after its content and so never changes.
pub fn package_for(file: &Path, workspace: &Workspace) -> Result<PathBuf> {
    let manifest = manifest(file, workspace)?.to_string();
    // The workspace's own, so that the file gets the versions that the packages get.
    let lock = std::fs::read(workspace.root.join("Cargo.lock")).ok();
    let dir = workspace.cache_dir.join("loose").join(Digest::of((&manifest, &lock)).to_string());
    if dir.is_dir() {
        return Ok(dir);
    }
    let stage = files::scratch_dir(&workspace.cache_dir.join("loose"))?;
    files::write_scratch(&stage.path().join("Cargo.toml"), manifest)?;
    lock.map_or(Ok(()), |lock| files::write_scratch(&stage.path().join("Cargo.lock"), lock))?;
    // Nothing else tells Git about `target/` where there is no Cargo project.
    let _ = files::create(&workspace.cache_dir.join(".gitignore"), "*\n");
    // If another run got there first, its package is as good.
    let moved =
        files::rename(stage.path(), &dir).or_else(|it| if dir.is_dir() { Ok(()) } else { Err(it) });
    moved.with_context(|| format!("cannot create {}", files::display_from_cwd(&dir)))?;
    Ok(dir)
}

fn manifest(file: &Path, workspace: &Workspace) -> Result<DocumentMut> {
    let mut manifest: DocumentMut = "[package]\nname = \"loose-file\"\nedition = \"2021\"\n\n\
         [[bin]]\nname = \"loose-file\"\n\n[workspace]\nresolver = \"2\"\n"
        .parse()?;
    let text = |path: &Path| {
        path.to_str()
            .map(value)
            .with_context(|| format!("{} is not UTF-8", files::display_from_cwd(path)))
    };
    manifest["bin"][0]["path"] = text(file)?;
    if let Some(edition) = workspace.manifest.get("workspace.package.edition") {
        manifest["package"]["edition"] = edition.clone();
    }
    let copy = |table: &Item| {
        let mut copied = toml_edit::table();
        for (name, entry) in table.as_table_like().into_iter().flat_map(|it| it.iter()) {
            copied[name] = entry.clone().into_value().map_or(Item::None, Item::Value);
            if let Some(path) = entry.get("path").and_then(Item::as_str) {
                copied[name]["path"] = text(&workspace.root.join(path))?;
            }
        }
        anyhow::Ok(copied)
    };
    if let Some(dependencies) = workspace.manifest.get("workspace.dependencies") {
        manifest["dependencies"] = copy(dependencies)?;
    }
    manifest["patch"] = toml_edit::table();
    let patches = workspace.manifest.get("patch").and_then(Item::as_table_like);
    for (registry, entries) in patches.into_iter().flat_map(|it| it.iter()) {
        manifest["patch"][registry] = copy(entries)?;
    }
    Ok(manifest)
}
