//! Says how a generator is made to print one particular input.
//!
//! A generator is run as `generate SEED`. The user's own Rust generator is run as
//! `generate SEED SCALE [LOG]`. With `replay` for SEED, it reads its choices from standard input.
//! It writes the choices that it made to LOG, one a line: `s` for a size or `v` for a value, and
//! then the offset in the range.

use crate::helper::{HelperFile, Language, Provider};

/// Says how far up their range a generator's sizes may go: 0 to 100, or [`Scale::LARGEST`].
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Scale(pub u32);

impl Scale {
    /// Every size is its maximum, and the seed chooses a shape. Each scale above halves the sizes.
    pub const LARGEST: Scale = Scale(101);

    /// Climbs from the smallest scale to 100, which is the whole range, again and again.
    pub fn of_run(run: u32) -> Self {
        Scale(run % Scale::LARGEST.0)
    }
}

/// Says whether a generator takes a scale and can replay its choices.
pub fn takes_scale(generator: &HelperFile) -> bool {
    generator.language == Language::Rust && generator.provider == Provider::User
}

#[derive(Clone, Hash)]
pub struct InputRecipe {
    /// This is an index into the list of generators.
    pub generator: usize,
    pub randomness: Randomness,
    pub scale: Scale,
}

#[derive(Clone, Hash)]
pub enum Randomness {
    Seed(u64),
    Choices(Vec<u64>),
}

/// One choice that a generator made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// The value is counted from the low end of its range.
    pub value: u64,
    pub is_size: bool,
}

/// Returns `None` if the log is damaged.
pub fn parse_log(log: &str) -> Option<Vec<Draw>> {
    let mut draws = Vec::new();
    for line in log.lines() {
        draws.push(Draw { value: line.get(1..)?.parse().ok()?, is_size: line.starts_with('s') });
    }
    Some(draws)
}

pub fn values(draws: &[Draw]) -> Vec<u64> {
    draws.iter().map(|draw| draw.value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gives_sizes_and_values() {
        let expected = [Draw { value: 3, is_size: true }, Draw { value: 0, is_size: false }];
        assert_eq!(parse_log("s3\nv0\n").unwrap(), expected);
        assert_eq!(parse_log("s3\nv\n"), None);
    }

    #[test]
    fn the_scale_climbs_and_never_reaches_the_largest() {
        assert_eq!([0, 100, 101].map(|run| Scale::of_run(run).0), [0, 100, 0]);
    }
}
