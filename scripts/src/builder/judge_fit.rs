//! Holds a solution against the judge's compiler, where that differs from this machine's.

use super::judge_rust;
use super::{Builder, Program};
use crate::bundle::graph::Edition;
use crate::bundle::{Bundle, PlatformProbe};
use crate::site::{Platform, RustVersion, Site};
use crate::toolchain::compile::Compiler;
use crate::toolchain::rustc;
use anyhow::{Context, Result};

/// This holds the edition that a program was written for, and the one that its bundle gets.
#[derive(Clone, Copy)]
pub struct EditionChoice {
    /// This is `None` for a helper, which no judge compiles.
    site: Option<&'static Site>,
    written: Edition,
    pub judged: Edition,
}

impl EditionChoice {
    /// Keeps the `written` edition if the judge offers it, and otherwise takes the judge's.
    pub fn new(written: Edition, site: Option<&'static Site>) -> Result<Self> {
        let mut judged = written;
        if let Some(site) = site {
            let year = site.edition_for(written.as_str());
            judged = serde_json::from_value(year.into()).context("the judge's edition")?;
        }
        Ok(EditionChoice { site, written, judged })
    }

    /// Returns why Cargo may accept a program that the judge rejects, if the editions differ.
    pub fn explanation(self) -> Option<String> {
        let EditionChoice { site, written, judged } = self;
        if written == judged {
            return None;
        }
        Some(format!(
            "note: this solution is on edition {written}, but {} compiles it on {judged}; set \
             `edition = \"{judged}\"` in its Cargo.toml, so that Cargo and your editor agree",
            site?.name
        ))
    }

    /// Tells whether the solution would be judged on `edition` if its manifest said so.
    pub fn allows(self, edition: Edition) -> bool {
        self.site.is_none_or(|site| site.edition_for(edition.as_str()) == edition.as_str())
    }
}

/// What the judge's compiler would say to a bundle that compiles here.
#[derive(Default)]
pub struct JudgeFit {
    pub errors: Vec<String>,
    /// These are errors only if the judge has the oldest Rust that it may have.
    pub warnings: Vec<String>,
    /// This line says what could not be checked.
    pub note: Option<String>,
}

impl Builder<'_> {
    pub fn judge_fit(&self, solution: &Program) -> Result<JudgeFit> {
        let Program { bundle, site, root_file, .. } = solution;
        let compiler = self.compiler(root_file, site);
        let mut fit = JudgeFit::default();
        fit.errors.extend(platform_warning(bundle, site, compiler)?);
        fit.check_version(bundle, site, compiler)?;
        Ok(fit)
    }
}

impl JudgeFit {
    fn check_version(&mut self, bundle: &Bundle, site: &Site, compiler: Compiler) -> Result<()> {
        let judge = site.name;
        let (version, has, messages) = match site.rust {
            RustVersion::Exactly(version) => (version, "has", &mut self.errors),
            RustVersion::AtLeast(version) => (version, "may have only", &mut self.warnings),
            RustVersion::Unknown => {
                self.note =
                    Some(format!("not checked: whether {judge} has a Rust as new as yours"));
                return Ok(());
            }
        };
        if compiler.rustc.minor_version()? <= version {
            return Ok(());
        }
        let mut found = judge_rust::newer_syntax(bundle.text())?;
        match judge_rust::newer_items(bundle, version, compiler) {
            Ok(items) => found.extend(items),
            Err(_) => {
                self.note = Some(format!(
                    "not checked: whether Rust 1.{version} has each function that you use; \
                     that needs Clippy (`rustup component add clippy`)"
                ));
            }
        }
        found.retain(|code| code.minor_version > version);
        found.sort_by_key(|code| (code.line, code.column));
        for code in found {
            let place = match bundle.locate(code.line, code.column) {
                Some(location) => location.to_string(),
                None => format!("line {} of the bundle", code.line),
            };
            messages.push(format!(
                "{place}: {} needs Rust 1.{}, and {judge} {has} 1.{version}",
                code.description, code.minor_version
            ));
        }
        // A macro's code is reported once for each call.
        messages.dedup();
        Ok(())
    }
}

/// Returns a warning if the bundle compiles here, but would not on the judge's operating system.
pub fn platform_warning(
    bundle: &Bundle,
    site: &Site,
    compiler: Compiler,
) -> Result<Option<String>> {
    let is_windows_here = compiler.rustc.host()?.contains("windows");
    let system = match site.platform {
        Platform::Windows if !is_windows_here => "Windows",
        Platform::Linux if is_windows_here => "Linux",
        _ => return Ok(None),
    };
    let Some(probe) = PlatformProbe::of(bundle.text(), site.platform) else {
        return Ok(None);
    };
    let edition = format!("--edition={}", bundle.edition);
    let mut flags =
        vec![&edition, "--emit=metadata", "--cap-lints=allow", "-Cdebug-assertions=off"];
    flags.extend(probe.cfg_flags);
    let compilation = compiler.lint(&probe.text, &flags)?;
    let Some(span) = compilation.errors().find_map(rustc::primary_span) else {
        return Ok(None);
    };

    let call = rustc::outermost_call(span);
    let place = match bundle.locate(call.line_start as u32, call.column_start as u32) {
        Some(location) => format!("{location}: this line"),
        None => "the bundle".to_owned(),
    };
    Ok(Some(format!(
        "{place} will not compile on {}, which runs {system}; use what every system has, such as \
         `std::io::stdin()` and `std::io::stdout()`",
        site.name
    )))
}
