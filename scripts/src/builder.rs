//! From a problem to a bundle that rustc has accepted, or to the true reason why there is none.

use crate::bundle::graph::{Environment, Graph, Resolver};
use crate::bundle::{Bundle, Bundler, Options, REFUSAL_PREFIX, Uncompilable, edition};
use crate::cargo::{self, CompileError};
use crate::judge::compile::{Compiled, Compiler, Flavour, SOURCE_NAME};
use crate::problem::{Problem, Workspace, settings};
use crate::rustc::{self, Compilation, Rustc};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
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
    pub fn bundle(&self, problem: &Problem, minify: bool) -> Result<Bundle> {
        let compiler = self.compiler();
        let check = |bundle: &Bundle| match bundle.needs_linker {
            true => Ok(compiler
                .build(bundle.text(), bundle.edition, Flavour::Judge, problem.settings.limits)?
                .map(drop)),
            false => compiler.check(bundle.text(), bundle.edition),
        };
        Ok(self.accept(problem, Role::Solution, minify, Flavour::Judge, check)?.0)
    }

    /// Fails with a [`CompileError`] if the fault is in the user's code.
    pub fn solution(&self, problem: &Problem, flavour: Flavour) -> Result<Program> {
        self.build(problem, Role::Solution, flavour)
    }

    /// `file` is relative to the problem. A helper's fault is never the solution's [`CompileError`].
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
        let crates = graph.iter().flat_map(|graph| graph.crates());
        crates.filter(|found| found.is_local).map(|found| found.dir.clone()).collect()
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler { rustc: &self.rustc, cache_dir: &self.workspace.cache_dir }
    }

    fn build(&self, problem: &Problem, role: Role, flavour: Flavour) -> Result<Program> {
        std::thread::scope(|scope| {
            // The cache needs the version, and asking takes as long as bundling does.
            let version = scope.spawn(|| self.rustc.version().map(drop));
            let version = std::cell::Cell::new(Some(version));
            let build = |bundle: &Bundle| {
                version.take().map(|asked| asked.join());
                self.compiler().build(
                    bundle.text(),
                    bundle.edition,
                    flavour,
                    problem.settings.limits,
                )
            };
            let (bundle, executable) = self.accept(problem, role, false, flavour, build)?;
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

    /// Tries the pruned bundle, then the whole one.
    fn accept<T>(
        &self,
        problem: &Problem,
        role: Role,
        minify: bool,
        flavour: Flavour,
        compile: impl Fn(&Bundle) -> Result<Compiled<T>>,
    ) -> Result<(Bundle, T)> {
        let Workspace { root, cache_dir, .. } = self.workspace;
        // Cargo tells a mistake in the user's code from one of bundling, and shows it in its own file.
        let ask_cargo = || match role {
            Role::Helper(_) => Ok(()),
            Role::Solution => {
                let profile =
                    if flavour == Flavour::Judge { "--profile=release" } else { "--profile=dev" };
                let manifest = problem.dir.join("Cargo.toml").display().to_string();
                cargo::compile(
                    root,
                    &["build", profile, "--manifest-path", &manifest, "-p", &problem.name],
                )
                .map(drop)
            }
        };
        let bundler = match Bundler::load(
            self.graph(problem, role)?,
            &self.environment,
            &self.rustc,
            root,
            cache_dir,
        ) {
            Err(error) if error.is::<Uncompilable>() => return ask_cargo().and(Err(error)),
            loaded => loaded?,
        };
        let mut pruned_failure = None;
        for prune in [true, false] {
            let mut bundle = bundler.bundle(Options { minify, prune })?;
            if matches!(role, Role::Solution) {
                self.check_size(&bundle, bundler.graph())?;
            }
            let said = match compile(&bundle)? {
                Ok(product) => {
                    self.check_meaning(&bundle, bundler.graph())?;
                    bundle.warnings.extend(pruned_failure.map(|(first, _)| {
                        format!("the pruned bundle does not compile ({first}), so this one holds the libraries whole")
                    }));
                    if self.environment.sets_cfgs() {
                        bundle.warnings.push("your rustflags pass a `--cfg`; the judge does not, so neither does the bundle".to_owned());
                    }
                    return Ok((bundle, product));
                }
                Err(said) => said,
            };
            if prune {
                check_refusals(&bundle, &said)?;
                ask_cargo()?;
                let first =
                    said.errors().next().map(|error| error.message.clone()).unwrap_or_default();
                pruned_failure = Some((first, rejection(&bundle, &said, role)));
            }
        }
        Err(pruned_failure.context("rustc rejects the bundle")?.1)
    }

    fn check_size(&self, bundle: &Bundle, graph: &Graph) -> Result<()> {
        let size = bundle.text().len();
        if size <= self.source_limit {
            return Ok(());
        }
        let mut sizes = bundle.sizes().to_vec();
        sizes.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let rows: Vec<_> = sizes
            .iter()
            .map(|&(id, bytes)| format!("{bytes:>9} bytes  {}", graph[id].package))
            .collect();
        bail!(
            "the bundle has {size} bytes, over the `source-limit-kb` of {}:\n{}",
            self.source_limit / 1024,
            rows.join("\n")
        )
    }

    /// Asks rustc about the few things that compile either way, and that tokens alone cannot settle.
    fn check_meaning(&self, bundle: &Bundle, graph: &Graph) -> Result<()> {
        for probe in &bundle.probes {
            let said = self.compiler().lint(bundle.text(), &edition::lint_flags(probe.edition))?;
            ensure!(
                said.succeeded,
                "cannot confirm that a library's macros keep their meaning: {}",
                probe.remedy
            );
            for (found, span) in with_primary_spans(&said) {
                let is_change = found
                    .code
                    .as_ref()
                    .is_some_and(|code| edition::CHANGES_MEANING.contains(&code.code.as_str()));
                if is_change && span.expansion.is_some() && bundle.is_library_line(span.line_start)
                {
                    bail!(
                        "{}: this macro would change its meaning: {}",
                        place(bundle, span),
                        probe.remedy
                    );
                }
            }
        }
        // `--check-cfg` came with Rust 1.80.
        if bundle.builds_cfgs && self.rustc.minor_version()? >= 80 {
            let edition = format!("--edition={}", bundle.edition);
            let flags = [
                &edition,
                "--emit=metadata",
                "--check-cfg=cfg(feature, values())",
                "--force-warn=unexpected_cfgs",
            ];
            let said = self.compiler().lint(bundle.text(), &flags)?;
            for (found, span) in with_primary_spans(&said)
                .filter(|(found, _)| found.message.starts_with("unexpected `cfg`"))
            {
                let mut set =
                    graph.crates().iter().flat_map(|it| it.features.iter().chain(&it.cfgs));
                if let Some(name) = set.find(|name| {
                    found
                        .message
                        .ends_with(&format!("`{}`", name.split('=').next().unwrap_or(name)))
                }) {
                    bail!(
                        "{}: a macro builds a `cfg` for `{name}` out of pieces; write the predicate out in full",
                        place(bundle, span)
                    );
                }
            }
        }
        Ok(())
    }
}

fn with_primary_spans(said: &Compilation) -> impl Iterator<Item = (&Diagnostic, &DiagnosticSpan)> {
    said.diagnostics
        .iter()
        .filter_map(|found| Some((found, found.spans.iter().find(|span| span.is_primary)?)))
}

fn place(bundle: &Bundle, span: &DiagnosticSpan) -> String {
    let located = bundle.locate(span.line_start as u32, span.column_start as u32);
    located.map_or("generated code".to_owned(), |found| found.to_string())
}

/// Fails if the compiler reached a refusal that the bundler had planted.
fn check_refusals(bundle: &Bundle, said: &Compilation) -> Result<()> {
    for (found, mut span) in with_primary_spans(said) {
        if let Some(cause) = found.message.strip_prefix(REFUSAL_PREFIX) {
            while let Some(call) = &span.expansion {
                span = &call.span;
            }
            bail!("{}: {cause}", place(bundle, span));
        }
    }
    Ok(())
}

/// Why there is no bundle, when Cargo has not found the user's code at fault.
fn rejection(bundle: &Bundle, said: &Compilation, role: Role) -> anyhow::Error {
    let rendered: String =
        said.errors().filter_map(|error| error.rendered.as_deref()).take(5).collect();
    let messages = bundle.relocate(rendered.trim_end(), SOURCE_NAME);
    let in_solution = said
        .errors()
        .flat_map(|error| &error.spans)
        .any(|span| !bundle.is_library_line(span.line_start));
    match role {
        Role::Helper(_) => anyhow!("it does not compile:\n{messages}"),
        // The judge's older compiler may not know what the solution uses.
        Role::Solution if rustc::chosen().is_some() && in_solution => CompileError(messages).into(),
        Role::Solution => {
            anyhow!("Cargo accepts this program, but rustc rejects it as one file:\n{messages}")
        }
    }
}
