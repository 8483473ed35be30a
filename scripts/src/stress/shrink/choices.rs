//! Shrinks an input by editing its generator's choices, so that every result is a valid input.
//!
//! A generator that draws a length and then that many values may have made the choices
//! `3, 17, 90, 4`. Replaying `2, 90, 4` gives a shorter list, and `2, 50, 0` a simpler one.

use crate::stress::recipe::{Draw, values};

/// A generator is expected to make at most this many choices around a list or a grid.
const MOST_EXTRA_CHOICES: usize = 8;
/// When a size is lowered by one, this many places are tried for the item that goes.
const PLACES_FOR_ONE_ITEM: usize = 64;
/// When a size is lowered by more, this many places are tried for the items that go.
const PLACES_FOR_MANY_ITEMS: usize = 4;

/// Runs the generator on edited choices, and keeps the simplest input that fails.
pub trait Replayer {
    /// Returns the choices of the best input so far.
    fn draws(&self) -> &[Draw];
    fn replay(&mut self, choices: Vec<u64>) -> Replay;
    fn is_exhausted(&self) -> bool;
}

#[derive(PartialEq)]
pub enum Replay {
    /// The input is simpler and still fails, so it is now the best one.
    Improved,
    Rejected {
        draws_used: usize,
    },
    /// The generator failed.
    Impossible,
}

pub fn shrink(replayer: &mut impl Replayer) {
    loop {
        let before = replayer.draws().to_vec();
        lower_sizes(replayer);
        zero_blocks(replayer);
        lower_values(replayer);
        if replayer.draws() == before {
            return;
        }
    }
}

fn can_edit(replayer: &impl Replayer, index: usize) -> bool {
    index < replayer.draws().len() && !replayer.is_exhausted()
}

pub fn lower_sizes<R: Replayer>(replayer: &mut R) {
    let mut index = 0;
    while can_edit(replayer, index) {
        if replayer.draws()[index].is_size {
            lower(replayer, index, |replayer, lowered| try_smaller_size(replayer, lowered, index));
        }
        index += 1;
    }
}

fn lower_values<R: Replayer>(replayer: &mut R) {
    let mut index = 0;
    while can_edit(replayer, index) {
        lower(replayer, index, |replayer, lowered| replayer.replay(lowered) == Replay::Improved);
        index += 1;
    }
}

/// Takes the whole value off, then half of it, and so on. Each step that `improves` is kept.
fn lower<R: Replayer>(replayer: &mut R, index: usize, improves: impl Fn(&mut R, Vec<u64>) -> bool) {
    let mut step = replayer.draws()[index].value;
    while step > 0 && can_edit(replayer, index) {
        let mut lowered = values(replayer.draws());
        if lowered[index] >= step {
            lowered[index] -= step;
            if improves(replayer, lowered) {
                continue;
            }
        }
        step /= 2;
    }
}

/// A smaller size leaves some choices unused. By default those are the last ones. This also tries
/// to drop others instead: neighbours, as in a row, or every n-th, as in a column.
fn try_smaller_size(replayer: &mut impl Replayer, lowered: Vec<u64>, size_index: usize) -> bool {
    let len = lowered.len();
    let is_one_step = replayer.draws()[size_index].value - lowered[size_index] == 1;
    let unused = match replayer.replay(lowered.clone()) {
        Replay::Improved => return true,
        Replay::Rejected { draws_used } if draws_used < len => len - draws_used,
        _ => return false,
    };
    let mut strides = vec![1];
    if is_one_step && unused > 1 {
        strides.extend(likely_grid_widths(len, unused));
    }
    let places = if is_one_step { PLACES_FOR_ONE_ITEM } else { PLACES_FOR_MANY_ITEMS };
    for stride in strides {
        let starts = size_index + 1..len.saturating_sub((unused - 1) * stride);
        for start in starts.take(places) {
            if replayer.is_exhausted() {
                return false;
            }
            if replayer.replay(without(&lowered, start, stride, unused)) == Replay::Improved {
                return true;
            }
        }
    }
    false
}

/// Returns the widths for which a grid of `rows` would account for nearly all of `len` choices.
fn likely_grid_widths(len: usize, rows: usize) -> impl Iterator<Item = usize> {
    (2..=len / rows).rev().take_while(move |width| len - width * rows <= MOST_EXTRA_CHOICES)
}

/// Drops `count` choices: the one at `start`, and every `stride`-th after it.
fn without(choices: &[u64], start: usize, stride: usize, count: usize) -> Vec<u64> {
    let mut dropped = (start..).step_by(stride).take(count).peekable();
    let mut kept = Vec::new();
    for (index, &choice) in choices.iter().enumerate() {
        if dropped.next_if_eq(&index).is_none() {
            kept.push(choice);
        }
    }
    kept
}

/// Sets whole blocks of values to their lowest, from large blocks to small ones. Sizes stay.
fn zero_blocks(replayer: &mut impl Replayer) {
    let mut block_len = replayer.draws().len() / 2;
    while block_len > 1 {
        let mut start = 0;
        while can_edit(replayer, start) {
            let mut zeroed = replayer.draws().to_vec();
            for draw in zeroed.iter_mut().skip(start).take(block_len) {
                if !draw.is_size {
                    draw.value = 0;
                }
            }
            if zeroed != replayer.draws() {
                replayer.replay(values(&zeroed));
            }
            start += block_len;
        }
        block_len /= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws the height and the width of a grid, both counted from 1, and then its cells.
    struct GridGenerator {
        draws: Vec<Draw>,
        fails: fn(&[&[u64]]) -> bool,
    }

    fn draws_for(mut choices: Vec<u64>) -> Vec<Draw> {
        let cells = (choices[0] + 1) * (choices[1] + 1);
        choices.resize(2 + cells as usize, 0);
        let draw = |(index, value)| Draw { value, is_size: index < 2 };
        choices.into_iter().enumerate().map(draw).collect()
    }

    impl Replayer for GridGenerator {
        fn draws(&self) -> &[Draw] {
            &self.draws
        }

        fn replay(&mut self, choices: Vec<u64>) -> Replay {
            let draws = draws_for(choices);
            let used = values(&draws);
            let rows: Vec<_> = used[2..].chunks(used[1] as usize + 1).collect();
            let is_simpler = (used.len(), &used) < (self.draws.len(), &values(&self.draws));
            if is_simpler && (self.fails)(&rows) {
                self.draws = draws;
                return Replay::Improved;
            }
            Replay::Rejected { draws_used: draws.len() }
        }

        fn is_exhausted(&self) -> bool {
            false
        }
    }

    fn shrunk(choices: Vec<u64>, fails: fn(&[&[u64]]) -> bool) -> Vec<u64> {
        let mut generator = GridGenerator { draws: draws_for(choices), fails };
        shrink(&mut generator);
        values(&generator.draws)
    }

    #[test]
    fn a_list_whose_sum_overflows_comes_down_to_the_least_such_sum() {
        let choices = vec![0, 7, 3, 90, 1, 99, 5, 98, 7, 2];
        let result = shrunk(choices, |rows| rows[0].iter().sum::<u64>() > 255);
        assert_eq!(result[..2], [0, 2]);
        assert_eq!(result[2..].iter().sum::<u64>(), 256);
    }

    #[test]
    fn a_grid_loses_the_rows_and_columns_around_its_fault() {
        let mut choices = vec![3, 4];
        choices.extend([1, 2, 3, 4, 5, 1, 2, 9, 4, 5, 1, 2, 8, 4, 5, 1, 2, 3, 4, 5]);
        let has_nine_above_eight = |rows: &[&[u64]]| {
            rows.windows(2).any(|pair| pair[0].iter().zip(pair[1]).any(|cells| cells == (&9, &8)))
        };
        assert_eq!(shrunk(choices, has_nine_above_eight), [1, 0, 9, 8]);
    }
}
