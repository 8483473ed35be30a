//! Reads rustc's diagnostics about a bundle, and puts them in terms of the user's own files.

use crate::bundle::Bundle;
use crate::toolchain::compile::SOURCE_NAME;
use crate::toolchain::rustc::{self, Compilation};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

const ERRORS_SHOWN: usize = 5;

/// Renders the first few errors.
pub fn errors(bundle: &Bundle, compilation: &Compilation) -> String {
    let errors = compilation.errors().take(ERRORS_SHOWN);
    let rendered: Vec<String> = errors.map(|error| render(bundle, error)).collect();
    rendered.join("\n\n")
}

/// Renders the warnings that the program's own files would get under Cargo too, without their label.
/// Under Cargo a library's macro belongs to another crate, and rustc does not warn about its code.
pub fn own_warnings(bundle: &Bundle, compilation: &Compilation) -> Vec<String> {
    let mut warnings = Vec::new();
    for (diagnostic, _) in compilation.with_primary_spans() {
        let is_own = diagnostic.spans.iter().all(|span| is_users_code(bundle, span));
        if diagnostic.level == DiagnosticLevel::Warning && is_own {
            let rendered = render(bundle, diagnostic);
            warnings.push(rendered.trim_start_matches("warning: ").to_owned());
        }
    }
    warnings
}

/// Tells whether neither a library nor the bundler wrote `span`, or a macro call that led to it.
fn is_users_code(bundle: &Bundle, span: &DiagnosticSpan) -> bool {
    let mut in_bundle = rustc::call_chain(span).filter(|step| step.file_name == SOURCE_NAME);
    in_bundle.all(|step| {
        !bundle.is_library_line(step.line_start)
            && !bundle.is_generated(step.line_start as u32, step.column_start as u32)
    })
}

/// Returns rustc's own rendering, with the names and line numbers of the source files.
fn render(bundle: &Bundle, diagnostic: &Diagnostic) -> String {
    let rendered = diagnostic.rendered.as_deref().unwrap_or(&diagnostic.message);
    let mut lines = Vec::new();
    for line in rendered.trim_end().lines() {
        lines.push(renumbered(bundle, line).unwrap_or_else(|| bundle.relocate(line, SOURCE_NAME)));
    }
    lines.join("\n")
}

/// Gives a quoted line, such as `12 | let x = 1;`, the number that it has in its own file.
fn renumbered(bundle: &Bundle, line: &str) -> Option<String> {
    let quote = line.trim_start().trim_start_matches(|letter: char| letter.is_ascii_digit());
    // In a suggestion, rustc puts `+`, `-` or `~` in place of the bar.
    if ![" |", " +", " -", " ~"].iter().any(|bar| quote.starts_with(bar)) {
        return None;
    }
    let margin = line.strip_suffix(quote)?;
    let number = bundle.locate(margin.trim_start().parse().ok()?, 1)?.line;
    Some(format!("{number:>width$}{quote}", width = margin.len()))
}
