//! A workspace's groups.

use super::{RIGHT, WRONG, file, findings, problem, tool};
use crate::fixture::Contest;

/// `small` holds case 1, and `large` 1 and 2. Case 3 is in neither.
fn grouped() -> Contest {
    let contest = problem();
    let groups = "[[groups]]\nname = 'small'\npoints = 30\ncases = ['1']\n\
                  [[groups]]\nname = 'large'\npoints = 70\ncases = ['1', '2']";
    contest.write("problems/p/problem.toml", groups);
    contest
}

#[test]
fn the_validator_is_told_each_group_of_a_case() {
    let contest = grouped();
    let log = contest.path("told").display().to_string();
    tool(
        &contest,
        "validator",
        &format!("read -r n; echo \"$n:$*\" >> '{log}'; [ \"$2\" != large ]"),
    );
    contest.run(&["verify", "-j1"]).exits(1).says("case 1 is invalid: in group `large`, the");
    let told = "1:--group small --testset tests\n1:--group large --testset tests\n\
                2:--group large --testset tests\n3:\n";
    assert!(contest.read("told").starts_with(told), "{}", contest.read("told"));
}

#[test]
fn add_tells_it_too_while_other_groups_are_still_empty() {
    let contest = Contest::new();
    let groups = "[[groups]]\nname = 'small'\npoints = 1\n[[groups]]\nname = 'large'\npoints = 2";
    contest.write("judge.toml", "").write("problems/p/problem.toml", groups).write("n", "50\n");
    tool(&contest, "validator", "read -r n; [ \"$2\" != small ] || [ $n -lt 10 ]");
    let add = |name| contest.run(&["add", "p", "--name", name, "--input", "n", "--answer", "n"]);
    add("small/1").exits(2).says("in group `small`");
    add("large/1").exits(0);
}

#[test]
fn a_case_in_no_group_and_a_wrong_solution_with_the_full_score_get_warnings() {
    let contest = grouped();
    file(&contest, "wrong_answer/three", "read -r n; [ $n = 3 ] || echo $n");
    file(&contest, "wrong_answer/two", WRONG);
    let expected = [
        "warning: case 3 is in no group, so failing it costs no points",
        "warning: wrong_answer/three is wrong, but gets the full score, 100 of 100",
    ];
    assert_eq!(findings(contest.judge(&["verify"]).exits(0)), expected);
}

#[test]
fn a_submission_can_state_its_score() {
    let contest = grouped();
    let verify = |score: &str, script: &str| {
        file(&contest, "partially_accepted/a", &format!("{script} # @EXPECTED_SCORE@: {score}"));
        contest.run(&["verify"])
    };
    verify("30", WRONG).exits(0).says("2 of 2 submissions as filed");
    verify("20..30.5", WRONG).exits(0);
    verify("70", WRONG).exits(1).says("should get 70 points, but scores 30 of 100");
    verify("100", RIGHT).exits(1).says("should get a part of the score");
    verify("most", WRONG).exits(0).says("`most` is no");
}
