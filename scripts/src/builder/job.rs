//! The steps from a program's loaded crates to a bundle that rustc accepts.

use super::messages;
use crate::bundle::graph::Graph;
use crate::bundle::{Bundle, Bundler, Options, Selection, edition};
use crate::toolchain::cargo::CompileError;
use crate::toolchain::compile::{BuildOptions, Compiler};
use crate::toolchain::rustc::{self, Compilation};
use anyhow::{Result, anyhow, bail};

/// What is wanted of one program.
pub struct Job<'a> {
    pub bundler: &'a Bundler,
    pub compiler: Compiler<'a>,
    pub recipe: BuildOptions,
    pub options: Options,
    /// Without this the bundle is only checked, unless nothing but the linker can accept it.
    pub wants_binary: bool,
    /// Has rustc prune the bundle even if it is within the limit.
    pub is_thorough: bool,
    /// In bytes.
    pub source_limit: usize,
}

/// A bundle, and what rustc made of it.
pub struct Attempt {
    pub bundle: Bundle,
    pub said: Compilation,
}

impl Job<'_> {
    /// `ask_cargo` fails if the fault is in the sources themselves. `None` means that it cannot tell.
    pub fn run(&self, ask_cargo: impl FnOnce() -> Option<Result<()>>) -> Result<Attempt> {
        let selections = self.selections()?;
        let mut attempt = self.attempt(&selections[0], &[])?;
        if !attempt.said.succeeded {
            messages::ensure_no_refusal(&attempt.bundle, &attempt.said, self.graph())?;
            ensure_source_is_blamed(&attempt)?;
            let is_worth_asking = !self.graph().is_slow_to_build()
                || errors_in_program(&attempt).any(|is_there| !is_there);
            let cargo_accepts = is_worth_asking.then(ask_cargo).flatten().transpose()?.is_some();
            attempt = match self.retry(&selections, &attempt, cargo_accepts)? {
                Some(accepted) => accepted,
                None => return Err(self.blame(&attempt, cargo_accepts)),
            };
        }
        self.ensure_within_limit(&attempt.bundle)?;
        self.ensure_cfgs_were_seen(&attempt.bundle)?;
        Ok(attempt)
    }

    fn graph(&self) -> &Graph {
        self.bundler.graph()
    }

    /// The choices of library code, the smallest first.
    fn selections(&self) -> Result<Vec<Selection>> {
        if !self.options.prune {
            return Ok(vec![self.bundler.everything(self.compiler)?]);
        }
        let wide = self.bundler.reached_by_name(self.compiler)?;
        let is_worth_it =
            self.is_thorough || self.is_too_large(&self.bundler.write(&wide, false, &[])?);
        let narrow = is_worth_it.then(|| self.bundler.narrow(&wide, self.compiler)).transpose()?;
        Ok(narrow.flatten().into_iter().chain([wide]).collect())
    }

    fn attempt(&self, selection: &Selection, allowed_lints: &[String]) -> Result<Attempt> {
        let mut bundle = self.bundler.write(selection, self.options.minify, allowed_lints)?;
        if self.is_too_large(&bundle) {
            bundle = self.bundler.write(selection, true, allowed_lints)?;
        }
        let said = match (self.wants_binary || bundle.needs_linker) && !self.is_too_large(&bundle) {
            true => self.compiler.build(bundle.text(), self.recipe)?,
            false => self.compiler.check(bundle.text(), bundle.edition)?,
        };
        Ok(Attempt { bundle, said })
    }

    /// Allows the lints that only libraries break, and then takes in more and more of the libraries.
    fn retry(
        &self,
        selections: &[Selection],
        failed: &Attempt,
        cargo_accepts: bool,
    ) -> Result<Option<Attempt>> {
        let lints = messages::lints_in_libraries(&failed.bundle, &failed.said);
        for selection in &selections[usize::from(lints.is_empty())..] {
            let attempt = self.attempt(selection, &lints)?;
            if attempt.said.succeeded {
                return Ok(Some(attempt));
            }
        }
        if !self.options.prune {
            return Ok(None);
        }
        let mut whole = self.attempt(&self.bundler.everything(self.compiler)?, &lints)?;
        // Only the whole bundle has the procedural macros that a glob import offers.
        if cargo_accepts && failed.said.errors().next().is_some_and(messages::may_lack_macro) {
            messages::ensure_no_refusal(&whole.bundle, &whole.said, self.graph())?;
        }
        let cause = failed.said.errors().next().map_or("", |error| &error.message);
        whole.bundle.warnings.push(format!(
            "the pruned bundle does not compile ({cause}), so this one holds the libraries whole"
        ));
        Ok(whole.said.succeeded.then_some(whole))
    }

    fn blame(&self, attempt: &Attempt, cargo_accepts: bool) -> anyhow::Error {
        let Attempt { bundle, said } = attempt;
        let errors = messages::errors(bundle, said);
        let is_in_program = errors_in_program(attempt).any(|is_there| is_there);
        // Cargo has neither the judge's older compiler nor its `--cfg` flags.
        let cargo_sees_less = rustc::chosen().is_some()
            || self.compiler.cfgs.iter().any(|name| bundle.own_text().contains(name));
        if is_in_program && (cargo_sees_less || !cargo_accepts) {
            return CompileError(errors).into();
        }
        let hint = library_hint(bundle, said, self.graph()).unwrap_or_default();
        match cargo_accepts {
            true => anyhow!(
                "Cargo accepts this program, but rustc rejects it as one file:\n{errors}{hint}"
            ),
            false => anyhow!("rustc rejects a library of this program:\n{errors}{hint}"),
        }
    }

    fn is_too_large(&self, bundle: &Bundle) -> bool {
        bundle.text().len() > self.source_limit
    }

    fn ensure_within_limit(&self, bundle: &Bundle) -> Result<()> {
        if !self.is_too_large(bundle) {
            return Ok(());
        }
        let mut parts = Vec::from_iter(bundle.parts());
        parts.sort_by_key(|part| std::cmp::Reverse(part.bytes));
        let rows = parts
            .iter()
            .map(|it| format!("\n{:>9} bytes  {}", it.bytes, self.graph()[it.owner].package));
        bail!(
            "even minified, the bundle has {} bytes, over the limit of {} KB (`source-limit-kb`):{}",
            bundle.text().len(),
            self.source_limit / 1024,
            rows.collect::<String>()
        )
    }

    /// A predicate that a macro puts together reaches rustc undecided, and there no feature is on.
    fn ensure_cfgs_were_seen(&self, bundle: &Bundle) -> Result<()> {
        // `--check-cfg` came with Rust 1.80.
        if !bundle.builds_cfgs || self.compiler.rustc.minor_version()? < 80 {
            return Ok(());
        }
        let edition = format!("--edition={}", bundle.edition);
        let checks = ["--check-cfg=cfg(feature, values())", "--force-warn=unexpected_cfgs"];
        let flags = [[&edition, "--emit=metadata"], checks].concat();
        let said = self.compiler.lint(bundle.text(), &flags)?;
        let set = self.graph().crates().iter().flat_map(|it| it.features.iter().chain(&it.cfgs));
        let names: Vec<_> = set.filter_map(|option| option.split('=').next()).collect();
        for (found, span) in said.with_primary_spans() {
            // The span shows only the macro's parameter. The message quotes its value, last.
            let name = found.message.rsplit('`').nth(1).filter(|name| names.contains(name));
            if let Some(name) = name.filter(|_| rustc::code(found) == "unexpected_cfgs") {
                let cause = format!(
                    "a macro builds a `cfg` for `{name}` out of pieces; if it is yours, write the predicate out"
                );
                return Err(messages::refusal(bundle, span, &cause, self.graph()));
            }
        }
        Ok(())
    }
}

/// A linker that works has a program to blame only if that declares or defines symbols.
fn ensure_source_is_blamed(Attempt { bundle, said }: &Attempt) -> Result<()> {
    match (said.blames_source(), bundle.needs_linker) {
        (true, _) => Ok(()),
        (false, true) => Err(CompileError(said.summary()).into()),
        (false, false) => bail!("rustc could not write the binary:\n{}", said.summary()),
    }
}

/// For each error, whether it is in the program's own code. One in a macro counts at the call.
fn errors_in_program(Attempt { bundle, said }: &Attempt) -> impl Iterator<Item = bool> {
    let calls = said.errors().filter_map(|it| rustc::call_chain(rustc::primary_span(it)?).last());
    calls.map(|span| !bundle.is_library_line(span.line_start))
}

/// If the first error is in a library: what leads to it, and the likely remedy for another edition.
fn library_hint(bundle: &Bundle, said: &Compilation, graph: &Graph) -> Option<String> {
    let span = rustc::primary_span(said.errors().next()?)?;
    let library = bundle.library_at(span.line_start)?;
    let mut hint =
        format!("\nthis is in {}{}", graph[library].label(), messages::chain(bundle, span, graph));
    if graph[library].edition != bundle.edition {
        hint += &format!("\n{}", edition::remedy(graph, library));
    }
    Some(hint)
}
