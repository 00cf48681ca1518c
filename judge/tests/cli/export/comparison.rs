//! A package compares as its problem does.

use fastrand::Rng;

use super::{export, export_to_domjudge, problem, same_verdicts};
use crate::fixture::Contest;

const TOKENS: [&str; 24] = [
    "yes", "YES", "Yes", "@", "`", "é", "É", "0", "-0", "+0", "00", "1", "1.0", "1.", "1e0",
    "1.001", "1.0011", ".999", "1000", "1001", "1000.9", "1e999", "nan", "0x1",
];
const GAPS: [&str; 9] = [" ", " ", "\n", "\n", "  ", " \n", "\r\n", "\n\n", "\t\x0b"];

/// An answer, and an output that is nearly the same.
fn near_pair(rng: &mut Rng) -> [String; 2] {
    let gap = |rng: &mut Rng| GAPS[rng.usize(..GAPS.len())];
    let mut places = vec![rng.usize(..TOKENS.len()); 1];
    places.extend((0..rng.u8(..3)).map(|_| rng.usize(..TOKENS.len())));
    let mut answer = vec![""];
    places.iter().for_each(|at| answer.extend([TOKENS[*at], gap(rng)]));
    let (mut output, at) = (answer.clone(), rng.usize(..answer.len()));
    output[at] = match rng.u8(..8) {
        0 => "",
        _ if at % 2 == 0 => gap(rng),
        _ => TOKENS[(places[at / 2] + TOKENS.len() - 2 + rng.usize(..5)) % TOKENS.len()],
    };
    [answer.concat(), output.concat()]
}

/// Its inputs are the outputs of `cat`.
fn echo_problem(settings: &str, seed: u64) -> Contest {
    let (contest, mut rng) = (Contest::new(), Rng::with_seed(seed));
    contest.write("judge.toml", "").write("problems/p/problem.toml", settings);
    for case in 100..300 {
        let [answer, output] = near_pair(&mut rng);
        contest.case(&format!("testdata/p/{case}"), output, answer);
    }
    contest
}

fn agrees(settings: &str, seed: u64) -> Contest {
    let contest = echo_problem(settings, seed);
    export(&contest).exits(0);
    let verdicts = same_verdicts(&contest, "out", "exec cat");
    assert!(["AC", "WA"].iter().all(|it| verdicts.matches(it).count() >= 10), "{verdicts}");
    contest
}

#[test]
fn lines_are_compared_by_a_validator_of_ours() {
    assert!(agrees("", 1).path("out/output_validator/compare.c").is_file());
    agrees("ignore-case = true", 2);
}

#[test]
fn a_tolerance_still_leaves_two_integers_exact() {
    agrees("float-tolerance = 1e-3", 3);
    agrees("compare = 'tokens'\nfloat-tolerance = 1e-3", 4);
    agrees("compare = 'exact'\nfloat-tolerance = 1e-3\nignore-case = true", 5);
}

#[test]
fn tokens_and_exact_are_flags_of_the_default_validator() {
    for (settings, flags) in [
        ("compare = 'tokens'", "[\"case_sensitive\"]"),
        ("compare = 'exact'\nignore-case = true", "[\"space_change_sensitive\"]"),
    ] {
        let contest = agrees(settings, 6);
        assert!(!contest.path("out/output_validator").exists());
        let group = contest.read("out/data/secret/test_group.yaml");
        assert_eq!(group, format!("output_validator_args: {flags}\n"));
    }
}

#[test]
fn domjudge_compares_lines_too() {
    let contest = problem("");
    export_to_domjudge(&contest).exits(0);
    assert_eq!(same_verdicts(&contest, "out.zip", "echo '3 '"), "WA AC");
    assert_eq!(same_verdicts(&contest, "out.zip", "echo ' 3'"), "WA WA");
    assert_eq!(same_verdicts(&contest, "out.zip", "printf '\\357\\273\\2773'"), "WA AC");
}

#[test]
fn ignoring_case_in_an_answer_that_is_not_utf8_is_refused() {
    let contest = problem("ignore-case = true");
    contest.case("testdata/p/gbk", "1 1\n", b"\xb0a\n");
    export(&contest).exits(2).says("`ignore-case`").says("gbk.out");
}
