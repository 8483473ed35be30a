//! Seeded random choices for `stress/generate.rs`.
//!
//! ```text
//! let mut random = Random::from_args();
//! for _ in 0..random.size(1..=100) {
//!     println!("{}", random.int(-9..=9));
//! }
//! ```
//!
//! `pskit stress` shrinks a failing input by running the generator again with smaller choices. So
//! draw everything from one [`Random`], and let lower numbers and `false` mean simpler input.
//!
//! In the largest inputs the values are not uniform. They take one shape, such as falling.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::{Bound, RangeBounds, RangeInclusive};

/// Sizes grow with the scale. At this scale they cover their whole range. At the next one every size
/// is its maximum, and each scale after that halves the sizes.
const FULL_SCALE: u64 = 100;

/// The values of a largest input have a shape that is hard for some solutions.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Random,
    Highest,
    Falling,
    Path,
    Rising,
    Alternating,
    Lowest,
    Star,
    Sparse,
}

/// The seed chooses one of these. The tool names them in the same order.
const SHAPES: [Shape; 9] = [
    Shape::Random,
    Shape::Highest,
    Shape::Falling,
    Shape::Path,
    Shape::Rising,
    Shape::Alternating,
    Shape::Lowest,
    Shape::Star,
    Shape::Sparse,
];

/// After this many values the shape ends, so that a loop which draws until it gets a new value ends too.
const SHAPED_VALUES: u64 = 5_000_000;

/// The letters that start a line of the log. They tell the tool what kind of choice it is.
const SIZE: char = 's';
const VALUE: char = 'v';

/// A seeded source of choices. It logs each choice if the tool asks for that.
pub struct Random {
    state: u64,
    scale: u64,
    shape: Shape,
    values_drawn: u64,
    /// While the tool shrinks an input, these choices replace the random ones.
    replay: Option<std::vec::IntoIter<u64>>,
    log_file: Option<String>,
    log: String,
}

impl Random {
    /// Makes a source whose sizes cover their whole range.
    pub fn new(seed: u64) -> Self {
        Random {
            state: seed,
            scale: FULL_SCALE,
            shape: Shape::Random,
            values_drawn: 0,
            replay: None,
            log_file: None,
            log: String::new(),
        }
    }

    /// Makes a source that repeats the given choices. A choice that is too high for its range gives
    /// the highest value. After the last choice, it always gives the lowest value.
    pub fn replaying(choices: Vec<u64>) -> Self {
        let mut random = Random::new(0);
        random.replay = Some(choices.into_iter());
        random
    }

    /// Reads `[SEED [SCALE [LOG]]]` from the command line. If SEED is `replay`, the choices come
    /// from standard input. When the source is dropped, it writes its choices to the file LOG.
    pub fn from_args() -> Self {
        let number = |text: &str| text.parse::<u64>().expect("usage: generate [SEED [SCALE]]");
        let mut args = std::env::args().skip(1);
        let mut random = match args.next().as_deref() {
            None => Random::new(0),
            Some("replay") => {
                let text = std::io::read_to_string(std::io::stdin()).expect("choices on stdin");
                Random::replaying(text.split_whitespace().map(number).collect())
            }
            Some(seed) => Random::new(number(seed)),
        };
        if let Some(scale) = args.next() {
            random.scale = number(&scale);
        }
        if random.is_largest() {
            random.shape = SHAPES[(random.state % SHAPES.len() as u64) as usize];
        }
        random.log_file = args.next();
        random
    }

    /// Tells whether this input tests the limits. The reference may be too slow for such an input.
    pub fn is_largest(&self) -> bool {
        self.scale > FULL_SCALE
    }

    /// Draws a length or a count. It is low in early runs, and the maximum when the limits are tested.
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "empty range {range:?}");
        let span = (range.end() - range.start()) as u64;
        let drawn = if self.is_largest() {
            span >> (self.scale - FULL_SCALE - 1).min(63)
        } else {
            // The growth is geometric, so that a wide range starts small. Scale 0 allows three sizes.
            let grown = (span as f64).powf(self.scale as f64 / FULL_SCALE as f64) as u64;
            self.up_to(grown.max(2).min(span))
        };
        range.start() + self.choose(SIZE, drawn, span) as usize
    }

    /// Draws a uniform `i64`. For other types and other kinds of range, use [`Random::range`].
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.range(range)
    }

    /// Draws a uniform integer of any type from any kind of range. It panics if the range is empty.
    pub fn range<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (low, high) = ranks(range).expect("empty range");
        T::from_rank(low + self.offset(high - low))
    }

    /// Returns true `percent` times in a hundred.
    pub fn chance(&mut self, percent: i64) -> bool {
        let drawn = if (self.up_to(99) as i64) < percent { 1 } else { 0 };
        let chosen = self.choose(VALUE, drawn, 1) == 1;
        // A replay must not choose what is impossible, or the input would no longer be valid.
        percent >= 100 || (percent > 0 && chosen)
    }

    /// Draws one of `items`. It panics if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.range(0..items.len())]
    }

    /// Puts `items` in a uniform order. Shrinking leads back to the order that they had.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        if self.shape == Shape::Falling {
            items.reverse();
        }
        for last in 1..items.len() {
            let drawn = match self.shape {
                Shape::Rising | Shape::Falling | Shape::Path => 0,
                _ => self.up_to(last as u64),
            };
            items.swap(last, last - self.choose(VALUE, drawn, last as u64) as usize);
        }
    }

    /// Returns the numbers 1 to `n` in a uniform order.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (1..=n).collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// Draws `count` different values in O(count) time. It panics if `range` has too few.
    pub fn distinct<T: Integer>(&mut self, count: usize, range: impl RangeBounds<T>) -> Vec<T> {
        if count == 0 {
            return Vec::new();
        }
        let (low, high) = match ranks(range) {
            Some((low, high)) if count as u128 - 1 <= high - low => (low, high),
            _ => panic!("the range has fewer than {count} values"),
        };
        // These are the first steps of a shuffle of the whole range. Each step swaps the `first`
        // place with a later one, and only the places whose values have changed are stored.
        let mut moved: HashMap<u128, u128> = HashMap::new();
        let mut values = Vec::with_capacity(count);
        for first in (low..=high).take(count) {
            let place = first + self.offset(high - first);
            let at_first = *moved.get(&first).unwrap_or(&first);
            let at_place = moved.insert(place, at_first).unwrap_or(place);
            values.push(T::from_rank(at_place));
        }
        values
    }

    /// Draws `len` characters of `alphabet`. Shrinking leads to its first character.
    pub fn string(&mut self, len: usize, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..len).map(|_| self.pick(&letters)).collect()
    }

    /// Draws the edges of a tree on the nodes 1 to `n`, in any order and direction. The tree may be
    /// a path, a star or anything between.
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        self.connected_graph(n, n.saturating_sub(1))
    }

    /// Draws `m` edges that connect the nodes 1 to `n`, with no loop and no edge twice, in O(m)
    /// time. It panics unless `m` is from `n - 1` to `n * (n - 1) / 2`.
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        let fewest = n.saturating_sub(1);
        let most = n * fewest / 2;
        assert!((fewest..=most).contains(&m), "{n} nodes take {fewest} to {most} edges, not {m}");
        let mut edges = self.rooted_tree(n);
        if m > fewest {
            // `m` pairs are enough, even if all the edges of the tree are among them.
            let in_tree: HashSet<_> = edges.iter().copied().collect();
            let pairs = self.distinct(m, 0..most).into_iter().map(nth_pair);
            edges.extend(pairs.filter(|pair| !in_tree.contains(pair)).take(m - fewest));
        }
        let names = self.permutation(n);
        for edge in &mut edges {
            let from = names[edge.0];
            let to = names[edge.1];
            *edge = if self.chance(50) { (to, from) } else { (from, to) };
        }
        self.shuffle(&mut edges);
        edges
    }

    /// Draws a lower parent for each of the nodes `1..n`, and returns the pairs of parent and child.
    fn rooted_tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        const LIKE_A_STAR: u64 = 0;
        const LIKE_A_PATH: u64 = 1;
        // Uniform parents alone would give only shallow trees. The shape is not logged as a choice,
        // so that a replay can reach every tree.
        let (shape, spread) = match self.shape {
            Shape::Random => (self.up_to(3), self.up_to(2)),
            Shape::Star | Shape::Lowest | Shape::Falling => (LIKE_A_STAR, 0),
            _ => (LIKE_A_PATH, 0),
        };
        let mut edges = Vec::new();
        for child in 1..n {
            let highest = child as u64 - 1;
            let drawn = match shape {
                LIKE_A_STAR => self.up_to(spread.min(highest)),
                LIKE_A_PATH => highest - self.up_to(spread.min(highest)),
                _ => self.up_to(highest),
            };
            edges.push((self.choose(VALUE, drawn, highest) as usize, child));
        }
        edges
    }

    /// Makes a choice from `0..=most`. It is uniform, except in a largest input.
    fn offset(&mut self, most: u128) -> u128 {
        match u64::try_from(most) {
            Ok(most) => {
                let drawn = self.shaped(most);
                self.choose(VALUE, drawn, most).into()
            }
            Err(_) => self.wide_offset(most),
        }
    }

    fn shaped(&mut self, most: u64) -> u64 {
        let step = self.values_drawn % most.saturating_add(1);
        self.values_drawn += 1;
        if self.values_drawn > SHAPED_VALUES {
            return self.up_to(most);
        }
        let shape = self.shape;
        match shape {
            Shape::Random => self.up_to(most),
            Shape::Highest | Shape::Path => most,
            Shape::Falling | Shape::Star => most - step,
            Shape::Rising => step,
            Shape::Alternating if self.values_drawn & 1 == 0 => most,
            Shape::Sparse if self.up_to(999) == 0 => self.up_to(most),
            Shape::Alternating | Shape::Lowest | Shape::Sparse => 0,
        }
    }

    /// A line of the log holds 64 bits, so a wider choice is logged as its two halves.
    fn wide_offset(&mut self, most: u128) -> u128 {
        let join = |high: u64, low: u64| (u128::from(high) << 64) | u128::from(low);
        let most_high = (most >> 64) as u64;
        loop {
            let drawn_high = self.up_to(most_high);
            let drawn_low = self.up_to(u64::MAX);
            if join(drawn_high, drawn_low) <= most {
                let high = self.choose(VALUE, drawn_high, most_high);
                let low = self.choose(VALUE, drawn_low, u64::MAX);
                return most.min(join(high, low));
            }
        }
    }

    /// Logs and returns a choice from `0..=most`. That is `drawn`, except during a replay.
    fn choose(&mut self, kind: char, drawn: u64, most: u64) -> u64 {
        let choice = match &mut self.replay {
            Some(choices) => choices.next().unwrap_or(0).min(most),
            None => drawn,
        };
        if self.log_file.is_some() {
            writeln!(self.log, "{kind}{choice}").expect("writing to a string");
        }
        choice
    }

    /// Draws from `0..=most` without logging. The constants are those of the generator SplitMix64.
    fn up_to(&mut self, most: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        // `bits / 2^64` is a fraction below 1, and this multiplies it by the number of values.
        ((u128::from(bits) * (u128::from(most) + 1)) >> 64) as u64
    }
}

impl Drop for Random {
    fn drop(&mut self) {
        if let Some(file) = &self.log_file {
            std::fs::write(file, &self.log).expect("writing the log of choices");
        }
    }
}

/// Returns a pair `(a, b)` with `a < b`. The order is (0, 1), (0, 2), (1, 2), (0, 3) and so on.
fn nth_pair(index: usize) -> (usize, usize) {
    let pairs_below = |b: usize| b * (b - 1) / 2;
    let mut b = (2.0 * index as f64).sqrt() as usize + 1;
    if pairs_below(b) > index {
        b -= 1;
    }
    (index - pairs_below(b), b)
}

/// Returns the first and the last rank in `range`, or `None` if it is empty.
fn ranks<T: Integer>(range: impl RangeBounds<T>) -> Option<(u128, u128)> {
    let low = match range.start_bound() {
        Bound::Included(low) => low.rank(),
        Bound::Excluded(low) => low.rank().checked_add(1)?,
        Bound::Unbounded => 0,
    };
    let high = match range.end_bound() {
        Bound::Included(high) => high.rank(),
        Bound::Excluded(high) => high.rank().checked_sub(1)?,
        Bound::Unbounded => T::LAST_RANK,
    };
    if low > high {
        return None;
    }
    Some((low, high))
}

/// An integer type. The *rank* of a value is the number of lower values, so `-128_i8` has rank 0.
pub trait Integer: Copy {
    /// The rank of the highest value.
    const LAST_RANK: u128;
    /// Returns the number of lower values.
    fn rank(self) -> u128;
    /// Returns the value that has this rank.
    fn from_rank(rank: u128) -> Self;
}

macro_rules! impl_integer {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            const LAST_RANK: u128 = Self::MAX.abs_diff(Self::MIN) as u128;

            fn rank(self) -> u128 {
                self.abs_diff(Self::MIN) as u128
            }

            fn from_rank(rank: u128) -> Self {
                Self::MIN.wrapping_add(rank as Self)
            }
        }
    )*};
}
impl_integer!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
