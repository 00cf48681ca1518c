//! Checkers, interactors, validators and generators get their own files, and no others.

use std::os::unix::fs::symlink;

use super::is_supported;
use crate::fixture::Contest;
use crate::zoo::zoo;

/// The start of a script that fails unless it is confined.
fn guard(contest: &Contest) -> String {
    contest.write("private", "mine");
    format!("cat '{}' >/dev/null 2>&1 && exit 99\n", contest.absolute("private"))
}

fn package(contest: &Contest) {
    let tool = |name: &str, body: &str| {
        contest.write(format!("p/{name}"), guard(contest) + body);
    };
    contest.write("p/problem.yaml", "validation: custom").write("p/.timelimit", "10");
    for name in ["sample/1", "secret/1"] {
        contest
            .write(format!("p/data/{name}.in"), "1 2\n")
            .write(format!("p/data/{name}.ans"), "3\n");
    }
    tool("submissions/accepted/add.sh", "read a b; echo $((a + b))");
    tool("submissions/wrong_answer/zero.sh", "echo 0");
    tool("input_validators/two.sh", "grep -qx '[0-9] [0-9]' && exit 42; exit 43");
    tool("answer_validators/same.sh", "grep -q . \"$1\" && exit 42; exit 43");
    let check = "cmp -s - \"$2\" && exit 42; echo differs > \"$3/judgemessage.txt\"; exit 43";
    tool("output_validators/check.sh", check);
}

#[test]
fn a_package_is_verified_with_all_its_programs_confined() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    package(&contest);
    contest.run(&["verify", "--sandbox", "p"]).exits(0);
    let wrong = "p/submissions/wrong_answer/zero.sh";
    contest.judge(&["--sandbox", "p", "--solution", wrong]).gives("WA WA").says("differs");
    assert_ne!(contest.run(&["verify", "p"]).status, Some(0));
}

#[test]
fn a_packages_links_lead_neither_out_of_it_nor_from_a_submission_to_an_answer() {
    if !is_supported() {
        return;
    }
    for (link, target) in [
        ("p/output_validators/key", "../../private"),
        ("p/submissions/accepted/n.txt", "../../data/secret/1.ans"),
        ("p/include", "data"),
    ] {
        let contest = Contest::new();
        package(&contest);
        symlink(target, contest.path(link)).unwrap();
        contest.run(&["verify", "--sandbox", "p"]).exits(2).says(&format!("{link} is a link to"));
    }
}

#[test]
fn a_checker_reads_its_case_and_cannot_change_it() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    let body = "(: > \"$3\") 2>/dev/null; grep -q in \"$1\" && cmp -s \"$2\" \"$3\"";
    contest
        .case("t/1", "in", "1\n")
        .case("t/2", "in", "2\n")
        .write("check.sh", guard(&contest) + body);
    let arguments = ["--sandbox", "--tests", "t", "--command", "echo 1", "--checker", "check.sh"];
    contest.judge(&arguments).gives("AC WA");
    assert_eq!(contest.read("t/1.out"), "1\n");
}

#[test]
fn an_interactor_talks_and_writes_its_output() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    contest.case("t/1", "21 0\n", "42\n").write("double.sh", "read n; echo $((2 * n))");
    contest.write("talk.sh", guard(&contest) + "cut -d' ' -f1 \"$1\"; read n; echo $n > \"$2\"");
    for interactor in ["talk.sh", &zoo("interactor")] {
        let programs = ["--solution", "double.sh", "--interactor", interactor];
        contest.judge(&[&["--sandbox", "--tests", "t"], &programs[..]].concat()).gives("AC");
    }
}

#[test]
fn the_commands_that_make_cases_confine_their_tools() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    contest
        .write("judge.toml", "")
        .write("wrong.sh", guard(&contest) + "echo 0")
        .write("input", "7\n");
    for (name, body) in [("generator", "echo $1"), ("validator", "read n"), ("brute", "cat")] {
        contest.write(format!("problems/a/{name}.sh"), guard(&contest) + body);
    }
    contest.run(&["gen", "a", "--count", "1"]).exits(2).says("status 99");
    contest.run(&["gen", "a", "--sandbox", "--count", "1"]).exits(0);
    contest.run(&["stress", "a", "--sandbox", "--solution", "wrong.sh"]).exits(1).says("WA");
    let exec = contest.run(&["exec", "a", "--sandbox", "--solution", "wrong.sh"]);
    assert_eq!(exec.exits(0).stdout, "0\n");
}
