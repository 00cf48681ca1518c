//! Generating and shrinking by a spec, and what `stress` warns of.

use super::{COUNT_ALL, COUNT_DISTINCT, LIST, reference, run, shell, stress, with_spec};
use crate::fixture::Contest;

fn counting() -> Contest {
    let contest = with_spec(LIST);
    reference(&contest, COUNT_DISTINCT);
    contest
}

#[test]
fn a_spec_alone_finds_a_bug_and_shrinks_it_to_two_equal_numbers() {
    let contest = counting();
    stress(&contest, COUNT_ALL, "--iterations 200").exits(1).says("by the spec").says("WA stress-");
    let files = contest.files("testdata/a");
    assert_eq!(contest.read(format!("testdata/a/{}", files[0])), "2\n1 1\n");
}

#[test]
fn gen_saves_the_same_valid_cases_from_a_spec_each_time() {
    let contest = counting();
    run(&contest, "gen a --seed 1000 --count 3").exits(0).says("Added 3 cases");
    run(&contest, "gen a --seed 1000 --count 3").exits(0).says("3 duplicate inputs");
    run(&contest, "spec a").exits(0).says("accepts 3 cases");
}

#[test]
fn a_generator_beats_the_spec_which_still_validates_and_shrinks() {
    let contest = counting();
    shell(&contest, "problems/a/generator.sh", "echo 4; echo $1 70 80 70");
    stress(&contest, COUNT_ALL, "").exits(1).says("WA at seed 1").says("by the spec");
    assert_eq!(contest.read("testdata/a/stress-1.in"), "2\n1 1\n");
    stress(&contest, COUNT_ALL, "--seed 0").exits(2).says("line 2: a[1] is 0");
}

#[test]
fn a_validator_beats_the_spec_while_shrinking_too() {
    let contest = counting();
    shell(
        &contest,
        "problems/a/validator.sh",
        "read n; read all; set -- $all; [ $n = $# -a $n -ge 3 ]",
    );
    contest.case("testdata/a/big", "5\n9 8 7 8 6\n", "4\n");
    stress(&contest, COUNT_ALL, "--from big").exits(1);
    // The spec allows a shorter list, and no 0.
    assert_eq!(contest.read("testdata/a/big-shrunk.in"), "3\n0 0 0\n");
}

#[test]
fn a_fault_in_the_spec_is_named_with_its_line() {
    let contest = with_spec("n=1..9\na=ints(m, 1..9)\n");
    for command in ["gen a", "spec a", "stress a --command cat"] {
        run(&contest, command).exits(2).says("problems/a/input.spec:2").says("`m`");
    }
}

#[test]
fn a_saved_case_is_shrunk_even_with_crlf_and_is_left_as_it_was() {
    let contest = counting();
    let input = "\u{feff}5\r\n9 8 7 8 6\r\n";
    contest.case("testdata/a/edge/big", input, "4\n");
    stress(&contest, COUNT_ALL, "--from testdata/a/edge/big.in").exits(1).says("by the spec");
    assert_eq!(contest.pair("testdata/a/edge-big-shrunk"), ["2\n1 1\n", "1\n"]);
    assert_eq!(contest.read("testdata/a/edge/big.in"), input);
    stress(&contest, &format!("{COUNT_DISTINCT} "), "--from edge/big")
        .exits(0)
        .says("nothing to shrink");
    stress(&contest, COUNT_ALL, "--from big").exits(2).says("matches 2 cases");
}

#[test]
fn a_saved_case_is_shrunk_by_a_validator_with_no_spec() {
    let contest = Contest::workspace();
    contest.write("problems/a/problem.toml", "").case("testdata/a/1", "900\n", "900\n");
    let bug = "read n; [ $n -ge 30 ] && n=wrong; echo $n";
    stress(&contest, bug, "--from 1").exits(2).says("`judge spec a`");
    shell(&contest, "problems/a/validator.sh", "read n; [ $n -ge 0 ]");
    stress(&contest, bug, "--from 1").exits(2).says("`judge new a --with brute`");
    reference(&contest, "cat");
    stress(&contest, bug, "--from 1").exits(1).says("as text");
    assert_eq!(contest.pair("testdata/a/1-shrunk"), ["30\n"; 2]);
}

#[test]
fn what_is_missing_comes_with_the_command_that_makes_it() {
    let contest = Contest::workspace();
    contest.write("problems/a/problem.toml", "");
    stress(&contest, "cat", "").exits(2).says("`judge spec a`");
    stress(&contest, "cat", "--extremes").exits(2).says("`judge spec a`");
    contest.write("problems/a/input.spec", LIST);
    stress(&contest, "cat", "--iterations 1").exits(0).says("`judge new a --with brute`");
}

#[test]
fn a_generator_with_few_inputs_gets_one_warning() {
    let contest = counting();
    shell(&contest, "problems/a/generator.sh", "echo 1; echo $(($1 % 3 + 1))");
    let found = stress(&contest, COUNT_ALL, "--iterations 40");
    found.exits(0).says("24 seeds gave only 3 different inputs");
    assert_eq!(found.stderr.matches("warning").count(), 1, "{}", found.stderr);
}

#[test]
fn a_tle_that_passed_on_its_second_run_is_told() {
    let contest = with_spec("n=1..1e9\n");
    let slow_once = "mkdir \"$TMPDIR/../once\" 2>&- && sleep 20; cat";
    stress(&contest, slow_once, "-j 1 --iterations 2 --time-limit 500ms")
        .exits(0)
        .says("seed 1: its first run was a TLE")
        .says("had a warning");
}

#[test]
fn a_checker_that_accepts_garbage_is_told_once() {
    let contest = with_spec("n=1..1e9\n");
    shell(&contest, "problems/a/checker.sh", "exit 0");
    reference(&contest, "echo right");
    let found = stress(&contest, "echo wrong", "--iterations 4");
    found.exits(0).says("4 had a warning");
    assert_eq!(found.stderr.matches("accepts garbage").count(), 1, "{}", found.stderr);
}
