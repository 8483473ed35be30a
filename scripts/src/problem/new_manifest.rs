//! Writes a new package's manifest, and makes the package a member of the workspace.

use super::settings::one_line_string;
use super::{Address, Workspace};
use crate::site;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml_edit::{Array, value};

/// A new package is on this edition, unless its judge lacks it.
const USUAL_EDITION: &str = "2021";

/// Returns the manifest of a package that will be in `dir`.
pub fn text(
    workspace: &Workspace,
    name: &str,
    address: Option<&Address>,
    dir: &Path,
) -> Result<String> {
    let site = address.map_or(&site::BAEKJOON, |address| address.site);
    let mut lines = vec![
        "[package]".to_owned(),
        format!("name = \"{name}\""),
        "version = \"0.1.0\"".to_owned(),
        format!("edition = \"{}\"", site.edition_for(USUAL_EDITION)),
        "publish = false".to_owned(),
        "\n[package.metadata.ps]".to_owned(),
    ];
    if let Some(address) = address {
        lines.push(format!("url = {}", one_line_string(&address.page)?));
    }
    lines.push("\n[dependencies]".to_owned());
    let dependencies = [
        ("ac-library-rs", Some("\"0.2\"".to_owned())),
        ("common", path_to_common(workspace, dir)),
        ("proconio", Some("\"0.6\"".to_owned())),
        ("rustc-hash", Some("\"2\"".to_owned())),
    ];
    for (dependency, fallback) in dependencies {
        if workspace.manifest.get(&format!("workspace.dependencies.{dependency}")).is_some() {
            lines.push(format!("{dependency}.workspace = true"));
        } else if let Some(fallback) = fallback {
            lines.push(format!("{dependency} = {fallback}"));
        }
    }
    Ok(lines.join("\n") + "\n")
}

/// Returns `{ path = ".." }` for the member `common`, as a package in `dir` must write it.
fn path_to_common(workspace: &Workspace, dir: &Path) -> Option<String> {
    let common = workspace.member("common")?;
    let mut path = workspace.display_relative(&common);
    if common.starts_with(&workspace.root) {
        let depth = workspace.display_relative(dir).split('/').count();
        path = "../".repeat(depth) + &path;
    }
    Some(format!("{{ path = {} }}", value(path)))
}

/// Returns a folder for the package that one of the workspace's `members` patterns matches already.
pub fn dir_among_members(workspace: &Workspace, name: &str) -> Option<PathBuf> {
    let parent =
        workspace.member_patterns().find_map(|pattern| parent_if_matching(pattern, name))?;
    // Collecting the components gives the path one kind of separator.
    let parent: PathBuf = workspace.root.join(parent).components().collect();
    Some(parent.join(name))
}

/// Returns the folder part of `pattern`, if its last part matches a problem with this name.
fn parent_if_matching<'a>(pattern: &'a str, name: &str) -> Option<&'a str> {
    let (parent, last) = pattern.rsplit_once('/').unwrap_or(("", pattern));
    let matches = match last.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == last,
    };
    // `libs/*` matches every name, but it is not meant for problems.
    let is_for_problems = parent.is_empty() || (last != "*" && !parent.contains('*'));
    if matches && is_for_problems { Some(parent) } else { None }
}

pub fn add_member(workspace: &Workspace, name: &str) -> Result<()> {
    const MAX_LINE_LENGTH: usize = 80;
    let mut manifest = Manifest::read(&workspace.root)?;
    let entry = manifest.table_mut("workspace")?.entry("members").or_insert(value(Array::new()));
    let members = entry.as_array_mut().context("`workspace.members` is not a list")?;
    members.push(name);
    // In a long list each new member gets a line of its own, so that the list stays readable.
    let text = members.to_string();
    if (text.len() > MAX_LINE_LENGTH || text.contains('\n'))
        && let Some(added) = members.iter_mut().last()
    {
        added.decor_mut().set_prefix("\n    ");
    }
    manifest.save()
}

#[cfg(test)]
mod tests {
    use super::parent_if_matching;

    #[test]
    fn a_new_problem_goes_where_a_pattern_for_problems_matches_it() {
        assert_eq!(parent_if_matching("*", "boj-1"), Some(""));
        assert_eq!(parent_if_matching("problems/boj-*", "boj-1"), Some("problems"));
        assert_eq!(parent_if_matching("boj-*", "cf-1a"), None);
        assert_eq!(parent_if_matching("libs/*", "boj-1"), None);
        assert_eq!(parent_if_matching("*/boj-*", "boj-1"), None);
    }
}
