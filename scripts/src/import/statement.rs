//! What a source says about a problem, and the limits on what is taken from a source.

use crate::judge::compare::Tolerance;
use crate::problem::Address;
use crate::problem::cases::{Case, NamedCase};
use crate::problem::settings::{LONGEST_TIME_MS, MOST_MEMORY_MB};
use crate::text;
use anyhow::{Result, ensure};
use std::io::Read;
use std::path::PathBuf;

/// The most that is read of a page, a Companion message or a pasted case.
pub const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Statement {
    /// This is `None` for plain cases, which do not say where they are from.
    pub address: Option<Address>,
    pub title: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    pub tier: Option<String>,
    pub tags: Vec<String>,
    pub float_tolerance: Option<Tolerance>,
    pub quirks: Vec<Quirk>,
    pub samples: Vec<NamedCase>,
    /// The files and folders that this was read from. They belong to the problem's authors.
    pub downloads: Vec<PathBuf>,
    /// The problems of a contest that Competitive Companion sends together share this.
    pub batch: Option<String>,
    /// What the user should know about how the source was read.
    pub notes: Vec<String>,
    /// What was left out although the user probably wanted it.
    pub warnings: Vec<String>,
}

/// A way in which a problem differs from reading an input and printing the one right answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Quirk {
    SpecialJudge,
    Interactive,
    PartialScore,
    /// The judge calls a function of the solution.
    Function,
    /// The judge runs the solution twice, and passes something from one run to the next.
    TwoSteps,
    /// Only these languages are allowed, and Rust is not among them.
    ForbidsRust(String),
    ReadsFile(String),
    WritesFile(String),
}

/// Makes a case whose lines all end with LF.
pub fn sample(name: String, input: String, answer: Option<String>) -> NamedCase {
    let case = Case::new(text::with_plain_lines(input), answer.map(text::with_plain_lines));
    NamedCase { name, case }
}

/// Makes a sample that belongs to the problem's authors. Git ignores it because of its name.
pub fn official_sample(position: usize, input: String, answer: String) -> NamedCase {
    sample(format!("official-{position}"), input, Some(answer))
}

pub fn time_limit(milliseconds: f64) -> Result<u64> {
    whole_limit("time limit in ms", milliseconds, LONGEST_TIME_MS)
}

pub fn memory_limit(megabytes: f64) -> Result<u64> {
    whole_limit("memory limit in MB", megabytes, MOST_MEMORY_MB)
}

/// Rounds a limit, and refuses one that the settings could not hold.
fn whole_limit(name: &str, value: f64, most: u64) -> Result<u64> {
    ensure!(
        (1.0..=most as f64).contains(&value.round()),
        "the {name} of {value} is not between 1 and {most}"
    );
    Ok(value.round() as u64)
}

/// Reads text of up to [`MOST_BYTES`].
pub fn read_capped(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MOST_BYTES, "it is larger than the limit of {} MB", MOST_BYTES >> 20);
    text::decode(bytes)
}
