//! Works out whose fault it is when rustc rejects a bundle: the user's, a library's or the bundler's.

use super::judge_fit::EditionChoice;
use super::messages;
use crate::bundle::graph::{CargoVerdict, Crate, CrateId, Edition, Graph};
use crate::bundle::{Bundle, REFUSAL_PREFIX};
use crate::files;
use crate::toolchain::BuildError;
use crate::toolchain::rustc::{self, Compilation};
use anyhow::{Result, anyhow, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan, DiagnosticSpanLine};
use std::collections::BTreeSet;

const UNRESOLVED_IMPORT: &str = "E0432";
const MISSING_MAIN: &str = "E0601";
/// This lint alone has a number for its code. The code of any other lint is its name.
const BINDINGS_WITH_VARIANT_NAME: &str = "E0170";

/// A bundle, with rustc's result for it.
pub struct CompiledBundle {
    pub bundle: Bundle,
    pub compilation: Compilation,
}

impl CompiledBundle {
    pub fn first_error(&self) -> &str {
        self.compilation.errors().next().map_or("", |error| &error.message)
    }

    /// Fails if rustc reached a `compile_error!` that the bundler had planted as a refusal.
    pub fn ensure_no_refusal(&self, graph: &Graph) -> Result<()> {
        for (diagnostic, span) in self.compilation.with_primary_spans() {
            if let Some(cause) = diagnostic.message.strip_prefix(REFUSAL_PREFIX) {
                self.ensure_no_system_randomness(graph)?;
                return Err(refusal(&self.bundle, span, cause, graph));
            }
        }
        Ok(())
    }

    /// Fails if the program asks the operating system for random numbers. That pulls in several crates
    /// which are refused or too large, and an error about those would not tell the user what to change.
    pub fn ensure_no_system_randomness(&self, graph: &Graph) -> Result<()> {
        let mut owners = self.bundle.parts().iter().map(|part| part.owner);
        let Some(getrandom) = owners.find(|&owner| graph[owner].package == "getrandom") else {
            return Ok(());
        };
        bail!(
            "`thread_rng`, `rng`, `random` and `from_entropy` get their seed from the operating system, \
             which one file cannot do; seed a generator yourself, with `seed_from_u64(1)` \
             (needed through {})",
            graph.chain_to(getrandom).join(" -> ")
        )
    }

    /// Fails if the error is the linker's. That is the user's fault only if the code deals in symbols.
    pub fn ensure_no_link_error(&self) -> Result<(), BuildError> {
        if self.compilation.blames_source() {
            return Ok(());
        }
        let summary = self.compilation.summary();
        if self.bundle.needs_linker {
            return Err(BuildError::Compile(summary));
        }
        Err(anyhow!("rustc could not write the binary:\n{summary}").into())
    }

    /// Fails if the program's only fault is that it has no `main`. rustc puts that error at the end of
    /// the bundle, where it would look like a library's.
    pub fn ensure_main_exists(&self, graph: &Graph) -> Result<(), BuildError> {
        let mut errors = self.compilation.errors().filter(|error| rustc::is_about_source(error));
        if !errors.all(|error| rustc::code(error) == MISSING_MAIN) {
            return Ok(());
        }
        let file = files::display_from_cwd(&graph[CrateId::PROGRAM].root_file);
        Err(BuildError::Compile(format!(
            "error[{MISSING_MAIN}]: {file} has no `main` function outside of its tests"
        )))
    }

    pub fn has_error_in_program(&self) -> bool {
        self.error_lines().any(|line| !self.bundle.is_library_line(line))
    }

    pub fn has_error_in_library(&self) -> bool {
        self.error_lines().any(|line| self.bundle.is_library_line(line))
    }

    /// Lists the line of each error that has a true one. An error inside a macro counts at the macro's call.
    fn error_lines(&self) -> impl Iterator<Item = usize> {
        let errors = self.compilation.errors().filter(|error| rustc::code(error) != MISSING_MAIN);
        let spans = errors.filter_map(rustc::primary_span);
        spans.map(|span| rustc::outermost_call(span).line_start)
    }

    /// Tells whether the first error may be about an unknown macro, attribute or derive.
    pub fn may_lack_macro(&self) -> bool {
        let Some(error) = self.compilation.errors().next() else {
            return false;
        };
        // The use of an unknown macro has no error code. Its import has one.
        ["", UNRESOLVED_IMPORT].contains(&rustc::code(error))
            && rustc::primary_span(error).is_some_and(|span| span.text.iter().all(marks_a_path))
    }

    /// Lists the lints that are errors by default and that library code breaks.
    pub fn lints_in_libraries(&self) -> Vec<String> {
        let mut lints = BTreeSet::new();
        for error in self.compilation.errors() {
            if let Some(span) = rustc::primary_span(error)
                && self.bundle.is_library_line(span.line_start)
                && let Some(name) = lint_name(error)
            {
                lints.insert(name.to_owned());
            }
        }
        Vec::from_iter(lints)
    }

    /// Makes the error to report when no bundle compiles. `judge_cfgs` are the judge's `--cfg` flags.
    pub fn blame(
        &self,
        verdict: &CargoVerdict,
        graph: &Graph,
        judge_cfgs: &[&str],
        editions: EditionChoice,
    ) -> BuildError {
        let errors = messages::errors(&self.bundle, &self.compilation);
        if self.has_error_in_program()
            && let Some(explanation) = editions.explanation()
        {
            return BuildError::Compile(format!("{errors}\n\n{explanation}"));
        }
        let cargo_accepts = *verdict == CargoVerdict::Accepts;
        // Cargo has neither the judge's older compiler nor its `--cfg` flags.
        let cargo_may_be_wrong = rustc::chosen().is_some()
            || judge_cfgs.iter().any(|name| self.bundle.own_text().contains(name));
        if self.has_error_in_program() && (cargo_may_be_wrong || !cargo_accepts) {
            return BuildError::Compile(errors);
        }
        let heading = if cargo_accepts {
            "Cargo accepts this program, but rustc rejects it as one file"
        } else {
            "rustc rejects a library of this program"
        };
        let hint = self.library_hint(graph, editions).unwrap_or_default();
        BuildError::Tool(anyhow!("{heading}:\n{errors}{hint}"))
    }

    /// If the first error is in a library, this names the library, and a remedy if its edition differs.
    fn library_hint(&self, graph: &Graph, editions: EditionChoice) -> Option<String> {
        let span = rustc::primary_span(self.compilation.errors().next()?)?;
        let library = self.bundle.library_at(span.line_start)?;
        let chain = dependency_chain(&self.bundle, span, graph);
        let mut hint = format!("\nthis is in {}{chain}", graph[library].label());
        if graph[library].edition != self.bundle.edition {
            hint += &format!("\n{}", edition_remedy(&graph[library], editions));
        }
        Some(hint)
    }
}

/// Returns the advice for a user whose library does not compile on the bundle's edition.
fn edition_remedy(library: &Crate, editions: EditionChoice) -> String {
    let advice = if editions.judged < Edition::E2024 {
        "give both the same `edition` in Cargo.toml"
    } else if editions.allows(Edition::E2021) {
        // What 2024 changes often has no fix, while what 2021 changes nearly always has one.
        "set `edition = \"2021\"` in the solution's Cargo.toml"
    } else {
        "the judge has no other, so move the library to edition 2024"
    };
    format!(
        "{} is on edition {} and the solution on {}, but a bundle has one edition; {advice}, or use \
         another release of the library",
        library.label(),
        library.edition,
        editions.judged
    )
}

/// Makes the error that refuses the code at `span`.
pub fn refusal(
    bundle: &Bundle,
    span: &DiagnosticSpan,
    cause: &str,
    graph: &Graph,
) -> anyhow::Error {
    let call = rustc::outermost_call(span);
    let chain = dependency_chain(bundle, span, graph);
    match bundle.locate(call.line_start as u32, call.column_start as u32) {
        Some(location) => anyhow!("{location}: {cause}{chain}"),
        None => anyhow!("{cause}{chain}"),
    }
}

/// Names the crates that lead to `span`. The text is empty if `span` is not in a library.
fn dependency_chain(bundle: &Bundle, span: &DiagnosticSpan, graph: &Graph) -> String {
    match bundle.library_at(span.line_start) {
        Some(library) => format!(" (needed through {})", graph.chain_to(library).join(" -> ")),
        None => String::new(),
    }
}

/// Tells whether the underlined part of a line is a name or a path, and nothing more.
fn marks_a_path(line: &DiagnosticSpanLine) -> bool {
    // Columns start at 1.
    let start = line.highlight_start.saturating_sub(1);
    let end = line.highlight_end.saturating_sub(1);
    let mut marked = line.text.chars().take(end).skip(start);
    marked.all(|letter| letter.is_alphanumeric() || letter == '_' || letter == ':')
}

fn lint_name(error: &Diagnostic) -> Option<&str> {
    match rustc::code(error) {
        BINDINGS_WITH_VARIANT_NAME => Some("bindings_with_variant_name"),
        name if name.starts_with(char::is_lowercase) => Some(name),
        _ => None,
    }
}

/// Makes the error for a file that cannot be split into tokens. Cargo's words for that are the best.
pub fn unlexable(message: String, verdict: CargoVerdict) -> BuildError {
    match verdict {
        CargoVerdict::Rejects(messages) => BuildError::Compile(messages),
        CargoVerdict::NotAsked => BuildError::Compile(format!("error: {message}")),
        CargoVerdict::Accepts => BuildError::Tool(anyhow!(message)),
    }
}
