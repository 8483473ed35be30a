//! Prints one valid input. Draw lengths with `size`, and values with `int`, `range`, `chance`,
//! `pick`, `shuffle`, `permutation`, `distinct`, `string`, `tree` or `connected_graph`.

use common::prelude::*;
use common::random::Random;

fn main() {
    let mut out = Output::stdout();
    let mut random = Random::from_args();
    // The reference never sees the largest inputs, so only the others must be small enough for it.
    let most = if random.is_largest() { 100_000 } else { 50 };
    let n = random.size(1..=most);
    out.line(n);
    for _ in 0..n {
        out.line(random.int(1..=100));
    }
}
