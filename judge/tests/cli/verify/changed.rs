//! `verify --changed`.

use super::{conclusion, file_noting, problem, ran};
use crate::fixture::{Contest, Outcome, installed};

const SUBMISSIONS: &str = "problems/p/submissions";

/// A C program that reads the digit `n`, and then does `body`.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n = getchar() - 48; {body} }}"
    )
}

/// Its programs are compiled, since what a script loads is unknown.
fn compiled() -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "").case("testdata/p/1", "1\n", "1\n").case(
        "testdata/p/2",
        "2\n",
        "2\n",
    );
    contest.write(
        "problems/p/validator.c",
        program("return n < 1 || n > 2 || getchar() != 10 || getchar() != EOF;"),
    );
    contest.write(format!("{SUBMISSIONS}/accepted/a.c"), program("putchar(48 + n);"));
    contest
}

/// A letter for each result: `r` if it was reused, and `-` if it ran.
fn reuse(outcome: &Outcome) -> String {
    let results = outcome.json()["results"].take();
    results
        .as_array()
        .unwrap()
        .iter()
        .map(|it| if it["reused"] == true { 'r' } else { '-' })
        .collect()
}

#[test]
fn expected_failures_are_reused_too_until_something_changes() {
    let contest = compiled();
    contest.write(format!("{SUBMISSIONS}/time_limit_exceeded/a.c"), program("sleep(50);"));
    contest.write(format!("{SUBMISSIONS}/wrong_answer/a.c"), program("putchar(49);"));
    contest.write("problems/p/problem.toml", "time-limit = '200ms'");
    let first = contest.judge(&["verify"]);
    let again = contest.judge(&["verify", "--changed"]);
    assert_eq!([reuse(first.exits(0)), reuse(again.exits(0))], ["-----", "rrrrr"]);
    again.gives("AC AC TLE AC WA").says("expected `2`, found `1`");
    assert_eq!(conclusion(&again), conclusion(&first));
    contest.run(&["verify", "--changed"]).says("5 of 6 runs were reused").says("tools were reused");

    contest.write(format!("{SUBMISSIONS}/wrong_answer/a.c"), program("putchar(48 + n);"));
    assert_eq!(reuse(contest.judge(&["verify", "--changed"]).exits(1)), "rrr--");
}

#[test]
fn a_failure_that_breaks_a_rule_always_runs_again() {
    let contest = compiled();
    contest.write("testdata/p/2.out", "3\n").run(&["verify"]).exits(1);
    assert_eq!(reuse(contest.judge(&["verify", "--changed"]).exits(1)), "r-");
}

#[test]
fn inputs_are_validated_again_when_one_changes_or_the_validator_does() {
    let contest = compiled();
    let verify = || contest.run(&["verify", "--changed"]);
    verify().exits(0).never_says("reused");
    contest.case("testdata/p/2", "3\n", "3\n");
    verify().exits(1).says("case 2 is invalid");
    contest.case("testdata/p/2", "2\n", "2\n");
    verify().exits(0);
    contest.write("problems/p/validator.c", program("return n == 1;"));
    verify().exits(1).says("case 1 is invalid");
}

#[test]
fn a_large_case_is_reused_only_while_it_is_untouched() {
    let contest = compiled();
    let large = |digit: &str| digit.repeat(2 << 20);
    contest.write("problems/p/validator.c", "int main() {}").write("testdata/p/2.in", large("2"));
    contest.run(&["verify"]).exits(0);
    assert_eq!(reuse(contest.judge(&["verify", "--changed"]).exits(0)), "rr");
    contest.write("testdata/p/2.in", large("3")).judge(&["verify", "--changed"]).gives("AC WA");
}

#[test]
fn python_is_reused_only_while_it_loads_just_the_standard_library() {
    if !installed("python3") {
        return;
    }
    let contest = compiled();
    let verify =
        || contest.judge(&["verify", "--changed", "--submission", "b.py", "--time-limit=9s"]);
    let source = "import statistics\nprint(statistics.median([int(input())]))";
    contest.write(format!("{SUBMISSIONS}/accepted/b.py"), source);
    assert_eq!([reuse(verify().exits(0)), reuse(verify().exits(0))], ["--", "rr"]);
    contest.write(format!("{SUBMISSIONS}/accepted/statistics.py"), "def median(*_): return 0");
    verify().exits(1);
}

#[test]
fn a_script_always_runs() {
    let contest = problem();
    file_noting(&contest, "accepted/a", "echo $n");
    (0..2).for_each(|_| {
        _ = contest.run(&["verify", "--changed", "-j1"]).exits(0).never_says("reused")
    });
    assert_eq!(ran(&contest), "1 2 3 1 2 3");
}
