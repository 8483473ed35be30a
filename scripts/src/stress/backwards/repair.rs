//! Changes one habit at a time, until the validator's checks pass.
//!
//! A failed check is most likely about the values that were read last, so their sites change first.
//! A change is kept if the validator gets further with it.

use super::attempt::{Attempter, Outcome, Report, Site, SiteKind};
use super::habits::{Habit, Habits, SMALL_SIZE, SiteId};
use super::survey::Survey;
use crate::stress::shape::Shape;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::HashSet;

/// A repair has room for this many attempts, however long they are.
const FEWEST_ATTEMPTS: u64 = 3;
/// This many sites take turns before earlier ones are changed. Few lines have more values.
const SITES_AT_A_TIME: usize = 3;
/// A site may copy one of this many earlier ones.
const SITES_TO_COPY: usize = 3;
/// This many letters or options are tried one by one.
const LETTERS_TO_TRY: i64 = 6;

/// The order prefers the habits that give varied values.
const NUMBER_HABITS: [Habit; 19] = [
    Habit::Shuffled,
    Habit::Rising,
    Habit::Falling,
    Habit::Random,
    Habit::Above,
    Habit::Below,
    Habit::Highest,
    Habit::Matrix,
    Habit::Middle,
    Habit::Sparse(0),
    Habit::Lowest,
    Habit::Next,
    Habit::Sparse(1),
    Habit::Fixed(1),
    Habit::Fixed(0),
    Habit::Fixed(2),
    Habit::Alternating,
    Habit::Graph,
    Habit::Path,
];
const LETTER_HABITS: [Habit; 6] = [
    Habit::Random,
    Habit::Rising,
    Habit::Alternating,
    Habit::Highest,
    Habit::Matrix,
    Habit::Shuffled,
];

/// Some habits, and what the validator said to them.
#[derive(Clone)]
pub struct Attempt {
    pub habits: Habits,
    pub report: Report,
}

impl Attempt {
    pub fn is_finished(&self) -> bool {
        self.report.outcome == Outcome::Finished
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// A size may change, or be tied to an earlier number.
    Open,
    Settled,
}

pub struct Repairer<'a> {
    pub survey: &'a Survey,
    pub shape: Shape,
    /// These habits have worked for another shape.
    pub known_good: Option<&'a Habits>,
    pub sizes: Sizes,
    /// One repair gives up at this cost.
    pub budget: u64,
}

impl Repairer<'_> {
    /// Returns the best attempt. If it is finished, it is also the attempter's latest.
    pub fn repair(&self, habits: Habits, attempter: &mut Attempter) -> Result<Attempt> {
        let mut tried = HashSet::from([habits.clone()]);
        let mut best = Attempt { report: attempter.attempt(&habits)?, habits };
        let last_cost = attempter.cost + self.budget.max(best.report.bytes * FEWEST_ATTEMPTS);
        'improving: while best.report.outcome == Outcome::Rejected {
            for habits in self.neighbours(&best) {
                if attempter.cost > last_cost {
                    return Ok(best);
                }
                if !tried.insert(habits.clone()) {
                    continue;
                }
                let attempt = Attempt { report: attempter.attempt(&habits)?, habits };
                if self.is_better(&attempt.report, &best.report) {
                    best = attempt;
                    continue 'improving;
                }
            }
            break;
        }
        Ok(best)
    }

    fn is_better(&self, new: &Report, best: &Report) -> bool {
        let distance = |report: &Report| (report.sites.len(), report.progress);
        match new.outcome {
            // Once the sizes are settled, an input that ends early has only avoided the check.
            Outcome::Finished if self.sizes == Sizes::Settled => new.reads() * 2 >= best.reads(),
            Outcome::Finished => true,
            Outcome::Rejected => distance(new) > distance(best),
            Outcome::TooLarge | Outcome::Unwritten => false,
        }
    }

    /// Lists the habits that differ from the attempt's in one site, the most promising first.
    fn neighbours(&self, attempt: &Attempt) -> Vec<Habits> {
        let mut suspects: Vec<&Site> = attempt.report.sites.iter().collect();
        suspects.sort_by_key(|site| Reverse(site.time));
        let mut neighbours = Vec::new();
        for sites in suspects.chunks_mut(SITES_AT_A_TIME) {
            sites.sort_by_key(|site| !self.survey.starts_pair(site.id));
            let mut changes = Vec::new();
            for site in sites {
                for (rank, habit) in self.other_habits(site, attempt).into_iter().enumerate() {
                    changes.push((rank, attempt.habits.with(site.id, habit)));
                }
            }
            changes.sort_by_key(|(rank, _)| *rank);
            neighbours.extend(changes.into_iter().map(|(_, habits)| habits));
        }
        neighbours
    }

    fn other_habits(&self, site: &Site, attempt: &Attempt) -> Vec<Habit> {
        let copies = earlier_numbers(site.id, &attempt.report).into_iter().map(Habit::Copy);
        let mut habits = Vec::new();
        let is_length = matches!(site.kind, SiteKind::Length | SiteKind::Rounds);
        if is_length || attempt.habits.is_size(site.id) {
            if self.sizes == Sizes::Open {
                habits.extend(copies);
                habits.extend([SMALL_SIZE + 1, SMALL_SIZE, 4, 2, 1].map(Habit::Size));
            }
            return habits;
        }
        let starts_pair = self.survey.starts_pair(site.id);
        habits.push(if starts_pair { pair_habit(self.shape) } else { distinct_habit(self.shape) });
        if let Some(good) = self.known_good {
            habits.push(*good.of_site.get(&site.id).unwrap_or(&good.usual));
        }
        if site.kind == SiteKind::Number {
            if starts_pair {
                habits.extend([Habit::Graph, Habit::Path]);
            }
            if site.reads == 1 {
                habits.extend(copies.clone());
            }
            habits.extend(NUMBER_HABITS);
            habits.extend(copies);
        } else {
            let indices = 0..=site.high.min(LETTERS_TO_TRY - 1);
            habits.extend(indices.clone().map(Habit::Sparse));
            habits.extend(LETTER_HABITS);
            habits.extend(indices.map(Habit::Fixed));
        }
        habits
    }
}

/// Lists the numbers and lengths that were first read before `site`, the nearest first.
fn earlier_numbers(site: SiteId, report: &Report) -> Vec<SiteId> {
    let mut earlier = Vec::new();
    for other in report.sites.iter().take_while(|other| other.id != site) {
        if matches!(other.kind, SiteKind::Number | SiteKind::Length) {
            earlier.insert(0, other.id);
        }
    }
    earlier.truncate(SITES_TO_COPY);
    earlier
}

/// Returns what is nearest to the shape, where two numbers must make a new edge or a range.
fn pair_habit(shape: Shape) -> Habit {
    match shape {
        Shape::Random => Habit::Graph,
        Shape::Highest => Habit::Lowest,
        Shape::Lowest | Shape::Falling | Shape::Star => Habit::Star,
        Shape::Path | Shape::Rising | Shape::Alternating | Shape::Sparse => Habit::Path,
    }
}

/// Returns what is nearest to the shape, where the values must differ.
fn distinct_habit(shape: Shape) -> Habit {
    match shape {
        Shape::Highest | Shape::Path | Shape::Falling | Shape::Star => Habit::Falling,
        Shape::Lowest | Shape::Rising | Shape::Sparse => Habit::Rising,
        Shape::Random | Shape::Alternating => Habit::Shuffled,
    }
}
