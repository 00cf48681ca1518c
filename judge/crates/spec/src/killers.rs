//! Known constructions that make hash tables and quicksorts take quadratic time.
//!
//! Each gives `count` values within the span, or nothing if there is no room for the construction.

use crate::expr::Span;

/// Fewer values than this slow nothing down.
const LEAST: usize = 64;

/// The numbers of buckets that an `unordered_map` of GCC 12 grows through. It hashes an integer to itself.
const BUCKETS: [i128; 16] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697,
];

/// Grows the table to some size, and then keeps to keys that share a bucket at that size.
pub fn libstdcxx((low, high): Span, count: usize, distinct: bool) -> Option<Vec<i128>> {
    let (low, total) = (low.max(0), count as i128);
    let layout = |sizes: &[i128]| {
        let (smaller, buckets) = (sizes[0], sizes[1]);
        let colliding = ((high - low + 1) / buckets).min(buckets).min(total);
        let fillers = if distinct { smaller } else { (smaller + 1 - colliding).max(0) };
        let lookups = if distinct { total.min(buckets) - fillers } else { total - fillers };
        (lookups * colliding.min(lookups.max(0)), buckets, colliding, fillers)
    };
    let (cost, buckets, colliding, fillers) = BUCKETS.windows(2).map(layout).max()?;
    if count < LEAST || cost < total * 8 {
        return None;
    }
    if distinct {
        // One full bucket after another.
        let depth = (high - low + 1) / buckets;
        return (total <= depth * buckets)
            .then(|| (0..total).map(|at| low + at / depth + at % depth * buckets).collect());
    }
    Some(
        (0..total)
            .map(|at| {
                low + if at < fillers { at + 1 } else { (at - fillers) % colliding * buckets }
            })
            .collect(),
    )
}

/// Fills the slots that CPython probes for one key, and then repeats that key.
pub fn python((low, high): Span, count: usize, is_set: bool) -> Option<Vec<i128>> {
    let target = low.max(0);
    // A table has this size while it is between a third and three fifths full. Small sets grow fourfold.
    let fits = |bits: &u32| {
        (1 << bits) * 2 / 5 < count / 2
            && 1 << bits <= high - target
            && (!is_set || *bits > 17 || bits % 2 == 1)
    };
    let size = 1i128 << (7..28).rev().find(fits)?;
    let wanted = (count / 2).min(size as usize / 2);
    let (mut keys, mut taken) = (Vec::with_capacity(count), vec![false; size as usize]);
    let mut perturb = target % ((1 << 61) - 1);
    let mut slot = perturb % size;
    while keys.len() < wanted {
        // A set looks at nine neighbours before it jumps.
        for probed in slot..=slot + if is_set && slot + 9 < size { 9 } else { 0 } {
            if !std::mem::replace(&mut taken[probed as usize], true) {
                keys.push(target + 1 + (probed - target - 1).rem_euclid(size));
            }
        }
        perturb >>= 5;
        slot = (slot * 5 + perturb + 1) % size;
    }
    keys.resize(count, target);
    Some(keys)
}

/// Against a quicksort whose pivot is the middle element.
pub fn middle_pivot(span: Span, count: usize) -> Option<Vec<i128>> {
    let mut ranks: Vec<usize> = (0..count).collect();
    (2..count).for_each(|at| ranks.swap(at, at / 2));
    spread(span, &ranks)
}

/// Musser's sequence, against the median of the first, middle and last elements.
pub fn median_pivot(span: Span, count: usize) -> Option<Vec<i128>> {
    let (mut ranks, half): (Vec<usize>, _) = ((0..count).collect(), count / 4 * 2);
    for at in 0..half {
        ranks[at] = if at % 2 == 0 { at } else { half + at - 1 };
        ranks[half + at] = 2 * at + 1;
    }
    spread(span, &ranks)
}

fn spread((low, high): Span, ranks: &[usize]) -> Option<Vec<i128>> {
    let step = (high - low + 1) / ranks.len().max(1) as i128;
    (ranks.len() >= LEAST && step > 0)
        .then(|| ranks.iter().map(|&rank| low + rank as i128 * step).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_keys_against_libstdcxx_share_one_bucket_of_the_table_that_they_fill() {
        let keys = libstdcxx((1, 1_000_000_000), 200_000, false).unwrap();
        let different = keys.iter().collect::<std::collections::HashSet<_>>().len() as i128;
        let buckets = BUCKETS.into_iter().find(|&buckets| buckets >= different).unwrap();
        assert!(different > 20_000);
        assert!(keys.iter().filter(|&key| key % buckets == 1).count() > 150_000);
    }

    #[test]
    fn the_inputs_against_quicksort_are_permutations() {
        for count in 64..72 {
            for build in [middle_pivot, median_pivot] {
                let mut values = build((1, count as i128), count).unwrap();
                values.sort();
                assert!(values.into_iter().eq(1..=count as i128));
            }
        }
    }
}
