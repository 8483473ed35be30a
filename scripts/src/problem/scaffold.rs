//! Creates a problem: a crate of its own, or one file.

use super::settings::one_line_string;
use super::starters::Libraries;
use super::{Address, Number, Source, Workspace};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Context, Result, ensure};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use toml_edit::{Array, value};

pub enum New {
    Package(PackageName),
    File(PathBuf),
}

impl New {
    pub fn number(&self) -> Option<Number> {
        match self {
            New::Package(name) => name.0.strip_prefix("boj-")?.parse().ok(),
            New::File(path) => Number::in_name(path.file_stem()?.to_str()?),
        }
    }
}

/// A name that Cargo and every file system take.
pub struct PackageName(String);

impl std::str::FromStr for PackageName {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        #[rustfmt::skip]
        const RESERVED: &[&str] = &[
            "target", "build", "deps", "examples", "incremental", "common", "proconio", "rustc-hash",
            "con", "prn", "aux", "nul",
        ];
        if let Ok(number) = text.parse::<Number>() {
            return Ok(PackageName(number.package_name()));
        }
        let is_plain = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
        ensure!(
            text.starts_with(|letter: char| letter.is_ascii_lowercase())
                && text.chars().all(is_plain),
            "`{text}` is not a problem number such as 1000, a name such as cf-118a, or a .rs file"
        );
        ensure!(!RESERVED.contains(&text), "`{text}` is reserved, so choose another name");
        Ok(PackageName(text.to_owned()))
    }
}

/// What the top of a new solution says.
pub struct Heading {
    pub address: Option<Address>,
    pub title: Option<String>,
}

impl Heading {
    fn comment(&self) -> String {
        // rustc rejects a comment with a character that changes the text's direction.
        let is_unfit = |letter: char| {
            letter.is_control()
                || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let number = self.address.as_ref().and_then(Address::number).map(|it| it.to_string());
        let words: Vec<_> = number.into_iter().chain(self.title.clone()).collect();
        let title = (!words.is_empty()).then(|| format!("# {}", words.join(" ")));
        let link = self.address.as_ref().map(|address| format!("<{}>", address.page));
        let line = |text: String| format!("//! {}\n", text.replace(is_unfit, " ").trim_end());
        let lines: Vec<_> = title.into_iter().chain(link).map(line).collect();
        if lines.is_empty() { String::new() } else { lines.join("//!\n") + "\n" }
    }
}

/// Writes the solution, lets `fill` add to the problem, and returns the solution's file.
pub fn create(
    workspace: &Workspace,
    new: &New,
    heading: &Heading,
    fill: impl FnMut(&Source) -> Result<()>,
) -> Result<PathBuf> {
    let own_template = workspace.settings.template.as_ref().map(|file| {
        let text = files::read(&workspace.root.join(file));
        text.context("the `template` in [workspace.metadata.ps]")
    });
    let scaffold = Scaffold { workspace, heading, own_template: own_template.transpose()? };
    match new {
        New::Package(PackageName(name)) => scaffold.package(name, fill),
        New::File(path) => scaffold.file(path, fill),
    }
}

struct Scaffold<'a> {
    workspace: &'a Workspace,
    heading: &'a Heading,
    own_template: Option<Vec<u8>>,
}

impl Scaffold<'_> {
    fn write_solution(&self, file: &Path) -> Result<Source> {
        let text = match &self.own_template {
            Some(text) => text.clone(),
            None => {
                let libraries = Libraries::of(self.workspace, &Source::of_file(file)?)?;
                (self.heading.comment() + libraries.solution()).into_bytes()
            }
        };
        files::create(file, text)?;
        Source::of_file(file)
    }

    fn file(&self, path: &Path, mut fill: impl FnMut(&Source) -> Result<()>) -> Result<PathBuf> {
        let whole = std::path::absolute(path)?;
        let (dir, name) = whole.parent().zip(whole.file_name()).context("a file has a folder")?;
        files::create_dir(dir)?;
        let source = self.write_solution(&files::absolute(dir)?.join(name))?;
        fill(&source).inspect_err(|_| drop(std::fs::remove_file(&source.file)))?;
        Ok(source.file)
    }

    /// Builds the crate out of Cargo's sight, and then moves it in whole: a half-made `boj-*` folder
    /// would break every Cargo command.
    fn package(&self, name: &str, mut fill: impl FnMut(&Source) -> Result<()>) -> Result<PathBuf> {
        let workspace = self.workspace;
        let covered = covered_place(workspace, name);
        let dir = covered.clone().unwrap_or_else(|| workspace.root.join(name));
        ensure!(
            dir.symlink_metadata().is_err(),
            "{} exists already",
            files::display_from_cwd(&dir)
        );
        let manifest = manifest_text(workspace, name, self.heading.address.as_ref(), &dir)?;
        let mut build_in = |parent: &Path| -> Result<()> {
            let stage = files::scratch_dir(parent)?;
            let draft = stage.path().join(name);
            files::create_dir(&draft.join("samples"))?;
            files::create(&draft.join("Cargo.toml"), &manifest)?;
            fill(&self.write_solution(&draft.join("src/main.rs"))?)?;
            files::create_dir(dir.parent().unwrap_or(&dir))?;
            files::rename(&draft, &dir)
                .with_context(|| format!("cannot create {}", files::display_from_cwd(&dir)))?;
            if covered.is_none() {
                add_member(workspace, name).inspect_err(|_| drop(files::rename(&dir, &draft)))?;
            }
            Ok(())
        };
        // A rename cannot cross disks, and the target folder may be on another.
        let crosses = |error: &std::io::Error| error.kind() == ErrorKind::CrossesDevices;
        match build_in(&workspace.cache_dir.join("tmp")) {
            Err(error) if error.downcast_ref().is_some_and(crosses) => build_in(&workspace.root)?,
            built => built?,
        }
        Ok(dir.join("src").join("main.rs"))
    }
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
    let members = members.as_array_mut().context("`workspace.members` is not a list")?;
    members.push(name);
    if members.to_string().len() > 80 || members.to_string().contains('\n') {
        // On a line of its own, so that the list stays readable after a hundred problems.
        members.iter_mut().last().into_iter().for_each(|it| it.decor_mut().set_prefix("\n    "));
    }
    manifest.save()
}

fn manifest_text(
    workspace: &Workspace,
    name: &str,
    address: Option<&Address>,
    dir: &Path,
) -> Result<String> {
    let dependency = |name: &str, otherwise: Option<String>| match workspace
        .manifest
        .get(&format!("workspace.dependencies.{name}"))
    {
        Some(_) => format!("{name}.workspace = true\n"),
        None => otherwise.map_or(String::new(), |source| format!("{name} = {source}\n")),
    };
    let up = "../".repeat(workspace.display_relative(dir).split('/').count());
    let common =
        workspace.member("common").map(|common| match common.starts_with(&workspace.root) {
            true => format!("{up}{}", workspace.display_relative(&common)),
            false => workspace.display_relative(&common),
        });
    let url = address.map(|address| one_line_string(&address.page)).transpose()?;
    Ok(format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\npublish = false\n\n\
         [package.metadata.ps]\n{}\n[dependencies]\n{}{}{}",
        url.map_or(String::new(), |url| format!("url = {url}\n")),
        dependency("common", common.map(|path| format!("{{ path = {} }}", value(path)))),
        dependency("proconio", Some("\"0.6\"".to_owned())),
        dependency("rustc-hash", Some("\"2\"".to_owned())),
    ))
}
