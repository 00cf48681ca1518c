//! The simplest solution that is surely right, however slow. It gives the answers.

use solutions::scan;

fn main() {
    assert!(false, "this brute force is still the skeleton"); // Delete when written.
    scan! { number: i64 }
    println!("{number}");
}
