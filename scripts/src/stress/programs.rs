//! Builds the programs of a stress test.

use super::plan::StressPlan;
use crate::builder::{BuildError, Program};
use crate::bundle::Bundle;
use crate::helper::{Helper, HelperBuilder, HelperFile, Provider};
use crate::report;
use crate::testing::parallel::joined;
use crate::testing::solution::BuiltSolution;
use crate::toolchain::compile::{Profile, Variant};
use anyhow::{Result, anyhow};
use std::path::Path;

/// Holds the programs that every run needs. The others are built when they are first needed.
pub struct Programs<'a> {
    pub helpers: HelperBuilder<'a>,
    /// This is compiled as the judge compiles it. Only its output is judged.
    pub built: &'a BuiltSolution,
    /// This has overflow checks. It is run only to see whether it panics.
    pub checked: &'a Path,
    pub checked_bundle: &'a Bundle,
    pub generators: &'a [Helper],
}

impl Programs<'_> {
    pub fn cache_dir(&self) -> &Path {
        &self.helpers.builder.workspace.cache_dir
    }

    /// Builds a helper that the test can do without. If it is the collection's, the user cannot be
    /// asked to mend it, so a failure is only a warning.
    pub fn build_optional(&self, file: &HelperFile) -> Result<Option<Helper>> {
        match self.helpers.build(file) {
            Ok(helper) => Ok(Some(helper)),
            Err(error) if file.provider == Provider::Collection => {
                warn_of_skipped(&error);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

/// Owns what `stress` builds before its first run.
pub struct FirstBuilds {
    built: BuiltSolution,
    checked: Program,
    generators: Vec<Helper>,
}

impl FirstBuilds {
    /// Builds them side by side.
    pub fn build(helpers: HelperBuilder, plan: &StressPlan) -> Result<Self, BuildError> {
        let HelperBuilder { builder, problem } = helpers;
        std::thread::scope(|scope| {
            let start = |file| scope.spawn(move || helpers.build(file));
            let generators: Vec<_> = plan.generators.iter().map(start).collect();
            // This only fills the cache. A failure is reported when the reference is needed.
            let _reference = plan.references.first().map(start);
            let checked = scope.spawn(|| builder.solution(problem, Profile::Checked));
            let mut built = BuiltSolution::build(builder, problem, Profile::Judge)?;
            // The quick build can be slower than the judge's, which would give a false TLE.
            built.solution.executable = builder.variant(&built.solution, Variant::FromScratch)?;
            Ok(FirstBuilds {
                built,
                checked: joined(checked)?,
                generators: working_generators(generators.into_iter().map(joined).collect())?,
            })
        })
    }

    pub fn programs<'a>(&'a self, helpers: HelperBuilder<'a>) -> Programs<'a> {
        Programs {
            helpers,
            built: &self.built,
            checked: &self.checked.executable,
            checked_bundle: &self.checked.bundle,
            generators: &self.generators,
        }
    }
}

/// Leaves out the generators that cannot be built, unless none would be left.
fn working_generators(builds: Vec<Result<Helper>>) -> Result<Vec<Helper>> {
    let mut generators = Vec::new();
    let mut errors = Vec::new();
    for build in builds {
        match build {
            Ok(generator) => generators.push(generator),
            Err(error) => errors.push(error),
        }
    }
    if generators.is_empty() && !errors.is_empty() {
        let messages: Vec<_> = errors.iter().map(|error| format!("{error:#}")).collect();
        return Err(anyhow!(messages.join("\n")));
    }
    for error in &errors {
        warn_of_skipped(error);
    }
    Ok(generators)
}

pub fn warn_of_skipped(error: &anyhow::Error) {
    report::warn(&format!("a helper is skipped: {error:#}"));
}
