//! Checkers, interactors and interpreters, and what has no form on Windows.

use crate::fixture::{Contest, Outcome};
use crate::player::TESTS;

#[test]
fn a_checker_rules() {
    let (contest, checker) = (Contest::with_player(), ["--checker", r"my programs\checker.exe"]);
    contest.cast(checker[1]);
    contest.play("print -3", &checker).gives("AC");
    contest.play("print 4", &checker).gives("WA").says("the checker says: 4 is not 3\"");
}

#[test]
fn an_interactor_rules_on_a_dialogue_in_which_lines_end_in_lf() {
    let (contest, flags) = (Contest::with_player(), ["--interactor", "interactor.exe"]);
    contest.cast(flags[1]).case("my tests/1", "500\n", "");
    contest.play("times 2", &flags).gives("AC");
    contest.play("times 3", &flags).gives("WA").says("no double of 1");
    contest.play("sum", &[&flags[..], &["--time-limit", "1s"]].concat()).gives("TLE").says("flush");
}

#[test]
fn python_is_started_through_py() {
    let contest = Contest::with_player();
    contest.cast("bin/py.exe").write("a.py", "");
    let mut judge = contest.command(&["--tests", TESTS, "--solution", "a.py", "--format", "json"]);
    Outcome::of(judge.args(["--time-limit", "20s"]).env("PATH", contest.path("bin"))).gives("AC");
}

#[test]
fn what_has_no_form_on_windows_is_refused_by_name() {
    let contest = Contest::with_player();
    contest.write("a.sh", "echo 3\n").write("built/run", "#!/bin/sh\necho 3\n");
    let solution = |name| contest.run(&["--tests", TESTS, "--solution", name]);
    solution("a.sh").exits(2).says("the shell script a.sh cannot run on Windows");
    contest.play("sum", &["--sandbox"]).exits(2).says("the sandbox needs Linux");
    solution("built").exits(2).says("`run` scripts of built cannot run on Windows");
    contest
        .play("sum", &["--on", "slurm", "--shards", "2"])
        .exits(2)
        .says("Slurm")
        .says("cannot run on Windows");
}
