//! `spec`, and the spec as the validator of `add`, `import` and `verify`.

use super::{COUNT_ALL, LIST, reference, run, shell, with_spec};
use crate::fixture::Contest;

const BROKEN: &str = "line 2: a[2] is 0, below its bound 1 (problems/a/input.spec:2)";

#[test]
fn spec_drafts_a_file_once_and_then_checks_it() {
    let contest = Contest::workspace();
    contest.write("problems/a/problem.toml", "");
    run(&contest, "spec a").exits(2).says("`judge add a`");
    contest.case("testdata/a/1", "3\n5 1 7\n", "").case("testdata/a/2", "2\n4 4\n", "");
    run(&contest, "spec a").exits(0).says("Made problems/a/input.spec").says("ints(n");
    run(&contest, "spec a").exits(0).says("accepts 2 cases");

    contest.write("problems/a/input.spec", LIST).case("testdata/a/3", "2\n4 0\n", "");
    run(&contest, "spec a").exits(1).says(BROKEN).says("refuses 1 of 3 cases").says("n = 1000");
    assert_eq!(contest.read("problems/a/input.spec"), LIST);
}

#[test]
fn add_refuses_an_invalid_input_and_tidies_line_ends() {
    let contest = with_spec(&format!("\u{feff}{}", LIST.replace('\n', "\r\n")));
    contest.write("bad", "2\r\n4 0\r\n").write("crlf", "\u{feff}2\r\n4 5\r\n");
    run(&contest, "add a --input bad").exits(2).says(BROKEN);
    run(&contest, "add a --input crlf").exits(0).says("tidied");
    assert_eq!(contest.read("testdata/a/1.in"), "2\n4 5\n");
}

#[test]
fn import_names_an_invalid_input_and_keeps_it() {
    let contest = with_spec(LIST);
    contest.case("more/1", "\u{feff}1\n4\n", "1\n").case("more/2", "2\n4 0\n", "2\n");
    run(&contest, "import more --id a")
        .exits(0)
        .says(&format!("case 2 is invalid: {BROKEN}"))
        .never_says("case 1 is");
    assert_eq!(contest.files("testdata/a").len(), 4);
}

fn findings(contest: &Contest, flags: &[&str], status: i32) -> String {
    let report = contest.judge(&[&["verify", "a"], flags].concat()).exits(status).json();
    let findings = report["audits"][0]["conclusion"]["findings"].as_array().unwrap().iter();
    findings.map(|it| it["message"].as_str().unwrap().to_owned() + "\n").collect()
}

#[test]
fn verify_names_invalid_inputs_and_the_bounds_that_no_case_reaches() {
    let contest = with_spec(LIST);
    reference(&contest, COUNT_ALL);
    contest.case("testdata/a/1", "1\n7\n", "1\n").case("testdata/a/2", "2\n1 7\n", "2\n");
    let bounds = "n = 1000 (problems/a/input.spec:1)\na = 1e9 (problems/a/input.spec:2)";
    assert_eq!(findings(&contest, &[], 0), format!("no case reaches these bounds:\n{bounds}\n"));
    assert_eq!(findings(&contest, &["--case", "1"], 0), "");
    contest.case("testdata/a/3", "2\n4 0\n", "2\n");
    assert!(findings(&contest, &[], 1).contains(BROKEN));
}

#[test]
fn verify_lists_the_unreached_bounds_of_a_strict_validator_which_beats_the_spec() {
    let contest = with_spec(LIST);
    reference(&contest, COUNT_ALL);
    let validator = r#"fn main() {
        solutions::strict::validate(|input| {
            input.int("n", 4..=100)?;
            input.newline()
        });
    }"#;
    contest.write("problems/a/validator.rs", validator);
    contest.case("testdata/a/1", "4\n", "4\n").case("testdata/a/2", "50\n", "50\n");
    assert_eq!(
        findings(&contest, &[], 0),
        "no case reaches these bounds:\nthe upper bound of n, 100\n"
    );
}

#[test]
fn an_empty_validator_is_an_error() {
    let contest = with_spec(LIST);
    shell(&contest, "problems/a/validator.sh", "# later");
    run(&contest, "gen a").exits(2).says("the validator problems/a/validator.sh is empty");
}

#[test]
fn shards_with_different_specs_are_not_merged() {
    let contest = with_spec(LIST);
    reference(&contest, COUNT_ALL);
    contest.case("testdata/a/1", "1\n7\n", "1\n");
    for (shard, spec) in [("1", LIST), ("2", "n=1..9\nints(n, 1..9)\n")] {
        contest.write("problems/a/input.spec", spec);
        let report = contest.judge(&["verify", "a", "--shard", &format!("{shard}/2")]);
        contest.write(format!("{shard}.json"), report.stdout);
    }
    run(&contest, "merge 1.json 2.json").exits(2).says("the input spec of `a`");
}
