//! `--shard` and `merge`.

use serde_json::Value;

use crate::fixture::{Contest, Outcome};

pub const ECHO: &[&str] = &["--tests", "t", "--command", "./solve"];
const COPY: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

/// Eleven cases, of which `3` is WA and `10` is RE. `solve` notes each input in `ran`.
pub fn mixed() -> Contest {
    let contest = Contest::new();
    for case in 1..=11 {
        contest.case(&format!("t/{case}"), format!("{case}\n"), format!("{case}\n"));
    }
    contest.write("t/3.out", "4\n");
    contest.script("solve", r#"read -r n; echo "$n" >> ran; echo "$n"; [ "$n" != 10 ]"#);
    contest
}

/// Runs one shard, and saves its report as `I.json`.
fn shard(contest: &Contest, args: &[&str], index: usize, count: usize) -> Outcome {
    let outcome = contest.judge(&[args, &["--shard", &format!("{index}/{count}")]].concat());
    contest.write(format!("{index}.json"), &outcome.stdout);
    outcome
}

/// Runs every shard, and merges them from last to first.
fn merged(contest: &Contest, args: &[&str], count: usize) -> Outcome {
    (1..=count).for_each(|index| _ = shard(contest, args, index, count));
    let files: Vec<String> = (1..=count).rev().map(|index| format!("{index}.json")).collect();
    Outcome::of(contest.command(&["merge", "--format", "json"]).args(files))
}

/// The exit status, and all of the report that is not measured.
pub fn essence(outcome: &Outcome) -> (Option<i32>, Value) {
    let mut report = outcome.json();
    for result in report["results"].as_array_mut().unwrap() {
        for measured in ["cpu_ms", "wall_ms", "memory_kib"] {
            result.as_object_mut().unwrap().remove(measured).unwrap();
        }
    }
    for audit in report.get_mut("audits").and_then(Value::as_array_mut).into_iter().flatten() {
        audit["conclusion"].as_object_mut().unwrap().remove("time_range").unwrap();
    }
    (outcome.status, report)
}

fn merge_two(contest: &Contest) -> Outcome {
    contest.run(&["merge", "1.json", "2.json"])
}

#[test]
fn any_number_of_shards_runs_each_case_once_and_merges_to_the_unsplit_run() {
    let contest = mixed();
    let whole = contest.judge(ECHO);
    whole.exits(1).gives("AC AC WA AC AC AC AC AC AC RE AC");
    for count in [1, 3, 13] {
        contest.write("ran", "");
        assert_eq!(essence(&merged(&contest, ECHO, count)), essence(&whole));
        assert_eq!(contest.read("ran").lines().count(), 11);
    }
}

#[test]
fn an_empty_shard_passes() {
    let contest = mixed();
    shard(&contest, &[ECHO, &["--case", "3"]].concat(), 2, 2).exits(0).gives("").says("0 of 1");
}

#[test]
fn a_shard_does_not_pass_for_the_whole_run() {
    let outcome = mixed().run(&[ECHO, &["--case", "2", "--shard", "1/2"]].concat());
    assert_eq!(outcome.exits(0).stdout.lines().last(), Some("shard 1/2: 1 case passed"));
}

#[test]
fn merge_writes_every_format() {
    let contest = mixed();
    merged(&contest, ECHO, 2);
    let summary = "9 of 11 cases passed: 1 WA, 1 RE";
    merge_two(&contest).exits(1).says(summary).says("WA 3: ").says("--case 10");
    contest.run(&["merge", "1.json", "2.json", "--format", "html"]).exits(1).says(summary);
    let junit = contest.run(&["merge", "1.json", "2.json", "--format", "junit"]);
    junit.exits(1).says(r#"tests="11" failures="2""#);
}

#[test]
fn shards_merge_across_folders_histories_and_numbers_of_cores() {
    let (here, there) = (mixed(), mixed());
    let run = |contest: &Contest, index: usize, workers: &str| {
        contest.write("a.c", COPY);
        let (solution, tests) = (contest.path("a.c"), contest.path("t"));
        let paths = ["--solution", solution.to_str().unwrap(), "--tests", tests.to_str().unwrap()];
        shard(contest, &[&paths[..], &[workers]].concat(), index, 2)
    };
    let first = run(&here, 1, "-j1").column("case");
    assert_eq!(first, ["1", "3", "5", "7", "9", "11"]);
    assert_eq!(run(&here, 1, "-j3").column("case"), first);
    here.write("2.json", run(&there, 2, "-j2").stdout);
    merge_two(&here).exits(1).says("10 of 11 cases passed");
}

#[test]
fn a_shard_builds_only_its_own_solutions_and_the_merge_keeps_ce_and_one_diagnosis() {
    let contest = Contest::workspace();
    let overflow = "fn main() { println!(\"{}\", std::env::args().count() as u8 + 255); }";
    contest.solution("a", overflow).solution("b", "fn main() { missing }");
    for case in ["a/1", "a/2", "b/1", "b/2"] {
        contest.case(&format!("testdata/{case}"), "", "256\n");
    }
    let cargo = contest.program("sh").args(["-c", "command -v cargo"]).output().unwrap().stdout;
    let cargo = String::from_utf8(cargo).unwrap();
    contest
        .script("bin/cargo", &format!("echo \"$@\" >> \"$0.log\"; exec '{}' \"$@\"", cargo.trim()));
    let path = format!("{}:{}", contest.path("bin").display(), std::env::var("PATH").unwrap());
    let mut second = contest.command(&["--shard", "2/2", "--format", "json"]);
    Outcome::of(second.env("PATH", path).env_remove("CARGO")).exits(1).gives("CE CE");
    let calls = contest.read("bin/cargo.log").replace('=', " ");
    assert!(calls.contains("--bin b") && !calls.contains("--bin a"), "{calls}");

    let whole = contest.judge(&[]);
    whole.gives("WA WA CE CE").says("overflow");
    assert_eq!(essence(&merged(&contest, &[], 4)), essence(&whole));
}

#[test]
fn a_group_is_blocked_by_a_failure_in_another_shard() {
    let contest = Contest::new();
    let groups = [("a", 20, ""), ("b", 30, "'a'"), ("c", 50, "")].map(|(name, points, needs)| {
        format!("[[groups]]\nname = '{name}'\npoints = {points}\nrequires = [{needs}]\n")
    });
    contest.write("judge.toml", "").write("problems/p/problem.toml", groups.concat());
    contest.case("testdata/p/a/1", "1", "2").case("testdata/p/b/1", "1", "1");
    contest.case("testdata/p/c/1", "1", "1");
    let args = ["p", "--command", "cat"];
    let outcome = merged(&contest, &args, 3);
    assert_eq!(outcome.exits(1).json()["solutions"][0]["score"]["points"], 50.0);
    assert_eq!(essence(&outcome), essence(&contest.judge(&args)));
}

/// Two problems for `verify`. Of `p`, two cases have one input, and a submission is misfiled.
pub fn archive() -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    for (case, text) in [("p/1", "1\n"), ("p/2", "2\n"), ("p/3", "1\n"), ("q/1", "1\n")] {
        contest.case(&format!("testdata/{case}"), text, text);
    }
    let one = "#include <stdio.h>\nint main() { puts(\"1\"); }\n";
    contest.write("problems/p/submissions/accepted/copy.c", COPY);
    contest.write("problems/p/submissions/accepted/misfiled.c", one);
    contest.write("problems/p/submissions/wrong_answer/one.c", one);
    contest.write("problems/q/validator.c", "int main() { return 1; }\n");
    contest
}

#[test]
fn any_number_of_shards_of_verify_merges_to_the_unsplit_findings() {
    let contest = archive();
    let whole = contest.judge(&["verify"]);
    whole.exits(1).says("1 and 3 have the same input").says("1 is invalid").says("broken");
    for count in [1, 2, 9] {
        assert_eq!(essence(&merged(&contest, &["verify"], count)), essence(&whole));
    }
    let files: Vec<String> = (1..=9).map(|index| format!("{index}.json")).collect();
    let human = Outcome::of(contest.command(&["merge"]).args(files));
    assert!(human.exits(1).stdout.starts_with("p  3 cases"), "{}", human.stdout);
    assert_eq!(human.stdout.lines().last(), contest.run(&["verify"]).stdout.lines().last());
}

#[test]
fn failures_that_are_filed_as_such_pass_the_merge_of_verify() {
    let contest = archive();
    let args = ["verify", "--submission", "copy", "--submission", "one.c"];
    merged(&contest, &args, 3).exits(0).gives("AC AC AC AC WA AC");
}

#[test]
fn a_shard_of_verify_builds_no_validator_but_those_that_it_runs() {
    let contest = archive();
    contest.write("problems/p/validator.c", "no program");
    let statuses = [1, 2].map(|index| shard(&contest, &["verify", "p"], index, 2).status);
    assert_eq!(statuses, [Some(2), Some(0)]);
    merge_two(&contest).exits(2).says("validator.c");
}

#[test]
fn only_the_shard_that_judges_a_problem_derives_its_time_limit() {
    let contest = Contest::new();
    contest.write("p/problem.yaml", "name: P\n").write("p/submissions/accepted/copy.c", COPY);
    for file in ["1.in", "1.ans", "2.in", "2.ans"] {
        contest.write(format!("p/data/secret/{file}"), file.split('.').next().unwrap());
    }
    for args in [&["verify", "./p"][..], &["run", "./p", "--command", "cat"]] {
        let timed = [1, 2].map(|index| shard(&contest, args, index, 2).stderr.contains("timed"));
        assert_eq!(timed.iter().filter(|timed| **timed).count(), 1);
        let merged = contest.run(&["merge", "1.json", "2.json", "--format", "json"]);
        assert_eq!(merged.exits(0).gives("AC AC").json()["solutions"][0]["time_limit_ms"], 1000);
    }
}

#[test]
fn shards_of_verify_with_other_validators_rules_or_a_lost_audit_are_refused() {
    let contest = archive();
    merged(&contest, &["verify"], 2);
    let mut report: Value = serde_json::from_str(&contest.read("1.json")).unwrap();
    report["audits"][0]["inspections"].as_array_mut().unwrap().pop().unwrap();
    merge_two(contest.write("1.json", report.to_string())).exits(2).says("do not hold each case");

    let first_again = |args: &[&str]| {
        shard(&contest, args, 1, 2);
        merge_two(&contest)
    };
    contest.write("problems/q/validator.c", "int main() {}\n");
    first_again(&["verify"]).exits(2).says("the validators of `q`");
    let folder = |name: &str| contest.path(format!("problems/p/submissions/{name}"));
    std::fs::rename(folder("wrong_answer"), folder("run_time_error")).unwrap();
    first_again(&["verify"]).exits(2).says("the expected verdicts of `p`");
    first_again(&["--command", "cat"]).exits(2).says("they differ in the command");
}

#[test]
fn missing_and_repeated_shards_are_named() {
    let contest = mixed();
    merged(&contest, ECHO, 5);
    contest.run(&["merge", "1.json", "4.json"]).exits(2).says("shards 2-3,5 of 5 are missing");
    contest.write("copy.json", contest.read("2.json"));
    let all = ["merge", "1.json", "2.json", "3.json", "4.json", "5.json", "copy.json"];
    contest.run(&all).exits(2).says("2.json and copy.json are both shard 2/5");
    shard(&contest, ECHO, 2, 2);
    merge_two(&contest).exits(2).says("they are shards 1/5 and 2/2");
}

#[test]
fn shards_of_other_content_under_the_same_names_are_refused() {
    let args = ["--tests", "t", "--solution", "a.c", "--checker", "check"];
    let changes = [
        ("t/1.in", "2\n", "the cases of `t`"),
        ("t/2.out", "1\n", "the cases of `t`"),
        ("a.c", "#include \"b.h\"\n\n", "the solutions of `t`"),
        ("c.h", "// changed\n", "the solutions of `t`"),
        ("check", "#!/bin/sh\nexit 1\n", "the tools of `t`"),
    ];
    let contest = mixed();
    contest.write("a.c", "#include \"b.h\"\n").write("b.h", format!("#include \"c.h\"\n{COPY}"));
    contest.write("c.h", "").write("check", "#!/bin/sh\nexit 0\n");
    merged(&contest, &args, 2).exits(0);
    for (file, content, what) in changes {
        let before = contest.read(file);
        shard(contest.write(file, content), &args, 2, 2);
        assert_eq!(merge_two(&contest).exits(2).says(what).stdout, "");
        contest.write(file, before);
    }
    let flags =
        [("--time-limit=3s", "the settings"), ("--case=1*", "the cases"), ("--debug", "--debug")];
    for (flag, what) in flags {
        shard(&contest, &[&args[..], &[flag]].concat(), 2, 2);
        merge_two(&contest).exits(2).says(what);
    }
}

#[test]
fn a_changed_command_or_library_is_a_mismatch() {
    let contest = mixed();
    shard(&contest, ECHO, 1, 2);
    shard(contest.script("solve", "cat"), ECHO, 2, 2);
    merge_two(&contest).exits(2).says("the solutions of `t`");

    // Both shards are empty, so nothing is built.
    let contest = Contest::workspace();
    contest.solution("a", "fn main() {}").case("testdata/a/1", "", "");
    shard(&contest, &[], 2, 3).exits(0);
    shard(contest.write("solutions/src/grid.rs", ""), &[], 3, 3).exits(0);
    contest.run(&["merge", "2.json", "3.json"]).exits(2).says("the solutions of `a`");
}

#[test]
fn a_report_that_is_damaged_or_not_a_shards_is_refused() {
    let contest = mixed();
    merged(&contest, ECHO, 2);
    let sound = contest.read("2.json");
    let edited = |edit: fn(&mut Value)| {
        let mut report = serde_json::from_str(&sound).unwrap();
        edit(&mut report);
        report.to_string()
    };
    let damaged = [
        (String::new(), "empty or cut short"),
        (sound[..sound.len() / 2].to_owned(), "empty or cut short"),
        (contest.run(ECHO).stdout, "not a JSON report"),
        (contest.judge(ECHO).stdout, "not the report of a shard"),
        (edited(|report| report["version"] = 2.into()), "version 2"),
        (edited(|report| report["shard"]["part"] = "3/2".into()), "is not a shard"),
        (edited(|report| _ = report["results"].as_array_mut().unwrap().pop()), "does not hold"),
        (edited(|report| report["results"][1] = report["results"][0].clone()), "does not hold"),
        (edited(|report| report["results"][4]["verdict"] = "AC".into()), "does not hold"),
    ];
    for (content, cause) in damaged {
        merge_two(contest.write("2.json", content)).exits(2).says("2.json").says(cause);
    }
    contest.write("2.json", contest.read("1.json").replace("\"1/2\"", "\"2/2\""));
    merge_two(&contest).exits(2).says("each case of the run once");
}

#[test]
fn an_interrupted_shard_is_refused() {
    let contest = mixed();
    contest.script("solve", "touch started; exec sleep 30");
    let mut command = contest.command(&[ECHO, &["--shard=1/1", "--format=json"]].concat());
    command.arg("--time-limit=30s").stdout(std::fs::File::create(contest.path("1.json")).unwrap());
    interrupt(&mut command, &contest, "started").exits(130);
    contest.run(&["merge", "1.json"]).exits(2).says("1.json is of a run that was interrupted");
}

/// Sends Ctrl-C once the file `sign` exists.
pub fn interrupt(command: &mut std::process::Command, contest: &Contest, sign: &str) -> Outcome {
    let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    crate::fixture::wait_until(sign, || contest.path(sign).exists());
    let kill = format!("kill -INT {}", child.id());
    Outcome::of(contest.program("sh").args(["-c", &kill])).exits(0);
    child.wait_with_output().unwrap().into()
}

#[test]
fn shards_that_stopped_at_a_failure_merge_with_the_rest_not_run() {
    let outcome = merged(&mixed(), &[ECHO, &["--fail-fast", "-j1"]].concat(), 2);
    outcome.exits(1).gives("AC AC WA AC AC AC RE");
    assert_eq!(outcome.json()["summary"]["skipped"], 4);
}

#[test]
fn a_shard_outside_its_count_is_a_usage_error() {
    for part in ["0/2", "3/2", "1/0", "1", "a/b", "1/99999999999"] {
        Contest::new().run(&["--shard", part]).exits(2).says("such as 1/4");
    }
}

#[test]
fn the_files_attached_to_a_case_count_by_content_wherever_they_lie() {
    let (here, there) = (Contest::new(), Contest::new());
    for contest in [&here, &there] {
        contest.write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: P\nlimits: {time_limit: 9}",
        );
        contest.write("a.c", COPY);
        for file in ["1.in", "1.ans", "2.in", "2.ans", "1.files/note"] {
            contest.write(format!("p/data/secret/{file}"), "1\n");
        }
    }
    let args = ["run", "./p", "--solution", "a.c"];
    shard(&here, &args, 1, 2);
    merge_two(here.write("2.json", shard(&there, &args, 2, 2).stdout)).exits(0);
    there.write("p/data/secret/1.files/note", "2\n");
    here.write("2.json", shard(&there, &args, 2, 2).stdout);
    merge_two(&here).exits(2).says("the cases of `p`");
}
