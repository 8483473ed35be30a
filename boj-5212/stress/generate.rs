//! Prints a map on which some land survives.

use common::prelude::*;
use common::random::Random;

fn main() {
    let mut out = Output::stdout();
    let mut random = Random::from_args();
    let rows = random.size(1..=10);
    // The map needs three cells, so that one of them has two neighbours.
    let cols = random.size(1..=10).max(3_usize.div_ceil(rows));
    let density = random.int(0..=100);
    let mut map = Grid::from_fn(rows, cols, |_| if random.chance(density) { 'X' } else { '.' });
    if !map.positions().any(|pos| survives(&map, pos)) {
        add_survivor(&mut map, &mut random);
    }
    out.line((rows, cols));
    out.line(&map);
}

fn survives(map: &Grid<char>, pos: Pos) -> bool {
    map[pos] == 'X' && map.neighbours4(pos).filter(|&side| map[side] == 'X').count() >= 2
}

/// Turns one cell and two of its neighbours into land.
fn add_survivor(map: &mut Grid<char>, random: &mut Random) {
    let centres: Vec<_> =
        map.positions().filter(|&pos| map.neighbours4(pos).count() >= 2).collect();
    let centre = *random.pick(&centres);
    map[centre] = 'X';
    for side in map.neighbours4(centre).take(2) {
        map[side] = 'X';
    }
}
