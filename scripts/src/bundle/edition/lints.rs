//! Runs rustc's migration lints on one library, and applies their fixes.

use crate::bundle::graph::Edition;
use crate::files::{self, Digest};
use crate::rustc::{Compilation, Rustc, primary_span};
use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const EDITIONS: [Edition; 4] = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];

/// Lints about code that compiles on both editions and does different things.
const CHANGES_MEANING: &[&str] = &[
    "array_into_iter",
    "boxed_slice_into_iter",
    "if_let_rescope",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
    "tail_expr_drop_order",
];

/// Matters of style, which a bundle allows instead.
const NEEDS_NO_FIX: &[&str] = &["static_mut_refs", "unsafe_op_in_unsafe_fn"];

/// Overlapping fixes wait for the next round.
const MOST_ROUNDS: usize = 4;

const FILE_NAME: &str = "library.rs";

#[derive(Serialize, Deserialize)]
pub struct Migration {
    /// `None` if nothing had to change.
    pub text: Option<String>,
    pub unfixed: Vec<Unfixed>,
}

#[derive(Serialize, Deserialize)]
pub struct Unfixed {
    pub line: u32,
    pub column: u32,
    pub lint: String,
}

/// A crate as one text.
pub struct Library {
    name: String,
    edition: Edition,
    text: String,
    dependencies: Vec<(String, Rc<Library>)>,
    pub digest: Digest,
}

/// Flags that compile on `edition` and report only what the next edition changes.
pub fn lint_flags(edition: Edition) -> Vec<String> {
    let next = EDITIONS.into_iter().find(|&next| next > edition);
    let mut flags =
        vec![format!("--edition={edition}"), "--emit=metadata".into(), "--cap-lints=allow".into()];
    flags.push("-Cdebug-assertions=off".into());
    flags.extend(next.map(|next| format!("--force-warn=rust-{next}-compatibility")));
    flags
}

impl Library {
    pub fn new(
        name: String,
        edition: Edition,
        text: String,
        dependencies: Vec<(String, Rc<Library>)>,
    ) -> Self {
        let below: Vec<_> =
            dependencies.iter().map(|(name, library)| (name, library.digest)).collect();
        let digest = Digest::of((env!("CARGO_PKG_VERSION"), &name, edition, &text, below));
        Library { name, edition, text, dependencies, digest }
    }

    pub fn migrate(&self, target: Edition, rustc: &Rustc, cache_dir: &Path) -> Result<Migration> {
        // An older compiler would not know the lints, and so would find nothing.
        let crosses_2024 = self.edition.max(target) >= Edition::E2024;
        ensure!(!crosses_2024 || rustc.minor_version()? >= 85, "edition 2024 needs Rust 1.85");
        let scratch = files::scratch_dir(&cache_dir.join("tmp"))?;
        let (mut text, mut unfixed) = (self.text.clone(), Vec::new());
        let between = self.edition.min(target)..self.edition.max(target);
        for edition in EDITIONS.into_iter().filter(|edition| between.contains(edition)) {
            let mut said = self.compile(&text, edition, rustc, scratch.path())?;
            for _ in 0..MOST_ROUNDS {
                let Some(fixed) =
                    (self.edition < target).then(|| apply_fixes(&text, &said)).flatten()
                else {
                    break;
                };
                text = fixed;
                said = self.compile(&text, edition, rustc, scratch.path())?;
            }
            unfixed.extend(said.diagnostics.iter().filter_map(as_unfixed));
        }
        Ok(Migration { text: (text != self.text).then_some(text), unfixed })
    }

    fn metadata_file(&self, dir: &Path) -> PathBuf {
        dir.join(format!("lib{}-{}.rmeta", self.name, self.digest))
    }

    fn compile(
        &self,
        text: &str,
        edition: Edition,
        rustc: &Rustc,
        dir: &Path,
    ) -> Result<Compilation> {
        let mut args: Vec<OsString> = lint_flags(edition).into_iter().map(Into::into).collect();
        args.extend(["--crate-type=lib".into(), format!("--crate-name={}", self.name).into()]);
        args.push(format!("-Cmetadata={}", self.digest).into());
        args.push(format!("-Cextra-filename=-{}", self.digest).into());
        args.extend(["-L".into(), dir.into()]);
        for (name, dependency) in &self.dependencies {
            let file = dependency.metadata_file(dir);
            if !file.exists() {
                dependency.compile(&dependency.text, dependency.edition, rustc, dir)?;
            }
            let mut spec = OsString::from(format!("{name}="));
            spec.push(file);
            args.extend(["--extern".into(), spec]);
        }
        let source = dir.join(FILE_NAME);
        files::write_scratch(&source, text)?;
        let said = rustc.compile(&source, &args)?;
        if let Some(error) = said.errors().next() {
            bail!(super::super::Uncompilable(format!(
                "on edition {edition}, `{}` gets: {}",
                self.name, error.message
            )));
        }
        Ok(said)
    }
}

fn lint_name(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

pub fn changes_meaning(diagnostic: &Diagnostic) -> bool {
    CHANGES_MEANING.contains(&lint_name(diagnostic))
}

fn as_unfixed(diagnostic: &Diagnostic) -> Option<Unfixed> {
    let lint = lint_name(diagnostic).to_owned();
    let mut span = primary_span(diagnostic)?;
    while span.file_name != FILE_NAME {
        span = &span.expansion.as_ref()?.span;
    }
    let (line, column) = (span.line_start as u32, span.column_start as u32);
    changes_meaning(diagnostic).then_some(Unfixed { line, column, lint })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Replacement<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

/// The parts of the diagnostic's first sure suggestion.
fn fix(diagnostic: &Diagnostic) -> Option<Vec<Replacement<'_>>> {
    let lint = lint_name(diagnostic);
    let is_sure = |span: &DiagnosticSpan| {
        // What suits one expansion of a macro may change the meaning of another.
        let is_shared = span.expansion.is_some() && lint.ends_with("into_iter");
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
            && span.file_name == FILE_NAME
            && !is_shared
    };
    let mut suggestions = diagnostic.children.iter().filter(|_| !NEEDS_NO_FIX.contains(&lint));
    let suggestion =
        suggestions.find(|child| !child.spans.is_empty() && child.spans.iter().all(is_sure))?;
    let parts = suggestion.spans.iter().map(|span| {
        let text = span.suggested_replacement.as_deref()?;
        Some(Replacement { start: span.byte_start as usize, end: span.byte_end as usize, text })
    });
    parts.collect()
}

/// `None` if there is nothing to fix.
fn apply_fixes(text: &str, said: &Compilation) -> Option<String> {
    let mut accepted: BTreeSet<Replacement> = BTreeSet::new();
    for parts in said.diagnostics.iter().filter_map(fix) {
        let overlaps = |part: &Replacement| {
            let limit = Replacement { start: part.end + 1, end: 0, text: "" };
            accepted.range(..limit).next_back().is_some_and(|other| other.end >= part.start)
        };
        if !parts.iter().any(overlaps) {
            accepted.extend(parts);
        }
    }
    let (mut fixed, mut copied) = (String::new(), 0);
    for Replacement { start, end, text: new } in accepted {
        fixed += text.get(copied..start)?;
        // Line breaks outside strings are only layout, and keeping their count keeps the line map.
        let new = if new.contains('"') { new.to_owned() } else { new.replace('\n', " ") };
        fixed += &new;
        fixed += &"\n".repeat(
            text.get(start..end)?.matches('\n').count().saturating_sub(new.matches('\n').count()),
        );
        copied = end;
    }
    fixed += &text[copied..];
    (fixed != text).then_some(fixed)
}
