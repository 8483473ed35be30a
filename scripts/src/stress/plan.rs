//! Decides which files a stress test uses. A file on the command line comes first, then the
//! problem's own, and then the collection's.

use super::recipe;
use crate::files;
use crate::helper::collection::{self, CollectionEntry, FixedContent, FixedInput};
use crate::helper::{HelperFile, Provider, Role};
use crate::judge::Limits;
use crate::problem::{Problem, Workspace};
use crate::text;
use anyhow::{Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An input that is longer than this is too long to read, and too long to keep in Git.
pub const LARGE_BYTES: usize = 100_000;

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
    /// The first of these that works is used, and the others confirm its answers.
    pub references: Vec<HelperFile>,
    /// These take their place for the largest inputs. The collection's come before a plain one of
    /// the user's there, because they are fast.
    pub large_references: Vec<HelperFile>,
    /// The user's own reference may use this much time on all the largest inputs together.
    pub time_for_own_reference: Duration,
    /// A reference is checked on the stored cases that have at most this many bytes.
    pub longest_case_for_references: usize,
    pub generators: Vec<HelperFile>,
    /// The shortest comes first. A reference must pass those that have an answer.
    pub fixed_inputs: Vec<FixedInput>,
    pub largest_inputs: Vec<FixedInput>,
    pub validator: Option<HelperFile>,
    pub limits: Limits,
}

impl StressPlan {
    pub fn new(workspace: &Workspace, problem: &Problem, options: &StressOptions) -> Result<Self> {
        let entry = CollectionEntry::read(workspace, problem)?;
        let mut plan = StressPlan::without_references(problem, &entry)?;
        match options.goal {
            StressGoal::Search { .. } => {
                let own_generator = match &options.generator {
                    Some(path) => Some(named_file(problem, Role::Generator, path)?),
                    None => HelperFile::in_stress_dir(problem, Role::Generator, "generate")?,
                };
                plan.generators = own_generator.map_or(entry.generators.clone(), |own| vec![own]);
                if plan.has_no_inputs() {
                    return Err(missing_generator(workspace, problem));
                }
            }
            StressGoal::ShrinkCase(_) => ensure!(
                plan.validator.is_some(),
                "--case needs a validator, which says whether a shorter input is legal; add {}",
                files::display_from_cwd(&problem.stress_dir().join("validator.rs"))
            ),
        }
        plan.choose_references(problem, &options.reference, &entry)?;
        if let (ReferenceChoice::Usual, Some(folder)) =
            (&options.reference, collection::missing_folder(workspace))
        {
            ensure!(
                !plan.references.is_empty() || problem.settings.judging.interactor().is_some(),
                "there is no reference, because the collection's folder {} does not exist",
                workspace.display_relative(&folder)
            );
        }
        if plan.references.first().is_some_and(|first| first.provider == Provider::Collection) {
            ensure!(
                is_comparable(problem, &entry),
                "this problem accepts several answers, and the collection has no checker for it; \
                 set `float-tolerance`, add a checker with `new {} --checker`, or use --no-reference",
                problem.selector()
            );
        }
        Ok(plan)
    }

    /// Plans a quick look at the largest inputs alone.
    pub fn for_submission(workspace: &Workspace, problem: &Problem) -> Result<Self> {
        let entry = CollectionEntry::read(workspace, problem)?;
        let mut plan = StressPlan::without_references(problem, &entry)?;
        if let Some(own) = HelperFile::in_stress_dir(problem, Role::Generator, "generate")?
            && recipe::takes_scale(&own)
            && !is_unfilled_starter(&own)?
        {
            plan.generators.push(own);
        }
        plan.choose_references(problem, &ReferenceChoice::Usual, &entry)?;
        plan.time_for_own_reference = Duration::from_secs(1);
        // A plain reference could take many seconds on a large case.
        plan.longest_case_for_references = 1000;
        Ok(plan)
    }

    fn without_references(problem: &Problem, entry: &CollectionEntry) -> Result<Self> {
        let own_validator = HelperFile::in_stress_dir(problem, Role::Validator, "validator")?;
        let mut fixed_inputs = entry.fixed_inputs.clone();
        fixed_inputs.sort_by_cached_key(file_size);
        Ok(StressPlan {
            references: Vec::new(),
            large_references: Vec::new(),
            time_for_own_reference: Duration::from_secs(5),
            longest_case_for_references: usize::MAX,
            generators: Vec::new(),
            fixed_inputs,
            largest_inputs: entry.largest_inputs.clone(),
            validator: own_validator.or(entry.validator.clone()),
            limits: limits(problem, entry),
        })
    }

    fn choose_references(
        &mut self,
        problem: &Problem,
        choice: &ReferenceChoice,
        entry: &CollectionEntry,
    ) -> Result<()> {
        let is_interactive = problem.settings.judging.interactor().is_some();
        match choice {
            ReferenceChoice::File(_) if is_interactive => {
                bail!("an interactive problem takes no reference, because its interactor judges")
            }
            ReferenceChoice::None => {}
            ReferenceChoice::Usual if is_interactive => {}
            ReferenceChoice::File(path) => {
                self.references = vec![named_file(problem, Role::Reference, path)?];
            }
            ReferenceChoice::Usual => {
                let own = HelperFile::in_stress_dir(problem, Role::Reference, "naive")?;
                self.references = own.map_or(entry.references.clone(), |own| vec![own]);
                if is_comparable(problem, entry) {
                    self.large_references = entry.references.clone();
                    self.large_references.sort_by_key(|file| !file.language.is_compiled());
                }
            }
        }
        if self.large_references.is_empty() {
            self.large_references = self.references.clone();
            self.large_references.retain(|file| file.provider == Provider::User);
        }
        Ok(())
    }

    pub fn may_have_largest_inputs(&self) -> bool {
        self.generators.iter().any(recipe::takes_scale)
            || !self.largest_inputs.is_empty()
            || self.validator.as_ref().is_some_and(HelperFile::can_run_backwards)
    }

    fn has_no_inputs(&self) -> bool {
        self.generators.is_empty()
            && self.fixed_inputs.is_empty()
            && !self.may_have_largest_inputs()
    }
}

/// A generator that still has the starter's example bounds prints inputs for some other problem.
fn is_unfilled_starter(generator: &HelperFile) -> Result<bool> {
    let source = text::read(&generator.path)?;
    Ok(source.contains("{ 100_000 } else { 50 }") && source.contains("random.int(1..=100)"))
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

/// Where several answers are right, a stranger's reference would make a right solution look wrong.
fn is_comparable(problem: &Problem, entry: &CollectionEntry) -> bool {
    let settings = &problem.settings;
    let is_special_judge = settings.special_judge.unwrap_or(entry.metadata.is_special_judge);
    !is_special_judge || entry.checker.is_some() || !settings.judging.is_plain()
}

fn missing_generator(workspace: &Workspace, problem: &Problem) -> anyhow::Error {
    let about_collection = if let Some(folder) = collection::missing_folder(workspace) {
        format!("the collection's folder {} does not exist", workspace.display_relative(&folder))
    } else if workspace.settings.collection.is_some() {
        "the collection has no generator for this problem".to_owned()
    } else {
        "for most Baekjoon problems, the collection at https://github.com/testcase-ac/testcase-ac \
         has all the helpers; put it on your disk, and add `collection = \"ITS FOLDER\"` under \
         [workspace.metadata.ps] in the root's Cargo.toml"
            .to_owned()
    };
    anyhow!(
        "the generator {} is missing; `new {} --stress` adds one, and `--generator FILE` takes one \
         from anywhere\n{about_collection}",
        files::display_from_cwd(&problem.stress_dir().join("generate.rs")),
        problem.selector()
    )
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
