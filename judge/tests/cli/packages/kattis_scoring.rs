//! The scores of a Kattis package, by the legacy grader's rules and by those of 2025-09.

use super::SUM;
use crate::fixture::Contest;

const ONLY_SMALL: &str = "read a b; echo $(((a + b) % 10))";

/// The group `easy` has two small cases; `hard` has a small one and a large one.
fn grouped(yaml: &str) -> Contest {
    let contest = Contest::new();
    contest.with_kattis(yaml).remove("sum/data/secret");
    contest.kattis_case("secret/easy/1", "1 1\n", "2\n").kattis_case(
        "secret/easy/2",
        "2 2\n",
        "4\n",
    );
    contest.kattis_case("secret/hard/1", "3 3\n", "6\n").kattis_case(
        "secret/hard/2",
        "9 9\n",
        "18\n",
    );
    contest
}

#[test]
fn legacy_groups_follow_their_grader_flags() {
    let contest = grouped("type: scoring");
    contest
        .write("sum/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample")
        .write("sum/data/secret/testdata.yaml", "grader_flags: no_errors accept_if_any_accepted")
        .write("sum/data/secret/easy/testdata.yaml", "accept_score: 30\ngrader_flags: min")
        .write("sum/data/secret/hard/testdata.yaml", "accept_score: 70\ngrader_flags: min");
    contest.attempt(SUM).scores(100.0);
    contest.attempt(ONLY_SMALL).scores(30.0);
    contest
        .write("sum/submissions/partially_accepted/a.sh", ONLY_SMALL)
        .run(&["verify", "sum"])
        .exits(0);
    contest.write("sum/submissions/partially_accepted/a.sh", SUM).run(&["verify", "sum"]).exits(1);
}

#[test]
fn a_legacy_validator_may_give_the_scores() {
    let contest = grouped("type: scoring\nvalidation: custom score");
    contest.write("sum/output_validators/a.sh", "cat > \"$3score.txt\"; exit 42");
    contest.attempt(SUM).scores(33.0);
    contest.write("sum/output_validators/a.sh", "echo 0 > \"$3score.txt\"; exit 43");
    contest.attempt(SUM).exits(1).scores(0.0);
}

#[test]
fn current_groups_are_all_or_nothing_unless_they_sum_and_may_require_another() {
    let contest = grouped("problem_format_version: 2025-09\ntype: scoring");
    contest.write("sum/data/secret/easy/test_group.yaml", "max_score: 30");
    let hard = "sum/data/secret/hard/test_group.yaml";
    contest.write(hard, "max_score: 70").attempt(ONLY_SMALL).scores(30.0);
    contest.write(hard, "max_score: 70\nscore_aggregation: sum").attempt(ONLY_SMALL).scores(65.0);
    contest.attempt("echo 6").scores(35.0);
    contest.edit(hard, "sum", "sum\nrequire_pass: secret/easy").attempt("echo 6").scores(0.0);
    contest.edit(hard, "easy", "eazy").attempt(SUM).exits(2).says("did you mean `secret/easy`");
}

#[test]
fn the_draft_keeps_its_scores_in_a_map() {
    let contest = grouped("problem_format_version: 2023-07-draft\ntype: scoring");
    contest
        .write("sum/data/secret/easy/testdata.yaml", "scoring: {score: 40, aggregation: min}")
        .write("sum/data/secret/hard/testdata.yaml", "scoring: {score: 60, aggregation: min}");
    contest.attempt(ONLY_SMALL).scores(40.0);
}

/// The grader gives `hard` its flag for each case that passes, and squares the sum at the root.
fn graded() -> Contest {
    let contest = grouped("type: scoring");
    let grader = r#"awk -v each=$1 '$1 == "AC" { sum += $2 } END { print "AC", sum * (each ? each : sum) }'"#;
    contest
        .write("sum/graders/a.sh", grader)
        .write("sum/data/testdata.yaml", "on_reject: continue\ngrading: custom")
        .write("sum/data/secret/testdata.yaml", "grading: default")
        .write("sum/data/secret/hard/testdata.yaml", "grading: custom\ngrader_flags: 3");
    contest
}

#[test]
fn a_custom_grader_scores_its_groups_from_the_leaves_up() {
    let contest = graded();
    contest.attempt(SUM).exits(0).scores(81.0);
    contest.attempt(ONLY_SMALL).exits(1).scores(36.0);
}

#[test]
fn shards_with_a_custom_grader_merge_without_the_package() {
    let contest = graded();
    for (part, file) in [("1/2", "1.json"), ("2/2", "2.json")] {
        contest.write(file, &contest.judge(&["run", "sum", "--shard", part]).exits(0).stdout);
    }
    contest.remove("sum").judge(&["merge", "1.json", "2.json"]).exits(0).scores(81.0);
}

#[test]
fn a_custom_grader_that_rejects_or_fails_lets_nothing_pass() {
    let contest = graded();
    contest.write("sum/graders/a.sh", "echo WA 5").attempt(SUM).exits(1);
    contest.run(&["verify", "sum"]).exits(1).says("scores 5, rejected");
    contest.write("sum/graders/a.sh", "echo JE").attempt(SUM).exits(2).says("printed `JE`");
    contest.remove("sum/graders").attempt(SUM).exits(2).says("asks for a custom grader");
}

#[test]
fn a_legacy_submission_is_held_to_the_verdict_of_the_root() {
    let contest = grouped("type: scoring");
    contest.write("sum/data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept");
    contest.write("sum/submissions/accepted/half.sh", ONLY_SMALL);
    contest.run(&["verify", "sum"]).exits(0).says("half.sh gets WA");
    contest.write("sum/data/testdata.yaml", "on_reject: continue").run(&["verify", "sum"]).exits(1);
    contest.remove("sum/submissions/accepted/half.sh");
    contest.write("sum/submissions/partially_accepted/half.sh", ONLY_SMALL);
    contest.run(&["verify", "sum"]).exits(1).says("should be accepted as a whole");
}

#[test]
fn a_checker_may_take_anything_where_nothing_can_be_won() {
    let contest = grouped("type: scoring\nvalidation: custom");
    let checker = "grep -qx 3 \"$2\" || cmp -s - \"$2\" || exit 43; exit 42";
    contest.write("sum/output_validators/a.sh", checker).run(&["verify", "sum"]).exits(1);
    contest.write("sum/data/sample/testdata.yaml", "accept_score: 0");
    contest.run(&["verify", "sum"]).exits(0).says("accepts garbage on sample/1");
}
