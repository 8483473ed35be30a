//! Seeded random choices for `stress/generate.rs`.
//!
//! `pskit stress` shrinks a failing input by running the generator again on smaller choices, so
//! draw everything from one [`Random`], and let lower numbers and `false` mean simpler input.

use std::fmt::Write;
use std::ops::RangeInclusive;

/// The scale at which every size is its maximum. From 0 to 100, sizes grow to their whole range.
const LARGEST: u64 = 101;

/// A seeded source of choices. Each takes O(1), and is remembered if the tool asks for that.
///
/// ```
/// let mut random = common::random::Random::from_args();
/// for _ in 0..random.size(1..=100) {
///     println!("{}", random.int(-9..=9));
/// }
/// ```
pub struct Random {
    state: u64,
    scale: u64,
    replay: Option<std::vec::IntoIter<u64>>,
    log_file: Option<String>,
    log: String,
}

impl Random {
    /// A source whose sizes cover their whole range. O(1).
    ///
    /// ```
    /// # use common::random::Random;
    /// assert_eq!(Random::new(7).int(0..=999), Random::new(7).int(0..=999));
    /// ```
    pub fn new(seed: u64) -> Self {
        Random { state: seed, scale: 100, replay: None, log_file: None, log: String::new() }
    }

    /// Reads `[SEED [SCALE [LOG]]]` from the command line. If SEED is `replay`, the choices come
    /// from standard input. They are written to the file LOG on drop. O(choices).
    ///
    /// ```
    /// assert!(common::random::Random::from_args().size(1..=5) <= 5);
    /// ```
    pub fn from_args() -> Self {
        let number = |text: &str| text.parse::<u64>().expect("usage: generate [SEED [SCALE]]");
        let mut args = std::env::args().skip(1);
        let mut random = Random::new(0);
        match args.next().as_deref() {
            Some("replay") => {
                let text = std::io::read_to_string(std::io::stdin()).expect("choices on stdin");
                let choices: Vec<u64> = text.split_whitespace().map(number).collect();
                random.replay = Some(choices.into_iter());
            }
            seed => random.state = seed.map_or(0, number),
        }
        random.scale = args.next().as_deref().map_or(100, number);
        random.log_file = args.next();
        random
    }

    /// Whether this input tests the limits, in which case the reference need not solve it. O(1).
    ///
    /// ```
    /// let mut random = common::random::Random::new(1);
    /// let most = if random.is_largest() { 100_000 } else { 50 };
    /// assert!(random.size(1..=most) <= 50);
    /// ```
    pub fn is_largest(&self) -> bool {
        self.scale >= LARGEST
    }

    /// A length or a count: low in early runs, and the maximum when the limits are tested. O(1).
    ///
    /// ```
    /// assert!((2..=50).contains(&common::random::Random::new(1).size(2..=50)));
    /// ```
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "empty range {range:?}");
        let span = (range.end() - range.start()) as u64;
        // A little room even at scale 0, and geometric growth, so that wide ranges start small.
        let grown = (span as f64).powf(self.scale as f64 / 100.0) as u64;
        let fresh = if self.is_largest() { span } else { self.up_to(grown.max(2).min(span)) };
        range.start() + self.choose('s', fresh, span) as usize
    }

    /// A uniform number in `range`. O(1).
    ///
    /// ```
    /// assert!((-3..=3).contains(&common::random::Random::new(1).int(-3..=3)));
    /// ```
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "empty range {range:?}");
        let span = range.end().abs_diff(*range.start());
        let fresh = self.up_to(span);
        range.start().wrapping_add_unsigned(self.choose('v', fresh, span))
    }

    /// True `percent` times in a hundred. O(1).
    ///
    /// ```
    /// let mut random = common::random::Random::new(1);
    /// assert!(random.chance(100) && !random.chance(0));
    /// ```
    pub fn chance(&mut self, percent: i64) -> bool {
        let fresh = (self.up_to(99) as i64) < percent;
        let chosen = self.choose('v', u64::from(fresh), 1) == 1;
        // A replay must not make the impossible happen: the input would no longer be valid.
        percent >= 100 || (percent > 0 && chosen)
    }

    fn choose(&mut self, kind: char, fresh: u64, most: u64) -> u64 {
        let choice = match &mut self.replay {
            Some(choices) => choices.next().unwrap_or(0).min(most),
            None => fresh,
        };
        if self.log_file.is_some() {
            writeln!(self.log, "{kind}{choice}").expect("writing to a string");
        }
        choice
    }

    /// SplitMix64, scaled to `0..=most`.
    fn up_to(&mut self, most: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(bits ^ (bits >> 31)) * (u128::from(most) + 1)) >> 64) as u64
    }
}

impl Drop for Random {
    fn drop(&mut self) {
        if let Some(file) = &self.log_file {
            std::fs::write(file, &self.log).expect("writing the log of choices");
        }
    }
}
