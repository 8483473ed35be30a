//! Finds the user's own lines that take the time, or that hold the memory.
//!
//! The solution is built again with debug information and with the crate in `probe/`, and it runs
//! again. The probe writes down call stacks, `log` reads them, and `symbols` turns their addresses into
//! lines of the bundle. Each stack counts for its innermost line that is the user's own, so the time
//! inside `std` or a library goes to the line that called it.

mod log;
// Only clippy compiles the probe as a part of the tool, which checks it for each system.
#[cfg(clippy)]
mod probe;
#[cfg_attr(target_env = "msvc", path = "pdb.rs")]
#[cfg_attr(not(target_env = "msvc"), path = "dwarf.rs")]
mod symbols;

use super::solution::BuiltSolution;
use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::judge::protocol::{Launch, Limit};
use crate::judge::runner::Runner;
use crate::judge::{Evidence, INPUT, Judgement};
use crate::report::Text;
use crate::report::hotspots::{self, Hotspot, Hotspots};
use crate::toolchain::compile::Variant;
use crate::toolchain::small_crate::SmallCrate;
use anyhow::Result;
use cargo_metadata::Edition;
use log::Sample;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

const PROBE: SmallCrate = SmallCrate {
    name: "pskit_probe",
    edition: Edition::E2024,
    root: include_str!("probe/mod.rs"),
    modules: &[
        ("unix.rs", include_str!("probe/unix.rs")),
        ("windows.rs", include_str!("probe/windows.rs")),
    ],
};
const LOG: &str = "probe-log";
/// The second run goes on past the limit, as the slow part may only just have begun there.
const MOST_EXTRA_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Resource {
    Time,
    Memory,
}

impl Resource {
    /// Returns what a run had too little of, if some line can be blamed for that.
    fn lacked_by(judged: &Judgement) -> Option<Resource> {
        let run = &judged.run;
        if matches!(judged.evidence, Evidence::StackOverflow) {
            return None;
        }
        match run.exceeded {
            Some(Limit::Time) => Some(Resource::Time),
            Some(Limit::Memory) => Some(Resource::Memory),
            // Rust stops a program with these words when the system refuses a request.
            None if !run.succeeded() && run.stderr.contains("memory allocation of ") => {
                Some(Resource::Memory)
            }
            _ => None,
        }
    }
}

/// Tells whether [`explain`] would make a second run.
pub fn applies_to(judged: &Judgement) -> bool {
    Resource::lacked_by(judged).is_some()
}

/// Shows the lines that made the solution too slow or too large on `input`. The text is empty for any
/// other failure. It is also empty if the second build or run fails, as the verdict stands without it.
pub fn explain(builder: &Builder, built: &BuiltSolution, input: &[u8], judged: &Judgement) -> Text {
    let Some(resource) = Resource::lacked_by(judged) else { return Text::default() };
    measure(builder, built, input, resource).unwrap_or_default()
}

fn measure(
    builder: &Builder,
    built: &BuiltSolution,
    input: &[u8],
    resource: Resource,
) -> Result<Text> {
    let program = builder.variant(&built.solution, Variant::Probed(&PROBE))?;
    let mut runner = Runner::start(&builder.workspace.cache_dir)?;
    runner.write(INPUT, input)?;
    let mut launch = Launch::new(&program, built.limits);
    launch.limits.time += built.limits.time.min(MOST_EXTRA_TIME);
    let variable = match resource {
        Resource::Time => "PSKIT_TIME_LOG",
        Resource::Memory => "PSKIT_MEMORY_LOG",
    };
    launch.env.push((variable.into(), runner.path(LOG).into()));
    let again = built.judge(&mut runner, &launch, None)?;

    let log = runner.read(LOG)?;
    let bundle = &built.solution.bundle;
    if resource == Resource::Time {
        return Ok(hotspots::of_time(&by_line(&log::ticks(&log), &program, bundle)?));
    }
    // A run that has ended for another reason may not have reached the line that is to blame.
    if !again.run.succeeded() && Resource::lacked_by(&again) != Some(Resource::Memory) {
        return Ok(Text::default());
    }
    let blocks = by_line(&log::blocks_at_peak(&log), &program, bundle)?;
    Ok(hotspots::of_memory(&blocks, built.limits.memory))
}

/// A line and a column of the bundle.
#[derive(Clone, Copy)]
struct Position {
    line: u32,
    column: u32,
}

fn by_line<'a>(samples: &[Sample], program: &Path, bundle: &'a Bundle) -> Result<Hotspots<'a>> {
    let addresses: BTreeSet<u64> = samples.iter().flat_map(Sample::addresses).collect();
    let mut own_lines = BTreeMap::new();
    for (address, positions) in symbols::positions(program, &addresses)? {
        for Position { line, column } in positions {
            if let Some(location) = bundle.locate_own(line, column) {
                own_lines.insert(address, (line, location));
                break;
            }
        }
    }

    let mut lines = BTreeMap::new();
    for sample in samples {
        let innermost = sample.addresses().find_map(|address| own_lines.get(&address));
        let Some((line, location)) = innermost else { continue };
        let hotspot = lines.entry(*line).or_insert_with(|| Hotspot {
            file: location.file,
            line: location.line,
            code: bundle.text().lines().nth(*line as usize - 1).unwrap_or_default(),
            amount: 0,
            samples: 0,
        });
        hotspot.amount = hotspot.amount.saturating_add(sample.amount);
        hotspot.samples += 1;
    }
    let total = samples.iter().map(|sample| sample.amount).fold(0, u64::saturating_add);
    Ok(Hotspots { lines: lines.into_values().collect(), total })
}
