//! Decides which files a stress test uses. A file on the command line comes first, then the
//! problem's own, and then the collection's.

use crate::files;
use crate::helper::collection::{self, CollectionEntry, FixedContent, FixedInput};
use crate::helper::{HelperFile, Provider, Role};
use crate::judge::Limits;
use crate::problem::{Problem, Workspace};
use anyhow::{Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};

/// Holds what the user asked for.
pub struct StressOptions {
    pub goal: StressGoal,
    pub reference: ReferenceChoice,
    /// This file replaces the problem's generator. The path starts at the current folder.
    pub generator: Option<PathBuf>,
    pub seed: u64,
    pub workers: usize,
}

pub enum StressGoal {
    /// If all of the runs pass, `keep` of their inputs are saved as cases.
    Search { runs: u32, keep: u32 },
    /// The case is given by its name or its path.
    ShrinkCase(PathBuf),
}

pub enum ReferenceChoice {
    /// The problem's own reference is used, or else the collection's.
    Usual,
    /// The path starts at the current folder.
    File(PathBuf),
    /// No answer is checked.
    None,
}

pub struct StressPlan {
    /// The first of these that works is used. The list is empty if no reference is wanted.
    pub references: Vec<HelperFile>,
    pub generators: Vec<HelperFile>,
    /// The shortest comes first.
    pub fixed_inputs: Vec<FixedInput>,
    pub largest_inputs: Vec<FixedInput>,
    pub validator: Option<HelperFile>,
    /// A reference must pass these cases of the collection, as well as the problem's own cases.
    pub collection_cases: Vec<FixedInput>,
    pub limits: Limits,
}

impl StressPlan {
    pub fn new(workspace: &Workspace, problem: &Problem, options: &StressOptions) -> Result<Self> {
        let mut entry = CollectionEntry::read(workspace, problem)?;
        entry.fixed_inputs.sort_by_cached_key(file_size);
        let own_validator = HelperFile::in_stress_dir(problem, Role::Validator, "validator")?;
        let mut plan = StressPlan {
            references: Vec::new(),
            generators: Vec::new(),
            fixed_inputs: Vec::new(),
            largest_inputs: Vec::new(),
            validator: own_validator.or(entry.validator.clone()),
            collection_cases: entry.fixed_inputs.clone(),
            limits: limits(problem, &entry),
        };
        match options.goal {
            StressGoal::Search { .. } => {
                plan.choose_inputs(problem, options.generator.as_deref(), &entry)?;
                if plan.has_no_inputs() {
                    return Err(missing(workspace, problem, Role::Generator, "generate.rs"));
                }
            }
            StressGoal::ShrinkCase(_) => ensure!(
                plan.validator.is_some(),
                "--case needs a validator, which says whether a shorter input is legal; add {}",
                files::display_from_cwd(&problem.stress_dir().join("validator.rs"))
            ),
        }
        plan.references = references(workspace, problem, &options.reference, &entry)?;
        Ok(plan)
    }

    /// The user's own generator replaces all of the collection's inputs.
    fn choose_inputs(
        &mut self,
        problem: &Problem,
        named_generator: Option<&Path>,
        entry: &CollectionEntry,
    ) -> Result<()> {
        let own_generator = match named_generator {
            Some(path) => Some(named_file(problem, Role::Generator, path)?),
            None => HelperFile::in_stress_dir(problem, Role::Generator, "generate")?,
        };
        if let Some(generator) = own_generator {
            self.generators.push(generator);
        } else {
            self.generators = entry.generators.clone();
            self.fixed_inputs = entry.fixed_inputs.clone();
            self.largest_inputs = entry.largest_inputs.clone();
        }
        Ok(())
    }

    fn has_no_inputs(&self) -> bool {
        self.generators.is_empty() && self.fixed_inputs.is_empty() && self.largest_inputs.is_empty()
    }
}

fn file_size(input: &FixedInput) -> u64 {
    match &input.content {
        FixedContent::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        FixedContent::Program(_) => u64::MAX,
    }
}

fn named_file(problem: &Problem, role: Role, path: &Path) -> Result<HelperFile> {
    ensure!(path.is_file(), "the {role} {} is missing", files::display_from_cwd(path));
    HelperFile::of_problem(problem, role, &files::absolute(path)?)
}

fn references(
    workspace: &Workspace,
    problem: &Problem,
    choice: &ReferenceChoice,
    entry: &CollectionEntry,
) -> Result<Vec<HelperFile>> {
    let is_interactive = problem.settings.judging.interactor().is_some();
    let references = match choice {
        ReferenceChoice::File(_) if is_interactive => {
            bail!("an interactive problem takes no reference, because its interactor judges")
        }
        ReferenceChoice::None => return Ok(Vec::new()),
        ReferenceChoice::Usual if is_interactive => return Ok(Vec::new()),
        ReferenceChoice::File(path) => vec![named_file(problem, Role::Reference, path)?],
        ReferenceChoice::Usual => {
            match HelperFile::in_stress_dir(problem, Role::Reference, "naive")? {
                Some(own) => vec![own],
                None => entry.references.clone(),
            }
        }
    };
    let Some(first) = references.first() else {
        return Err(missing(workspace, problem, Role::Reference, "naive.rs"));
    };
    if first.provider == Provider::Collection {
        ensure_comparable(problem, entry)?;
    }
    Ok(references)
}

/// Where several answers are right, a stranger's reference would make a right solution look wrong.
fn ensure_comparable(problem: &Problem, entry: &CollectionEntry) -> Result<()> {
    let settings = &problem.settings;
    let is_special_judge = settings.special_judge.unwrap_or(entry.metadata.is_special_judge);
    ensure!(
        !is_special_judge || entry.checker.is_some() || !settings.judging.is_plain(),
        "this problem accepts several answers, and the collection has no checker for it; \
         set `float-tolerance`, add a checker with `new {} --checker`, or use --no-reference",
        problem.selector()
    );
    Ok(())
}

fn missing(workspace: &Workspace, problem: &Problem, role: Role, name: &str) -> anyhow::Error {
    let mut message = format!(
        "the {role} {} is missing; `new {} --stress` adds one, and `--{role} FILE` takes one from anywhere",
        files::display_from_cwd(&problem.stress_dir().join(name)),
        problem.selector()
    );
    if let Some(folder) = collection::missing_folder(workspace) {
        let folder = workspace.display_relative(&folder);
        message += &format!("\nthe collection's folder {folder} does not exist");
    } else if workspace.settings.collection.is_some() {
        message += &format!("\nthe collection has no {role} for this problem");
    }
    anyhow!(message)
}

/// A problem that was created without its page has the default limits. Where the true ones are
/// higher, a right solution could exceed those. A limit is never lowered, because a saved case must
/// also fail `test`.
fn limits(problem: &Problem, entry: &CollectionEntry) -> Limits {
    let mut limits = problem.settings.limits;
    let default = Limits::default();
    if limits.time == default.time {
        limits.time = limits.time.max(entry.metadata.time_limit.unwrap_or_default());
    }
    if limits.memory == default.memory {
        limits.memory = limits.memory.max(entry.metadata.memory_limit.unwrap_or_default());
    }
    limits
}
