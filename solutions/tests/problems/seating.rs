//! `seating`: its scorer, and annealing against the greedy order.

use std::fs;

use crate::program::{cases, scratch, Program};

/// What the scorer prints. `name` keeps the files of one test from those of another.
fn scored(name: &str, input: &str, output: &str) -> String {
    let files = ["in", "out"].map(|end| scratch().join(format!("seating-{name}.{end}")));
    fs::write(&files[0], input).unwrap();
    fs::write(&files[1], output).unwrap();
    let scorer = Program::compile("problems/seating/checker.rs");
    let ended = scorer.run(&[files[0].as_os_str(), files[1].as_os_str()], "");
    String::from_utf8(ended.stdout).unwrap()
}

#[test]
fn the_scorer_adds_up_the_noise_and_gives_an_invalid_order_0() {
    let score = |output| scored("orders", "3 2\n1 2 5\n1 3 7\n", output);
    assert_eq!(score("1 2 3"), "Score = 19\n");
    assert_eq!(score("2 1 3"), "Score = 12\n");
    for invalid in ["", "1 2", "1 2 2", "1 2 4", "0 1 2", "1 2 3 1"] {
        assert!(score(invalid).ends_with("\nScore = 0\n"), "{invalid}");
    }
}

#[test]
fn annealing_makes_less_noise_in_all_than_the_greedy_order() {
    let total = |solution: Program| -> u64 {
        let noise = |input: &str| {
            let said = scored("totals", input, &solution.output(input));
            said.trim()
                .strip_prefix("Score = ")
                .unwrap()
                .parse::<u64>()
                .unwrap()
        };
        cases("seating").iter().map(|case| noise(&case.input)).sum()
    };
    let greedy = total(Program::compile(
        "problems/seating/submissions/accepted/greedy.rs",
    ));
    assert!(total(Program::at(env!("CARGO_BIN_EXE_seating"))) < greedy);
}
