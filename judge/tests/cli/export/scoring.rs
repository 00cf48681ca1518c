//! A package scores as its problem does.

use super::{attempt, export};
use crate::fixture::Contest;

const GROUPS: &str = "
[[groups]]
name = 'small'
points = 20
cases = ['a', 'sample']
[[groups]]
name = 'medium'
points = 30
cases = ['a', 'b', 'c']
aggregation = 'sum'
requires = ['small']
[[groups]]
name = 'large'
points = 50
cases = ['d']
requires = ['medium']
";

/// Each case asks for its name back. `e` is in no group.
fn problem(settings: &str) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/problem.toml", settings);
    for name in ["sample", "a", "b", "c", "d", "e"] {
        contest.case(&format!("testdata/p/{name}"), format!("{name}\n"), format!("{name}\n"));
    }
    contest.write("problems/p/submissions/accepted/right.sh", "cat");
    contest
}

/// Prints `output` on `case`, and is right on the others.
fn erring(case: &str, output: &str) -> String {
    format!("read n; if [ $n = {case} ]; then echo '{output}'; else echo $n; fi")
}

#[track_caller]
fn scores(contest: &Contest, body: &str, points: f64) {
    for problem in ["p", "out"] {
        let outcome = attempt(contest, problem, body);
        let score = &outcome.json()["solutions"][0]["score"]["points"];
        assert_eq!(*score, points, "{body} on {problem}\n{}", outcome.stdout);
    }
}

#[test]
fn groups_keep_their_points_their_cases_and_what_they_require() {
    let contest = problem(&format!("compare = 'tokens'\n{GROUPS}"));
    contest.write("problems/p/submissions/partially_accepted/most.sh", erring("d", "no"));
    export(&contest).exits(0).says("2 of 2 submissions as filed");
    for (case, points) in [("sample", 0.0), ("a", 0.0), ("b", 40.0), ("d", 50.0), ("e", 100.0)] {
        scores(&contest, &erring(case, "no"), points);
    }
    // The format lets a group require only those that are all or nothing, and come before it.
    let large = contest.read("out/data/secret/4-large/test_group.yaml");
    assert!(large.contains("require_pass: [\"secret/3-medium-passed\"]"), "{large}");
    let gate = contest.read("out/data/secret/3-medium-passed/test_group.yaml");
    assert!(gate.starts_with("max_score: 0\nscore_aggregation: pass-fail\n"), "{gate}");
}

#[test]
fn a_testlib_checkers_points_and_shares_are_kept() {
    let contest = problem(&format!("pc-scale = 200\n{GROUPS}"));
    let checker = "cmp -s \"$2\" \"$3\" && exit 0\ngrep '^p' \"$2\" >&2 && exit 7\nexit 1";
    export(contest.write("problems/p/checker.sh", checker)).exits(0);
    scores(&contest, &erring("d", "partially correct (50)"), 62.5);
    scores(&contest, &erring("d", "points 12.5"), 62.5);
    scores(&contest, &erring("b", "points 4"), 44.0);
    scores(&contest, &erring("b", "points 10"), 100.0);
    // All that it is worth in `medium`, but not a pass.
    scores(&contest, &erring("a", "points 15"), 15.0);
    scores(&contest, &erring("e", "points 1"), 100.0);
    attempt(&contest, "out", &erring("d", "points 51")).exits(2);
}

#[test]
fn a_kattis_checkers_score_is_kept() {
    let contest = problem(&format!("protocol = 'kattis'\n{GROUPS}"));
    let checker = "read n file\n[ \"$n\" = \"$(cat \"$2\")\" ] && exit 42\n\
                   case $file in score*) echo $n >\"$3/$file\"; exit 42; esac\nexit 43";
    export(contest.write("problems/p/checker.sh", checker)).exits(0);
    scores(&contest, &erring("d", "0.5 score_multiplier.txt"), 75.0);
    scores(&contest, &erring("a", "15 score.txt"), 15.0);
}

#[test]
fn an_objective_to_maximise_becomes_a_score_with_no_bound() {
    let contest = problem("objective = 'max'\nprotocol = 'ahc'");
    let scorer = "cmp -s \"$1\" \"$2\" && echo \"Score = $(wc -c <\"$2\")\" || echo 'Score = 0'";
    let scorer = format!("{scorer}\necho 'Best known Score = 9999'");
    export(contest.write("problems/p/checker.sh", scorer)).exits(0);
    let outcome = attempt(&contest, "out", &erring("a", "no"));
    assert_eq!(outcome.json()["solutions"][0]["score"]["points"], 15.0);
}
