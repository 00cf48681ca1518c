//! What version 0.1.0 wrote still opens whole. `tests/released/README.md` says how it was made.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::fixture::Contest;

/// What no two runs share; sentences, which may be reworded; and a hash that is compared only
/// within one shard.
const VARYING: [&str; 10] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "time_range",
    // How much of a flood has been read when it is stopped.
    "output",
    "message",
    "build_message",
    "diagnosis",
    "rejected",
    "digest",
];

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

fn copy_of(name: &str) -> Contest {
    let contest = Contest::new();
    for file in contest.files(released(name)) {
        contest.write(&file, fs::read(released(name).join(&file)).unwrap());
    }
    contest
}

/// What 0.1.0 printed for `merge` of the three shards of `command`.
fn merged_then(command: &str) -> Value {
    let file = released(&format!("reports/{command}-merged.json"));
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// Every field of `then` must be in `now`, which may have more. Of a field in `varying`, only its
/// presence counts.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value, varying: &[&str], place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                assert!(now.contains_key(key), "{place}.{key} is gone");
                if !varying.contains(&key.as_str()) {
                    assert_keeps(value, &now[key], varying, &format!("{place}.{key}"));
                }
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_keeps(then, now, varying, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "at {place}"),
    }
}

#[test]
fn released_shards_merge_into_the_same_report() {
    let contest = copy_of("reports");
    for command in ["run", "verify"] {
        let [a, b, c] = [1, 2, 3].map(|shard| format!("{command}-{shard}.json"));
        let now = contest.judge(&["merge", &a, &b, &c]).exits(1).json();
        assert_keeps(&merged_then(command), &now, &[], command);
    }
}

#[test]
fn released_shards_merge_into_every_other_format() {
    let contest = copy_of("reports");
    for (command, finding) in [("run", "add with overflow"), ("verify", "#error unfinished")] {
        let [a, b, c] = [1, 2, 3].map(|shard| format!("{command}-{shard}.json"));
        for format in ["human", "junit", "html"] {
            let merged = contest.run(&["merge", &a, &b, &c, "--format", format]);
            assert!(merged.exits(1).stdout.contains(finding), "{format}: {}", merged.stdout);
        }
    }
}

#[test]
fn a_released_workspace_gets_the_same_verdicts_and_scores() {
    let contest = copy_of("workspace");
    assert_keeps(&merged_then("run"), &contest.judge(&["run"]).exits(1).json(), &VARYING, "run");

    let (then, mut now) =
        (merged_then("verify"), contest.judge(&["verify", "--all"]).exits(1).json());
    // 0.1.0 did not warn of these.
    for audit in now["audits"].as_array_mut().unwrap() {
        for list in ["/remarks", "/conclusion/findings"] {
            let findings = audit.pointer_mut(list).unwrap().as_array_mut().unwrap();
            let is_new = |it: &Value| {
                ["in no group", "accepts junk", "is wrong, but"]
                    .iter()
                    .any(|words| it["message"].as_str().unwrap().contains(words))
            };
            findings.retain(|it| it["severity"] != "warning" || !is_new(it));
        }
    }
    assert_keeps(&then, &now, &VARYING, "verify");

    let lazy = contest.judge(&["verify"]).exits(1).json();
    for (list, field) in [("audits", "/conclusion/standings"), ("solutions", "/score/points")] {
        let each = |report: &Value| {
            Vec::from_iter(
                report[list].as_array().unwrap().iter().map(|it| it.pointer(field).cloned()),
            )
        };
        assert_eq!(each(&lazy), each(&then));
    }
}

#[test]
fn a_released_workspace_keeps_its_template_and_its_online_judge() {
    let contest = copy_of("workspace");
    contest.run(&["new", "next"]).exits(0);
    assert_eq!(contest.read("solutions/src/bin/next.rs"), contest.read("template.rs"));
    let bundle = contest.run(&["bundle", "sum"]);
    assert!(bundle.exits(0).stderr.contains("edition 2018"), "{}", bundle.stderr);
}

#[test]
fn the_built_in_template_works_with_a_released_library() {
    let contest = copy_of("workspace");
    contest.write("judge.toml", "").case("testdata/next/1", "7\n", "7\n");
    contest.run(&["new", "next"]).exits(0);
    contest.judge(&["run", "next"]).gives("AC");
}
