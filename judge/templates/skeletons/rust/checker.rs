//! Decides whether an output is right. Called as `checker input output answer`.

const WRONG: i32 = 1;
const JURY_ERROR: i32 = 3;

fn quit(status: i32, why: &str) {
    eprintln!("{why}");
    std::process::exit(status);
}

fn tokens(argument: usize) -> Vec<String> {
    let bytes = std::fs::read(std::env::args_os().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    quit(JURY_ERROR, "this checker is still the skeleton"); // Delete when written.
    let (_input, output, answer) = (tokens(1), tokens(2), tokens(3));
    if output != answer {
        quit(WRONG, "the output is not the answer");
    }
}
