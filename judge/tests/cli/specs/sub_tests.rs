//! Which of many tests in one input is wrong.

use serde_json::{Value, json};

use super::{run, shell, with_spec};
use crate::fixture::Contest;

/// The tests are the numbers 1 to `total`, and `answer` gives the lines for each.
fn problem(total: usize, answer: impl Fn(usize) -> String, solution: &str) -> Contest {
    let contest = with_spec("t=1..1e4\nrepeat t:\n    n=1..1e9\n");
    let input =
        format!("{total}\r\n") + &String::from_iter((1..=total).map(|n| format!("{n}\r\n")));
    contest.case("testdata/a/1", input, String::from_iter((1..=total).map(answer)));
    shell(&contest, "solution.sh", &format!("awk 'NR > 1 {{ n = $1 + 0; {solution} }}'"));
    contest
}

fn sub_test(contest: &Contest) -> Value {
    let judged = contest.judge(&["a", "--solution", "solution.sh"]);
    judged.gives("WA").json()["results"][0]["details"]["sub_test"].clone()
}

#[test]
fn every_report_shows_the_wrong_one_of_ten_thousand() {
    let contest = problem(10_000, |n| format!("{}\n", n * 2), "print (n == 7342 ? -1 : n * 2)");
    let expected = json!({
        "number": 7342, "total": 10000, "line": 7343,
        "input": ["7342"], "answer": ["14684"], "output": ["-1"],
    });
    assert_eq!(sub_test(&contest), expected);
    for format in ["human", "html", "junit"] {
        run(&contest, &format!("a --solution solution.sh --format {format}"))
            .exits(1)
            .says("sub-test 7342 of 10000, from line 7343");
    }
    run(&contest, "a --solution solution.sh").says("answer | 14684").never_says("left over");
    run(&contest, "a --solution solution.sh --no-diagnose").exits(1).never_says("sub-test");
}

fn yes_or_no(n: usize) -> String {
    if n.is_multiple_of(3) { format!("YES\n{n}\n") } else { "NO\n".to_owned() }
}

#[test]
fn tests_may_print_different_numbers_of_lines() {
    let found = sub_test(&problem(99, yes_or_no, r#"print (n % 3 || n == 42 ? "NO" : "YES\n" n)"#));
    let parts = ["number", "answer", "output"].map(|key| found[key].clone());
    assert_eq!(parts, [json!(42), json!(["YES", "42"]), json!(["NO"])]);
}

#[test]
fn an_answer_whose_lines_are_in_doubt_is_left_out() {
    let found = sub_test(&problem(99, yes_or_no, r#"print (n % 3 || n >= 42 ? "NO" : "YES\n" n)"#));
    assert_eq!((&found["number"], &found["answer"]), (&json!(42), &Value::Null));
}

#[test]
fn a_test_is_not_blamed_for_a_line_that_the_one_before_left_out() {
    let solution = r#"print (n % 3 ? "NO" : n == 42 ? "YES" : "YES\n" n)"#;
    assert_eq!(sub_test(&problem(99, yes_or_no, solution)), Value::Null);
}

#[test]
fn state_that_is_left_over_from_an_earlier_test_gets_a_hint() {
    let contest = problem(9, |n| format!("{n}\n"), "sum += n; print sum");
    run(&contest, "a --solution solution.sh").exits(1).says("alone, sub-test 2 gets its answer");
}

#[test]
fn a_query_is_shown_with_its_output_in_place() {
    let sums = |n| format!("{}\n", n * (n + 1) / 2);
    let found = sub_test(&problem(9, sums, "sum += n; print sum + (n == 5)"));
    assert_eq!((&found["answer"], &found["output"]), (&json!(["15"]), &json!(["16"])));
}

#[test]
fn nothing_is_shown_if_the_output_depends_on_later_tests_or_the_spec_is_broken() {
    let contest = problem(9, |n| format!("{n}\n"), "");
    shell(&contest, "solution.sh", "sed 1d | tr -d '\\r' | sort -r");
    assert_eq!(sub_test(&contest), Value::Null);
    contest.write("problems/a/input.spec", "t=");
    assert_eq!(sub_test(&contest), Value::Null);
}
