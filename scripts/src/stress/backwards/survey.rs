//! Learns what a validator's sites are for, and gives each its first habit for a shape.

use super::attempt::{Attempter, Outcome, Report, Site, SiteKind};
use super::habits::{Checks, Ending, Habit, Habits, SMALL_SIZE, SiteId};
use crate::stress::shape::Shape;
use anyhow::Result;
use std::collections::BTreeMap;

/// A site that is read more often than this in a survey is in a loop that does not end.
const ENDLESS_READS: u64 = 1000;

pub struct Survey {
    /// The sites are in the order of their first reads.
    pub sites: Vec<Site>,
    /// These sites decide how large the input is.
    sizes: Vec<SiteId>,
    ending: Option<Ending>,
}

impl Survey {
    pub fn take(attempter: &mut Attempter) -> Result<Self> {
        let mut habits = Habits {
            of_site: BTreeMap::new(),
            usual: Habit::Fixed(SMALL_SIZE),
            ending: None,
            checks: Checks::Ignored,
        };
        let mut report = attempter.attempt(&habits)?;
        let endless = report.sites.iter().find(|site| site.reads > ENDLESS_READS);
        if let Some(site) = endless.map(|site| site.id) {
            for value in [0, i64::MIN] {
                if report.outcome == Outcome::TooLarge {
                    habits.ending = Some(Ending { site, value });
                    report = attempter.attempt(&habits)?;
                }
            }
        }
        let mut sizes = Vec::new();
        for site in &report.sites {
            if is_size(site, &habits, &report, attempter)? {
                sizes.push(site.id);
                habits.of_site.insert(site.id, Habit::Size(SMALL_SIZE));
            }
        }
        // Rising values reach the other branches, such as the other kinds of query.
        habits.usual = Habit::Rising;
        let mut sites = report.sites;
        for site in attempter.attempt(&habits)?.sites {
            if sites.iter().all(|known| known.id != site.id) {
                if matches!(site.kind, SiteKind::Length | SiteKind::Rounds) {
                    sizes.push(site.id);
                }
                sites.push(site);
            }
        }
        Ok(Survey { sites, sizes, ending: habits.ending })
    }

    /// Returns the habits that would give this shape if the validator had no checks. The sizes are small.
    pub fn habits(&self, shape: Shape) -> Habits {
        let mut of_site = BTreeMap::new();
        // No two sizes are equal, so that a length which must equal one of them finds the right one.
        let mut small_size = SMALL_SIZE;
        for site in &self.sites {
            if self.sizes.contains(&site.id) {
                of_site.insert(site.id, Habit::Size(small_size));
                small_size += 2;
            } else if site.kind == SiteKind::Number && site.reads == 1 {
                of_site.insert(site.id, habit_of_single_value(shape));
            }
        }
        for group in self.groups() {
            let is_repeated = group[0].reads > 1;
            if shape == Shape::Alternating || (shape == Shape::Path && !is_repeated) {
                // This is the widest range, or the largest rectangle.
                for (index, site) in group.iter().enumerate() {
                    let end = if index < group.len() / 2 { Habit::Lowest } else { Habit::Highest };
                    of_site.insert(site.id, end);
                }
            } else if shape == Shape::Path {
                of_site.insert(group[0].id, Habit::Path);
            } else if shape == Shape::Star && is_repeated {
                of_site.insert(group[0].id, Habit::Star);
            }
        }
        Habits { of_site, usual: usual_habit(shape), ending: self.ending, checks: Checks::Enforced }
    }

    /// Says whether the site may be the first end of an edge or of a range.
    pub fn starts_pair(&self, site: SiteId) -> bool {
        self.groups().iter().any(|group| group[0].id == site)
    }

    /// Finds the runs of two or more numbers that stand side by side and have the same upper bound.
    fn groups(&self) -> Vec<&[Site]> {
        let is_value =
            |site: &Site| site.kind == SiteKind::Number && !self.sizes.contains(&site.id);
        let belong_together = |left: &Site, right: &Site| {
            is_value(left)
                && is_value(right)
                && left.high == right.high
                && left.place_in_line + 1 == right.place_in_line
        };
        self.sites.chunk_by(belong_together).filter(|group| group.len() > 1).collect()
    }
}

/// A number is a size if the validator reads more when that number is higher. So is a single number
/// that bounds later ones, such as the number of nodes in a list of edges.
fn is_size(site: &Site, habits: &Habits, base: &Report, attempter: &mut Attempter) -> Result<bool> {
    if site.kind != SiteKind::Number {
        return Ok(matches!(site.kind, SiteKind::Length | SiteKind::Rounds));
    }
    // This is the kind of a query, and some kinds have more arguments than others.
    if site.reads > 1 && site.high < SMALL_SIZE {
        return Ok(false);
    }
    if site.highest_value > site.low.max(1) {
        let lower = attempter.attempt(&habits.with(site.id, Habit::Fixed(1)))?;
        let has_narrowed =
            |later: &Site| lower.site(later.id).is_some_and(|new| new.high < later.high);
        let bounds_others = site.reads == 1 && base.sites.iter().any(has_narrowed);
        return Ok(lower.reads() < base.reads() || bounds_others);
    }
    let higher = Habit::Fixed(site.highest_value.saturating_add(2));
    Ok(attempter.attempt(&habits.with(site.id, higher))?.reads() > base.reads())
}

fn usual_habit(shape: Shape) -> Habit {
    match shape {
        Shape::Random => Habit::Random,
        Shape::Highest | Shape::Path => Habit::Highest,
        Shape::Falling | Shape::Star => Habit::Falling,
        Shape::Rising => Habit::Rising,
        Shape::Alternating => Habit::Alternating,
        Shape::Lowest => Habit::Lowest,
        Shape::Sparse => Habit::Sparse(0),
    }
}

/// A number that is read once, such as the width of a window, cannot rise or fall.
fn habit_of_single_value(shape: Shape) -> Habit {
    match shape {
        Shape::Random => Habit::Random,
        Shape::Rising => Habit::Middle,
        Shape::Lowest | Shape::Star => Habit::Lowest,
        _ => Habit::Highest,
    }
}
