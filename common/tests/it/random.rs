//! Every generator gives valid values, also from the choices of a shrinker, and reaches them all.

use common::random::Random;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

/// Returns all that `draw` gives in many tries.
fn outcomes<T: Ord>(mut draw: impl FnMut(&mut Random) -> T) -> BTreeSet<T> {
    let mut random = Random::new(1);
    (0..5000).map(|_| draw(&mut random)).collect()
}

fn undirected(edges: &[(usize, usize)]) -> BTreeSet<(usize, usize)> {
    edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect()
}

/// Calls `check` with seeded sources, and with replays whose choices are too few, low or too high.
fn for_any_choices(check: impl Fn(&mut Random)) {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        check(&mut random);
        let most = *random.pick(&[0, 1, 5, 50, u64::MAX]);
        let choices = (0..random.range(0..150)).map(|_| random.range(0..=most)).collect();
        check(&mut Random::replaying(choices));
    }
}

#[test]
fn a_seed_gives_the_values_that_it_always_gave() {
    let mut random = Random::new(7);
    assert_eq!(random.int(-1000..=1000), -220);
    assert_eq!(random.size(1..=1000), 17);
    assert!(!random.chance(50));
    assert_eq!(random.int(i64::MIN..=i64::MAX), 1_529_793_891_446_696_395);
    assert_eq!((random.int(5..=5), random.int(0..=99)), (5, 24));
}

#[test]
fn a_seed_gives_the_structures_that_it_always_gave() {
    let mut random = Random::new(7);
    assert_eq!(random.distinct(3, -5..5), [-2, -4, 4]);
    assert_eq!(random.range(0..3_u128 << 70), 2055934672027260953050);
    assert_eq!(random.connected_graph(4, 4), [(3, 4), (4, 2), (1, 2), (4, 1)]);
}

#[test]
fn draws_cover_their_range_and_no_more() {
    assert!(outcomes(|random| random.int(-3..=3)).into_iter().eq(-3..=3));
    assert!(outcomes(|random| random.size(2..=9)).into_iter().eq(2..=9));
    assert!(outcomes(|random| random.range::<i8>(..)).into_iter().eq(-128..=127));
    assert!(outcomes(|random| random.range(..3_usize)).into_iter().eq(0..3));
    assert!(outcomes(|random| random.range((Excluded(250_u8), Unbounded)))
        .into_iter()
        .eq(251..=255));
    assert!(outcomes(|random| random.range(u128::MAX - 2..))
        .into_iter()
        .eq(u128::MAX - 2..=u128::MAX));
    assert!(outcomes(|random| random.range::<i128>(..) >> 125).into_iter().eq(-4..4));
    assert!(outcomes(|random| random.range(0..5_u128 << 63) >> 63).into_iter().eq(0..5));
    assert!(outcomes(|random| *random.pick(&['a', 'b'])).into_iter().eq(['a', 'b']));
    let mut random = Random::new(1);
    let hits = (0..10_000).filter(|_| random.chance(30)).count();
    assert!((2_800..3_200).contains(&hits), "{hits}");
}

#[test]
fn every_small_structure_comes_up() {
    assert_eq!(outcomes(|random| random.permutation(4)).len(), 24);
    assert_eq!(outcomes(|random| random.distinct(3, -2..3)).len(), 5 * 4 * 3);
    assert_eq!(outcomes(|random| random.string(3, "가b")).len(), 8);
    // Five nodes have 5^3 trees, by Cayley's formula. Any four of the six edges connect four nodes.
    assert_eq!(outcomes(|random| undirected(&random.tree(5))).len(), 125);
    assert_eq!(outcomes(|random| undirected(&random.connected_graph(4, 4))).len(), 15);
}

#[test]
fn large_trees_are_sometimes_paths_and_sometimes_stars() {
    let highest_degree = |seed| {
        let mut degrees = [0; 1001];
        for (a, b) in Random::new(seed).tree(1000) {
            degrees[a] += 1;
            degrees[b] += 1;
        }
        degrees.into_iter().max().unwrap()
    };
    let degrees: BTreeSet<_> = (0..100).map(highest_degree).collect();
    assert_eq!((degrees.first(), degrees.last()), (Some(&2), Some(&999)));
}

#[test]
fn values_stay_valid_whatever_the_choices() {
    for_any_choices(|random| {
        let wide = -(1_i128 << 70)..(1 << 70) + 5;
        assert!(wide.contains(&random.range(wide.clone())));
        let n = random.size(0..=12);
        let mut order = random.permutation(n);
        order.sort_unstable();
        assert!(order.into_iter().eq(1..=n));
        for range in [-3..n as i128 - 3, -3..20, wide] {
            let values = random.distinct(n, range.clone());
            assert!(values.iter().all(|value| range.contains(value)));
            assert_eq!((values.len(), BTreeSet::from_iter(&values).len()), (n, n));
        }
        let text = random.string(n, "a한");
        assert_eq!((text.chars().count(), text.trim_matches(['a', '한'])), (n, ""));
    });
}

#[test]
fn graphs_stay_simple_and_connected_whatever_the_choices() {
    let check = |n: usize, m: usize, edges: Vec<(usize, usize)>| {
        assert_eq!((edges.len(), undirected(&edges).len()), (m, m), "{edges:?}");
        assert!(edges.iter().all(|(a, b)| a != b), "{edges:?}");
        let mut reached = BTreeSet::from([1]);
        for &(a, b) in edges.iter().cycle().take(n * m) {
            if reached.contains(&a) || reached.contains(&b) {
                reached.extend([a, b]);
            }
        }
        assert!(reached.into_iter().eq(1..=n), "{edges:?}");
    };
    for_any_choices(|random| {
        let n = random.size(1..=9);
        let m = random.size(n - 1..=n * (n - 1) / 2);
        check(n, m, random.connected_graph(n, m));
        check(n, n - 1, random.tree(n));
    });
    assert_eq!(undirected(&Random::new(1).connected_graph(200, 19_900)).len(), 19_900);
}

#[test]
#[should_panic(expected = "fewer than 4 values")]
fn too_many_distinct_values_are_refused() {
    Random::new(1).distinct(4, 1..=3);
}

#[test]
#[should_panic(expected = "3 nodes take 2 to 3 edges, not 4")]
fn too_many_edges_are_refused() {
    Random::new(1).connected_graph(3, 4);
}
