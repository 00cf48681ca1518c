//! `--format events`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixture::{Contest, Outcome};

const RUN: [&str; 6] = ["--tests", "t", "--command", "./solve", "--format", "events"];

fn events(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn kinds(events: &[Value]) -> String {
    events.iter().map(|it| it["event"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_run_is_told_from_its_plan_to_its_end() {
    let contest = Contest::new();
    contest.case("t/1", "0\n", "0\n").case("t/2", "3\n", "3\n");
    contest.script("solve", r#"read -r n; echo "$n"; exit "$n""#);
    let events = events(contest.run(&[&RUN[..], &["-j1"]].concat()).exits(1));
    assert_eq!(kinds(&events), "planned built result result finished");
    assert_eq!(events[0]["solutions"][0]["cases"], 2);
    assert_eq!(events[1]["ok"], true);
    assert_eq!([&events[2]["verdict"], &events[3]["verdict"]], ["AC", "RE"]);
    assert_eq!(events[3]["reason"], json!({"kind": "exit", "status": 3, "exception": null}));
    assert_eq!([&events[4]["status"], &events[4]["summary"]["passed"]], [1, 1]);
}

#[test]
fn a_result_comes_while_the_next_case_still_runs() {
    let contest = Contest::new();
    contest.case("t/1", "t\n", "ok\n").case("t/2", "heard\n", "ok\n");
    contest.script("solve", r#"read -r file; until [ -e "$file" ]; do sleep 0.02; done; echo ok"#);
    let mut command = contest.command(&[&RUN[..], &["-j1", "--time-limit", "10"]].concat());
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(judge.stdout.take().unwrap()).lines() {
        if line.unwrap().starts_with(r#"{"event":"result""#) {
            contest.write("heard", "");
        }
    }
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_failed_build_comes_with_its_message() {
    let contest = Contest::new();
    contest.case("t/1", "", "").write("a.c", "int main() { return undeclared; }");
    let events = events(contest.run(&["--tests=t", "--solution=a.c", "--format=events"]).exits(1));
    assert_eq!(kinds(&events), "planned built result finished");
    assert_eq!(events[1]["ok"], false);
    assert!(events[1]["message"].as_str().unwrap().contains("undeclared"));
}

#[test]
fn verify_has_one_plan_and_one_end_for_all_its_problems() {
    let contest = Contest::new();
    for id in ["a", "b"] {
        contest.write("judge.toml", "").case(&format!("testdata/{id}/1"), "1\n", "1\n");
        contest.script(&format!("problems/{id}/submissions/accepted/a.sh"), "cat");
    }
    let events = events(contest.run(&["verify", "--format", "events"]).exits(0));
    // The problems run side by side.
    for id in ["a", "b"] {
        let is_own = |event: &&Value| event.get("problem").is_none_or(|problem| problem == id);
        let own = Vec::from_iter(events.iter().filter(is_own).cloned());
        assert_eq!(kinds(&own), "planned built result finished");
    }
    assert_eq!(events[5]["audits"].as_array().unwrap().len(), 2);
}
