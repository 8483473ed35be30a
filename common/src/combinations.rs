//! Ways to choose.

/// Every way to choose `K` of `0..n`, each ascending, in lexicographic order. O(K) each.
///
/// ```
/// # use common::combinations::combinations;
/// assert_eq!(combinations(3).collect::<Vec<_>>(), [[0, 1], [0, 2], [1, 2]]);
/// ```
pub fn combinations<const K: usize>(n: usize) -> impl Iterator<Item = [usize; K]> {
    let first = (K <= n).then(|| std::array::from_fn(|slot| slot));
    std::iter::successors(first, move |&(mut chosen)| {
        let movable = (0..K).rfind(|&slot| chosen[slot] < n - K + slot)?;
        chosen[movable] += 1;
        for slot in movable + 1..K {
            chosen[slot] = chosen[slot - 1] + 1;
        }
        Some(chosen)
    })
}
