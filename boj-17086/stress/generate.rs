//! Prints a grid with at least one shark and one empty cell.

use common::prelude::*;
use common::random::Random;

fn main() {
    let mut out = Output::stdout();
    let mut random = Random::from_args();
    let rows = random.size(2..=50);
    let cols = random.size(2..=50);
    // The cube makes most grids sparse, because only those have long distances.
    let density = random.int(0..=100).pow(3) / 10_000;
    let mut sharks = Grid::from_fn(rows, cols, |_| if random.chance(density) { 1 } else { 0 });
    let spare = random.range(0..rows * cols);
    for needed in [1, 0] {
        if sharks.find(needed).is_none() {
            sharks[spare / cols][spare % cols] = needed;
        }
    }
    out.line((rows, cols));
    out.line(&sharks);
}
