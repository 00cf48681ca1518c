//! Talks to the solution on stdin and stdout. Its first argument is the input file.

const WRONG: i32 = 1;
const JURY_ERROR: i32 = 3;

fn quit(status: i32, why: &str) {
    eprintln!("{why}");
    std::process::exit(status);
}

fn main() {
    quit(JURY_ERROR, "this interactor is still the skeleton"); // Delete when written.
    let input = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let number: i64 = input.trim().parse().unwrap();
    println!("{number}");
    let reply = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    if reply.trim().parse() != Ok(number) {
        quit(WRONG, &format!("expected {number}"));
    }
}
