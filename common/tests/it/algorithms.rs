//! Compares each algorithm with its definition, on every small input.

use common::bfs::distances;
use common::combinations::combinations;
use common::grid::Grid;
use std::collections::BTreeSet;

/// Finds the distances from the cells `S` by improving every cell until nothing can change.
fn relax(maze: &Grid<char>) -> Grid<Option<u32>> {
    let mut distance = Grid::filled(maze.rows(), maze.cols(), None);
    for _ in 0..maze.cells().len() {
        for pos in maze.positions() {
            let nearest = maze.neighbours4(pos).filter_map(|next| distance[next]).min();
            distance[pos] = match maze[pos] {
                'S' => Some(0),
                '.' => nearest.map(|steps| steps + 1),
                _ => None,
            };
        }
    }
    distance
}

#[test]
fn bfs_agrees_with_repeated_relaxation() {
    // Each digit of `code` in base 3 is one cell.
    for code in 0..3_usize.pow(8) {
        let cells = (0..8).map(|place| ['.', '#', 'S'][code / 3_usize.pow(place) % 3]);
        let maze = Grid::new(2, 4, cells.collect());
        let moves = |pos| maze.neighbours4(pos).filter(|&next| maze[next] != '#');
        let sources = maze.positions().filter(|&pos| maze[pos] == 'S');
        assert_eq!(distances(&maze, sources, moves), relax(&maze));
    }
}

#[test]
fn combinations_are_the_subsets_of_that_size_in_order() {
    fn check<const K: usize>() {
        for n in 0..=8 {
            let mut subsets: BTreeSet<Vec<usize>> = BTreeSet::new();
            for mask in 0..1_u32 << n {
                if mask.count_ones() as usize == K {
                    subsets.insert((0..n).filter(|bit| mask >> bit & 1 == 1).collect());
                }
            }
            assert!(combinations::<K>(n).map(Vec::from).eq(subsets), "{K} of {n}");
        }
    }
    check::<0>();
    check::<1>();
    check::<3>();
    check::<8>();
}
