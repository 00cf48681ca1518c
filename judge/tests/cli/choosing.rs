//! Naming a problem: by nothing, a short name, a pattern or a path. And rerun lines.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::fixture::{Contest, Outcome, installed};

/// Two contests, of which `y-a` was saved last. Nothing is built: `--command` stands in.
fn contests() -> Contest {
    let contest = Contest::workspace();
    for (id, age) in [("x-a", 40), ("x-b", 30), ("y-a", 10), ("y-b", 20)] {
        contest.solution(id, "fn main() {}").case(&format!("testdata/{id}/1"), "1\n", "1\n");
        let file = File::open(contest.path(format!("solutions/src/bin/{id}.rs"))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    }
    contest
}

fn chosen(contest: &Contest, word: &str) -> String {
    contest.judge(&[word, "--command=cat"]).exits(0).column("problem").join(" ")
}

#[test]
fn a_problem_is_named_by_a_short_name_a_pattern_or_any_of_its_files() {
    let contest = contests();
    assert_eq!(chosen(&contest, "--last"), "y-a");
    assert_eq!(chosen(&contest, "B"), "y-b");
    assert_eq!(chosen(contest.write("b", "compiled by hand"), "b"), "y-b");
    contest.run(&["bundle", "b"]).exits(0).says("`b` is `y-b`");
    assert_eq!(chosen(&contest, "x-*"), "x-a x-b");
    assert_eq!(chosen(&contest, "solutions/src/bin/x-b.rs"), "x-b");
    assert_eq!(chosen(&contest, contest.path("testdata/x-a/1.in").to_str().unwrap()), "x-a");
    contest.run(&["z-*"]).exits(2).says("no problem matches");
    contest.run(&["c"]).exits(2).says("there is no problem `c`");
}

#[test]
fn a_save_moves_the_current_contest_and_an_id_beats_a_short_name() {
    let contest = contests();
    contest.solution("x-a", "fn main() { }");
    assert_eq!(chosen(&contest, "b"), "x-b");
    contest.write("problems/b/problem.toml", "").case("testdata/b/1", "", "");
    assert_eq!(chosen(&contest, "b"), "b");
}

#[test]
fn a_command_with_no_id_takes_the_current_problem_and_names_it() {
    let contest = contests();
    let added = contest.write("in", "2\n").run(&["add", "--input=in", "--answer=in"]);
    assert!(added.exits(0).stderr.contains("The current problem is `y-a`"));
    assert_eq!(contest.read("testdata/y-a/2.in"), "2\n");
    contest.run(&["add", "x-*", "--input=in"]).exits(2).says("takes one problem");
}

#[test]
fn the_path_of_another_solution_judges_that_file() {
    let (contest, file) = (contests(), "problems/x-a/submissions/wrong_answer/two.sh");
    assert_eq!(
        contest.script(file, "echo 2").judge(&[file]).gives("WA").column("solution"),
        [file]
    );
}

#[test]
fn a_problem_that_is_named_like_a_newer_command_is_still_judged() {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/exec/problem.toml", "");
    contest
        .case("testdata/exec/1", "", "")
        .judge(&["exec", "--command=cat"])
        .gives("AC")
        .says("both");
}

fn bash(contest: &Contest, script: &str) -> Outcome {
    let script = format!("judge() {{ '{}' \"$@\"; }}; {script}", env!("CARGO_BIN_EXE_judge"));
    Outcome::of(contest.program("bash").args(["-c", &script]))
}

#[test]
fn bash_completes_an_id() {
    if installed("bash") {
        let script = r#"eval "$(judge completions bash)"; COMP_WORDS=(judge stress x-); COMP_CWORD=2
            _judge_with_ids judge x- stress; echo "${COMPREPLY[@]}""#;
        assert_eq!(bash(&contests(), script).stdout, "x-a x-b\n");
    }
}

#[test]
fn a_rerun_line_works_when_it_is_pasted_whatever_the_names() {
    for name in
        ["-x", "a\tb", "it's $HOME", "*", "a\u{a0}b", "a\nb"].iter().filter(|_| installed("bash"))
    {
        let (contest, script) = (Contest::new(), format!("{name}.sh"));
        contest.write("judge.toml", "").write(format!("problems/{name}/problem.toml"), "");
        contest.case(&format!("testdata/{name}/{name}"), "", "1\n").case(
            &format!("testdata/{name}/z"),
            "",
            "2\n",
        );
        let failed = contest.script(&script, "echo 2").run(&[&format!("--solution={script}")]);
        let line = failed.stdout.lines().find_map(|line| line.split_once("rerun | ")).unwrap().1;
        let line = line.replace("cargo run -p judge --", "judge");
        bash(&contest, &line).exits(1).says("0 of 1 case passed: 1 WA");
    }
}

#[test]
fn submit_sends_without_asking_only_a_problem_that_is_named() {
    contests().run(&["submit", "--yes"]).exits(2).says("<ID>");
}
