//! Creates a problem's crate and its stress programs.

use super::manifest::Manifest;
use super::{Number, Problem, Workspace};
use crate::files;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use toml_edit::{Array, ArrayOfTables, Item, Table, value};

const SOLUTION: &str = include_str!("../../templates/main.rs");
const REFERENCE: &str = include_str!("../../templates/naive.rs");
const GENERATOR: &str = include_str!("../../templates/generate.rs");
/// The same text as `common::random`, for workspaces without that.
const RANDOM: &str = include_str!("../../templates/random.rs");

/// Builds the crate out of Cargo's sight, lets `fill` add to it, and then moves it in whole:
/// a half-made `boj-*` folder would break every Cargo command.
pub fn create(
    workspace: &Workspace,
    number: Number,
    title: Option<&str>,
    fill: impl FnOnce(&Problem) -> Result<()>,
) -> Result<PathBuf> {
    let name = number.package_name();
    let covered = covered_place(workspace, &name);
    let dir = covered.clone().unwrap_or_else(|| workspace.root.join(&name));
    if dir.symlink_metadata().is_ok() {
        bail!("{} exists already", workspace.shown(&dir));
    }
    // A rename cannot cross disks, and a `target` that is a link may well lead to another.
    let target = workspace.root.join("target");
    let stage = files::scratch_dir(if target.is_symlink() { &workspace.root } else { &target })?;
    let draft = stage.path().join(&name);
    files::create_dir(&draft.join("samples"))?;
    files::create(&draft.join("Cargo.toml"), manifest_text(workspace, number, &dir))?;
    files::create(&draft.join("src/main.rs"), format!("{}\n{SOLUTION}", heading(number, title)))?;
    fill(&Problem::load(&draft)?)?;
    files::create_dir(dir.parent().unwrap_or(&dir))?;
    std::fs::rename(&draft, &dir).with_context(|| format!("cannot create {}", dir.display()))?;
    if covered.is_none() {
        add_member(workspace, &name).inspect_err(|_| drop(std::fs::rename(&dir, &draft)))?;
    }
    Ok(dir)
}

/// Where one of the workspace's `members` patterns would pick up a new package.
fn covered_place(workspace: &Workspace, name: &str) -> Option<PathBuf> {
    workspace.manifest.strings("workspace.members").find_map(|pattern| {
        let (parent, last) = pattern.rsplit_once('/').unwrap_or(("", pattern));
        let matches =
            last == name || last.strip_suffix('*').is_some_and(|prefix| name.starts_with(prefix));
        // `libs/*` would match too, but is not meant for problems.
        let is_for_problems = parent.is_empty() || (last != "*" && !parent.contains('*'));
        (matches && is_for_problems)
            .then(|| workspace.root.join(parent).components().collect::<PathBuf>().join(name))
    })
}

fn add_member(workspace: &Workspace, name: &str) -> Result<()> {
    let mut manifest = Manifest::read(&workspace.root)?;
    let members = manifest.table_mut("workspace")?.entry("members").or_insert(value(Array::new()));
    members.as_array_mut().context("`workspace.members` is not a list")?.push(name);
    manifest.save()
}

fn heading(number: Number, title: Option<&str>) -> String {
    // rustc rejects a comment with a character that changes the text's direction.
    let is_unfit = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line = format!("# {number} {}", title.unwrap_or("").replace(is_unfit, " "));
    format!("//! {}\n//!\n//! <{}>\n", line.trim_end(), number.problem_url())
}

fn manifest_text(workspace: &Workspace, number: Number, dir: &Path) -> String {
    let dependency = |name: &str, otherwise: Option<String>| match workspace
        .manifest
        .get(&format!("workspace.dependencies.{name}"))
    {
        Some(_) => format!("{name}.workspace = true\n"),
        None => otherwise.map_or(String::new(), |source| format!("{name} = {source}\n")),
    };
    let up = "../".repeat(workspace.shown(dir).split('/').count());
    let common =
        workspace.member("common").map(|common| match common.starts_with(&workspace.root) {
            true => format!("{up}{}", workspace.shown(&common)),
            false => workspace.shown(&common),
        });
    format!(
        "[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2021\"\npublish = false\n\n\
         [package.metadata.ps]\nurl = \"{}\"\n\n[dependencies]\n{}{}{}",
        number.package_name(),
        number.problem_url(),
        dependency("common", common.map(|path| format!("{{ path = {} }}", value(path)))),
        dependency("proconio", Some("\"0.6\"".to_owned())),
        dependency("rustc-hash", Some("\"2\"".to_owned())),
    )
}

/// Adds whichever of the two programs is missing, and returns the files that it made.
pub fn add_stress(workspace: &Workspace, problem: &Problem) -> Result<Vec<PathBuf>> {
    let mut manifest = Manifest::read(&problem.dir)?;
    let common = manifest.get("dependencies.common").and_then(|_| workspace.member("common"));
    let has_random = common.is_some_and(|dir| {
        files::read_utf8(&dir.join("src/random.rs")).is_ok_and(|text| text.contains("fn from_args"))
    });
    let local_import = "#[allow(dead_code)]\nmod random;\n\nuse random::Random;";
    let generator = if has_random {
        GENERATOR.to_owned()
    } else {
        GENERATOR.replace("use common::random::Random;", local_import)
    };
    let mut created = Vec::new();
    for (role, text) in [("naive", REFERENCE), ("generate", &generator)] {
        let path = format!("stress/{role}.rs");
        if problem.dir.join(&path).exists() {
            continue;
        }
        let random = problem.dir.join("stress/random.rs");
        if role == "generate" && !has_random && !random.exists() {
            files::create(&random, RANDOM)?;
            created.push(random);
        }
        files::create(&problem.dir.join(&path), text)?;
        created.push(problem.dir.join(&path));
        // Examples share one output folder, so each needs a name of its own.
        declare_example(
            &mut manifest,
            &format!("{role}-{}", problem.name.trim_start_matches("boj-")),
            &path,
        );
    }
    if created.is_empty() {
        bail!("{} has its stress programs already", problem.name);
    }
    manifest.save()?;
    Ok(created)
}

/// Only editors and clippy need the declaration, so a manifest that lists examples inline is left alone.
fn declare_example(manifest: &mut Manifest, name: &str, path: &str) {
    let examples =
        manifest.document.entry("example").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let Some(examples) = examples.as_array_of_tables_mut() else { return };
    if !examples.iter().any(|example| example.get("path").and_then(Item::as_str) == Some(path)) {
        examples.push(Table::from_iter([("name", name), ("path", path)]));
    }
}
