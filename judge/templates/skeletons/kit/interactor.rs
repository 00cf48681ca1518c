//! Talks to the solution, and decides whether it is right.

use solutions::jury::{self, Fault};

fn main() {
    jury::interactor(|input, solution| {
        Err(Fault::Jury("this interactor is still the skeleton".into()))?; // Delete when written.
        let number: i64 = input.read()?;
        jury::send(number);
        let reply: i64 = solution.read()?;
        solution.require(reply == number, format!("expected {number}, found {reply}"))?;
        Ok(reply)
    })
}
