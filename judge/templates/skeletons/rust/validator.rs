//! Accepts only an input that keeps the statement's format and bounds.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let number: i64 = input.trim().parse().expect("one integer");
    assert!((1..=100).contains(&number), "{number} is not in 1..=100");
    assert_eq!(input, format!("{number}\n"));
}
