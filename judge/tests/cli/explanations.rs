//! What the report says about a failure.

use crate::fixture::{Contest, JUDGE, Outcome};

/// The human report on `output` for `answer`.
fn report(output: &str, answer: &str, flags: &[&str]) -> Outcome {
    let contest = Contest::new();
    contest.case("t/1", output, answer);
    contest.run(&[&["--tests", "t", "--command", "cat"], flags].concat())
}

/// Without the first line, whose figures vary.
fn body(outcome: &Outcome) -> &str {
    outcome.exits(1).stdout.split_once('\n').unwrap().1
}

#[test]
fn a_wrong_answer_shows_the_input_the_place_a_diff_and_how_to_run_it_again() {
    insta::assert_snapshot!(body(&report(
        "a\nb\nc\né 125\nd\n",
        "a\nb\nc\né 120\nd\n",
        &["--time-limit", "1.5s"]
    )));
}

#[test]
fn a_missing_line_is_shown_as_one_line() {
    insta::assert_snapshot!(body(&report("a\nc\nd\ne\nf\n", "a\nb\nc\nd\ne\nf\n", &[])));
}

#[test]
fn under_exact_the_ends_of_lines_are_made_visible() {
    insta::assert_snapshot!(body(&report("a \nb", "a\r\nb\r\n", &["--compare", "exact"])));
}

#[test]
fn each_kind_of_mistake_is_named_and_the_setting_that_is_offered_accepts_it() {
    let mistakes: [(&str, &str, &str, &[&str]); 11] = [
        (
            "1\n2\n",
            "1 2\n",
            "only whitespace differs; if the problem allows that, set `compare = \"tokens\"`",
            &["--compare=tokens"],
        ),
        (
            "Yes\n",
            "YES\n",
            "only letter case differs; if the problem allows that, set `ignore-case = true`",
            &["--ignore-case"],
        ),
        (
            "0.33333 0.6667\n",
            "0.333333 0.666667\n",
            "set `float-tolerance = 1e-4`",
            &["--float-tolerance=1e-4"],
        ),
        ("1\n", "1\n2\n", "the output ends early, at line 2, column 1: expected `2`", &[]),
        ("1\n2\n", "1\n", "the output runs on, at line 2, column 1: extra `2`", &[]),
        ("b\na\nc", "a\nb\nc\n", "the same lines in another order", &[]),
        ("1\n2\n", "1\r2\r", "ends its lines with CR alone", &[]),
        ("1\n", "\u{feff}\u{feff}1\n", "a second BOM", &[]),
        ("9007199254740993.0\n", "9007199254740992\n", "the first 15 digits are right", &[]),
        ("41\n", "42\n", "off by -1", &[]),
        ("-2147483648\n", "2147483648\n", "an overflow?", &[]),
    ];
    for (output, answer, explanation, flags) in mistakes {
        report(output, answer, &[]).exits(1).says(explanation);
        if !flags.is_empty() {
            report(output, answer, flags).exits(0);
        }
    }
    report("1 2\n3\n", "1\n2 4\n", &[])
        .exits(1)
        .never_says("only whitespace")
        .never_says("another order");
}

#[test]
fn one_wrong_line_in_20000_is_shown_with_its_number() {
    let lines = |wrong: usize| {
        (1..=20_000).map(|line| if line == wrong { "NO\n" } else { "YES\n" }).collect::<String>()
    };
    let outcome = report(&lines(12_345), &lines(0), &[]);
    outcome
        .says("line 12345, column 1")
        .says("- 12345  YES")
        .says("+ 12345  NO")
        .says("only wrong line of 20000");
    assert!(outcome.stdout.lines().count() < 30);
}

#[test]
fn a_huge_line_gives_a_short_diff_around_the_difference() {
    let (left, right) = ("é".repeat(1 << 20), "y".repeat(1 << 20));
    let outcome = report(&format!("{left}A{right}\n"), &format!("{left}B{right}\n"), &[]);
    outcome.says("column 1048577").says("ééAyy").says("ééByy").never_says("\\x");
    assert!(outcome.stdout.len() < 2000);
}

#[test]
fn diagnosis_can_be_switched_off() {
    report("Yes\n", "YES\n", &["--no-diagnose"])
        .exits(1)
        .says("line 1, column 2")
        .never_says("letter case");
}

#[test]
fn the_command_that_is_offered_runs_that_case_again() {
    let contest = Contest::new();
    contest.case("my t/-it's $1", "a", "b").case("my t/-it's $12", "a", "b");
    let outcome = contest.run(&[
        "--tests",
        "my t",
        "--command",
        "cat -",
        "--ignore-case",
        "--memory-limit",
        "99999KB",
    ]);
    let command =
        outcome.stdout.lines().find_map(|line| line.split_once("rerun | judge")).unwrap().1;
    let again = Outcome::of(contest.program("sh").args([
        "-c",
        &format!("\"$0\"{command} --format json"),
        JUDGE,
    ]));
    assert_eq!(again.column("case"), ["-it's $1"]);
    assert_eq!(again.json()["solutions"][0]["memory_limit_kib"], 99999);
}

#[test]
fn colour_is_for_terminals_and_names_stay_text() {
    let contest = Contest::new();
    contest.case("t/\x1b[31m", "a", "b");
    let args = ["--tests", "t", "--command", "cat"];
    contest.run(&args).never_says("\x1b").says(r"\x1b[31m");
    Outcome::of(contest.command(&args).env("CLICOLOR_FORCE", "1")).says("\x1b[32m- 1  b");
    Outcome::of(contest.command(&args).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"))
        .never_says("\x1b");
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_counts_the_rest() {
    let contest = Contest::new();
    contest.case("t/1", "a", "a").case("t/2", "a", "b").case("t/3", "a", "b");
    let outcome = contest.judge(&["--tests", "t", "--command", "cat", "--fail-fast", "-j1"]);
    assert_eq!(outcome.gives("AC WA").exits(1).json()["summary"]["skipped"], 1);
}

#[test]
fn repeat_shows_the_spread_and_flags_output_that_changes() {
    let contest = Contest::new();
    contest.case("t/1", "", "x\n").script("fickle", "echo x >> seen; cat seen");
    contest
        .run(&["--tests", "t", "--command", "echo x", "--repeat", "3"])
        .exits(0)
        .says("over 3 runs")
        .never_says("changes");
    let outcome = contest.judge(&["--tests", "t", "--command", "./fickle", "--repeat", "3"]);
    outcome.gives("WA").says("changes between runs").says("failed in 2 of 3 runs");
}

#[test]
fn the_json_report_has_the_fields_of_version_1() {
    let report = report("a", "a", &["--format", "json"]).json();
    let result = &report["results"][0];
    assert_eq!((&report["version"], &report["summary"]["passed"]), (&1.into(), &1.into()));
    assert!(
        ["problem", "solution", "case", "verdict", "message"]
            .iter()
            .all(|field| result[field].is_string())
    );
    assert!(["cpu_ms", "wall_ms", "memory_kib"].iter().all(|field| result[field].is_u64()));
}

#[test]
fn an_input_that_fits_a_screen_is_shown_whole_and_verbose_shows_everything() {
    let lines = |count: u32| (1..=count).map(|n| format!("line{n}\n")).collect::<String>();
    let contest = Contest::new();
    let run =
        |more: &[&str]| contest.run(&[&["--tests=t", "--command=sed s/line1$/x/"], more].concat());
    contest.case("t/1", lines(30), lines(30));
    run(&[]).exits(1).says("| line30\n").never_says("30  line30");
    for case in ["t/1", "t/2", "t/3"] {
        contest.case(case, lines(90), lines(90));
    }
    run(&[]).never_says("line90").says("also WA: 3");
    run(&["-v"]).says("| line90\n").says("90  line90").says("WA 3:");
}

#[test]
fn every_hint_advises_the_one_tolerance_that_all_cases_need() {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/a/problem.toml", "");
    contest.case("testdata/a/1", "0.50000005", "0.5").case("testdata/a/2", "0.50005", "0.5");
    let advice = "set `float-tolerance = 1e-4` in problems/a/problem.toml";
    let messages = contest.judge(&["--command=cat"]).gives("WA WA").column("message");
    assert!(messages.iter().all(|message| message.contains(advice)), "{messages:?}");
}
