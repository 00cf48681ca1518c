//! `gen --plan`, and the bounds of groups.

use std::fs;

use super::{COUNT_ALL, LIST, reference, run, shell, with_spec};
use crate::fixture::Contest;

const PLAN: &str = r#"
[[groups]]
name = "small"
points = 30
bounds = ["n <= 5"]

[[groups]]
name = "large"
points = 70

[[tests]]
name = "small"
count = 3
bounds = ["a <= 99"]

[[tests]]
name = "large/pairs"
generator = "pairs.sh"
args = ["7"]
"#;

fn planned() -> Contest {
    let contest = with_spec(LIST);
    contest.write("problems/a/problem.toml", PLAN);
    shell(&contest, "problems/a/pairs.sh", "echo >> \"$TMPDIR/../runs\"; echo 2; echo $2 $2");
    reference(&contest, COUNT_ALL);
    contest
}

fn edit(contest: &Contest, from: &str, to: &str) {
    contest.write(
        "problems/a/problem.toml",
        contest.read("problems/a/problem.toml").replace(from, to),
    );
}

#[test]
fn the_plan_fills_its_groups_and_makes_nothing_twice_even_without_the_cache() {
    let contest = planned();
    contest.case("testdata/a/sample", "1\n1\n", "1\n");
    run(&contest, "gen a --plan")
        .exits(0)
        .says("Added 4 cases: small/1, small/2, small/3, large/pairs/1");
    assert!(contest.read("testdata/a/small/1.in").starts_with("5\n"));
    assert_eq!(contest.pair("testdata/a/large/pairs/1"), ["2\n7 7\n", "2\n"]);
    run(&contest, "verify a").exits(0).says("5 of 5 are valid");

    let runs = contest.read("../runs");
    _ = fs::remove_dir_all(contest.path("target"));
    run(&contest, "gen a --plan").exits(0).says("4 cases up to date");
    assert_eq!(contest.read("../runs"), runs);
}

#[test]
fn what_is_missing_or_out_of_date_is_made_again_and_what_is_dropped_is_removed() {
    let contest = planned();
    run(&contest, "gen a --plan").exits(0);
    let first = contest.pair("testdata/a/small/1");
    for file in ["small/1.in", "small/2.out"] {
        fs::remove_file(contest.path("testdata/a").join(file)).unwrap();
    }
    edit(&contest, "\"7\"", "\"8\"");
    edit(&contest, "count = 3", "count = 2");
    run(&contest, "gen a --plan")
        .exits(0)
        .says("Added 1 case: small/1")
        .says("Updated 2 cases: small/2, large/pairs/1")
        .says("Removed 1 case: small/3");
    assert_eq!(contest.pair("testdata/a/small/1"), first);
    assert_eq!(contest.read("testdata/a/large/pairs/1.in"), "2\n8 8\n");

    reference(&contest, "echo new");
    run(&contest, "gen a --plan").exits(0).says("Updated 3 cases");
    assert_eq!(contest.pair("testdata/a/small/1"), [&first[0], "new\n"]);
}

#[test]
fn a_case_that_was_edited_or_is_someone_elses_is_never_touched() {
    let contest = planned();
    contest.case("testdata/a/small/1", "mine", "mine");
    run(&contest, "gen a --plan")
        .exits(0)
        .says("not made by the plan, so left as they are: small/1");
    contest.write("testdata/a/small/2.in", "edited").write("testdata/a/small/3.out", "edited");
    let all = || ["1", "2", "3"].map(|name| contest.pair(&format!("testdata/a/small/{name}")));
    let before = all();
    edit(&contest, "99", "9");
    run(&contest, "gen a --plan").exits(0).says("edited since").says("small/2, small/3");
    edit(&contest, "count = 3", "count = 1");
    run(&contest, "gen a --plan").exits(0).never_says("Removed");
    assert_eq!(all(), before);
}

#[test]
fn an_old_answer_does_not_outlive_its_input() {
    let contest = planned();
    run(&contest, "gen a --plan").exits(0);
    fs::remove_dir_all(contest.path("problems/a/submissions")).unwrap();
    edit(&contest, "\"7\"", "\"8\"");
    run(&contest, "gen a --plan").exits(0).says("UNCHECKED").says("3 cases up to date");
    assert_eq!(contest.files("testdata/a/large"), ["pairs/1.in"]);
    assert_eq!(contest.files("testdata/a/small").len(), 6);
}

#[test]
fn a_faulty_plan_is_named_and_changes_nothing() {
    for (from, to, message) in [
        ("a <= 99", "m <= 99", "tests `small`: in the bound `m <= 99`"),
        ("n <= 5", "n <= 0", "group `small`"),
        ("\"7\"", "\"0\"", "case large/pairs/1: the input is not valid: line 2"),
        ("args =", "bounds = ['a <= 6']\nargs =", "under the bounds of tests `large/pairs`"),
        ("large/pairs", "../up", "cannot name a case"),
        ("large/pairs", "small", "the name is taken"),
        ("generator = \"pairs.sh\"", "", "a spec takes no `args`"),
        ("pairs.sh", "lost.sh", "cannot read the generator"),
    ] {
        let contest = planned();
        edit(&contest, from, to);
        run(&contest, "gen a --plan").exits(2).says(message);
        assert!(contest.files("testdata").is_empty(), "{message}");
    }
}

#[test]
fn a_groups_bounds_hold_for_add_and_verify() {
    let contest = planned();
    contest.write("one", "1\n1\n").write("six", "6\n1 1 1 1 1 1\n");
    run(&contest, "add a --input one --name small/one").exits(0);
    run(&contest, "add a --input six --name small/six").exits(2).says("bounds of group `small`");
    run(&contest, "add a --input six --name large/six").exits(0);
    run(&contest, "verify a").exits(0).says("n = 5");
    contest.case("testdata/a/small/six", "6\n1 1 1 1 1 2\n", "6\n");
    run(&contest, "verify a").exits(1).says("case small/six is invalid");
}
