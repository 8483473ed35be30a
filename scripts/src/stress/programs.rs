//! Everything that `stress` builds.

use crate::builder::{BuildError, Builder, Program};
use crate::files;
use crate::judge::protocol::Run;
use crate::problem::Problem;
use crate::report::streams;
use crate::testing::solution::BuiltSolution;
use crate::toolchain::compile::Profile;
use anyhow::{Result, anyhow, ensure};
use std::path::PathBuf;

pub struct Programs {
    /// As the judge compiles it. Only its output is judged.
    pub contestant: BuiltSolution,
    /// With overflow checks. It only must not panic.
    pub checked: Program,
    pub generator: Helper,
    /// An interactor needs none.
    pub reference: Option<Helper>,
}

pub struct Helper {
    /// Such as "the generator stress/generate.rs".
    pub name: String,
    pub program: Program,
}

impl Helper {
    pub fn complaint(&self, run: &Run) -> String {
        let stderr = streams::stderr_tail(&run.stderr, &self.program.bundle);
        format!("{} {}\n{stderr}", self.name, run.ending()).trim_end().to_owned()
    }
}

impl Programs {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Self, BuildError> {
        let find = |title: &'static str, name: &str| {
            let file = problem.stress_dir().join(name);
            ensure!(
                file.is_file(),
                "the {title} {} is missing; `new {} --stress` adds one",
                files::display_from_cwd(&file),
                problem.selector()
            );
            anyhow::Ok((title, file))
        };
        let generator = find("generator", "generate.rs")?;
        let needs_reference = problem.settings.interactor.is_none();
        let reference = needs_reference.then(|| find("reference", "naive.rs")).transpose()?;
        let build = |(title, file): (&str, PathBuf)| {
            let name = format!("the {title} {}", files::display_relative(&file, &problem.dir));
            builder.helper(problem, title, &file).map(|program| Helper { name, program })
        };
        std::thread::scope(|scope| {
            let generator = scope.spawn(|| build(generator));
            let reference = scope.spawn(|| reference.map(build).transpose());
            let checked = scope.spawn(|| builder.solution(problem, Profile::Checked));
            let crashed = |_| anyhow!("a build crashed");
            Ok(Programs {
                contestant: BuiltSolution::build(builder, problem, Profile::Judge)?,
                checked: checked.join().map_err(crashed)??,
                generator: generator.join().map_err(crashed)??,
                reference: reference.join().map_err(crashed)??,
            })
        })
    }
}
