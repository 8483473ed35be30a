//! Reads a problem's title, limits and samples from what the user saved, and stores them.

pub mod companion;
pub mod destination;
pub mod http;
mod page;
mod store;

use crate::problem::Address;
use crate::problem::cases::{self, Case};
use crate::problem::settings::{LONGEST_TIME_MS, MOST_MEMORY_MB};
use crate::text;
use anyhow::{Context, Result, bail, ensure};
use std::io::Read;
use std::path::Path;

/// The most that is read of a page, a Companion message or a pasted case.
pub const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Statement {
    /// Cases alone say nothing of where they are from.
    pub address: Option<Address>,
    pub title: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    pub quirks: Vec<Quirk>,
    pub samples: Vec<Sample>,
}

/// What sets a problem apart from reading an input and printing the one right answer.
#[derive(Clone, PartialEq)]
pub enum Quirk {
    SpecialJudge,
    Interactive,
    PartialScore,
    /// The judge calls a function of the solution's.
    Function,
    /// The judge runs the solution twice, and passes something on.
    TwoSteps,
    /// The languages that are allowed, of which Rust is none.
    ForbidsRust(String),
    ReadsFile(String),
    WritesFile(String),
}

pub struct Sample {
    pub name: String,
    pub case: Case,
}

impl Sample {
    pub fn new(name: String, input: String, answer: Option<String>) -> Self {
        Sample {
            name,
            case: Case::new(text::with_plain_lines(input), answer.map(text::with_plain_lines)),
        }
    }

    fn official(position: usize, input: String, answer: String) -> Self {
        Sample::new(format!("official-{position}"), input, Some(answer))
    }
}

/// Rounds a limit, and refuses one that the manifest could not hold.
fn limit(name: &str, value: f64, most: u64) -> Result<u64> {
    ensure!(
        (1.0..=most as f64).contains(&value.round()),
        "the {name} of {value} is not between 1 and {most}"
    );
    Ok(value.round() as u64)
}

fn time_limit(milliseconds: f64) -> Result<u64> {
    limit("time limit in ms", milliseconds, LONGEST_TIME_MS)
}

fn memory_limit(megabytes: f64) -> Result<u64> {
    limit("memory limit in MB", megabytes, MOST_MEMORY_MB)
}

/// Decoded text, up to [`MOST_BYTES`].
pub fn read_capped(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MOST_BYTES, "it is larger than the limit of {} MB", MOST_BYTES >> 20);
    ensure!(
        !bytes.starts_with(b"bplist0"),
        "it is a Safari web archive; save the page again with the format Page Source"
    );
    text::decode(bytes)
}

impl Statement {
    /// From a saved page, a Companion JSON file or a folder of cases.
    pub fn read(source: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        if source.is_dir() {
            let listed = cases::list(source, warnings)?;
            let samples = listed.iter().map(|files| {
                Ok(Sample { name: format!("imported-{}", files.name), case: files.read()? })
            });
            return Ok(Statement {
                samples: samples.collect::<Result<_>>()?,
                ..Statement::default()
            });
        }
        if source.to_string_lossy().contains("://") {
            bail!(
                "pskit never contacts a judge; save the page in your browser, and give the file instead"
            );
        }
        let read = || {
            let content = read_capped(std::fs::File::open(source)?)?;
            let is_json = content.trim_start().starts_with(['{', '['])
                || source.extension().is_some_and(|it| it == "json");
            if is_json { companion::parse(&content) } else { page::parse(&content) }
        };
        read().with_context(|| format!("cannot import {}", crate::files::display_from_cwd(source)))
    }
}
