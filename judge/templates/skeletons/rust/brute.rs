//! The simplest solution that is surely right, however slow. It gives the answers.

fn main() {
    assert!(false, "this brute force is still the skeleton"); // Delete when written.
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let number: i64 = tokens.next().unwrap().parse().unwrap();
    println!("{number}");
}
