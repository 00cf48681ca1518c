//! Replies to the guesses. The verdict needs no checker.

use std::cmp::Ordering;

use solutions::jury::{self, send};

const MAX_GUESSES: u32 = 30;

fn main() {
    jury::interactor(|input, solution| {
        let n: u32 = input.read_in("n", 1..=1_000_000_000)?;
        let secret = input.read_in("the secret", 1..=n)?;
        send(n);
        for guesses in 1..=MAX_GUESSES {
            match secret.cmp(&solution.read_in("a guess", 1..=n)?) {
                Ordering::Greater => send("higher"),
                Ordering::Less => send("lower"),
                Ordering::Equal => {
                    send("correct");
                    return Ok(format!("found at guess {guesses}"));
                }
            }
        }
        Err(solution.wrong(format!("{MAX_GUESSES} guesses did not find {secret}")))
    })
}
