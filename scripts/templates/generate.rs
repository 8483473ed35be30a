//! Prints one valid input. Draw lengths with `size`, and values with `int`, `range`, `chance`,
//! `pick`, `shuffle`, `permutation`, `distinct`, `string`, `tree` or `connected_graph`.

use common::random::Random;

fn main() {
    let mut random = Random::from_args();
    // The reference may be too slow for the largest inputs, but it must solve the others.
    let most = if random.is_largest() { 100_000 } else { 50 };
    let n = random.size(1..=most);
    println!("{n}");
    for _ in 0..n {
        println!("{}", random.int(1..=100));
    }
}
