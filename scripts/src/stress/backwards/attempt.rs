//! Runs a validator backwards once, and reads its report.

use super::habits::{Habits, SiteId};
use crate::helper::Helper;
use crate::judge::protocol::Launch;
use crate::judge::runner::Runner;
use crate::judge::{INPUT, OUTPUT, ROOM_TO_FAIL};
use crate::text;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// This file in the runner's folder gets standard error, whose last line is the report.
const REPORT: &str = "report";

/// The header reports this upper bound for a length or a count that the validator does not bound.
const UNSTATED: i64 = 2_000_000;
/// Starting the program costs as much time as printing this many bytes.
pub const COST_OF_A_START: u64 = 300_000;
/// An attempt that runs into a limit is counted as this many bytes.
const COST_OF_A_LIMIT: u64 = 300_000_000;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Every check has passed.
    Finished,
    Rejected,
    TooLarge,
    /// The input could not be written to the disk.
    Unwritten,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SiteKind {
    Number,
    /// It chooses how long a token is.
    Length,
    Letter,
    /// It chooses among a pattern's options.
    Option,
    /// It chooses how often a loop without a count goes round.
    Rounds,
}

/// Says what one site did in an attempt.
#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    pub id: SiteId,
    pub kind: SiteKind,
    /// This is the validator's name for the value, and may be empty.
    pub name: String,
    /// `low`, `high` and `place_in_line` are those of the first read.
    pub low: i64,
    pub high: i64,
    pub place_in_line: u64,
    pub highest_value: i64,
    pub reads: u64,
    /// This is the attempt's progress at the latest read.
    pub time: u64,
}

impl Site {
    pub fn has_stated_bound(&self) -> bool {
        self.kind == SiteKind::Number || self.high != UNSTATED
    }
}

#[derive(Clone, Deserialize)]
pub struct Report {
    pub outcome: Outcome,
    /// This counts the reads, and the checks that passed.
    pub progress: u64,
    pub bytes: u64,
    /// The sites are in the order of their first reads.
    pub sites: Vec<Site>,
}

impl Report {
    pub fn site(&self, id: SiteId) -> Option<&Site> {
        self.sites.iter().find(|site| site.id == id)
    }

    pub fn reads(&self) -> u64 {
        self.sites.iter().map(|site| site.reads).sum()
    }

    fn without_sites(outcome: Outcome) -> Self {
        Report { outcome, progress: 0, bytes: 0, sites: Vec::new() }
    }
}

pub struct Attempter<'a> {
    program: &'a Helper,
    runner: Runner,
    /// This counts the work so far in bytes, and not in time, so that every machine gets the same inputs.
    pub cost: u64,
}

impl<'a> Attempter<'a> {
    pub fn start(program: &'a Helper, cache_dir: &Path) -> Result<Self> {
        Ok(Attempter { program, runner: Runner::start(cache_dir)?, cost: 0 })
    }

    pub fn attempt(&mut self, habits: &Habits) -> Result<Report> {
        self.runner.remove(REPORT);
        self.runner.write(INPUT, habits.to_text().as_bytes())?;
        let launch =
            Launch { stderr_copy: Some(self.runner.path(REPORT)), ..self.program.launch() };
        let run = self.runner.run(&launch, INPUT, OUTPUT)?;
        if run.exceeded.is_some() {
            self.cost += COST_OF_A_LIMIT;
            return Ok(Report::without_sites(Outcome::TooLarge));
        }
        self.cost += COST_OF_A_START;
        let stderr = self.runner.read(REPORT)?;
        let stderr = String::from_utf8_lossy(&stderr);
        let Ok(mut report) =
            serde_json::from_str::<Report>(stderr.lines().last().unwrap_or_default())
        else {
            self.runner.ensure_room(ROOM_TO_FAIL)?;
            return Ok(Report::without_sites(Outcome::Rejected));
        };
        ensure!(report.outcome != Outcome::Unwritten, "there is no room on the disk for an input");
        if !run.succeeded() {
            report.outcome = Outcome::Rejected;
        }
        self.cost += report.bytes;
        Ok(report)
    }

    /// Returns the input of the latest attempt, which must have finished.
    pub fn made_input(&self) -> Result<String> {
        text::case_text(&self.runner.read(OUTPUT)?)
    }
}
