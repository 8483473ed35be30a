//! From a problem to a bundle that rustc has accepted, or to the true reason why there is none.

mod checks;
mod rejection;

use crate::bundle::graph::{CrateId, Environment, Graph, Resolver};
use crate::bundle::{Bundle, Bundler, Options, Uncompilable};
use crate::cargo;
use crate::judge::compile::{Compiled, Compiler, Flavour};
use crate::problem::{Problem, Workspace, settings};
use crate::rustc::Rustc;
use anyhow::{Result, anyhow, ensure};
use rejection::Rejection;
use std::cell::Cell;
use std::path::{Path, PathBuf};

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    rustc: Rustc,
    resolver: Resolver,
    environment: Environment,
    source_limit: usize,
}

pub struct Program {
    pub bundle: Bundle,
    pub executable: PathBuf,
}

/// Which of a problem's programs to build.
#[derive(Clone, Copy)]
enum Role<'a> {
    Solution,
    /// A checker, a generator or a reference, by its file.
    Helper(&'a Path),
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        let environment = Environment::read(&workspace.root);
        environment.check_profile(&workspace.manifest.document)?;
        let source_limit = settings::source_limit(&workspace.manifest)?;
        Ok(Builder {
            workspace,
            rustc: Rustc::new(&workspace.root),
            resolver: Resolver::default(),
            environment,
            source_limit,
        })
    }

    /// The solution's bundle, checked but not built.
    pub fn bundle(&self, problem: &Problem, options: Options) -> Result<Bundle> {
        let (compiler, graph) = (self.compiler(), self.graph(problem, Role::Solution)?);
        let started = Cell::new(Some(compiler.start_check(graph[CrateId::PROGRAM].edition)?));
        let check = |bundle: &Bundle| match bundle.survey.needs_linker {
            true => Ok(compiler
                .build(bundle.text(), bundle.edition, Flavour::Judge, problem.settings.limits)?
                .map(drop)),
            false => started
                .take()
                .map_or_else(|| compiler.start_check(bundle.edition), Ok)?
                .run(bundle.text()),
        };
        Ok(self.accept(problem, graph, Role::Solution, options, Flavour::Judge, check)?.0)
    }

    /// Fails with a [`cargo::CompileError`] if the fault is in the user's code.
    pub fn solution(&self, problem: &Problem, flavour: Flavour) -> Result<Program> {
        self.build(problem, Role::Solution, flavour)
    }

    /// `file` is relative to the problem. A helper's fault is never the solution's [`cargo::CompileError`].
    pub fn helper(&self, problem: &Problem, title: &str, file: &Path) -> Result<Program> {
        let path = problem.dir.join(file);
        let shown = self.workspace.shown(&path);
        ensure!(path.is_file(), "the {title} {shown} is missing");
        let built = self.build(problem, Role::Helper(&path), Flavour::Checked);
        built.map_err(|error| anyhow!("cannot build the {title} {shown}: {error:#}"))
    }

    /// The folders whose files can change the problem's bundle, as far as Cargo can tell now.
    pub fn local_dirs(&self, problem: &Problem) -> Vec<PathBuf> {
        let graph = self.graph(problem, Role::Solution).ok();
        graph.iter().flat_map(Graph::local_dirs).map(Path::to_owned).collect()
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler { rustc: &self.rustc, cache_dir: &self.workspace.cache_dir }
    }

    fn build(&self, problem: &Problem, role: Role, flavour: Flavour) -> Result<Program> {
        std::thread::scope(|scope| {
            // The cache needs the version, and asking takes as long as bundling does.
            scope.spawn(|| self.rustc.version().map(drop));
            let build = |bundle: &Bundle| {
                self.compiler().build(
                    bundle.text(),
                    bundle.edition,
                    flavour,
                    problem.settings.limits,
                )
            };
            let (bundle, executable) = self.accept(
                problem,
                self.graph(problem, role)?,
                role,
                Options { minify: false, prune: true },
                flavour,
                build,
            )?;
            Ok(Program { bundle, executable })
        })
    }

    fn graph(&self, problem: &Problem, role: Role) -> Result<Graph> {
        let Workspace { root, cache_dir, .. } = self.workspace;
        let with_dev = problem.has_dev_dependencies && matches!(role, Role::Helper(_));
        let graph = self.resolver.graph(root, cache_dir, &self.rustc, &problem.dir, with_dev)?;
        Ok(match role {
            Role::Solution => graph,
            Role::Helper(file) => graph.with_program(file.to_owned()),
        })
    }

    /// Tries the pruned bundle, then without the lints that only the libraries break, then the whole one.
    fn accept<T>(
        &self,
        problem: &Problem,
        graph: Graph,
        role: Role,
        options: Options,
        flavour: Flavour,
        compile: impl Fn(&Bundle) -> Result<Compiled<T>>,
    ) -> Result<(Bundle, T)> {
        let Workspace { root, cache_dir, .. } = self.workspace;
        let bundler = match Bundler::load(graph, &self.environment, &self.rustc, root, cache_dir) {
            Err(error) if error.is::<Uncompilable>() => {
                return self.ask_cargo(problem, role, flavour).and(Err(error));
            }
            loaded => loaded?,
        };
        let attempt = |prune, allowed_lints: &[String]| {
            let mut bundle = bundler.bundle(Options { prune, ..options }, allowed_lints)?;
            if matches!(role, Role::Solution) {
                checks::size(&bundle, bundler.graph(), self.source_limit)?;
            }
            let compiled = compile(&bundle)?;
            if compiled.is_ok() {
                let doubts = checks::meaning(&bundle, bundler.graph(), &self.compiler())?;
                bundle.warnings.extend(doubts);
            }
            if self.environment.sets_cfgs() {
                bundle.warnings.push(
                    "your rustflags pass a `--cfg`; the judge does not, so neither does the bundle"
                        .to_owned(),
                );
            }
            anyhow::Ok(match compiled {
                Ok(product) => Ok((bundle, product)),
                Err(said) => Err(Rejection { bundle, said }),
            })
        };
        let mut rejection = match attempt(options.prune, &[])? {
            Ok(accepted) => return Ok(accepted),
            Err(rejection) => rejection,
        };
        rejection.check_refusals()?;
        self.ask_cargo(problem, role, flavour)?;
        let lints = rejection.lints_in_libraries();
        if !lints.is_empty() {
            match attempt(options.prune, &lints)? {
                Ok(accepted) => return Ok(accepted),
                Err(again) => rejection = again,
            }
        }
        // If the whole bundle fails too, the pruned one's errors are the ones about code that matters.
        let Some(Ok(Ok((mut bundle, product)))) = options.prune.then(|| attempt(false, &lints))
        else {
            return Err(rejection.into_error(role, bundler.graph()));
        };
        let cause = rejection.first_error();
        bundle.warnings.push(format!(
            "the pruned bundle does not compile ({cause}), so this one holds the libraries whole"
        ));
        Ok((bundle, product))
    }

    /// Cargo tells a mistake in the user's code from one of bundling, and shows it in its own file.
    fn ask_cargo(&self, problem: &Problem, role: Role, flavour: Flavour) -> Result<()> {
        if matches!(role, Role::Helper(_)) {
            return Ok(());
        }
        let profile = if flavour == Flavour::Judge { "--profile=release" } else { "--profile=dev" };
        cargo::compile(&problem.dir, &["build", profile, "-p", &problem.name]).map(drop)
    }
}
