//! Builds the programs of a stress test.

use super::plan::StressPlan;
use crate::builder::{BuildError, Program};
use crate::helper::{Helper, HelperBuilder, HelperFile, Provider};
use crate::report;
use crate::testing::parallel::joined;
use crate::testing::solution::BuiltSolution;
use crate::toolchain::compile::Profile;
use anyhow::{Result, anyhow};

/// Holds the programs that every run needs. The others are built when they are first needed.
pub struct Programs<'a> {
    pub helpers: HelperBuilder<'a>,
    /// This is compiled as the judge compiles it. Only its output is judged.
    pub built: BuiltSolution,
    /// This has overflow checks. It is run only to see whether it panics.
    pub checked: Program,
    pub generators: Vec<Helper>,
}

pub enum FirstReference {
    Built(Box<Helper>),
    /// It cannot be built. The next reference may still work.
    Failed(anyhow::Error),
    /// The problem has no reference.
    Missing,
}

impl<'a> Programs<'a> {
    /// Builds them side by side. The first reference is built with them.
    pub fn build(
        helpers: HelperBuilder<'a>,
        plan: &StressPlan,
    ) -> Result<(Self, FirstReference), BuildError> {
        let HelperBuilder { builder, problem } = helpers;
        std::thread::scope(|scope| {
            let start = |file| scope.spawn(move || helpers.build(file));
            let generators: Vec<_> = plan.generators.iter().map(start).collect();
            let reference = plan.references.first().map(start);
            let checked = scope.spawn(|| builder.solution(problem, Profile::Checked));
            let programs = Programs {
                helpers,
                built: BuiltSolution::build(builder, problem, Profile::Judge)?,
                checked: joined(checked)?,
                generators: working_generators(generators.into_iter().map(joined).collect())?,
            };
            let reference = match reference.map(joined) {
                Some(Ok(helper)) => FirstReference::Built(Box::new(helper)),
                Some(Err(error)) => FirstReference::Failed(error),
                None => FirstReference::Missing,
            };
            Ok((programs, reference))
        })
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

fn warn_of_skipped(error: &anyhow::Error) {
    report::warn(&format!("a helper is skipped: {error:#}"));
}
