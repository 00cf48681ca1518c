//! People's own Cargo repositories, and the test files of cargo-compete and oj.

use crate::fixture::Contest;

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}")
}

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}); }}\n")
}

fn adopted(contest: Contest) -> Contest {
    let mut before = contest.files(".");
    contest.run(&["init"]).exits(0).says("Adopted");
    before.push("judge.toml".to_owned());
    let mut after = contest.files(".");
    before.sort();
    after.sort();
    assert_eq!(after, before);
    contest
}

/// A workspace with a library, and a crate for each of two problems.
fn crates() -> Contest {
    let contest = Contest::new();
    contest
        .write("Cargo.toml", "[workspace]\nmembers = ['algo', 'tasks/*']\nresolver = '2'")
        .write("algo/Cargo.toml", manifest("algo", ""))
        .write("algo/src/lib.rs", "pub const N: u8 = 1;")
        .write("tasks/a/Cargo.toml", manifest("a", "[dependencies]\nalgo.path = '../../algo'"))
        .write("tasks/a/src/main.rs", printing("algo::N"))
        .case("tasks/a/test/sample-1", "", "1\n")
        .write("tasks/b/Cargo.toml", manifest("b", ""))
        .write("tasks/b/src/main.rs", printing("2"))
        .case("tasks/b/test/sample-1", "", "2\n");
    adopted(contest)
}

/// As cargo-compete lays it out: no manifest at the top.
fn compete(suite: &str) -> Contest {
    let contest = Contest::new();
    let rest = "[package.metadata.cargo-compete.bin]\n\
        abc1-a = { alias = 'a', problem = 'https://atcoder.jp/contests/abc1/tasks/abc1_a' }\n\
        [[bin]]\nname = 'abc1-a'\npath = 'src/bin/a.rs'";
    contest
        .write("abc1/Cargo.toml", manifest("abc1", rest))
        .write("abc1/src/bin/a.rs", printing("1.0001"))
        .write("abc1/testcases/a.yml", format!("---\ntype: Batch\n{suite}"));
    adopted(contest)
}

#[test]
fn each_crate_of_a_workspace_is_a_problem_with_its_own_dependencies_and_ojs_cases() {
    let contest = crates();
    assert_eq!(contest.judge(&[]).exits(0).gives("AC AC").column("problem"), ["a", "b"]);
    contest.write("algo/src/lib.rs", "pub const N: u8 = 5;");
    contest.write("tasks/b/src/main.rs", printing("algo::N"));
    contest.judge(&[]).gives("WA CE");
}

#[test]
fn a_given_file_and_a_problems_tools_get_their_packages_crates() {
    let contest = crates();
    contest.write("tasks/a/src/other.rs", printing("algo::N + 1"));
    contest.judge(&["b", "--solution", "tasks/a/src/other.rs"]).gives("AC");
    contest.write("problems/a/submissions/accepted/x.rs", printing("algo::N"));
    contest.judge(&["verify", "a"]).exits(0).gives("AC AC");
    std::fs::remove_file(contest.path("judge.toml")).unwrap();
    contest.judge(&["--tests", "tasks/a/test", "--solution", "tasks/a/src/main.rs"]).gives("AC");
}

#[test]
fn packages_and_binaries_of_one_name_are_never_taken_for_each_other() {
    let contest = Contest::new();
    for number in ["1", "2"] {
        contest
            .write(format!("r{number}/Cargo.toml"), manifest("round", ""))
            .write(format!("r{number}/src/bin/a.rs"), printing(number))
            .case(&format!("testdata/r{number}-a/1"), "", "1\n");
    }
    let contest = adopted(contest);
    for _ in 0..2 {
        assert_eq!(contest.judge(&[]).gives("AC WA").column("problem"), ["r1-a", "r2-a"]);
    }
    contest.run(&["new", "r2-b"]).exits(0).says("r2/src/bin/b.rs");
    contest.case("testdata/r2-b/1", "7\n", "7\n").judge(&["r2-b"]).gives("AC");
}

#[test]
fn new_add_and_bundle_work_in_an_adopted_package() {
    let contest = Contest::new();
    contest
        .write("Cargo.toml", manifest("mine", "[[bin]]\nname = 'x'\npath = 'old/x.rs'"))
        .write("src/lib.rs", "pub fn one() -> u8 { 1 }")
        .write("old/x.rs", printing("mine::one()"))
        .write("input", "7\n");
    let contest = adopted(contest);
    contest.run(&["new", "x"]).exits(2).says("old/x.rs already exists");
    contest.run(&["new", "y"]).exits(0).says("Made src/bin/y.rs");
    contest.run(&["add", "y", "--input", "input", "--answer", "input"]).exits(0);
    contest.judge(&["y"]).gives("AC");
    contest.run(&["bundle", "x"]).exits(0).says("fn one()");
}

#[test]
fn a_new_problem_that_fits_no_package_is_a_plain_file() {
    let contest = crates();
    contest.run(&["new", "c"]).exits(0).says("solutions/src/bin/c.rs");
    contest.case("testdata/c/1", "7\n", "7\n").judge(&["c"]).gives("AC");
}

#[test]
fn a_suite_gives_its_limit_its_comparison_its_cases_and_those_that_it_extends_to() {
    let contest = compete(
        "timelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-3\n\
         cases:\n  - name: near\n    in: |\n      1\n    out: |\n      1.0\n\
         \x20 - name: strict\n    in: ''\n    out: \"1.0\\n\"\n    match: Lines\n\
         extend:\n  - type: Text\n    path: ./a\n    in: /in/*.txt\n    out: /out/*.txt\n",
    );
    contest.write("abc1/testcases/a/in/far.txt", "").write("abc1/testcases/a/out/far.txt", "1.1\n");
    let outcome = contest.judge(&[]);
    assert_eq!(outcome.gives("WA AC WA").column("case"), ["far", "near", "strict"]);
    let workspace = judge_load::Workspace::open(&contest.root).unwrap();
    let problem = workspace.problem_without_cases("abc1-a").unwrap();
    assert_eq!(problem.limits.time.as_millis(), 2500);
    assert!(problem.url.unwrap().ends_with("abc1_a"));
}

#[test]
fn a_suites_checker_gets_its_files_in_variables() {
    let contest = compete(
        "match:\n  Checker:\n    cmd: cmp \"$INPUT\" \"$ACTUAL_OUTPUT\"\n    shell: Bash\n\
         cases:\n  - in: \"1\\n\"\n    out: \"other\\n\"\n",
    );
    if crate::fixture::installed("bash") {
        contest.judge(&["--command", "cat"]).gives("AC");
        contest.judge(&["--command", "echo other"]).gives("WA");
    }
}

#[test]
fn what_a_suite_asks_and_cannot_be_done_is_refused() {
    for (suite, cause) in [
        ("match: Line", "`Lines`"),
        ("timelimit: soon", "timelimit"),
        ("cases:\n  - in: 007", "\"007\", in quotes"),
        ("cases:\n  - in: a\n    timelimit: 9s", "a time limit for one case is not supported"),
        ("extnd: []", "`extend`"),
    ] {
        compete(suite).run(&[]).exits(2).says("abc1/testcases/a.yml").says(cause);
    }
}

#[test]
fn a_broken_manifest_is_named_and_stops_no_other_package() {
    let contest = compete("cases:\n  - in: a\n    out: a");
    contest.write("template/Cargo.toml", "name = {{name}}");
    contest.judge(&["--command", "cat"]).gives("AC").says("template/Cargo.toml:1");
}
