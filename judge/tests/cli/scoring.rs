//! Groups and partial scores.

use serde_json::{Value, json};

use crate::fixture::{Contest, Outcome};

/// Problem `p`. Each input is the shell code that the checker runs, so a case sets its own score.
fn problem(settings: &str, cases: &[(&str, &str)]) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/problem.toml", settings);
    contest.script("problems/p/checker/run", ". \"$1\"");
    for (name, code) in cases {
        contest.case(&format!("testdata/p/{name}"), code, "");
    }
    contest
}

fn judge(contest: &Contest) -> Outcome {
    contest.judge(&["p", "--command", "true"])
}

/// The total, then each group's points.
fn points(outcome: &Outcome) -> Value {
    let score = &outcome.json()["solutions"][0]["score"];
    let groups = score["groups"].as_array().unwrap();
    [score].into_iter().chain(groups).map(|score| score["points"].clone()).collect()
}

const PASS: &str = "exit 0";
const FAIL: &str = "exit 1";
const ONE_GROUP: &str = "[[groups]]\nname = 'all'\npoints = 10\ncases = ['*']\n";
const CHAIN: &str = "
[[groups]]
name = 'a'
points = 20
[[groups]]
name = 'b'
points = 30
requires = ['a']
[[groups]]
name = 'c'
points = 50
requires = ['b']
";

#[test]
fn a_full_score_passes() {
    let contest = problem(CHAIN, &[("a/1", PASS), ("b/1", PASS), ("c/1", PASS)]);
    assert_eq!(points(judge(&contest).exits(0)), json!([100.0, 20.0, 30.0, 50.0]));
}

#[test]
fn one_failed_case_costs_its_whole_group() {
    let contest = problem(CHAIN, &[("a/1", PASS), ("b/1", PASS), ("c/1", PASS), ("c/2", FAIL)]);
    assert_eq!(points(judge(&contest).exits(1)), json!([50.0, 20.0, 30.0, 0.0]));
    contest.run(&["p", "--command", "true"]).says("score  50 of 100").says("0 of 50  1/2 passed");
}

#[test]
fn a_failed_group_blocks_all_that_depend_on_it_however_indirectly() {
    let contest = problem(CHAIN, &[("a/1", FAIL), ("b/1", PASS), ("c/1", PASS)]);
    assert_eq!(points(judge(&contest).gives("WA AC AC")), json!([0.0, 0.0, 0.0, 0.0]));
    contest.run(&["p", "--command", "true"]).says("1/1 passed, but it requires a");
}

#[test]
fn cases_that_were_not_run_leave_the_score_unknown() {
    let contest = problem(CHAIN, &[("a/1", PASS), ("b/1", PASS), ("c/1", PASS)]);
    let outcome = contest.judge(&["p", "--command", "true", "--case", "a/1", "--case", "c/1"]);
    assert_eq!(points(outcome.exits(0)), json!([null, 20.0, null, null]));
}

#[test]
fn thirds_add_up_to_the_full_score() {
    let settings = format!("{ONE_GROUP}aggregation = 'sum'");
    let third = "echo 'points 3.333333' >&2; exit 7";
    let contest = problem(&settings, &[("1", third), ("2", third), ("3", third)]);
    assert_eq!(points(judge(&contest).exits(0)), json!([10.0, 10.0]));
}

#[test]
fn testlib_points_and_percentages_are_partial_scores_and_no_pass() {
    let cases = [
        ("1", "echo 'points 1.5 close' >&2; exit 7"),
        ("2", "echo 'partially correct (40) half way' >&2; exit 40"),
        ("3", "echo 'partially correct (0) no way' >&2; exit 0"),
        ("4", "echo 'points 2.5' >&2; exit 7"),
    ];
    let outcome = judge(&problem(&format!("{ONE_GROUP}aggregation = 'sum'"), &cases));
    outcome.exits(1).gives("WA WA WA AC").says("gives 1.5 of 2.5 points").says("40% of the score");
    assert_eq!(points(&outcome), json!([5.0, 5.0]));
}

#[test]
fn a_case_in_two_groups_earns_its_share_of_each() {
    let settings = format!("{ONE_GROUP}[[groups]]\nname = 'x'\npoints = 90");
    let half = "echo 'partially correct (50)' >&2; exit 50";
    let contest = problem(&settings, &[("x/1", half), ("y", PASS)]);
    assert_eq!(points(&judge(&contest)), json!([50.0, 5.0, 45.0]));
}

#[test]
fn points_without_groups_never_pass() {
    let contest = problem("", &[("1", "echo 'points 100' >&2; exit 7")]);
    judge(&contest).exits(1).gives("WA").says("[[groups]]");
}

#[test]
fn a_score_quoted_in_a_rejection_counts_for_nothing() {
    for said in ["wrong answer found:\\n", "Got:\\n", ""] {
        let code = format!("printf '{said}partially correct (100)\\n' >&2; exit 1");
        judge(&problem(ONE_GROUP, &[("1", &code)])).gives("WA");
    }
    let code = "printf 'Got:\\npartially correct (1)\\n' >&2; exit 1";
    judge(&problem(&format!("pc-scale = 1\n{ONE_GROUP}"), &[("1", code)])).gives("WA");
}

#[test]
fn kattis_score_files_give_points_or_a_share() {
    let cases = [
        ("1", "echo 4 > \"$3score.txt\"; exit 42"),
        ("2", "echo 0.25 > \"$3score_multiplier.txt\"; exit 42"),
        ("3", "exit 42"),
    ];
    let outcome = judge(&problem(&format!("protocol = 'kattis'\n{ONE_GROUP}"), &cases));
    assert_eq!(points(outcome.exits(1).gives("WA WA AC")), json!([2.5, 2.5]));
    assert_eq!(outcome.json()["results"][0]["score"], json!({"points": 4.0}));
}

#[test]
fn a_score_that_breaks_the_rules_is_a_judge_error() {
    let cases = [
        ("1", "cd \"$3\"; echo 1 > score.txt; echo 1 > score_multiplier.txt; exit 42"),
        ("2", "echo 1 > \"$3score.txt\"; exit 43"),
        ("3", "echo 11 > \"$3score.txt\"; exit 42"),
        ("4", "echo -1 > \"$3score.txt\"; exit 42"),
        ("5", "echo nan > \"$3score.txt\"; exit 42"),
        ("6", "echo 1.5 > \"$3score_multiplier.txt\"; exit 42"),
    ];
    let outcome = judge(&problem(&format!("protocol = 'kattis'\n{ONE_GROUP}"), &cases));
    assert_eq!(points(outcome.exits(2).gives("JE JE JE JE JE JE")), json!([null, null]));
    let cases = [("1", "exit 7"), ("2", "echo 'partially correct (101)' >&2; exit 101")];
    judge(&problem(ONE_GROUP, &cases)).exits(2).gives("JE JE");
}

#[test]
fn an_interactor_may_give_points_before_the_solution_has_ended() {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/problem.toml", ONE_GROUP);
    contest.script("problems/p/interactor/run", "echo 'points 6' >&2; exit 7");
    contest.case("testdata/p/1", "", "");
    assert_eq!(points(contest.judge(&["p", "--command", "cat"]).exits(1)), json!([6.0, 6.0]));
}

#[test]
fn faulty_groups_are_refused_by_name() {
    let faults = [
        ("name = 'b'\npoints = 1", "group `b`: no case matches `b`"),
        ("name = 'a'\npoints = -1", "cannot be worth -1 points"),
        ("name = 'a'\npoints = nan", "cannot be worth NaN points"),
        ("name = 'a'\npoints = 1\ncases = []", "it has no cases"),
        ("name = 'a'\npoints = 1\nrequires = ['a']", "which is no group above it"),
        ("name = 'a'\npoints = 1\n[[groups]]\nname = 'a'\npoints = 1", "empty or taken"),
        ("name = 'a'\npoint = 1", "did you mean `points`?"),
    ];
    for (group, message) in faults {
        let contest = problem(&format!("[[groups]]\n{group}"), &[("a/1", PASS)]);
        judge(&contest).exits(2).says("problem.toml").says(message);
    }
}
