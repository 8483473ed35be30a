//! Any board within the statement's limits.

use common::random::Random;

fn main() {
    let mut random = Random::from_args();
    let (rows, cols, range) = (random.size(3..=15), random.size(3..=15), random.size(1..=10));
    let density = random.int(0..=100);
    println!("{rows} {cols} {range}");
    for _ in 0..rows {
        let row: Vec<_> =
            (0..cols).map(|_| if random.chance(density) { "1" } else { "0" }).collect();
        println!("{}", row.join(" "));
    }
}
