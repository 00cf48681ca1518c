//! `judge rank`, and the history that it stands on.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixture::{Contest, Outcome, wait_until};
use crate::objective::scored;

const HISTORY: &str = ".judge/history/p";

/// Twelve cases, from 100 to 1200.
fn contest(objective: &str) -> Contest {
    scored(objective, &Vec::from_iter((1..=12).map(|n| (n * 100).to_string())))
}

fn adding(amount: &str) -> String {
    format!("read n; echo $((n + {amount}))")
}

fn names(outcome: &Outcome) -> Vec<String> {
    let solutions = outcome.json()["solutions"].as_array().unwrap().clone();
    solutions.iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

fn comparison(outcome: &Outcome) -> Value {
    outcome.json()["comparisons"][0].clone()
}

#[test]
fn solutions_are_listed_best_first_in_the_direction_of_the_objective() {
    let contest = contest("max");
    contest.script("a", &adding("0")).script("b", &adding("n / 5")).script("c", &adding("n / 10"));
    let outcome = contest.judge(&["rank", "p", "a", "b", "c"]);
    assert_eq!(names(outcome.exits(0)), ["b", "c", "a"]);
    assert_eq!((&outcome.json()["winner"], &outcome.json()["clear"]), (&json!("b"), &json!(true)));
    assert_eq!(comparison(&outcome)["wins"], 12);
    assert!((comparison(&outcome)["mean"].as_f64().unwrap() - 1.0 / 12.0).abs() < 1e-9);
    assert_eq!(
        names(&contest.judge(&["rank", "a", "b", "c", "--objective", "min"])),
        ["a", "c", "b"]
    );
}

#[test]
fn one_file_is_compared_with_the_problems_own_solution() {
    let contest = contest("max");
    contest.script("new", "read n; echo $((n == 300 ? 30 : n + n * n / 2000))");
    insta::assert_snapshot!(without_times(&contest.run(&["rank", "p", "new"]).exits(0).stdout));
}

/// The last column of the standings differs from run to run.
fn without_times(text: &str) -> String {
    let cut = |line: &str| {
        let end = line.strip_suffix(" ms").and_then(|it| it.rsplit_once(' ')).map(|it| it.0);
        end.or(line.strip_suffix("slowest")).unwrap_or(line).trim_end().to_owned() + "\n"
    };
    text.lines().map(cut).collect()
}

#[test]
fn noise_and_equal_scores_are_no_clear_difference() {
    let contest = contest("max");
    contest.script("noisy", &adding("(n % 200 ? n / 20 : -n / 21)"));
    contest.run(&["rank", "p", "noisy"]).exits(0).says("no clear difference").says("won 6, lost 6");
    let outcome = contest.judge(&["rank", "p", "noisy", "noisy"]);
    assert_eq!(names(&outcome), ["noisy", "noisy (2)"]);
    assert_eq!(
        (&comparison(&outcome)["ties"], &outcome.json()["clear"]),
        (&json!(12), &json!(false))
    );
}

#[test]
fn scores_that_differ_only_in_their_fortieth_digit_are_told_apart() {
    let contest = contest("max");
    for (name, last) in [("low", 1), ("high", 2)] {
        contest.script(name, &format!("echo {}{last}", "7".repeat(39)));
    }
    let outcome = contest.judge(&["rank", "p", "low", "high"]);
    assert_eq!(names(&outcome), ["high", "low"]);
    assert_eq!(comparison(&outcome)["outcome"], "better");
}

#[test]
fn a_solution_that_fails_a_case_cannot_win() {
    let contest = contest("max");
    contest.script("bold", "read n; [ $n = 700 ] && exit 3; echo 99999").write("broken.c", "?");
    let outcome = contest.judge(&["rank", "p", "broken.c", "bold", "problems/p/own"]);
    assert_eq!(names(outcome.exits(1)), ["problems/p/own", "bold", "broken.c"]);
    let outcome = contest.run(&["rank", "p", "bold", "broken.c"]);
    outcome.exits(1).says("RE on 7: exited with status 3").says("CE: ").says("No solution passed");
}

#[test]
fn without_an_objective_solutions_take_turns_and_are_ranked_by_time() {
    let contest = Contest::new();
    contest.case("tests/1", "1\n", "1\n").case("tests/2", "2\n", "2\n");
    let log = |name| format!("echo {name} >>'{}'; cat", contest.path("log").display());
    let work = "; i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done";
    contest.script("slow", &(log("s") + work)).script("quick", &log("q"));
    let outcome =
        contest.judge(&["rank", "slow", "quick", "--tests", "tests", "-j1", "--time-limit", "30s"]);
    assert_eq!(names(outcome.exits(0)), ["quick", "slow"]);
    let turns = Vec::from_iter(
        contest.read("log").replace('\n', "").as_bytes().chunks(2).map(<[u8]>::to_vec),
    );
    assert_eq!(turns.len(), 12);
    assert_eq!(turns.iter().filter(|turn| *turn == b"sq").count(), 6);
    assert_eq!(turns.iter().filter(|turn| *turn == b"qs").count(), 6);
}

/// Runs 1 to 3, of which the second is the best.
fn with_three_versions() -> Contest {
    let contest = contest("max");
    for gain in ["n / 10", "n / 2", "n / 5"] {
        contest.script("problems/p/own", &adding(gain)).run(&[]).exits(0);
    }
    contest
}

#[test]
fn with_no_file_the_own_solution_is_compared_with_its_last_and_its_best_run() {
    let contest = with_three_versions();
    contest.script("problems/p/own", &adding("n / 4"));
    let outcome = contest.judge(&["rank"]);
    assert_eq!(names(outcome.exits(0)), ["run 2", "problems/p/own", "run 3", "run 1"]);
    let comparisons = &outcome.json()["comparisons"];
    assert_eq!([&comparisons[0]["outcome"], &comparisons[1]["outcome"]], ["better", "worse"]);
    let again = contest.run(&["rank", "p"]);
    again.says("against run 3: better").says("For its source: judge rank p --restore 2");
}

#[test]
fn the_best_version_can_be_had_back_and_nothing_is_overwritten() {
    let contest = with_three_versions();
    std::fs::remove_dir_all(contest.path("target")).unwrap();
    let best = format!("#!/bin/sh\n{}\n", adding("n / 2"));
    assert_eq!(contest.run(&["rank", "p", "--restore", "best"]).exits(0).stdout, best);
    contest.run(&["rank", "p", "--restore", "2", "--output", "old"]).exits(0);
    assert_eq!(contest.read("old/problems/p/own"), best);
    contest.run(&["rank", "p", "--restore", "1", "--output", "."]).exits(2).says("already exists");
    contest.run(&["rank", "p", "--restore", "9"]).exits(2).says("has no run 9");
}

#[test]
fn a_run_keeps_its_headers_as_they_were_built() {
    let contest = scored("max", &["1"]);
    // It edits its own header, as the user might during a long run.
    let edit = format!("fputs(\"edited\", fopen(\"{}\", \"w\"));", contest.path("n.h").display());
    contest.write("n.h", "#define N \"5\"\n");
    contest.write("a.c", format!("#include <stdio.h>\n#include <unistd.h>\n#include \"n.h\"\nint main() {{ sleep(1); {edit} puts(N); }}"));
    contest.run(&["p", "--solution", "a.c", "--time-limit", "30s"]).exits(0);
    contest.run(&["rank", "p", "--restore", "best", "--output", "old"]).exits(0);
    assert_eq!(contest.files("old"), ["a.c", "n.h"]);
    assert_eq!([contest.read("old/n.h"), contest.read("n.h")], ["#define N \"5\"\n", "edited"]);
}

#[test]
fn judges_that_run_at_once_each_add_their_run() {
    let contest = scored("max", &["1"]);
    let start = |score: u32| {
        let mut judge = contest.command(&["p", "--command", &format!("echo {score}")]);
        judge.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut judge in [2, 8, 4, 6].map(start) {
        assert!(judge.wait().unwrap().success());
    }
    assert_eq!(contest.files(format!("{HISTORY}/runs")), ["1.json", "2.json", "3.json", "4.json"]);
    contest.run(&[]).says("12.50% of the best ever");
}

#[test]
fn a_judge_that_is_killed_as_it_writes_leaves_the_history_sound() {
    let contest = scored("max", &["1"]);
    for version in 1..=8 {
        // The source is stored just before the run that names it.
        contest.script("problems/p/own", &format!("echo {version}"));
        let stored = || contest.files(format!("{HISTORY}/files")).len();
        let (before, mut judge) =
            (stored(), contest.command(&[]).stdout(Stdio::null()).spawn().unwrap());
        while stored() == before && judge.try_wait().unwrap().is_none() {}
        judge.kill().unwrap();
        wait_until("the judge has gone", || judge.try_wait().unwrap().is_some());
    }
    let outcome = contest.judge(&["rank", "p"]);
    for run in outcome.exits(0).never_says("warning").json()["history"].as_array().unwrap() {
        contest.run(&["rank", "p", "--restore", &run["run"].to_string()]).exits(0).says("echo ");
    }
}

#[test]
fn a_damaged_or_newer_run_is_named_and_left_out() {
    let contest = with_three_versions();
    contest.write(format!("{HISTORY}/runs/2.json"), r#"{"version":1,"ti"#);
    contest.write(format!("{HISTORY}/runs/3.json"), r#"{"version":2}"#);
    contest
        .run(&[])
        .exits(0)
        .says("2.json is damaged")
        .says("3.json is of version 2")
        .says("100.00%");
    assert_eq!(contest.read(format!("{HISTORY}/runs/3.json")), r#"{"version":2}"#);
}

#[test]
fn a_history_of_version_1_is_read() {
    let contest = scored("max", &["1"]);
    let case = json!({"case": "old", "input": "4355a46b19d348dc2f57c046", "verdict": "AC", "score": 4, "cpu_us": [900]});
    let run = json!({"version": 1, "time": 0, "solution": "a", "objective": "max", "tools": "", "main": null, "files": {}, "cases": [case]});
    contest.write(format!("{HISTORY}/runs/7.json"), run.to_string());
    contest.run(&[]).says("25.00% of the best ever");
    contest
        .run(&["rank"])
        .says("is run 7")
        .says("another checker or interactor scored 1 earlier run");
}

#[test]
fn a_spec_breaks_the_result_down_by_a_parameter() {
    let contest = scored("max", &Vec::from_iter((1..=24).map(|n| format!("7 {}", n * 100))));
    contest
        .script("problems/p/own", "echo 1000")
        .script("new", "read k n; echo $((n > 1200 ? 2000 : 800))");
    contest.run(&["rank", "p", "new", "--by", "n"]).exits(2).says("has no input.spec");
    contest.write("problems/p/input.spec", "k=1..9 n=1..5000\n");
    let slices =
        comparison(&contest.judge(&["rank", "p", "new"]))["breakdown"].as_array().unwrap().clone();
    let slices =
        slices.iter().map(|it| format!("{} {} {}", it["parameter"], it["to"], it["outcome"]));
    let expected = ["n 600.0 worse", "n 1200.0 worse", "n 1800.0 better", "n 2400.0 better"];
    assert_eq!(Vec::from_iter(slices.map(|it| it.replace('"', ""))), expected);
    contest.run(&["rank", "p", "new", "--by", "m"]).exits(2).says("unknown parameter `m`");
}

#[test]
fn the_page_has_each_score_and_the_history_and_keeps_names_as_text() {
    let contest = with_three_versions();
    contest.script("<b>&", &adding("1"));
    let page = contest.run(&["rank", "p", "<b>&", "--format", "html"]);
    page.exits(0)
        .says("&lt;b&gt;&amp;")
        .never_says("<b>")
        .says(">1201 <small>")
        .says("<title>run 2, ");
    assert_eq!(page.stdout.matches("<circle").count(), 5 + 2 * 12);
}
