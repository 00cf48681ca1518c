//! `--extremes`, and the same before a submission.

use super::{COUNT_ALL, COUNT_DISTINCT, LIST, reference, run, shell, stress, with_spec};

const SUM_IN_32_BITS: &str = r#"
    fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let values = text.split_whitespace().skip(1).map(|it| it.parse::<i32>().unwrap());
        println!("{}", values.fold(0, |sum, value| sum + value));
    }"#;

#[test]
fn with_no_reference_a_slow_shape_is_found_and_saved_whole() {
    let contest = with_spec(LIST);
    let slow_if_sorted =
        "read n; read a b rest; [ $n = 1000 -a $a = 1 ] && [ $b -gt 1 ] && exec sleep 20; echo";
    stress(&contest, slow_if_sorted, "--extremes --time-limit 500ms")
        .exits(1)
        .says("ran largest-all-max")
        .says("TLE extreme-largest-sorted");
    assert!(contest.read("testdata/a/extreme-largest-sorted.in").starts_with("1000\n1 "));
}

#[test]
fn with_no_reference_an_overflow_is_found_by_the_checked_build() {
    let contest = with_spec(LIST);
    contest.write("sum.rs", SUM_IN_32_BITS);
    run(&contest, "stress a --extremes --solution sum.rs --shrink-time 600s")
        .exits(1)
        .says("only when it is built with overflow checks")
        .says("attempt to add with overflow")
        .says("--debug");
    let input = contest.read("testdata/a/extreme-largest-random.in");
    let values = input.split_whitespace().skip(1).map(|it| it.parse::<u64>().unwrap());
    assert_eq!(values.sum::<u64>(), 1 << 31, "{input}");
}

#[test]
fn a_wrong_answer_on_an_extreme_is_shrunk() {
    let contest = with_spec(LIST);
    reference(&contest, COUNT_DISTINCT);
    stress(&contest, COUNT_ALL, "--extremes").exits(1).says("WA  largest-all-min");
    assert_eq!(contest.pair("testdata/a/extreme-largest-all-min"), ["2\n1 1\n", "1\n"]);
}

#[test]
fn a_slow_reference_is_waited_for_once_and_fails_nothing() {
    let contest = with_spec(LIST);
    contest.write("judge.toml", "tool-time-limit = \"500ms\"\n");
    reference(
        &contest,
        "read n; [ $n = 1 ] && echo 1 && exit; echo >> \"$TMPDIR/../waits\"; exec sleep 20",
    );
    stress(&contest, COUNT_ALL, "--extremes")
        .exits(0)
        .says("AC  smallest-all-min")
        .says("too slow");
    assert_eq!(contest.read("../waits"), "\n");

    run(&contest, "gen a --extremes").exits(0).says("UNCHECKED").says("too slow");
    assert_eq!(contest.pair("testdata/a/extreme-smallest-all-min"), ["1\n1\n", "1\n"]);
    assert!(!contest.path("testdata/a/extreme-largest-sorted.out").exists());
    shell(&contest, "fast.sh", COUNT_DISTINCT);
    run(&contest, "gen a --extremes --reference fast.sh").exits(0).says("Gave answers");
    assert_eq!(contest.read("testdata/a/extreme-largest-sorted.out"), "1000\n");
}

#[test]
fn an_extreme_that_the_validator_refuses_is_left_out() {
    let contest = with_spec(LIST);
    shell(&contest, "problems/a/validator.sh", "read n; [ $n -gt 1 ]");
    stress(&contest, "read n; [ $n -gt 1 ]", "--extremes").exits(0).says("left out");
    run(&contest, "gen a --extremes").exits(0).says("extreme-smallest-all-min is left out");
    assert!(!contest.path("testdata/a/extreme-smallest-all-min.in").exists());
}
