//! BAPCtools' `generators.yaml`.

use super::SUM;
use crate::fixture::Contest;

const LIST: &str = "sum/generators/generators.yaml";

/// The package `sum` with no `data/`. Its generator prints its arguments.
fn listing(secret: &str) -> Contest {
    let contest = Contest::workspace();
    contest.with_kattis("").remove("sum/data").write("sum/generators/echo.sh", "echo $*");
    contest.write(LIST, format!("data:\n  secret: {secret}"));
    contest
}

#[test]
fn listed_cases_are_made_outside_the_package_under_their_numbered_names() {
    let contest = listing(
        "{data: {a: {data: [x: echo.sh 1 2, y: {generate: 'echo.sh {count} 0', count: 9..=10}]},
                 b: {include: [x], data: [{'': {in: 4 4, ans: '3'}}, z: {copy: kept}]}}}",
    );
    let before = contest.write("sum/generators/kept.in", "5 5\n").contents("sum");
    let names =
        ["a/1-x", "a/2-y-09", "a/3-y-10", "b/1-x", "b/4", "b/5-z"].map(|it| format!("secret/{it}"));
    assert_eq!(contest.attempt("echo 3").gives("AC WA WA AC AC WA").column("case"), names);
    assert_eq!(contest.contents("sum"), before);
}

#[test]
fn seeds_are_those_of_bapctools_and_a_retry_takes_the_next() {
    let contest = listing(
        "{random_salt: salt, data: {a: {generate: 'echo.sh {seed:7} 0', count: 2},
                                    b: {generate: 'twice.sh {seed}', retries: 2}}}",
    );
    contest.write("sum/generators/twice.sh", "[ $1 != 1111067178 ] && echo $1 0");
    contest.run(&["import", "sum", "--id", "p"]).exits(0);
    let inputs =
        ["a-1", "a-2", "b"].map(|name| contest.read(format!("testdata/p/secret/{name}.in")));
    assert_eq!(inputs, ["21200285 0\n", "751597000 0\n", "1111067179 0\n"]);
}

#[test]
fn a_generator_may_write_the_answer_and_a_case_may_have_its_own_solution() {
    let contest =
        listing("{data: {a: 'both.sh {name}', b: {in: 1 1, solution: /generators/seven.sh}}}");
    contest.write("sum/generators/both.sh", "echo 1 1 > $1.in; echo 7 > $1.ans");
    contest.write("sum/generators/seven.sh", "echo 7").attempt("echo 7").gives("AC AC");
}

#[test]
fn listed_settings_hold_for_a_folder_and_a_case() {
    let contest = listing(
        "{test_group.yaml: {output_validator_args: [case_sensitive]},
          data: {a: {in: x, ans: Yes}, b: {in: x, ans: Yes, yaml: {output_validator_args: []}}}}",
    );
    contest.attempt("echo yes").gives("WA AC");
}

#[test]
fn a_package_that_holds_its_cases_is_judged_by_them() {
    let contest = listing("{data: [a: missing 1]}");
    contest.kattis_case("secret/01-a", "1 2\n", "3\n").attempt(SUM).gives("AC");
}

#[test]
fn what_cannot_be_followed_is_refused() {
    for (secret, cause) in [
        ("{data: {a: {generate: echo.sh, shuffle: 1}}}", "unknown key `shuffle`"),
        ("{data: {a: {generate: echo.sh, count: 101}}}", "up to 100 cases"),
        ("{data: {a: echo.sh \"1}}", "quotes closed"),
        ("{data: {a: {copy: ../../x}}}", "leads outside"),
        ("{include: [b], data: {a: echo.sh 1}}", "`b` is not the key"),
    ] {
        listing(secret).attempt(SUM).exits(2).says(cause).says("generators.yaml");
    }
}
