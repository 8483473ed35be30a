//! From a problem to a bundle that rustc has accepted, or to the true reason why there is none.

mod job;
mod messages;

use crate::bundle::graph::{self, CrateId, Environment, Graph, Request, Resolver};
use crate::bundle::{Bundle, Bundler, Options, Sources, Uncompilable};
use crate::problem::{Problem, Workspace};
use crate::toolchain::cargo::CompileError;
use crate::toolchain::compile::{BuildOptions, Compiler, Profile, Variant};
use crate::toolchain::rustc::Rustc;
use anyhow::{Result, anyhow, ensure};
use job::{Attempt, Job};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    rustc: Rustc,
    resolver: Resolver,
    environment: Environment,
    is_thorough: bool,
    files_read: Mutex<BTreeSet<PathBuf>>,
}

pub struct Program {
    pub bundle: Bundle,
    pub executable: PathBuf,
    /// What rustc warns of in the user's own files, each as it would print it.
    pub compiler_warnings: Vec<String>,
    recipe: BuildOptions,
    cfgs: &'static [&'static str],
}

#[derive(Clone, Copy)]
struct Goal<'a> {
    /// A checker, a generator or a reference, to build instead of the solution.
    helper: Option<&'a Path>,
    /// `None` if only the text is wanted.
    profile: Option<Profile>,
    options: Options,
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        let environment = Environment::read(&workspace.root);
        Ok(Builder {
            workspace,
            rustc: Rustc::new(&workspace.root),
            resolver: Resolver::default(),
            environment,
            is_thorough: false,
            files_read: Mutex::default(),
        })
    }

    /// Takes the time to make each solution's bundle as small as [`bundle`](Self::bundle) does.
    pub fn thorough(self) -> Self {
        Builder { is_thorough: true, ..self }
    }

    /// The solution's bundle, checked but not built.
    pub fn bundle(&self, problem: &Problem, options: Options) -> Result<Bundle> {
        let goal = Goal { helper: None, profile: None, options };
        Ok(self.accept(problem, goal)?.0.bundle)
    }

    /// Fails with a [`CompileError`] if the fault is in the user's code.
    pub fn solution(&self, problem: &Problem, profile: Profile) -> Result<Program> {
        self.build(problem, None, profile)
    }

    /// `file` is relative to the problem. A helper's fault is never the solution's [`CompileError`].
    pub fn helper(&self, problem: &Problem, title: &str, file: &Path) -> Result<Program> {
        let path = problem.dir.join(file);
        let shown = self.workspace.display_relative(&path);
        ensure!(path.is_file(), "the {title} {shown} is missing");
        let built = self.build(problem, Some(&path), Profile::Checked);
        built.map_err(|error| anyhow!("cannot build the {title} {shown}:\n{error:#}"))
    }

    /// Another binary of the very text that `program` was built from.
    pub fn variant(&self, program: &Program, variant: Variant) -> Result<PathBuf> {
        let (compiler, recipe) = (self.compiler(program.cfgs), program.recipe.varied(variant));
        let said = compiler.build(program.bundle.text(), recipe)?;
        ensure!(said.succeeded, "cannot build the program a second time:\n{}", said.summary());
        compiler.executable(program.bundle.text(), recipe)
    }

    /// Every source that a build has read or looked for so far, whether or not it succeeded.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files_read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn compiler(&self, cfgs: &'static [&'static str]) -> Compiler<'_> {
        Compiler { rustc: &self.rustc, cache_dir: &self.workspace.cache_dir, cfgs }
    }

    fn build(&self, problem: &Problem, helper: Option<&Path>, profile: Profile) -> Result<Program> {
        let options = Options { minify: false, prune: true };
        let goal = Goal { helper, profile: Some(profile), options };
        let (Attempt { bundle, said }, recipe) = self.accept(problem, goal)?;
        let cfgs = problem.site().cfgs;
        let executable = self.compiler(cfgs).executable(bundle.text(), recipe)?;
        let compiler_warnings = messages::own_warnings(&bundle, &said);
        Ok(Program { bundle, executable, compiler_warnings, recipe, cfgs })
    }

    fn accept(&self, problem: &Problem, goal: Goal) -> Result<(Attempt, BuildOptions)> {
        let Goal { helper, profile, options } = goal;
        let (wants_binary, profile) = (profile.is_some(), profile.unwrap_or(Profile::Judge));
        let (workspace, site) = (self.workspace, problem.site());
        let request = Request { workspace, rustc: &self.rustc, source: &problem.source, helper };
        let ask_cargo = || request.ask_cargo(profile == Profile::Judge);
        let mut is_slow_to_build = false;
        let loaded = self.resolver.with_graph(request, |graph| {
            is_slow_to_build = graph.is_slow_to_build();
            self.load(graph)
        });
        let bundler = match loaded {
            Err(error) if error.is::<Uncompilable>() => {
                let verdict = (!is_slow_to_build).then(ask_cargo).flatten();
                return Err(explain(error, verdict));
            }
            loaded => loaded?,
        };
        let edition = bundler.graph()[CrateId::PROGRAM].edition;
        let stack = problem.settings.limits.memory;
        let source_limit = site.source_limit_under(workspace.settings.source_limit);
        let job = Job {
            bundler: &bundler,
            compiler: self.compiler(site.cfgs),
            recipe: BuildOptions { edition, profile, stack, has_debug_info: false },
            options,
            wants_binary,
            // A helper is never submitted.
            is_thorough: helper.is_none() && (self.is_thorough || !wants_binary),
            source_limit: if helper.is_none() { source_limit } else { usize::MAX },
        };
        let mut accepted = job.run(ask_cargo)?;
        let settings = self.environment.warnings(&workspace.manifest.document, site.cfgs);
        accepted.bundle.warnings.extend(settings);
        if job.is_thorough {
            accepted.bundle.warnings.append(&mut accepted.bundle.licence_warnings);
        }
        Ok((accepted, job.recipe))
    }

    fn load(&self, graph: Graph) -> Result<Bundler> {
        let of_graph = graph::input_files(&graph, self.workspace);
        let mut sources = Sources::new(&self.workspace.root);
        let loaded = Bundler::load(graph, &self.environment, &mut sources);
        let mut files_read = self.files_read.lock().unwrap_or_else(PoisonError::into_inner);
        files_read.extend(sources.paths().cloned().chain(of_graph));
        loaded
    }
}

/// Cargo has better words than the bundler for a source that cannot even be read as tokens.
fn explain(error: anyhow::Error, verdict: Option<Result<()>>) -> anyhow::Error {
    match verdict {
        Some(verdict) => verdict.err().unwrap_or(error),
        None => CompileError(format!("error: {error:#}")).into(),
    }
}
