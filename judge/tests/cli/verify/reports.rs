//! What each format shows.

use super::{RIGHT, WRONG, file, problem};
use crate::fixture::{Contest, signal, wait_until};

/// One submission is as filed and two are not, and two inputs are equal.
fn faulty() -> Contest {
    let contest = problem();
    file(&contest, "accepted/wrong", "read -r n; [ $n = 3 ] && echo '<b>' || echo $n");
    file(&contest, "wrong_answer/<i>", RIGHT);
    contest.case("testdata/p/again", "1\n", "1\n");
    contest
}

#[test]
fn people_get_a_table_of_submissions_against_cases_and_then_the_findings() {
    let outcome = faulty().run(&["verify", "--all"]);
    // Times differ, and so does which run was the slowest.
    let steady = |line: &str| match line.find("/4 ") {
        Some(end) => Some(format!("{}\n", &line[..end + 2])),
        None => {
            (!line.contains("  time  ") && !line.contains(" bound: ")).then(|| format!("{line}\n"))
        }
    };
    insta::assert_snapshot!(outcome.exits(1).stdout.lines().filter_map(steady).collect::<String>());
}

#[test]
fn many_cases_share_rows_and_many_submissions_share_tables() {
    let contest = problem();
    for case in 4..=21 {
        contest.case(&format!("testdata/p/{case}"), format!("2\n{case}"), format!("2\n{case}"));
    }
    super::tool(&contest, "validator", "exit 0");
    (1..=11).for_each(|number| file(&contest, &format!("wrong_answer/{number:02}"), WRONG));
    let outcome = contest.run(&["verify"]);
    outcome.exits(0).says("2 +19 alike").says("12 of 12 submissions as filed");
    assert_eq!(outcome.stdout.matches("\n  case ").count(), 2, "{}", outcome.stdout);
    assert!(outcome.stdout.lines().all(|line| line.chars().count() <= 80), "{}", outcome.stdout);
}

#[test]
fn junit_has_a_test_for_each_submission_and_fails_only_those_that_are_not_as_filed() {
    let contest = faulty();
    file(&contest, "wrong_answer/a", WRONG);
    let outcome = contest.run(&["verify", "--all", "--format", "junit"]);
    let xml = roxmltree::Document::parse(&outcome.exits(1).stdout).unwrap();
    let tests: Vec<(&str, bool)> = (xml.descendants().filter(|it| it.has_tag_name("testcase")))
        .map(|test| {
            let failed = test.children().any(|child| child.has_tag_name("failure"));
            (test.attribute("name").unwrap(), failed)
        })
        .collect();
    let expected = [
        ("(inputs and checker)", false),
        ("accepted/right", false),
        ("accepted/wrong", true),
        ("wrong_answer/<i>", true),
        ("wrong_answer/a", false),
    ];
    assert_eq!(tests, expected);
    outcome.says("cases 1 and again have the same input").says("the limit must be at least");
}

#[test]
fn html_has_the_findings_and_marks_each_submission() {
    let outcome = faulty().run(&["verify", "--format", "html"]);
    outcome.exits(1).says("wrong_answer/&lt;i&gt; should get WA").says("have the same input");
    outcome.says("the limit must be at least").says("4 of 4 are valid").never_says("/<i>");
    let marks = |title: &str| outcome.stdout.matches(&format!("title=\"{title}\"")).count();
    assert_eq!([marks("as filed"), marks("not as filed")], [1, 2]);
}

#[test]
fn an_interrupted_run_is_no_pass() {
    let contest = problem();
    let began = contest.path("began");
    file(&contest, "accepted/slow", &format!(": > '{}'; sleep 50", began.display()));
    let mut command = contest.command(&["verify", "--time-limit", "30s"]);
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    wait_until("the submission runs", || began.exists());
    signal(&child, rustix::process::Signal::INT);
    let outcome = crate::fixture::Outcome::from(child.wait_with_output().unwrap());
    outcome.exits(130).says("interrupted").never_says("verified");
}

#[test]
fn every_format_marks_what_was_not_run() {
    let contest = problem();
    file(&contest, "time_limit_exceeded/a", super::SLOW);
    let shard = contest.judge(&["verify", "--time-limit", "100ms", "--shard", "1/1"]);
    contest.write("run.json", &shard.exits(0).stdout);
    let shown = |format| contest.run(&["merge", "run.json", "--format", format]);

    let human = shown("human");
    human.exits(0).says("2 ok*  time_limit_exceeded/a  TLE     1/2").says("  3      .   -\n");
    human.says("1 of 6 runs were not needed").says("as filed (1 as far as run)");
    human.says("* time_limit_exceeded/a is not checked for MLE, RE on 1 case");
    let json = shown("json").json();
    assert_eq!(json["solutions"][1]["not_run"], serde_json::json!(["3"]));
    assert_eq!(json["summary"]["skipped"], 1);
    shown("events")
        .says(r#""not_run":["3"]"#)
        .says(r#""unchecked":{"time_limit_exceeded/a":["MLE","RE"]}"#);
    shown("junit").says(r#"name="time_limit_exceeded/a (not run)" time="0.000"><skipped/>"#);
    shown("html").says(r#"title="3: not run""#).says("as filed, as far as run");
}

#[test]
fn html_tells_quick_runs_apart_and_does_not_fault_a_group_without_points() {
    let contest = problem();
    let groups = "[[groups]]\nname = 'sample'\npoints = 0\ncases = ['2']\n\
                  [[groups]]\nname = 'all'\npoints = 9\ncases = ['*']";
    contest.write("problems/p/problem.toml", groups);
    file(&contest, "wrong_answer/a", WRONG);
    let mut report = contest.judge(&["verify", "--shard", "1/1"]).json();
    for (result, millis) in report["results"].as_array_mut().unwrap().iter_mut().zip([1, 2, 4]) {
        result["cpu_ms"] = millis.into();
    }
    contest.write("run.json", report.to_string());
    let page = contest.run(&["merge", "run.json", "--format", "html"]);
    page.says(r#"<td class="moot" title="0/1 passed">0 of 0</td>"#);
    let dots =
        page.stdout.lines().filter(|it| it.starts_with("<circle") && it.contains("cy=\"11\""));
    assert_eq!(dots.count(), 3);
}
