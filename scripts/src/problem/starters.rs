//! The programs that a problem starts with, from `templates/`.

use super::settings::one_line_string;
use super::{Problem, Source, Workspace, holds_cases};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, Item, Table};

const ON_PRELUDE: &str = include_str!("../../templates/main_prelude.rs");
const ON_PROCONIO: &str = include_str!("../../templates/main.rs");
const ON_STD: &str = include_str!("../../templates/main_std.rs");
const REFERENCE: &str = include_str!("../../templates/naive.rs");
const GENERATOR: &str = include_str!("../../templates/generate.rs");
/// For workspaces without `common::random`.
const RANDOM: &str = include_str!("../../templates/random.rs");
const CHECKER: &str = include_str!("../../templates/checker.rs");
const INTERACTOR: &str = include_str!("../../templates/interactor.rs");
/// An input for the game that the interactor starts as.
const FIRST_GAME: &str = "100 42\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Starter {
    Checker,
    Interactor,
    Stress,
}

/// What a new program may use.
pub(super) struct Libraries {
    has_proconio: bool,
    has_prelude: bool,
    has_random: bool,
}

impl Libraries {
    pub fn of(workspace: &Workspace, source: &Source) -> Result<Self> {
        let package = source.package.as_ref().map(|it| Manifest::read(&it.dir)).transpose()?;
        let has = |name: &str| match &package {
            Some(manifest) => manifest.get(&format!("dependencies.{name}")).is_some(),
            None => workspace.manifest.get(&format!("workspace.dependencies.{name}")).is_some(),
        };
        let common = has("common").then(|| workspace.member("common")).flatten();
        let common_holds = |file: &str, text: &str| {
            let content = common.as_ref().map(|dir| files::read_utf8(&dir.join(file)));
            content.is_some_and(|read| read.is_ok_and(|content| content.contains(text)))
        };
        Ok(Libraries {
            has_proconio: has("proconio"),
            // Someone else's `common` may have a prelude of another kind.
            has_prelude: common_holds("src/prelude.rs", "Output")
                && common_holds("src/prelude.rs", "input"),
            has_random: common_holds("src/random.rs", "fn from_args"),
        })
    }

    pub fn solution(&self) -> &'static str {
        match self {
            Libraries { has_prelude: true, .. } => ON_PRELUDE,
            Libraries { has_proconio: true, .. } => ON_PROCONIO,
            _ => ON_STD,
        }
    }
}

/// Returns the files that it made. None is ever replaced.
pub fn add(workspace: &Workspace, source: &Source, starters: &[Starter]) -> Result<Vec<PathBuf>> {
    let mut created = Vec::new();
    for starter in starters {
        // Loaded anew, as one starter's setting matters to the next.
        let mut writer = Writer { problem: Problem::load(source.clone())?, created: &mut created };
        match starter {
            Starter::Checker => writer.decider("checker", CHECKER)?,
            Starter::Interactor => writer.interactor()?,
            Starter::Stress => writer.stress(&Libraries::of(workspace, source)?)?,
        }
    }
    Ok(created)
}

struct Writer<'a> {
    problem: Problem,
    created: &'a mut Vec<PathBuf>,
}

impl Writer<'_> {
    /// A checker or an interactor, with the setting that names it.
    fn decider(&mut self, role: &str, text: &str) -> Result<()> {
        let Problem { name, dir, settings, .. } = &self.problem;
        let named = settings.judging.interactor().or(settings.judging.checker());
        let (path, is_set) = match (settings.judging.key(), named) {
            (None, _) => (self.problem.helper_path(role), false),
            (Some(key), Some(path)) if key == role => (path.display().to_string(), true),
            (Some(key), _) => {
                bail!("{name} has `{key}` set; remove that, as the {role} decides alone")
            }
        };
        let file = dir.join(&path);
        ensure!(!(is_set && file.exists()), "{name} has its {role} already");
        self.program(role, &file, text)?;
        self.problem.settings_file().set(vec![(role, one_line_string(&path)?)]).map(drop)
    }

    fn interactor(&mut self) -> Result<()> {
        self.decider("interactor", INTERACTOR)?;
        let samples = self.problem.samples_dir();
        if holds_cases(&samples) { Ok(()) } else { self.file(&samples.join("game.in"), FIRST_GAME) }
    }

    fn stress(&mut self, libraries: &Libraries) -> Result<()> {
        let (dir, before) = (self.problem.stress_dir(), self.created.len());
        // An interactor knows the answers itself.
        if self.problem.settings.judging.interactor().is_none() {
            let text = if libraries.has_proconio { REFERENCE } else { ON_STD };
            self.program("naive", &dir.join("naive.rs"), text)?;
        }
        let (generator, mut text) = (dir.join("generate.rs"), GENERATOR.to_owned());
        if !libraries.has_random && !generator.exists() {
            self.file(&dir.join("random.rs"), RANDOM)?;
            let local_import = "#[allow(dead_code)]\nmod random;\n\nuse random::Random;";
            text = text.replace("use common::random::Random;", local_import);
        }
        self.program("generate", &generator, &text)?;
        ensure!(
            self.created.len() > before,
            "{} has its stress programs already",
            self.problem.name
        );
        Ok(())
    }

    fn program(&mut self, role: &str, file: &Path, text: &str) -> Result<()> {
        if file.exists() {
            return Ok(());
        }
        self.file(file, text)?;
        let Problem { name, dir, source, .. } = &self.problem;
        if source.package.is_none() {
            return Ok(());
        }
        let mut manifest = Manifest::read(dir)?;
        // Examples share one output folder, so each needs a name of its own.
        let example = format!("{role}-{}", name.trim_start_matches("boj-"));
        let example = example.replace(|it: char| !it.is_alphanumeric(), "-");
        declare_example(&mut manifest, &example, &files::display_relative(file, dir));
        manifest.save()
    }

    fn file(&mut self, file: &Path, text: &str) -> Result<()> {
        if !file.exists() {
            files::create(file, text)?;
            self.created.push(file.to_owned());
        }
        Ok(())
    }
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
