//! Reads what rustc said of a bundle, and puts it in terms of the files that the bundle came from.

use crate::bundle::graph::Graph;
use crate::bundle::{Bundle, REFUSAL_PREFIX};
use crate::toolchain::compile::SOURCE_NAME;
use crate::toolchain::rustc::{self, Compilation};
use anyhow::{Error, Result, anyhow};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan, DiagnosticSpanLine};
use std::collections::BTreeSet;

const ERRORS_SHOWN: usize = 5;

/// For a message about `span`: the crates that lead to it, if it is in a library.
pub fn chain(bundle: &Bundle, span: &DiagnosticSpan, graph: &Graph) -> String {
    let library = bundle.library_at(span.line_start);
    library.map_or(String::new(), |id| {
        format!(" (needed through {})", graph.chain_to(id).join(" -> "))
    })
}

pub fn refusal(bundle: &Bundle, span: &DiagnosticSpan, cause: &str, graph: &Graph) -> Error {
    let call = rustc::call_chain(span).last().unwrap_or(span);
    let place = bundle.locate(call.line_start as u32, call.column_start as u32);
    let place = place.map_or(String::new(), |place| format!("{place}: "));
    anyhow!("{place}{cause}{}", chain(bundle, span, graph))
}

/// Fails if the compiler reached a refusal that the bundler had planted.
pub fn ensure_no_refusal(bundle: &Bundle, said: &Compilation, graph: &Graph) -> Result<()> {
    for (found, span) in said.with_primary_spans() {
        if let Some(cause) = found.message.strip_prefix(REFUSAL_PREFIX) {
            return Err(refusal(bundle, span, cause, graph));
        }
    }
    Ok(())
}

/// An unknown macro, attribute or derive has no error code, and an import of one has this one.
pub fn may_lack_macro(error: &Diagnostic) -> bool {
    let is_name = |line: &DiagnosticSpanLine| {
        let mut marked =
            line.text.chars().zip(1..line.highlight_end).filter(|it| it.1 >= line.highlight_start);
        marked.all(|(letter, _)| letter.is_alphanumeric() || "_:".contains(letter))
    };
    ["", "E0432"].contains(&rustc::code(error))
        && rustc::primary_span(error).is_some_and(|span| span.text.iter().all(is_name))
}

/// The lints that are errors by default and that library code breaks.
pub fn lints_in_libraries(bundle: &Bundle, said: &Compilation) -> Vec<String> {
    let in_library = |error: &&Diagnostic| {
        rustc::primary_span(error).is_some_and(|span| bundle.is_library_line(span.line_start))
    };
    // A lint's code is its name, with this one exception. Other codes are an `E` and a number.
    let named = |code| if code == "E0170" { "bindings_with_variant_name" } else { code };
    let codes = said.errors().filter(in_library).map(rustc::code).map(named);
    let lints: BTreeSet<_> = codes.filter(|code| code.starts_with(char::is_lowercase)).collect();
    lints.into_iter().map(str::to_owned).collect()
}

/// The first few errors.
pub fn errors(bundle: &Bundle, said: &Compilation) -> String {
    let shown: Vec<_> = said.errors().take(ERRORS_SHOWN).map(|it| render(bundle, it)).collect();
    shown.join("\n\n")
}

/// The warnings that the program's own files would get under Cargo too. There a library's macro is
/// foreign, and rustc keeps quiet about what it expands to.
pub fn own_warnings(bundle: &Bundle, said: &Compilation) -> Vec<String> {
    let is_own = |span: &DiagnosticSpan| {
        rustc::call_chain(span).all(|it| it.file_name != SOURCE_NAME || is_written(bundle, it))
    };
    let warnings = said.with_primary_spans().filter(|(found, span)| {
        found.level == DiagnosticLevel::Warning && is_own(span) && found.spans.iter().all(is_own)
    });
    warnings.map(|(found, _)| render(bundle, found)).collect()
}

/// Whether the user wrote the token that `span` starts with, and not a library or the bundler.
fn is_written(bundle: &Bundle, span: &DiagnosticSpan) -> bool {
    !bundle.is_library_line(span.line_start)
        && !bundle.is_generated(span.line_start as u32, span.column_start as u32)
}

/// rustc's own rendering, with the sources' names and line numbers.
fn render(bundle: &Bundle, diagnostic: &Diagnostic) -> String {
    let rendered = diagnostic.rendered.as_deref().unwrap_or(&diagnostic.message);
    let lines = rendered
        .trim_end()
        .lines()
        .map(|line| renumbered(bundle, line).unwrap_or_else(|| bundle.relocate(line, SOURCE_NAME)));
    lines.collect::<Vec<_>>().join("\n")
}

/// A quoted line, such as `12 | let x = 1;`, under its number in its own file.
fn renumbered(bundle: &Bundle, line: &str) -> Option<String> {
    let rest = line.trim_start().trim_start_matches(|letter: char| letter.is_ascii_digit());
    let margin = &line[..line.len() - rest.len()];
    let is_quote = [" |", " +", " -", " ~"].iter().any(|bar| rest.starts_with(bar));
    let number = margin.trim_start().parse().ok().filter(|_| is_quote)?;
    Some(format!("{:>1$}{rest}", bundle.locate(number, 1)?.line, margin.len()))
}
