//! Says how each site of a validator chooses its values. `helper/support/backwards` carries it out.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// A site is a place in the validator that reads. Its line and its name decide this number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SiteId(i64);

/// A value that is outside the site's range becomes the nearest one inside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Habit {
    Highest,
    Lowest,
    Middle,
    Rising,
    Falling,
    Alternating,
    Random,
    /// The values are random, and none comes twice.
    Shuffled,
    /// A few other values come once each, and then only this one.
    Sparse(i64),
    /// The values make a symmetric table with zeros on its diagonal.
    Matrix,
    /// The value is one more than the number that was read before it.
    Next,
    /// The value is random, and below the number that was read before it.
    Below,
    Above,
    /// The value is that site's latest one.
    Copy(SiteId),
    Fixed(i64),
    /// This is a fixed value that starts a new list, so the later sites start their habits again.
    Size(i64),
    /// This site and the next read are the two ends of an edge. The first edges make a path.
    Path,
    Star,
    /// The first edges make a random tree.
    Graph,
}

impl fmt::Display for Habit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, argument) = match *self {
            Habit::Highest => ("highest", 0),
            Habit::Lowest => ("lowest", 0),
            Habit::Middle => ("middle", 0),
            Habit::Rising => ("rising", 0),
            Habit::Falling => ("falling", 0),
            Habit::Alternating => ("alternating", 0),
            Habit::Random => ("random", 0),
            Habit::Shuffled => ("shuffled", 0),
            Habit::Sparse(filler) => ("sparse", filler),
            Habit::Matrix => ("matrix", 0),
            Habit::Next => ("next", 0),
            Habit::Below => ("below", 0),
            Habit::Above => ("above", 0),
            Habit::Copy(SiteId(site)) => ("copy", site),
            Habit::Fixed(value) => ("fixed", value),
            Habit::Size(value) => ("size", value),
            Habit::Path => ("path", 0),
            Habit::Star => ("star", 0),
            Habit::Graph => ("graph", 0),
        };
        write!(out, "{name} {argument}")
    }
}

/// Many inputs end with a line such as `0 0`. That line starts at `site`, and holds only `value`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ending {
    pub site: SiteId,
    pub value: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Checks {
    Enforced,
    /// A survey ignores the validator's checks, in order to reach every site.
    Ignored,
}

/// Holds all that decides one attempt. The same habits always give the same input.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Habits {
    pub of_site: BTreeMap<SiteId, Habit>,
    /// A site that is not listed has this habit.
    pub usual: Habit,
    pub ending: Option<Ending>,
    pub checks: Checks,
}

/// A length or a count that is not listed has this value.
pub const SMALL_SIZE: i64 = 8;
/// An attempt is given up at this length. Judges seldom use longer inputs.
pub const MOST_BYTES: u64 = 32 << 20;
/// A survey is given up sooner, because it is only that long if it never ends.
const MOST_SURVEY_BYTES: u64 = 1 << 20;

impl Habits {
    pub fn with(&self, site: SiteId, habit: Habit) -> Self {
        let mut changed = self.clone();
        changed.of_site.insert(site, habit);
        changed
    }

    pub fn is_size(&self, site: SiteId) -> bool {
        matches!(self.of_site.get(&site), Some(Habit::Size(_)))
    }

    /// Writes the standard input of the validator that runs backwards.
    pub fn to_text(&self) -> String {
        let mut text = match self.checks {
            Checks::Enforced => format!("1 {MOST_BYTES}\n"),
            Checks::Ignored => format!("0 {MOST_SURVEY_BYTES}\n"),
        };
        let ending = self.ending.unwrap_or(Ending { site: SiteId(0), value: 0 });
        text += &format!("{} {}\n{} {SMALL_SIZE}\n", ending.site.0, ending.value, self.usual);
        for (site, habit) in &self.of_site {
            text += &format!("{} {habit}\n", site.0);
        }
        text
    }
}
