//! `input.spec`, in every command that reads it. The programs are shell scripts, which need no build.

mod extremes;
mod plan;
mod stress;
mod sub_tests;
mod validating;

use crate::fixture::{Contest, Outcome};

const LIST: &str = "n=1..1000\na=ints(n, 1..1e9)\n";
/// Prints how many different numbers the list has.
const COUNT_DISTINCT: &str = "read n; tr ' ' '\\n' | sort -u | wc -l | tr -d ' '";
/// As that, but it takes them all to differ.
const COUNT_ALL: &str = "read n; echo $n";

/// A workspace whose problem `a` has this spec.
fn with_spec(spec: &str) -> Contest {
    let contest = Contest::workspace();
    contest.write("problems/a/input.spec", spec);
    contest
}

fn shell(contest: &Contest, name: &str, body: &str) {
    contest.write(name, format!("#!/bin/sh\n{body}\n"));
}

fn reference(contest: &Contest, body: &str) {
    shell(contest, "problems/a/submissions/accepted/brute.sh", body);
}

fn run(contest: &Contest, words: &str) -> Outcome {
    contest.run(&Vec::from_iter(words.split_whitespace()))
}

/// Tests the script `solution`, with all the time that a loaded machine needs.
fn stress(contest: &Contest, solution: &str, flags: &str) -> Outcome {
    shell(contest, "solution.sh", solution);
    run(contest, &format!("stress a --solution solution.sh --shrink-time 600s {flags}"))
}
