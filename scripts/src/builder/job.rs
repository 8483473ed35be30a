//! Finds the smallest bundle of one program that rustc accepts.
//!
//! The bundle pruned by rustc is tried first, then the one pruned by names, and then the whole one.
//! After the first failure Cargo is asked whether the fault is in the user's code.

use super::blame::{self, CompiledBundle};
use super::judge_fit::EditionChoice;
use crate::bundle::graph::{CargoProject, CargoVerdict, Graph};
use crate::bundle::{Bundle, Bundler, LibraryFormat, PruningLevel, RustcPruning, Selection};
use crate::toolchain::BuildError;
use crate::toolchain::compile::{BuildOptions, Compiler};
use crate::toolchain::rustc;
use anyhow::{Result, bail};
use std::cmp::Reverse;

/// `--check-cfg` came with Rust 1.80.
const FIRST_RUST_WITH_CHECK_CFG: u32 = 80;

/// Says whether a bundle is built, or only checked.
#[derive(Clone, Copy, PartialEq)]
pub enum JobProduct {
    Text,
    Binary,
}

pub struct Job<'a> {
    pub project: &'a CargoProject<'a>,
    pub bundler: &'a Bundler,
    pub compiler: Compiler<'a>,
    pub build_options: BuildOptions,
    pub product: JobProduct,
    /// This level is tried first. The levels that keep more code are its fallbacks.
    pub pruning: PruningLevel,
    /// A bundle over the limit is minified, whatever this says.
    pub format: LibraryFormat,
    /// This limit is in bytes.
    pub source_limit: usize,
    pub editions: EditionChoice,
}

/// A bundle that rustc accepts.
pub struct JobResult {
    pub compiled: CompiledBundle,
    pub build_options: BuildOptions,
    /// If a smaller bundle has failed, this says why.
    pub fallback_warning: Option<String>,
}

/// The first bundle that rustc rejected. If no other one compiles, its errors are the ones to show.
struct Rejection {
    compiled: CompiledBundle,
    cargo_verdict: CargoVerdict,
}

/// The selections to try, and why rustc's pruning is not among them if it has failed.
#[derive(Default)]
struct PrunedSelections {
    by_rustc: Option<Selection>,
    by_names: Option<Selection>,
    draft_error: Option<String>,
}

impl Job<'_> {
    pub fn run(&self) -> Result<JobResult, BuildError> {
        let mut pruned = self.prune()?;
        let mut rejection: Option<Rejection> = None;
        for level in [PruningLevel::ByRustc, PruningLevel::ByNames, PruningLevel::Whole] {
            let selection = match level {
                PruningLevel::ByRustc => pruned.by_rustc.take(),
                PruningLevel::ByNames => pruned.by_names.take(),
                PruningLevel::Whole => Some(self.bundler.select_whole(self.compiler)?),
            };
            let Some(selection) = selection else {
                continue;
            };
            if let Some(compiled) = self.try_selection(&selection, &mut rejection)? {
                self.ensure_within_limit(&compiled)?;
                self.ensure_cfgs_were_seen(&compiled.bundle)?;
                let fallback_warning = fallback_warning(level, &pruned, rejection.as_ref());
                return Ok(JobResult {
                    compiled,
                    build_options: self.build_options,
                    fallback_warning,
                });
            }
        }
        let Rejection { compiled, cargo_verdict } = rejection.expect("the whole bundle was tried");
        if compiled.has_error_in_library() {
            compiled.ensure_no_system_randomness(self.graph())?;
        }
        Err(compiled.blame(&cargo_verdict, self.graph(), self.compiler.cfgs, self.editions))
    }

    fn graph(&self) -> &Graph {
        self.bundler.graph()
    }

    fn prune(&self) -> Result<PrunedSelections> {
        let mut pruned = PrunedSelections::default();
        if self.pruning == PruningLevel::Whole {
            return Ok(pruned);
        }
        let by_names = self.bundler.select_by_names(self.compiler)?;
        if self.pruning == PruningLevel::ByRustc {
            match self.bundler.select_by_rustc(&by_names, self.compiler)? {
                RustcPruning::Pruned(selection) => pruned.by_rustc = Some(selection),
                RustcPruning::Failed(error) => pruned.draft_error = Some(error),
                RustcPruning::NotApplicable => {}
            }
        }
        pruned.by_names = Some(by_names);
        Ok(pruned)
    }

    /// Returns the selection's bundle if rustc accepts it. The first failure goes into `rejection`.
    fn try_selection(
        &self,
        selection: &Selection,
        rejection: &mut Option<Rejection>,
    ) -> Result<Option<CompiledBundle>, BuildError> {
        let Some(first) = rejection else {
            let compiled = self.compile(selection, &[])?;
            if compiled.compilation.succeeded {
                return Ok(Some(compiled));
            }
            let breaks_lints = !compiled.lints_in_libraries().is_empty();
            *rejection = Some(self.examine(compiled)?);
            // The same selection may compile once those lints are allowed.
            return if breaks_lints { self.try_selection(selection, rejection) } else { Ok(None) };
        };
        let compiled = self.compile(selection, &first.compiled.lints_in_libraries())?;
        if compiled.compilation.succeeded {
            return Ok(Some(compiled));
        }
        // Only the whole bundle has the procedural macros that a glob import offers, and their refusals.
        if compiled.bundle.pruning == PruningLevel::Whole
            && first.cargo_verdict == CargoVerdict::Accepts
            && first.compiled.may_lack_macro()
        {
            compiled.ensure_no_refusal(self.graph())?;
        }
        Ok(None)
    }

    fn compile(&self, selection: &Selection, allowed_lints: &[String]) -> Result<CompiledBundle> {
        let mut bundle = self.bundler.write(selection, self.format, allowed_lints)?;
        if self.is_too_large(&bundle) {
            bundle = self.bundler.write(selection, LibraryFormat::Minified, allowed_lints)?;
        }
        let needs_binary = self.product == JobProduct::Binary || bundle.needs_linker;
        let compilation = if needs_binary && !self.is_too_large(&bundle) {
            self.compiler.build(bundle.text(), self.build_options)?
        } else {
            self.compiler.check(bundle.text(), bundle.edition)?
        };
        Ok(CompiledBundle { bundle, compilation })
    }

    /// Fails if no larger bundle can help, as with a refusal or a mistake in the user's code.
    fn examine(&self, compiled: CompiledBundle) -> Result<Rejection, BuildError> {
        compiled.ensure_no_refusal(self.graph())?;
        compiled.ensure_no_link_error()?;
        compiled.ensure_main_exists(self.graph())?;
        // An error in the program is nearly always the user's, and not worth a slow build by Cargo.
        if self.graph().is_slow_to_build() && !compiled.has_error_in_library() {
            return Ok(Rejection { compiled, cargo_verdict: CargoVerdict::NotAsked });
        }
        match self.project.ask_cargo(self.graph(), self.build_options.profile)? {
            CargoVerdict::Rejects(messages) => Err(BuildError::Compile(messages)),
            cargo_verdict => Ok(Rejection { compiled, cargo_verdict }),
        }
    }

    fn is_too_large(&self, bundle: &Bundle) -> bool {
        bundle.text().len() > self.source_limit
    }

    fn ensure_within_limit(&self, compiled: &CompiledBundle) -> Result<()> {
        let bundle = &compiled.bundle;
        if !self.is_too_large(bundle) {
            return Ok(());
        }
        compiled.ensure_no_system_randomness(self.graph())?;
        let mut parts = Vec::from_iter(bundle.parts());
        parts.sort_by_key(|part| Reverse(part.bytes));
        let mut rows = String::new();
        for part in parts {
            rows += &format!("\n{:>9} bytes  {}", part.bytes, self.graph()[part.owner].package);
        }
        bail!(
            "even minified, the bundle has {} bytes, over the limit of {} KB (`source-limit-kb`):{rows}",
            bundle.text().len(),
            self.source_limit / 1024,
        )
    }

    /// Refuses a `cfg` that a macro puts together from pieces, if it tests something that Cargo sets.
    /// The bundler cannot decide such a `cfg`, and in the bundle it would be false.
    fn ensure_cfgs_were_seen(&self, bundle: &Bundle) -> Result<()> {
        if !bundle.builds_cfgs || self.compiler.rustc.minor_version()? < FIRST_RUST_WITH_CHECK_CFG {
            return Ok(());
        }
        let flags = [
            &format!("--edition={}", bundle.edition),
            "--emit=metadata",
            "--check-cfg=cfg(feature, values())",
            "--force-warn=unexpected_cfgs",
        ];
        let compilation = self.compiler.lint(bundle.text(), &flags)?;
        for (diagnostic, span) in compilation.with_primary_spans() {
            // The span shows only the macro's parameter. Its value is the last quote in the message.
            if rustc::code(diagnostic) == "unexpected_cfgs"
                && let Some(name) = diagnostic.message.rsplit('`').nth(1)
                && is_set_by_cargo(name, &diagnostic.message, self.graph())
            {
                let cause = format!(
                    "a macro builds a `cfg` for `{name}` out of pieces; if it is yours, write the predicate out"
                );
                return Err(blame::refusal(bundle, span, &cause, self.graph()));
            }
        }
        Ok(())
    }
}

/// Tells whether some crate has a feature of this name, or a `cfg` that its build script set.
/// rustc's `message` tells `feature = "std"` from a bare `std`, which no feature sets.
fn is_set_by_cargo(name: &str, message: &str, graph: &Graph) -> bool {
    let may_be_feature = !message.contains("condition name");
    graph.crates().iter().any(|krate| {
        (may_be_feature && krate.features.contains(name))
            || krate.cfgs.iter().any(|cfg| cfg.split('=').next() == Some(name))
    })
}

/// Says why the bundle at level `used` is larger than the one that was tried first, if it is.
fn fallback_warning(
    used: PruningLevel,
    pruned: &PrunedSelections,
    rejection: Option<&Rejection>,
) -> Option<String> {
    let cause = match rejection {
        Some(first) if first.compiled.bundle.pruning != used => first.compiled.first_error(),
        _ => pruned.draft_error.as_deref()?,
    };
    Some(if used == PruningLevel::Whole {
        format!(
            "the pruned bundle does not compile ({cause}), so this one holds the libraries whole"
        )
    } else {
        format!(
            "rustc could not prune the libraries ({cause}), so this bundle is larger than usual"
        )
    })
}
