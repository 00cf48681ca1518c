//! Prints one random input for the seed in its argument. Small ones find bugs soonest.

fn main() {
    let mut state: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut between = |low: i64, high: i64| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        low + ((mixed ^ (mixed >> 27)) % (high - low + 1) as u64) as i64
    };
    println!("{}", between(1, 100));
}
