//! Turns a problem into a bundle that rustc has accepted, or finds the true reason why there is none.
//!
//! Every command gets its bundle here, so `test`, `run`, `stress`, `bundle` and `submit` all see the
//! same text.

mod blame;
pub mod debug_build;
mod job;
mod judge_fit;
mod judge_rust;
mod messages;
pub mod output_file;
mod request;

pub use crate::toolchain::BuildError;

use crate::bundle::graph::{
    self, CargoProject, CargoVerdict, CrateId, Environment, Graph, Resolver,
};
use crate::bundle::{Bundle, Bundler, LibraryFormat, LoadError, PruningLevel, Sources};
use crate::problem::{Problem, Workspace};
use crate::site::Site;
use crate::toolchain::compile::{BuildMode, BuildOptions, Compiler, Profile, Variant};
use crate::toolchain::rustc::Rustc;
use anyhow::{Result, anyhow, ensure};
use job::{Job, JobProduct, JobResult};
use judge_fit::EditionChoice;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    rustc: Rustc,
    resolver: Resolver,
    environment: Environment,
    is_for_submission: bool,
    files_read: Mutex<BTreeSet<PathBuf>>,
}

/// The choices that the `bundle` command offers. The other commands use the default.
#[derive(Clone, Copy)]
pub struct BundleOptions {
    pub pruning: PruningLevel,
    pub format: LibraryFormat,
}

impl Default for BundleOptions {
    fn default() -> Self {
        BundleOptions { pruning: PruningLevel::ByRustc, format: LibraryFormat::Readable }
    }
}

/// A bundle that rustc has checked, but not built.
pub struct CheckedBundle {
    pub bundle: Bundle,
    pub warnings: Vec<String>,
}

/// A bundle and its binary.
pub struct Program {
    pub bundle: Bundle,
    pub executable: PathBuf,
    /// rustc's warnings about the user's own files come first, and then those about the bundle.
    pub warnings: Vec<String>,
    build_options: BuildOptions,
    root_file: PathBuf,
    site: &'static Site,
}

/// Says which of a problem's programs is wanted, and in what form.
#[derive(Clone, Copy)]
struct BuildGoal<'a> {
    /// This checker, generator or reference is built in place of the solution.
    helper: Option<&'a Path>,
    product: JobProduct,
    profile: Profile,
    options: BundleOptions,
}

impl<'a> BuildGoal<'a> {
    fn root_file(self, problem: &'a Problem) -> &'a Path {
        self.helper.unwrap_or(&problem.source.file)
    }
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Builder {
            workspace,
            rustc: Rustc::new(&workspace.root),
            resolver: Resolver::default(),
            environment: Environment::read(&workspace.root),
            is_for_submission: false,
            files_read: Mutex::default(),
        })
    }

    /// Makes the builder use the judge's exact command, and warn about licences.
    pub fn for_submission(self) -> Self {
        Builder { is_for_submission: true, ..self }
    }

    /// Makes the solution's bundle, and checks it without building it.
    pub fn bundle(
        &self,
        problem: &Problem,
        options: BundleOptions,
    ) -> Result<CheckedBundle, BuildError> {
        let goal =
            BuildGoal { helper: None, product: JobProduct::Text, profile: Profile::Judge, options };
        let result = self.run_job(problem, goal)?;
        let warnings = self.bundle_warnings(&result, problem, goal)?;
        Ok(CheckedBundle { bundle: result.compiled.bundle, warnings })
    }

    pub fn solution(&self, problem: &Problem, profile: Profile) -> Result<Program, BuildError> {
        let options = BundleOptions::default();
        self.build(
            problem,
            BuildGoal { helper: None, product: JobProduct::Binary, profile, options },
        )
    }

    /// Builds a checker, a generator or the like. A relative `file` starts at the problem's folder.
    /// A compile error in a helper is not the solution's, so it is an ordinary error.
    pub fn helper(&self, problem: &Problem, title: &str, file: &Path) -> Result<Program> {
        let path = problem.dir.join(file);
        let shown = self.workspace.display_relative(&path);
        ensure!(path.is_file(), "the {title} {shown} is missing");
        let goal = BuildGoal {
            helper: Some(&path),
            product: JobProduct::Binary,
            profile: Profile::Checked,
            // A helper is never submitted, so its size does not matter.
            options: BundleOptions { pruning: PruningLevel::ByNames, ..BundleOptions::default() },
        };
        self.build(problem, goal).map_err(|error| {
            anyhow!("cannot build the {title} {shown}:\n{:#}", error.into_tool_error())
        })
    }

    /// Builds another binary from the very text that `program` was built from.
    pub fn variant(&self, program: &Program, variant: Variant) -> Result<PathBuf> {
        let compiler = self.compiler(&program.root_file, program.site);
        let options = program.build_options.varied(variant);
        let compilation = compiler.build(program.bundle.text(), options)?;
        ensure!(
            compilation.succeeded,
            "cannot build the program a second time:\n{}",
            compilation.summary()
        );
        compiler.executable(program.bundle.text(), options)
    }

    /// Lists every file that a build has read or looked for so far, whether or not it succeeded.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files_read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn compiler<'b>(&'b self, program: &'b Path, site: &'static Site) -> Compiler<'b> {
        Compiler {
            rustc: &self.rustc,
            cache_dir: &self.workspace.cache_dir,
            program,
            cfgs: site.cfgs,
            offered_crates: site.crates,
        }
    }

    fn build(&self, problem: &Problem, goal: BuildGoal) -> Result<Program, BuildError> {
        let result = self.run_job(problem, goal)?;
        let compiled = &result.compiled;
        let mut warnings = messages::own_warnings(&compiled.bundle, &compiled.compilation);
        warnings.extend(self.bundle_warnings(&result, problem, goal)?);

        let build_options = result.build_options;
        let bundle = result.compiled.bundle;
        let root_file = goal.root_file(problem).to_owned();
        let site = problem.site();
        let executable =
            self.compiler(&root_file, site).executable(bundle.text(), build_options)?;
        Ok(Program { bundle, executable, warnings, build_options, root_file, site })
    }

    fn run_job(&self, problem: &Problem, goal: BuildGoal) -> Result<JobResult, BuildError> {
        let site = problem.site();
        let request = match goal.helper {
            Some(file) => request::for_helper(self.workspace, problem, file),
            None => request::for_solution(self.workspace, problem),
        };
        let source_limit = match goal.helper {
            Some(_) => usize::MAX,
            None => site.source_limit_under(self.workspace.settings.source_limit),
        };
        let project = CargoProject::open(request, &self.rustc)?;
        let mut graph = self.resolver.resolve(&project)?;
        let judge = if goal.helper.is_some() { None } else { Some(site) };
        let editions = EditionChoice::new(graph[CrateId::PROGRAM].edition, judge)?;
        graph.set_program_edition(editions.judged);
        if goal.options.pruning == PruningLevel::Whole {
            graph.postpone_nothing();
        }
        let bundler = self.load(&project, graph, goal.profile)?;
        // Helpers are seldom edited, so they would gain nothing from incremental compilation.
        let mode = if self.is_for_submission || goal.helper.is_some() {
            BuildMode::FromScratch
        } else {
            BuildMode::Incremental
        };
        let build_options = BuildOptions {
            mode,
            edition: bundler.edition(),
            profile: goal.profile,
            stack: problem.settings.limits.memory,
            has_debug_info: false,
            has_overflow_checks: false,
            probe: None,
        };
        let job = Job {
            project: &project,
            bundler: &bundler,
            compiler: self.compiler(goal.root_file(problem), site),
            build_options,
            product: goal.product,
            pruning: goal.options.pruning,
            format: goal.options.format,
            source_limit,
            editions,
        };
        job.run()
    }

    /// Loads the program's crates. When loading reaches a crate whose build script has not run, the
    /// script is run and loading starts again. So a dependency that no code names costs nothing.
    fn load(
        &self,
        project: &CargoProject,
        mut graph: Graph,
        profile: Profile,
    ) -> Result<Bundler, BuildError> {
        loop {
            let mut sources = Sources::new(&self.workspace.root);
            let loaded = Bundler::load(&graph, &self.environment, &mut sources);
            self.note_files_read(&graph, &sources);
            match loaded {
                Ok(bundler) => return Ok(bundler),
                Err(LoadError::ScriptsNeeded(crates)) => {
                    graph::run_build_scripts(project, &mut graph, &crates)?;
                }
                Err(LoadError::PostponedCratesNeeded(crates)) => graph.stop_postponing(&crates),
                Err(LoadError::Unlexable(message)) => {
                    let verdict = if graph.is_slow_to_build() {
                        CargoVerdict::NotAsked
                    } else {
                        project.ask_cargo(&graph, profile)?
                    };
                    return Err(blame::unlexable(message, verdict));
                }
                Err(LoadError::Tool(error)) => return Err(BuildError::Tool(error)),
            }
        }
    }

    fn note_files_read(&self, graph: &Graph, sources: &Sources) {
        let graph_inputs = graph::input_files(graph, request::workspace_root(self.workspace));
        let mut files_read = self.files_read.lock().unwrap_or_else(PoisonError::into_inner);
        files_read.extend(sources.paths().cloned());
        files_read.extend(graph_inputs);
    }

    /// Lists what the user should know about a bundle, apart from rustc's own warnings.
    fn bundle_warnings(
        &self,
        result: &JobResult,
        problem: &Problem,
        goal: BuildGoal,
    ) -> Result<Vec<String>> {
        let bundle = &result.compiled.bundle;
        let mut warnings = bundle.warnings().to_vec();
        warnings.extend(result.fallback_warning.clone());
        if goal.helper.is_some() {
            return Ok(warnings);
        }
        let site = problem.site();
        let compiler = self.compiler(&problem.source.file, site);
        // For a submission this is an error, which `judge_fit` reports.
        if !self.is_for_submission {
            warnings.extend(judge_fit::platform_warning(bundle, site, compiler)?);
        }
        if site.bans_obfuscation && bundle.format != goal.options.format {
            warnings.push(format!(
                "the libraries had to be minified to fit the size limit, and the rules of {} ban \
                 obfuscated code; to be safe, use less library code",
                site.name
            ));
        }
        if self.environment.checks_overflow_in_release(&self.workspace.manifest.document) {
            warnings.push(
                "your release builds have `overflow-checks` on, but the judge and the bundle do not; \
                 `test --checked` has the checks"
                    .to_owned(),
            );
        }
        if self.is_for_submission || goal.product == JobProduct::Text {
            warnings.extend_from_slice(bundle.licence_warnings());
        }
        Ok(warnings)
    }
}
