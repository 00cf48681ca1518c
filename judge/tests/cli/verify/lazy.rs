//! What `verify` leaves out, and that it concludes the same without it.

use serde_json::{Value, json};

use super::{conclusion, file, file_noting, problem, ran, tool};
use crate::fixture::{Contest, Outcome};
use crate::shards::essence;

/// A legacy Kattis package `k`, whose case `NAME` in each of `groups` asks for its name back.
fn package(yaml: &str, groups: &[(&str, &[u8])]) -> Contest {
    let contest = Contest::new();
    contest.write("k/problem.yaml", format!("name: K\n{yaml}")).write("k/.timelimit", "5");
    for (group, cases) in groups {
        for case in *cases {
            for kind in ["in", "ans"] {
                contest.write(format!("k/data/secret/{group}/{case}.{kind}"), format!("{case}\n"));
            }
        }
    }
    contest
}

fn submit(contest: &Contest, name: &str, script: &str) {
    let log = contest.path("ran").display().to_string();
    let script = format!("read -r n; echo $n >> '{log}'; {script}");
    contest.script(&format!("k/submissions/{name}"), &script);
}

#[test]
fn a_submission_stops_once_its_standing_is_decided() {
    for (name, status) in [("rejected/a", 0), ("accepted/a", 1)] {
        let contest = problem();
        file_noting(&contest, name, "echo 1");
        let outcome = contest.judge(&["verify", "-j1"]);
        assert_eq!(ran(&contest), "1 2");
        assert_eq!(conclusion(outcome.exits(status))["unchecked"], Value::Null);
        contest.judge(&["verify", "-j1", "--all"]).exits(status);
        assert_eq!(ran(&contest), "1 2 3");
    }
}

#[test]
fn a_wrong_submission_goes_on_since_it_must_not_crash() {
    let contest = problem();
    file(&contest, "wrong_answer/a", "read -r n; echo 0; [ $n != 3 ]");
    contest.run(&["verify"]).exits(1).says("wrong_answer/a gets RE on 3");
}

#[test]
fn a_slow_submission_runs_once_to_its_first_tle_and_all_checks_the_rest() {
    let contest = problem();
    file_noting(&contest, "time_limit_exceeded/a", "[ $n = 1 ] && sleep 50; echo $n; [ $n != 3 ]");
    let args = ["verify", "-j1", "--time-limit", "100ms"];
    let outcome = contest.judge(&args);
    assert_eq!(ran(&contest), "1");
    let unchecked = json!({"time_limit_exceeded/a": ["MLE", "RE"]});
    assert_eq!(conclusion(outcome.exits(0))["unchecked"], unchecked);
    contest.run(&[&args[..], &["--all"]].concat()).exits(1).says("gets RE on 3");
}

#[test]
fn a_tle_that_breaks_a_rule_is_still_confirmed() {
    let contest = problem();
    let mark = contest.path("mark").display().to_string();
    file(
        &contest,
        "accepted/once",
        &format!("[ -e '{mark}' ] || {{ : > '{mark}'; sleep 50; }}; cat"),
    );
    contest
        .judge(&["verify", "-j1", "--time-limit", "100ms"])
        .exits(0)
        .says("its first run was a TLE");
}

#[test]
fn a_crash_after_the_time_limit_is_a_tle_as_it_is_for_run() {
    let contest = problem();
    file(&contest, "time_limit_exceeded/a", "sleep 1.8; head -c 99999 /dev/zero");
    let limits = ["--time-limit", "500ms", "--output-limit", "1KiB"];
    contest.judge(&[&["verify", "--case", "1"], &limits[..]].concat()).exits(0).gives("AC TLE");
}

#[test]
fn a_group_is_left_once_it_is_lost_and_so_is_one_that_requires_it() {
    let contest = problem();
    contest.case("testdata/p/4", "4\n", "4\n");
    let group = |name, cases, more| {
        format!("[[groups]]\nname = '{name}'\npoints = 10\ncases = {cases}\n{more}\n")
    };
    let groups = [
        group("a", "['1', '2']", ""),
        group("b", "['3']", "requires = ['a']"),
        group("c", "['4']", ""),
    ];
    contest.write("problems/p/problem.toml", groups.concat());
    file_noting(&contest, "partially_accepted/a", "echo 4");
    let outcome = contest.judge(&["verify", "-j1"]);
    assert_eq!(ran(&contest), "1 4");
    assert_eq!(outcome.exits(0).json()["solutions"][1]["score"]["points"], 10.0);
}

#[test]
fn on_reject_break_ends_a_group_or_a_pass_fail_problem() {
    for (yaml, root, expected) in [
        ("type: scoring", "", "1 2 4 5"),
        ("type: scoring", "on_reject: continue", "1 2 3 4 5"),
        ("", "on_reject: break", "1 2"),
        ("", "", "1 2 3 4 5"),
    ] {
        let contest = package(yaml, &[("a", &[1, 2, 3]), ("b", &[4, 5])]);
        contest.write("k/data/testdata.yaml", root);
        if !yaml.is_empty() {
            contest.write(
                "k/data/secret/a/testdata.yaml",
                format!("grader_flags: always_accept\n{root}"),
            );
        }
        submit(&contest, "wrong_answer/a.sh", "[ $n = 2 ] || echo $n");
        contest.run(&["verify", "k", "-j1"]).exits(0);
        assert_eq!(ran(&contest), expected, "{yaml}, {root}");
    }
}

#[test]
fn an_input_that_groups_share_runs_once_unless_it_is_judged_otherwise() {
    let contest = package("", &[("a", &[1, 2]), ("b", &[1, 2, 3]), ("c", &[3])]);
    contest.write("k/data/secret/b/2.ans", "2 \n");
    contest.write("k/data/secret/c/testdata.yaml", "output_validator_flags: case_sensitive");
    submit(&contest, "accepted/a.sh", "echo $n");
    let outcome = contest.judge(&["verify", "k", "-j1"]);
    assert_eq!(ran(&contest), "1 2 2 3 3");
    outcome.exits(0).gives("AC AC AC AC AC AC");
    assert_eq!(outcome.json()["results"][2]["same_as"], "secret/a/1");
    contest.judge(&["verify", "k", "-j1", "--all"]).exits(0).never_says("same_as");
}

#[test]
fn a_shared_input_runs_again_where_the_checkers_points_count_differently() {
    let contest = Contest::new();
    contest.write("judge.toml", "").case("testdata/p/a/1", "1\n", "1\n").case(
        "testdata/p/b/1",
        "1\n",
        "1\n",
    );
    let groups = "[[groups]]\nname = 'a'\npoints = 5\n[[groups]]\nname = 'b'\npoints = 9";
    contest.write("problems/p/problem.toml", groups);
    tool(&contest, "checker", "cmp -s \"$2\" \"$3\" || exit 1; echo points 5 >&2; exit 7");
    file(&contest, "partially_accepted/a", "cat");
    contest.judge(&["verify"]).exits(0).gives("AC WA");
}

#[test]
fn the_runs_that_derive_a_time_limit_are_not_made_again() {
    let contest = package("", &[("a", &[1, 2]), ("b", &[2])]);
    std::fs::remove_file(contest.path("k/.timelimit")).unwrap();
    submit(&contest, "accepted/a.sh", "echo $n");
    contest.judge(&["verify", "k", "-j1"]).exits(0).gives("AC AC AC");
    assert_eq!(ran(&contest), "1 2");
}

#[test]
fn problems_share_the_pool() {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    // Each waits for the other to have started.
    for (own, other) in [("p", "q"), ("q", "p")] {
        let [mine, theirs] = [own, other].map(|it| contest.path(it).display().to_string());
        let script = format!(": > '{mine}.on'; until [ -e '{theirs}.on' ]; do sleep 0.05; done");
        contest.case(&format!("testdata/{own}/1"), "", "");
        contest.script(&format!("problems/{own}/submissions/accepted/a/run"), &script);
    }
    contest
        .judge(&["verify", "-j2", "--time-limit", "5s"])
        .exits(0)
        .gives("AC AC")
        .never_says("TLE");
}

#[test]
fn seeded_problems_get_the_scores_and_standings_of_the_whole_table_whatever_the_workers() {
    const FOLDERS: [&str; 5] =
        ["accepted", "wrong_answer", "run_time_error", "rejected", "partially_accepted"];
    let contest = Contest::new();
    contest.write("judge.toml", "");
    let mut rng = fastrand::Rng::with_seed(15);
    for id in 0..4 {
        let mut groups = String::new();
        for group in 0..3 {
            for case in 0..3 {
                let text = format!("{}\n", rng.u8(..7));
                contest.case(&format!("testdata/p{id}/g{group}/{case}"), &text, &text);
            }
            let aggregation = if rng.u8(..3) == 0 { "sum" } else { "min" };
            let requires = if group > 0 && rng.bool() { "'g0'" } else { "" };
            groups += &format!(
                "[[groups]]\nname = 'g{group}'\npoints = 30\naggregation = '{aggregation}'\nrequires = [{requires}]\n"
            );
        }
        contest.write(format!("problems/p{id}/problem.toml"), groups);
        for folder in FOLDERS {
            let (wrong, crash) = (rng.u8(..9), rng.u8(..12));
            let script = format!("read -r n; [ $n = {wrong} ] || echo $n; [ $n != {crash} ]");
            contest.script(&format!("problems/p{id}/submissions/{folder}/a/run"), &script);
        }
    }
    let decided = |outcome: &Outcome| {
        let report = outcome.json();
        let each = |list: &str, path| {
            Vec::from_iter(
                report[list].as_array().unwrap().iter().map(|it| it.pointer(path).cloned()),
            )
        };
        (
            outcome.status,
            each("solutions", "/score/points"),
            each("audits", "/conclusion/standings"),
        )
    };
    let lazy = contest.judge(&["verify", "-j1"]);
    assert_eq!(decided(&lazy), decided(&contest.judge(&["verify", "--all"])));
    assert_eq!(essence(&lazy), essence(&contest.judge(&["verify", "-j5"])));
    lazy.says("not_run").says("same_as").never_says("unchecked");
}

#[test]
fn a_shard_that_hides_a_result_is_refused() {
    let contest = problem();
    file(&contest, "rejected/a", "echo 1");
    let mut report = contest.judge(&["verify", "--shard", "1/1"]).json();
    contest.write("1.json", report.to_string()).run(&["merge", "1.json"]).exits(0);
    report["solutions"][1]["not_run"] = json!(["1"]);
    contest.write("1.json", report.to_string()).run(&["merge", "1.json"]).exits(2);
}

#[test]
fn after_a_narrow_tle_only_the_largest_input_is_tried_and_the_doubt_is_told() {
    let contest = Contest::new();
    let source = format!("#include \"{}\"", crate::zoo::zoo("compute"));
    contest.write("judge.toml", "").write("problems/p/submissions/time_limit_exceeded/a.c", source);
    for (case, padding) in [(1, 0), (2, 1), (3, 99)] {
        contest.case(&format!("testdata/p/{case}"), format!("420{}", " ".repeat(padding)), "ok\n");
    }
    let outcome = contest.judge(&["verify", "-j1", "--time-limit", "400ms"]);
    outcome.exits(0).gives("TLE TLE").says("a case that was not run may show that");
    assert_eq!(outcome.column("case"), ["1", "3"]);
}
