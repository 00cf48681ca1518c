//! Inputs, answers and checkers.

use super::{WRONG, file, findings, problem, tool};
use crate::fixture::Contest;

#[test]
fn an_invalid_input_is_named_with_the_validators_reason() {
    let contest = problem();
    contest.case("testdata/p/big", "10\n", "10\n");
    let expected = "failure: case big is invalid: \
                    the validator problems/p/validator exited with status 1: too large";
    assert_eq!(findings(contest.judge(&["verify"]).exits(1)), [expected]);
    contest.run(&["verify"]).says("3 of 4 are valid");
}

#[test]
fn a_validator_follows_the_protocol() {
    let contest = problem();
    contest.run(&["verify", "--protocol", "kattis"]).exits(1).says("means valid");
    tool(&contest, "validator", "exit 42");
    contest.run(&["verify", "--protocol", "kattis"]).exits(0);
    contest.judge(&["verify"]).exits(2).says("42 means valid under the Kattis convention");
}

#[test]
fn a_validator_that_hangs_or_does_not_build_is_the_judges_trouble() {
    let contest = problem();
    tool(&contest, "validator", "sleep 50");
    contest.write("judge.toml", "tool-time-limit = '200ms'");
    contest.run(&["verify", "--case", "1"]).exits(2).says("case 1 was not validated");
    tool(&contest, "validator", "exit 0");
    contest.write("problems/p/validator/build", "#!/bin/sh\nexit 1");
    contest.run(&["verify"]).exits(2).says("does not build").never_says("are valid");
}

#[test]
fn equal_inputs_get_a_warning_unless_one_is_a_link() {
    let contest = problem();
    contest.case("testdata/p/again", "2\n", "2\n").write("testdata/p/link.out", "3\n");
    std::os::unix::fs::symlink("3.in", contest.path("testdata/p/link.in")).unwrap();
    let found = findings(contest.judge(&["verify"]).exits(0));
    assert_eq!(found, ["warning: cases 2 and again have the same input"]);
}

#[test]
fn a_case_with_no_answer_fails() {
    let contest = problem();
    contest.write("testdata/p/4.in", "4\n");
    let found = findings(contest.judge(&["verify"]).exits(1));
    assert_eq!(found, ["failure: there is no answer to judge by for 4"]);
}

#[test]
fn what_cannot_be_checked_is_said() {
    let contest = Contest::new();
    contest
        .write("judge.toml", "")
        .case("testdata/p/1", "", "")
        .write("problems/p/problem.toml", "");
    let expected = [
        "warning: there is no validator to run, so the inputs are not checked",
        "warning: no solution is filed as accepted, so the answers are not checked",
    ];
    assert_eq!(findings(contest.judge(&["verify"]).exits(0)), expected);
}

#[test]
fn a_checker_that_accepts_empty_output_or_garbage_fails() {
    let contest = problem();
    let verify = |checker: &str, status| {
        tool(&contest, "checker", &format!("cmp -s \"$2\" \"$3\" || {checker}"));
        findings(contest.judge(&["verify"]).exits(status))
    };
    assert_eq!(verify("exit 1", 0), [""; 0]);
    let empty = "failure: the checker accepts empty output on 1, 2 and 3";
    assert_eq!(verify("[ ! -s \"$2\" ]", 1), [empty]);
    assert_eq!(verify("[ -s \"$2\" ]", 1), ["failure: the checker accepts garbage on 1, 2 and 3"]);
    let some = verify("{ [ ! -s \"$2\" ] && grep -q 2 \"$1\"; }", 0);
    assert_eq!(some, ["warning: the checker accepts empty output on 2"]);
    let crashes = verify("{ [ -s \"$2\" ] && exit 3; exit 1; }", 0);
    assert!(crashes[0].starts_with("warning: garbage is a judge error, not WA"), "{crashes:?}");
}

#[test]
fn empty_output_is_not_offered_where_it_is_the_answer() {
    let contest = problem();
    tool(&contest, "checker", "cmp -s \"$2\" \"$3\"");
    contest.case("testdata/p/nothing", "", "");
    assert_eq!(findings(contest.judge(&["verify"]).exits(0)), [""; 0]);
}

#[test]
fn an_interactor_is_offered_the_same() {
    let contest = problem();
    file(&contest, "accepted/right", "read -r n; echo $n");
    tool(&contest, "interactor", "cat \"$1\"; read -r n; [ \"$n\" = $(cat \"$1\") ]");
    contest.run(&["verify"]).exits(0).says("rejects empty output and garbage");
    tool(&contest, "interactor", "cat \"$1\"; read -r n");
    contest.run(&["verify"]).exits(1).says("accepts garbage on 1, 2 and 3");
}

#[test]
fn the_message_of_a_checker_that_does_not_build_is_shown_once() {
    let contest = problem();
    file(&contest, "wrong_answer/a", WRONG);
    tool(&contest, "checker", "exit 0");
    contest.write("problems/p/checker/build", "#!/bin/sh\necho no-such-luck; exit 1");
    let outcome = contest.run(&["verify"]);
    outcome.exits(2).says("wrong_answer/a was not run");
    assert_eq!(outcome.stdout.matches("no-such-luck").count(), 1, "{}", outcome.stdout);
}

#[test]
fn a_validator_that_takes_junk_stray_spaces_or_leading_zeros_gets_a_warning() {
    let contest = problem();
    let taken = |validator: &str| {
        tool(&contest, "validator", validator);
        findings(contest.judge(&["verify"]).exits(0)).concat()
    };
    let says = |what: &str| format!("warning: the validator problems/p/validator accepts {what}");
    let shape = |pattern: &str| format!("tr '\\n' / | grep -Eqx '{pattern}'");
    assert_eq!(taken(&shape("[0-9]/")), "");
    assert_eq!(taken(&shape("[0-9]+/")), says("a leading zero"));
    assert_eq!(taken(&shape("[0-9] ?/")), says("a stray space at the end of a line"));
    assert_eq!(taken(&shape("[0-9]/.*")), says("junk after the last line"));
    assert!(taken("exit 0").starts_with(&says("junk in place of the input; junk after")));
    // On one case alone, it may be valid.
    assert_eq!(taken(&shape("([0-9]|01)/")), "");
}

#[test]
fn under_case_the_counts_are_of_what_was_checked() {
    let outcome = problem().run(&["verify", "--case", "2"]);
    outcome.exits(0).says("p  1 of 3 cases").says("0 of 1 submission as filed, 1 undecided");
    outcome.says("1 of 1 chosen are valid; 2 other cases not checked");
}
