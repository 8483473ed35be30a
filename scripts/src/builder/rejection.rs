//! Reads rustc's objections to a bundle.

use super::Role;
use crate::bundle::graph::Graph;
use crate::bundle::{Bundle, REFUSAL_PREFIX, edition};
use crate::cargo::CompileError;
use crate::judge::compile::SOURCE_NAME;
use crate::rustc::{self, Compilation};
use anyhow::{Result, anyhow, bail};
use cargo_metadata::diagnostic::DiagnosticSpan;
use std::collections::BTreeSet;

pub struct Rejection {
    pub bundle: Bundle,
    pub said: Compilation,
}

pub fn place(bundle: &Bundle, span: &DiagnosticSpan) -> String {
    let located = bundle.locate(span.line_start as u32, span.column_start as u32);
    located.map_or("generated code".to_owned(), |found| found.to_string())
}

impl Rejection {
    /// Fails if the compiler reached a refusal that the bundler had planted.
    pub fn check_refusals(&self) -> Result<()> {
        for (found, mut span) in self.said.with_primary_spans() {
            if let Some(cause) = found.message.strip_prefix(REFUSAL_PREFIX) {
                while let Some(call) = &span.expansion {
                    span = &call.span;
                }
                bail!("{}: {cause}", place(&self.bundle, span));
            }
        }
        Ok(())
    }

    /// The lints that are errors by default and that library code breaks.
    pub fn lints_in_libraries(&self) -> Vec<String> {
        let found = self
            .said
            .with_primary_spans()
            .filter(|(_, span)| self.bundle.is_library_line(span.line_start));
        let notes = found.flat_map(|(found, _)| &found.children);
        let lints = notes
            .filter_map(|note| Some(note.message.strip_prefix("`#[deny(")?.split_once(')')?.0));
        lints.map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn first_error(&self) -> &str {
        self.said.errors().next().map_or("", |error| &error.message)
    }

    /// The likely remedy, if the first error is in a library of another edition.
    fn edition_hint(&self, graph: &Graph) -> Option<String> {
        let span = rustc::primary_span(self.said.errors().next()?)?;
        let owner = self.bundle.owner(span.line_start as u32, span.column_start as u32, graph)?;
        (graph[owner].edition != self.bundle.edition)
            .then(|| format!("\n{}", edition::remedy(graph, owner)))
    }

    /// Why there is no bundle, when Cargo has not found the user's code at fault.
    pub(super) fn into_error(self, role: Role, graph: &Graph) -> anyhow::Error {
        let rendered: String =
            self.said.errors().filter_map(|error| error.rendered.as_deref()).take(5).collect();
        let messages = self.bundle.relocate(rendered.trim_end(), SOURCE_NAME);
        let mut spans = self.said.errors().flat_map(|error| &error.spans);
        let in_solution = spans.any(|span| !self.bundle.is_library_line(span.line_start));
        match role {
            Role::Helper(_) => anyhow!("it does not compile:\n{messages}"),
            // The judge's older compiler may not know what the solution uses.
            Role::Solution if rustc::chosen().is_some() && in_solution => {
                CompileError(messages).into()
            }
            Role::Solution => {
                let hint = self.edition_hint(graph).unwrap_or_default();
                anyhow!(
                    "Cargo accepts this program, but rustc rejects it as one file:\n{messages}{hint}"
                )
            }
        }
    }
}
