//! Raises the sizes of a small legal input as far as the validator allows.
//!
//! Often all sizes can be at their bounds together. Where a sum or a product is bounded too, they
//! are raised one by one. An input with many test cases then gives two results: one large case,
//! and many small ones.

use super::attempt::{Attempter, Outcome, Site};
use super::habits::{Habit, Habits, MOST_BYTES};
use super::repair::{Attempt, Repairer};
use anyhow::Result;

const AT_BOUND: Habit = Habit::Size(i64::MAX);

pub struct SizeSearch<'a, 'b> {
    pub repairer: &'a Repairer<'a>,
    pub attempter: &'a mut Attempter<'b>,
}

impl SizeSearch<'_, '_> {
    /// Returns one or two sets of habits that pass the validator's checks.
    pub fn largest(&mut self, small: &Attempt) -> Result<Vec<Habits>> {
        let mut outer = Vec::new();
        let mut inner = Vec::new();
        for site in small.report.sites.iter().filter(|site| small.habits.is_size(site.id)) {
            if site.reads == 1 { outer.push(site) } else { inner.push(site) }
        }
        let all = [&outer[..], &inner].concat();
        let mut results = Vec::new();
        if outer.is_empty() || inner.is_empty() {
            let mut stated = all.clone();
            stated.retain(|site| site.has_stated_bound());
            let together = self.try_habits(with_sizes(&small.habits, &stated, AT_BOUND))?;
            if together.is_finished() {
                return Ok(vec![self.raise_each(together, &all)?]);
            }
        } else {
            let one_case = self.try_habits(with_sizes(&small.habits, &outer, Habit::Size(1)))?;
            if one_case.is_finished() {
                let habits = self.raise_each(one_case, &[inner, outer].concat())?;
                if habits == with_sizes(&habits, &all, AT_BOUND) {
                    return Ok(vec![habits]);
                }
                results.push(habits);
            }
        }
        results.push(self.raise_each(small.clone(), &all)?);
        results.dedup();
        Ok(results)
    }

    fn try_habits(&mut self, habits: Habits) -> Result<Attempt> {
        self.repairer.repair(habits, self.attempter)
    }

    /// One size may need another to be high first, as a connected graph needs edges for its nodes.
    /// So a size gets a second turn if a later one has risen.
    fn raise_each(&mut self, mut legal: Attempt, sizes: &[&Site]) -> Result<Habits> {
        let mut last_risen = 0;
        for (index, site) in sizes.iter().enumerate() {
            if index > 0 && !self.has_room(&legal, site)? {
                continue;
            }
            if let Some(raised) = self.raise(&legal, site)? {
                legal = raised;
                last_risen = index;
            }
        }
        for site in &sizes[..last_risen] {
            if self.has_room(&legal, site)?
                && let Some(raised) = self.raise(&legal, site)?
            {
                legal = raised;
            }
        }
        Ok(legal.habits)
    }

    /// Doubles the size, to see cheaply whether it can rise and how much text its bound would give.
    /// If the bounds together give too much text, the judge does not reach them together.
    fn has_room(&mut self, legal: &Attempt, site: &Site) -> Result<bool> {
        let Some(site) = unraised(legal, site) else { return Ok(false) };
        let value = site.highest_value.max(1);
        let doubled = self.try_habits(legal.habits.with(site.id, Habit::Size(value * 2)))?;
        let bytes_per_unit = doubled.report.bytes.saturating_sub(legal.report.bytes) / value as u64;
        let may_fit = bytes_per_unit.saturating_mul(site.high as u64) <= MOST_BYTES;
        Ok(doubled.is_finished() && (may_fit || !site.has_stated_bound()))
    }

    /// Returns `None` if the size stays as it is.
    fn raise(&mut self, legal: &Attempt, site: &Site) -> Result<Option<Attempt>> {
        let Some(site) = unraised(legal, site) else { return Ok(None) };
        let at_bound = self.try_habits(legal.habits.with(site.id, AT_BOUND))?;
        // If no check bounds the size either, nobody knows how large the judge's inputs are.
        if !site.has_stated_bound() && at_bound.report.outcome != Outcome::Rejected {
            return Ok(None);
        }
        if at_bound.is_finished() {
            return Ok(Some(at_bound));
        }
        let all_values = round_numbers(site.highest_value, site.high);
        let mut values = &all_values[..];
        let mut raised: Option<Attempt> = None;
        while !values.is_empty() {
            let middle = values.len() / 2;
            let habits = &raised.as_ref().unwrap_or(legal).habits;
            let attempt = self.try_habits(habits.with(site.id, Habit::Size(values[middle])))?;
            if attempt.is_finished() {
                raised = Some(attempt);
                values = &values[middle + 1..];
            } else {
                values = &values[..middle];
            }
        }
        Ok(raised)
    }
}

/// Returns the site as the attempt saw it, unless it is at its bound already.
fn unraised<'a>(legal: &'a Attempt, site: &Site) -> Option<&'a Site> {
    if legal.habits.of_site.get(&site.id) == Some(&AT_BOUND) {
        return None;
    }
    legal.report.site(site.id)
}

fn with_sizes(habits: &Habits, sites: &[&Site], size: Habit) -> Habits {
    let mut changed = habits.clone();
    for site in sites {
        changed.of_site.insert(site.id, size);
    }
    changed
}

/// Lists the numbers between `low` and `high` that a statement is likely to give as a bound.
fn round_numbers(low: i64, high: i64) -> Vec<i64> {
    const LARGEST_POWER: u32 = 7;
    let mut numbers = Vec::new();
    for power in 0..=LARGEST_POWER {
        for digits in [10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90] {
            numbers.push(digits * 10_i64.pow(power) / 10);
        }
    }
    numbers.dedup();
    numbers.retain(|&number| low < number && number < high);
    numbers
}
