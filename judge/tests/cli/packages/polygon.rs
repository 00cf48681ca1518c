//! Polygon packages, full and standard.

use super::SUM;
use crate::fixture::Contest;

const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="a-plus-b">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>9000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test method="generated" cmd="gen 20 22"/></tests>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.sh"/></checker>
    <validators><validator><source path="files/valid.sh"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/three.sh"/></solution>
      <solution tag="main"><source path="solutions/add.sh"/></solution>
    </solutions>
  </assets>
</problem>"#;
const XML: &str = "sum/problem.xml";

impl Contest {
    /// The standard package `sum`: it holds one input of two, with CRLF, and no answers.
    pub(super) fn with_polygon(&self) -> &Self {
        self.write(XML, MANIFEST)
            .write("sum/tests/01", "1 2\r\n")
            .write("sum/files/gen.sh", "echo $1 $2")
            .write("sum/files/check.sh", "cmp -s \"$2\" \"$3\"")
            .write("sum/files/valid.sh", "grep -qx '[0-9]* [0-9]*'")
            .write("sum/solutions/add.sh", SUM)
            .write("sum/solutions/three.sh", "echo 3")
    }
}

#[test]
fn a_standard_package_has_its_tests_made_once_and_outside_it() {
    let contest = Contest::new();
    let before = contest.with_polygon().contents("sum");
    contest.attempt("echo 42").gives("WA AC").says("generating the tests of `a-plus-b`");
    contest.run(&["verify", "sum"]).exits(0).says("9 s, 128 MiB").never_says("generating");
    assert_eq!(contest.contents("sum"), before);
    contest.write("sum/files/gen.sh", "echo $1 $1").attempt("echo 40").gives("WA AC");
}

#[test]
fn named_files_hold_for_the_main_solution_and_for_ours() {
    let contest = Contest::new();
    let named =
        MANIFEST.replace(r#"input-file="" output-file="""#, r#"input-file="i" output-file="o""#);
    contest.with_polygon().write(XML, named);
    contest.write("sum/solutions/add.sh", format!("exec < i > o; {SUM}"));
    contest.attempt("grep -q 20 i && echo 42 > o || echo 3").gives("WA AC");
}

#[test]
fn a_full_package_is_judged_by_the_files_that_it_holds() {
    let contest = Contest::new();
    contest.with_polygon().write("sum/files/gen.sh", "exit 1");
    contest
        .write("sum/tests/01.a", "3\r\n")
        .write("sum/tests/02", "1 1\n")
        .write("sum/tests/02.a", "5\n");
    contest.attempt(SUM).gives("AC WA");
    contest.run(&["verify", "sum"]).exits(1).says("solutions/add.sh gets WA");
}

#[test]
fn a_generator_may_write_its_tests_to_files() {
    let contest = Contest::new();
    contest.with_polygon().write("sum/files/gen.sh", "echo 4 4 > 2");
    contest.attempt("echo 8").gives("WA AC");
}

#[test]
fn a_generator_or_main_solution_that_fails_is_named() {
    let contest = Contest::new();
    contest.with_polygon().write("sum/files/gen.sh", "exit 1");
    contest.attempt(SUM).exits(2).says("case 02").says("gen.sh");
    contest.with_polygon().write("sum/solutions/add.sh", "exit 1");
    contest.attempt(SUM).exits(2).says("the main solution");
}

#[test]
fn a_solution_is_held_to_its_tag() {
    let contest = Contest::new();
    contest.with_polygon().edit(XML, "wrong-answer", "rejected").run(&["verify", "sum"]).exits(0);
    contest.edit(XML, "rejected", "time-limit-exceeded-or-accepted");
    contest.run(&["verify", "sum"]).exits(1).says("three.sh gets WA");
}

#[test]
fn the_checker_judges_what_the_interactor_wrote() {
    let contest = Contest::new();
    contest
        .with_polygon()
        .edit(XML, "<assets>", r#"<assets><interactor><source path="files/talk.sh"/></interactor>"#)
        .write("sum/files/talk.sh", "cat \"$1\"; read said; echo $said > \"$2\"");
    contest.attempt("read line; echo 42").gives("WA AC");
}

#[test]
fn groups_have_points_and_dependencies() {
    let contest = Contest::new();
    let groups = r#"</tests><groups>
        <group name="a" points-policy="each-test"/>
        <group name="b" points="70" points-policy="complete-group">
          <dependencies><dependency group="a"/></dependencies>
        </group></groups>"#;
    contest
        .with_polygon()
        .edit(XML, "</tests>", groups)
        .edit(XML, r#""manual""#, r#""manual" group="a" points="30""#)
        .edit(XML, r#""generated""#, r#""generated" group="b" points="70""#);
    contest.attempt(SUM).scores(100.0);
    contest.attempt("echo 3").scores(30.0);
    contest.attempt("echo 42").scores(0.0);
    contest.write("sum/files/valid.sh", "[ \"$*\" = '--testset tests --group a' ]");
    contest.run(&["verify", "sum"]).exits(1).says("1 of 2 are valid");
}

#[test]
fn no_points_from_the_checker_is_wrong_even_where_tests_have_no_maximum() {
    let contest = Contest::new();
    let checker = "# quitp(\ncmp -s \"$2\" \"$3\" && n=5; echo points ${n:-0} >&2; exit 7";
    contest.with_polygon().write("sum/files/check.sh", checker);
    contest.edit(XML, "<test method", r#"<test points="0" method"#);
    contest.attempt(SUM).gives("AC AC").scores(10.0);
    contest.attempt("echo 3").exits(1).gives("AC WA").scores(5.0);
}

#[test]
fn a_script_line_may_be_a_pipe_but_has_no_other_syntax() {
    let contest = Contest::new();
    let executable = r#"<executables><executable><source path="files/times.sh"/></executable>"#;
    contest.with_polygon().edit(XML, "<executables>", executable);
    contest.write("sum/files/times.sh", "read a b; echo $((a * $1)) $b");
    contest.edit(XML, "gen 20 22", "gen 2 1 | times 10|times 3").attempt("echo 61").gives("WA AC");
    contest.edit(XML, "gen 2 1", "gen 3 1").attempt("echo 91").gives("WA AC");
    contest.edit(XML, "times 3", "times 3 &gt; 2").attempt(SUM).exits(2).says("an unquoted `>`");
}

#[test]
fn a_groups_points_on_one_test_must_be_earned_on_all() {
    let contest = Contest::new();
    let groups = r#"</tests><groups><group name="a" points-policy="complete-group"/></groups>"#;
    let checker = "cmp -s \"$2\" \"$3\" && n=100; echo points ${n:-1} >&2; exit 7";
    contest
        .with_polygon()
        .write("sum/files/check.sh", checker)
        .edit(XML, "</tests>", groups)
        .edit(XML, r#""manual""#, r#""manual" group="a" points="100""#)
        .edit(XML, r#""generated""#, r#""generated" group="a" points="0""#);
    contest.attempt(SUM).exits(0).scores(100.0);
    contest.attempt("echo 3").gives("AC WA").scores(0.0);
    contest.run(&["verify", "sum"]).never_says("three.sh should get WA");
}

#[test]
fn a_grader_is_built_with_each_solution() {
    let contest = Contest::new();
    let resource = |name| {
        format!(
            r#"<file for-types="c.*" path="files/{name}"><assets><asset name="solution"/></assets></file>"#
        )
    };
    let grader = r#"#include <stdio.h>
        #include "add.h"
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }"#;
    contest
        .with_polygon()
        .edit(
            XML,
            "<files>",
            &format!("<files><resources>{}{}</resources>", resource("grader.c"), resource("add.h")),
        )
        .edit(XML, "add.sh", "add.c")
        .write("sum/files/grader.c", grader)
        .write("sum/files/add.h", "int add(int, int);")
        .write("sum/solutions/add.c", "#include \"add.h\"\nint add(int a, int b) { return a + b; }")
        .write("mine.c", "int add(int a, int b) { return 42; }");
    contest.judge(&["run", "sum", "--solution", "mine.c"]).gives("WA AC");
    contest.attempt(SUM).exits(2).says("it needs a grader");
}

#[test]
fn the_scale_of_a_partial_result_is_a_setting_and_a_guess_is_told() {
    let contest = Contest::new();
    let checker = "grep -q '^[0-9]' \"$2\" || exit 1; echo 'partially correct (100)' >&2; exit 100";
    contest.with_polygon().write("sum/files/check.sh", checker);
    contest.run(&["run", "sum"]).exits(0).says("taken to be out of 100");
    contest
        .run(&["run", "sum", "--pc-scale", "200"])
        .exits(1)
        .says("50% of the score")
        .never_says("taken to be");
}

#[test]
fn what_is_unsupported_or_damaged_is_refused_by_name() {
    let grader = r#"<files><resources><file path="files/g.cpp"><assets><asset name="solution"/></assets></file></resources>"#;
    for (old, new, name) in [
        (r#"input-file="""#, r#"input-file="../in.txt""#, "is not the name of a file"),
        ("<judging", r#"<judging run-count="2""#, "run-count"),
        ("<files>", grader, "a grader"),
        ("<assets>", "<assets><scorer/>", "a scorer"),
        (">2<", ">3<", "<test-count> is 3"),
        ("9000", "soon", "problem.xml:5"),
        ("files/check.sh", "../check.sh", "leads outside the package"),
        ("gen 20", "other 20", "the generator `other`"),
        ("</problem>", "", "this is not XML"),
    ] {
        let contest = Contest::new();
        contest.with_polygon().edit(XML, old, new).attempt(SUM).exits(2).says(name);
    }
}

#[test]
fn tests_are_made_anew_when_a_file_that_a_script_loads_changes() {
    let contest = Contest::new();
    let generator = r#". "$(dirname "$0")/../lib/part.sh""#;
    contest.with_polygon().write("sum/files/gen.sh", generator);
    contest.write("sum/lib/part.sh", "echo 4 4").attempt("echo 8").gives("WA AC");
    contest.write("sum/lib/part.sh", "echo 4 5").attempt("echo 8").gives("WA WA");
}
