//! Prints one random input. Small ones find bugs soonest.

use solutions::random::Rng;

fn main() {
    let mut rng = Rng::from_args();
    let number: i64 = rng.range(1..=100);
    println!("{number}");
}
