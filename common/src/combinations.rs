//! The ways to choose a few of many.

/// Visits every way to choose `K` of the numbers `0..n`, in lexicographic order. Each takes O(K).
///
/// For example, `combinations::<2>(3)` gives `[0, 1]`, `[0, 2]` and `[1, 2]`.
pub fn combinations<const K: usize>(n: usize) -> impl Iterator<Item = [usize; K]> {
    let first = if K <= n { Some(std::array::from_fn(|slot| slot)) } else { None };
    std::iter::successors(first, move |&chosen| next_combination(chosen, n))
}

/// Raises the last number that can be raised, and makes the numbers after it as low as possible.
fn next_combination<const K: usize>(mut chosen: [usize; K], n: usize) -> Option<[usize; K]> {
    let raised = (0..K).rfind(|&slot| chosen[slot] < n - K + slot)?;
    chosen[raised] += 1;
    for slot in raised + 1..K {
        chosen[slot] = chosen[slot - 1] + 1;
    }
    Some(chosen)
}
