//! Reads a problem's title, limits and samples from what the user saved, and stores them.

pub mod companion;
pub mod http;
mod page;

use crate::problem::cases::{self, Case, Saved};
use crate::problem::manifest::Manifest;
use crate::problem::settings::{LONGEST_TIME_MS, MOST_MEMORY_MB, PACKAGE_TABLE};
use crate::problem::{Number, Problem, text};
use anyhow::{Context, Result, bail, ensure};
use std::io::Read;
use std::path::Path;
use toml_edit::{Item, Value};

/// The most that is read of a page, a Companion message or a pasted case.
pub const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub enum Site {
    /// Cases alone, which say nothing of where they are from.
    #[default]
    Unknown,
    Baekjoon(Number),
    Other {
        url: String,
    },
}

#[derive(Default)]
pub struct Statement {
    pub site: Site,
    pub title: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    pub is_special_judge: bool,
    pub is_interactive: bool,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    pub name: String,
    pub case: Case,
}

impl Sample {
    pub fn new(name: String, input: String, answer: String) -> Self {
        Sample {
            name,
            case: Case {
                input: text::with_plain_lines(input),
                answer: text::with_plain_lines(answer),
            },
        }
    }

    fn official(position: usize, input: String, answer: String) -> Self {
        Sample::new(format!("official-{position}"), input, answer)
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
        read().with_context(|| format!("cannot import {}", source.display()))
    }

    /// Adds what the problem lacks, and returns what to tell the user.
    pub fn store(&self, problem: &Problem) -> Result<Vec<String>> {
        if let (Site::Baekjoon(found), Some(wanted)) = (&self.site, problem.number()) {
            ensure!(*found == wanted, "that is problem {found}, not {wanted}");
        }
        let mut notes = self.store_settings(problem)?;
        let (mut store, mut added) = (cases::Store::open(problem.samples_dir())?, 0);
        for Sample { name, case } in &self.samples {
            added += usize::from(matches!(store.save(name, case)?, Saved::New(_)));
        }
        notes.push(format!("samples: {added} added, {} there already", self.samples.len() - added));
        let settings = &problem.settings;
        let advice = [
            (self.is_special_judge && settings.checker.is_none() && settings.float_tolerance.is_none()).then_some(
                "note: this is a special-judge problem, where several answers can be right; in [package.metadata.ps], \
                 set `float-tolerance = 1e-6` for real numbers, or `checker = \"checker.rs\"`",
            ),
            self.is_interactive.then_some(
                "note: this problem is interactive, which `test` cannot judge; flush after each line, try it by hand \
                 with `cargo run`, and get the file to submit from `bundle`",
            ),
            (matches!(self.site, Site::Other { .. }) && problem.number().is_some())
                .then_some("note: this came from another judge; check that it is the problem you meant"),
        ];
        notes.extend(advice.into_iter().flatten().map(str::to_owned));
        Ok(notes)
    }

    fn store_settings(&self, problem: &Problem) -> Result<Vec<String>> {
        let url = match &self.site {
            _ if problem.settings.url.is_some() => None,
            Site::Baekjoon(number) => Some(number.problem_url()),
            Site::Other { url } => Some(url.clone()),
            Site::Unknown => None,
        };
        let number = |value: Option<u64>| value.map(|value| Value::from(value as i64));
        let wanted = [
            ("title", self.title.as_deref().map(one_line_string).transpose()?),
            ("url", url.as_deref().map(one_line_string).transpose()?),
            ("time-limit-ms", number(self.time_limit_ms)),
            ("memory-limit-mb", number(self.memory_limit_mb)),
        ];
        let (mut manifest, mut notes) = (Manifest::read(&problem.dir)?, Vec::new());
        for (key, mut value) in wanted.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            let table = manifest.table_mut(PACKAGE_TABLE)?;
            let note = format!("{key} = {value}");
            match table.get_mut(key).and_then(Item::as_value_mut) {
                Some(old)
                    if (old.as_str(), old.as_integer()) == (value.as_str(), value.as_integer()) => {
                }
                Some(old) => {
                    notes.push(format!("{note} (was {})", old.clone().decorated("", "")));
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => {
                    notes.push(note);
                    table.insert(key, Item::Value(value));
                }
            }
        }
        if !notes.is_empty() {
            manifest.save()?;
        }
        Ok(notes)
    }
}

/// A TOML string with escapes. A multi-line one would change with the file's line ends.
fn one_line_string(text: &str) -> Result<Value> {
    // Every JSON string is a TOML string too, but for DEL.
    Ok(serde_json::to_string(text)?.replace('\u{7f}', "\\u007f").parse()?)
}
