//! Prints any board within the statement's limits.

use common::prelude::*;
use common::random::Random;

fn main() {
    let mut out = Output::stdout();
    let mut random = Random::from_args();
    let rows = random.size(3..=15);
    let cols = random.size(3..=15);
    let range = random.size(1..=10);
    let density = random.int(0..=100);
    let board = Grid::from_fn(rows, cols, |_| if random.chance(density) { 1 } else { 0 });
    out.line((rows, cols, range));
    out.line(&board);
}
