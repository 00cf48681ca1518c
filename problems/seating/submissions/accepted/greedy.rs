//! The noise is the sum, over the gaps between seats, of the talk that crosses each. So fill the
//! seats from the left, each with the guest who leaves the least talk crossing the next gap. O(n²).

use solutions::scan;

fn main() {
    scan! { n: usize, m: usize, pairs: [(usize1, usize1, i64); m] }
    // What seating each guest would add to the talk that crosses the gap.
    let mut added = vec![0; n];
    let mut talks = vec![Vec::new(); n];
    for (a, b, talk) in pairs {
        for (guest, other) in [(a, b), (b, a)] {
            added[guest] += talk;
            talks[guest].push((other, talk));
        }
    }
    let mut waiting: Vec<usize> = (0..n).collect();
    while let Some(at) = (0..waiting.len()).min_by_key(|&at| added[waiting[at]]) {
        let guest = waiting.remove(at);
        println!("{}", guest + 1);
        for &(other, talk) in &talks[guest] {
            added[other] -= 2 * talk;
        }
    }
}
