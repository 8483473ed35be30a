//! Runs a solution on the user's own streams, as a shell would, with no limits and no verdict.

use crate::builder::Program;
use crate::files;
use crate::judge::protocol::{Launch, Run};
use crate::judge::runner::Runner;
use crate::judge::system::{self, Stream};
use crate::judge::{INPUT, Limits};
use crate::report::streams;
use anyhow::Result;
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

/// Without `input`, the solution reads this tool's standard input. Of `limits` only the memory is
/// used, as the size of the stack.
pub fn run(
    solution: &Program,
    input: Option<&str>,
    limits: Limits,
    cache_dir: &Path,
) -> Result<Run> {
    let dir = files::scratch_dir(&cache_dir.join("tmp"))?;
    let stdin = match input {
        Some(input) => file_with(input, dir.path())?,
        None => system::duplicate(io::stdin())?,
    };
    // Standard error passes through this process, which turns the bundle's positions into the user's.
    let (stderr_reader, stderr) = io::pipe()?;
    // If both streams lead to one place, output takes the same way, so that their order is kept.
    let stdout = if system::outputs_are_joined() {
        system::duplicate(&stderr)?
    } else {
        system::duplicate(io::stdout())?
    };
    let launch = Launch::new(&solution.executable, Limits { time: Duration::MAX, ..limits });
    std::thread::scope(|scope| {
        scope.spawn(|| streams::pass_on(stderr_reader, &solution.bundle));
        Runner::attached(dir, &launch, [stdin, stdout, stderr.into()])
    })
}

fn file_with(input: &str, dir: &Path) -> Result<Stream> {
    let path = dir.join(INPUT);
    files::write_scratch(&path, input)?;
    Ok(File::open(path)?.into())
}
