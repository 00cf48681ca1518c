//! Submissions against their folders, and the time limits that they allow.

use serde_json::json;

use super::{RIGHT, SLOW, WRONG, conclusion, file, findings, problem, tool};
use crate::fixture::Contest;

const CRASH: &str = "exit 3";

#[test]
fn a_problem_passes_when_each_submission_gets_the_verdict_of_its_folder() {
    let contest = problem();
    file(&contest, "wrong_answer/a", WRONG);
    file(&contest, "run_time_error/a", CRASH);
    file(&contest, "rejected/a", WRONG);
    file(&contest, "brute_force/a", CRASH);
    let outcome = contest.judge(&["verify", "--all"]);
    outcome.exits(0).gives("AC AC AC RE RE RE AC WA WA RE RE RE AC WA WA");
    assert_eq!(findings(&outcome), [""; 0]);
    assert_eq!(findings(contest.judge(&["verify"]).exits(0)), [""; 0]);
}

#[test]
fn each_submission_that_does_not_is_named() {
    let contest = problem();
    file(&contest, "accepted/wrong", WRONG);
    file(&contest, "run_time_error/wrong", WRONG);
    file(&contest, "time_limit_exceeded/right", RIGHT);
    file(&contest, "wrong_answer/crash", "read -r n; echo 0; [ $n != 3 ]");
    file(&contest, "wrong_answer/right", RIGHT);
    let mut found = findings(contest.judge(&["verify", "--all"]).exits(1));
    found.retain(|finding| finding.starts_with("failure"));
    let expected = [
        "accepted/wrong gets WA on 2 and 3, but may get only AC",
        "run_time_error/wrong should get MLE or RE, but gets only AC or WA",
        "time_limit_exceeded/right should get TLE, but passes every case",
        "wrong_answer/crash gets RE on 3, but may get only AC, WA or OLE",
        "wrong_answer/right should get WA or OLE, but passes every case",
    ];
    assert_eq!(found, expected.map(|text| format!("failure: {text}")));
}

#[test]
fn a_submission_that_does_not_build_meets_no_folder() {
    let contest = problem();
    contest.write("problems/p/submissions/rejected/a.c", "int main(");
    contest.run(&["verify"]).exits(1).says("rejected/a.c does not build");
}

#[test]
fn the_problems_own_solution_must_pass() {
    let contest = Contest::workspace();
    contest.solution("p", "fn main() { println!(\"1\") }").case("testdata/p/1", "", "2\n");
    contest.run(&["verify"]).exits(1).says("solutions/src/bin/p.rs gets WA on 1");
}

#[test]
fn a_submission_in_no_known_folder_is_run_and_left_undecided() {
    let contest = problem();
    file(&contest, "wrong-answer/a", WRONG);
    let outcome = contest.judge(&["verify"]);
    outcome.exits(0).says("nothing says which verdict wrong-answer/a should get");
    assert_eq!(conclusion(&outcome)["standings"]["wrong-answer/a"], "undecided");
}

#[test]
fn the_time_range_lies_between_the_slowest_accepted_and_the_quickest_too_slow() {
    let contest = problem();
    file(&contest, "time_limit_exceeded/a", SLOW);
    let outcome = contest.judge(&["verify", "--time-limit", "200ms"]);
    let range = &conclusion(outcome.exits(0))["time_range"];
    assert_eq!(range["lower"]["solution"], "accepted/right");
    let upper =
        json!({"solution": "time_limit_exceeded/a", "case": "2", "time_ms": 400, "stopped": true});
    assert_eq!(range["upper"], upper);
    // Once one case has been stopped, no other can be slower.
    assert_eq!(outcome.json()["audits"][0]["overtime"].as_array().unwrap().len(), 1);

    file(&contest, "accepted/slow", SLOW);
    let outcome = contest.run(&["verify", "--time-limit", "200ms", "--case", "2"]);
    outcome.exits(1).says("no limit separates accepted from too slow");
}

#[test]
fn a_submission_that_is_only_a_little_too_slow_is_timed_to_its_end() {
    let contest = Contest::new();
    let source = format!("#include \"{}\"", crate::zoo::zoo("compute"));
    contest.write("judge.toml", "").case("testdata/p/1", "600", "ok\n");
    contest.write("problems/p/submissions/time_limit_exceeded/a.c", source);
    let outcome = contest.judge(&["verify", "--time-limit", "400ms"]);
    let upper = &conclusion(outcome.exits(0).gives("TLE"))["time_range"]["upper"];
    assert!(upper["stopped"] == false && upper["time_ms"].as_u64() >= Some(600), "{upper}");
}

#[test]
fn a_partly_accepted_submission_scores_something_but_not_all() {
    let contest = problem();
    let groups = "[[groups]]\nname = 'small'\npoints = 30\ncases = ['1']\n\
                  [[groups]]\nname = 'large'\npoints = 70\ncases = ['2', '3']";
    contest.write("problems/p/problem.toml", groups);
    file(&contest, "partially_accepted/some", WRONG);
    let table = contest.run(&["verify"]);
    table.exits(0).says("small (30)  30  30").says("large (70)  70   0");
    file(&contest, "partially_accepted/all", RIGHT);
    file(&contest, "partially_accepted/none", CRASH);
    let expected = [
        "failure: partially_accepted/all should get a part of the score, but scores 100 of 100",
        "failure: partially_accepted/none should get a part of the score, but scores 0 of 100",
    ];
    assert_eq!(findings(contest.judge(&["verify"]).exits(1)), expected);
}

#[test]
fn a_run_on_some_cases_can_break_a_rule_but_cannot_miss_a_verdict() {
    let contest = problem();
    file(&contest, "wrong_answer/a", WRONG);
    contest.run(&["verify", "--case", "1"]).exits(0).says("verified on some cases: 0 of 2");
    file(&contest, "accepted/wrong", WRONG);
    contest.run(&["verify", "--case", "2"]).exits(1).says("accepted/wrong gets WA on 2");
}

#[test]
fn submissions_can_be_picked_and_a_pattern_that_picks_none_is_refused() {
    let contest = problem();
    file(&contest, "accepted/wrong", WRONG);
    contest.judge(&["verify", "--submission", "right"]).exits(0).gives("AC AC AC");
    contest.run(&["verify", "--submission", "accepted/rihgt"]).exits(2).says("`accepted/right`");
}

#[test]
fn a_judge_error_never_counts_as_the_rejection_that_was_expected() {
    let contest = problem();
    tool(&contest, "checker", "cmp -s \"$2\" \"$3\" || exit 3");
    file(&contest, "rejected/a", WRONG);
    contest.run(&["verify"]).exits(2).says("rejected/a could not be judged on 2 and 3");
}
