//! Accepts only an input that keeps the statement's format and bounds.

fn main() {
    solutions::strict::validate(|input| {
        input.int("number", 1..=100)?;
        input.newline()
    });
}
