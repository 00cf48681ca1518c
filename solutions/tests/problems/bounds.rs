//! What a validator writes to `JUDGE_BOUNDS`.

use std::fs::{self, File};
use std::path::Path;

use crate::program::{scratch, Program};

/// Whether `input` is valid.
fn validate(name: &str, input: &str, report: &Path) -> bool {
    let file = scratch().join(format!("bounds-{name}.in"));
    fs::write(&file, input).unwrap();
    let mut command = Program::compile("solutions/tests/fixtures/bounded.rs").command();
    command.env("JUDGE_BOUNDS", report);
    command.stdin(File::open(file).unwrap());
    command.output().unwrap().status.success()
}

#[test]
fn each_name_gets_one_line_after_those_that_are_there() {
    let report = scratch().join("bounds-appended.tsv");
    fs::write(&report, "earlier\n").unwrap();
    assert!(validate("appended", "3\n2 2 a\n10 0 b\n3 1 a\n", &report));
    let lines = [
        "earlier",
        "k\t-10\t10\t0\t1",
        "n\t1\t10\t0\t1",
        "the count\t1\t3\t0\t1",
        "the length of s\t1\t2\t1\t0",
    ];
    assert_eq!(fs::read_to_string(report).unwrap(), lines.join("\n") + "\n");
}

#[test]
fn an_invalid_input_reaches_no_bound() {
    let report = scratch().join("bounds-invalid.tsv");
    fs::write(&report, "").unwrap();
    assert!(!validate("invalid", "1\n1 1 a\nmore", &report));
    assert_eq!(fs::read_to_string(report).unwrap(), "");
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_input_valid() {
    assert!(validate("unwritable", "1\n1 1 a\n", &scratch()));
}
