//! Writes the programs that a problem starts with, from `templates/`.

use super::libraries::Libraries;
use super::settings::one_line_string;
use super::{Problem, Source, Workspace, cases};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, Item, Table};

const ON_PRELUDE: &str = include_str!("../../templates/main_prelude.rs");
const ON_PROCONIO: &str = include_str!("../../templates/main.rs");
const ON_STD: &str = include_str!("../../templates/main_std.rs");
const GENERATOR: &str = include_str!("../../templates/generate.rs");
/// A workspace without `common::random` gets this copy beside its generator.
const RANDOM: &str = include_str!("../../templates/random.rs");
const CHECKER: &str = include_str!("../../templates/checker.rs");
const INTERACTOR: &str = include_str!("../../templates/interactor.rs");
const REFERENCE_HEADING: &str =
    "//! The reference. Write it as plainly as you can, however slow that is.\n\n";
const UNWRITTEN_SOLVE: &str =
    "\nfn solve(n: usize) -> usize {\n    todo!(\"solve the problem for n = {n}\");\n}\n";
const INTERACTIVE_MAIN: &str = "fn main() {
    // The judge gets each line at once, even if you wait for its answer through `std::io::stdin()`.
    flush_each_line();
";
/// An input for the guessing game that a new interactor plays.
const FIRST_GAME: &str = "100 42\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Starter {
    Checker,
    Interactor,
    Stress,
}

/// Returns the text of a new solution that uses the best of these libraries.
pub(super) fn solution(libraries: &Libraries) -> &'static str {
    if libraries.has_prelude {
        ON_PRELUDE
    } else if libraries.has_proconio {
        ON_PROCONIO
    } else {
        ON_STD
    }
}

/// Adapts a solution to an interactive problem, if it is still the starter as `new` wrote it.
pub fn make_interactive(workspace: &Workspace, source: &Source) -> Result<()> {
    let text = files::read(&source.file)?;
    let Some(heading) = text.strip_suffix(ON_PRELUDE.as_bytes()) else { return Ok(()) };
    if !Libraries::of(workspace, source)?.has_flush_each_line {
        return Ok(());
    }
    let starter = ON_PRELUDE.replace("fn main() {\n", INTERACTIVE_MAIN);
    files::replace(&source.file, [heading, starter.as_bytes()].concat())
}

/// Adds the starters to a problem, and returns the new files. No file is ever replaced.
pub fn add(workspace: &Workspace, source: &Source, starters: &[Starter]) -> Result<Vec<PathBuf>> {
    let libraries = Libraries::of(workspace, source)?;
    let mut created = Vec::new();
    for starter in starters {
        // The problem is loaded again, because one starter's setting matters to the next.
        let problem = Problem::load(source.clone())?;
        let mut writer = StarterWriter { problem: &problem, created: Vec::new() };
        match starter {
            Starter::Checker => writer.add_checker()?,
            Starter::Interactor => {
                writer.add_interactor()?;
                make_interactive(workspace, source)?;
            }
            Starter::Stress => writer.add_stress_programs(&libraries)?,
        }
        created.extend(writer.created);
    }
    Ok(created)
}

struct StarterWriter<'a> {
    problem: &'a Problem,
    created: Vec<PathBuf>,
}

impl StarterWriter<'_> {
    fn add_checker(&mut self) -> Result<()> {
        self.add_referee("checker", self.problem.settings.judging.checker(), CHECKER)
    }

    fn add_interactor(&mut self) -> Result<()> {
        self.add_referee("interactor", self.problem.settings.judging.interactor(), INTERACTOR)?;
        let samples = self.problem.samples_dir();
        if !cases::any_in(&samples) {
            self.add_file(&samples.join("game.in"), FIRST_GAME)?;
        }
        Ok(())
    }

    /// Writes a checker or an interactor, and the setting that names it. `configured` is the file
    /// that the setting names already.
    fn add_referee(&mut self, role: &str, configured: Option<&Path>, text: &str) -> Result<()> {
        let Problem { name, dir, settings, .. } = self.problem;
        let path = if let Some(path) = configured {
            ensure!(!dir.join(path).exists(), "{name} has its {role} already");
            path.display().to_string()
        } else if let Some(key) = settings.judging.key()
            // A checker may be added beside an interactor.
            && settings.judging.interactor().is_none()
        {
            bail!("{name} has `{key}` set; remove that, as the new {role} takes its place");
        } else {
            self.problem.helper_path(role)
        };
        self.add_program(role, &dir.join(&path), text)?;
        self.problem.settings_file().set(vec![(role, one_line_string(&path)?)])?;
        Ok(())
    }

    fn add_stress_programs(&mut self, libraries: &Libraries) -> Result<()> {
        let dir = self.problem.stress_dir();
        // An interactor knows the answers itself, so its problem needs no reference.
        if self.problem.settings.judging.interactor().is_none() && !has_program(&dir, "naive") {
            self.add_reference(libraries)?;
        }
        if !has_program(&dir, "generate") {
            self.add_generator(libraries)?;
        }
        ensure!(!self.created.is_empty(), "{} has its stress programs already", self.problem.name);
        Ok(())
    }

    /// The reference starts like a solution. It panics until it is written, so that `stress` cannot
    /// save a wrong answer.
    fn add_reference(&mut self, libraries: &Libraries) -> Result<()> {
        let main = solution(libraries).replace("\"{n}\"", "\"{}\", solve(n)");
        let text = [REFERENCE_HEADING, &main, UNWRITTEN_SOLVE].concat();
        self.add_program("naive", &self.problem.stress_dir().join("naive.rs"), &text)
    }

    fn add_generator(&mut self, libraries: &Libraries) -> Result<()> {
        let dir = self.problem.stress_dir();
        let generator = dir.join("generate.rs");
        let mut text = GENERATOR.to_owned();
        if !libraries.has_random {
            self.add_file(&dir.join("random.rs"), RANDOM)?;
            let local_import = "#[allow(dead_code)]\nmod random;\n\nuse random::Random;";
            text = text.replace("use common::random::Random;", local_import);
        }
        self.add_program("generate", &generator, &text)
    }

    /// Writes a program unless it exists. In a package it also becomes an example, so that editors
    /// and clippy see it.
    fn add_program(&mut self, role: &str, file: &Path, text: &str) -> Result<()> {
        if file.exists() {
            return Ok(());
        }
        self.add_file(file, text)?;
        let Problem { name, dir, source, .. } = self.problem;
        if source.package.is_none() {
            return Ok(());
        }
        // A workspace's examples share one output folder, so each needs a name of its own.
        let example = format!("{role}-{}", name.trim_start_matches("boj-"));
        let example = example.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let mut manifest = Manifest::read(dir)?;
        declare_example(&mut manifest, &example, &files::display_relative(file, dir));
        manifest.save()
    }

    fn add_file(&mut self, file: &Path, text: &str) -> Result<()> {
        if !file.exists() {
            files::create(file, text)?;
            self.created.push(file.to_owned());
        }
        Ok(())
    }
}

/// Returns whether `dir` has a helper with this name, in any language.
fn has_program(dir: &Path, name: &str) -> bool {
    ["rs", "cpp", "cc", "c", "py", "java"]
        .iter()
        .any(|extension| dir.join(name).with_extension(extension).exists())
}

/// The tool does not need the declaration, so a manifest that lists its examples inline is left alone.
fn declare_example(manifest: &mut Manifest, name: &str, path: &str) {
    let no_examples = Item::ArrayOfTables(ArrayOfTables::new());
    let entry = manifest.document.entry("example").or_insert(no_examples);
    let Some(examples) = entry.as_array_of_tables_mut() else { return };
    let is_declared =
        examples.iter().any(|example| example.get("path").and_then(Item::as_str) == Some(path));
    if !is_declared {
        examples.push(Table::from_iter([("name", name), ("path", path)]));
    }
}
