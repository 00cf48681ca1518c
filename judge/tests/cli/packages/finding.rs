//! What a path on the command line stands for.

use super::SUM;
use crate::fixture::{Contest, Outcome};

#[test]
fn a_zip_is_judged_with_or_without_a_top_folder() {
    let contest = Contest::new();
    contest.with_kattis("").pack("sum", "", "flat.zip").pack("sum", "inner/", "deep.kpp");
    contest.write("mine.sh", SUM).remove("sum");
    for (archive, id) in [("flat.zip", "flat"), ("deep.kpp", "inner")] {
        let outcome = contest.judge(&[archive, "--solution", "mine.sh"]);
        assert_eq!(outcome.exits(0).gives("AC AC").column("problem"), [id, id]);
    }
}

#[test]
fn a_changed_zip_is_unpacked_again() {
    let contest = Contest::new();
    contest.with_kattis("").pack("sum", "", "a.zip").judge(&["a.zip"]).gives("AC AC");
    contest.write("sum/data/secret/1.ans", "43\n").pack("sum", "", "a.zip");
    contest.judge(&["a.zip"]).gives("AC WA");
}

#[test]
fn a_case_that_is_lost_from_the_cache_comes_back() {
    let contest = Contest::new();
    contest.with_kattis("").pack("sum", "", "a.zip").judge(&["a.zip"]).gives("AC AC");
    let cached = contest.files("../cache").into_iter().find(|name| name.ends_with("secret/1.in"));
    contest.remove(&format!("../cache/{}", cached.unwrap())).judge(&["a.zip"]).gives("AC AC");
}

#[test]
fn a_contest_folder_is_all_its_packages_and_namesakes_are_kept_apart() {
    let contest = Contest::new();
    for (name, content) in contest.with_kattis("").contents("sum") {
        contest
            .write(format!("all/day1/a/{name}"), &content)
            .write(format!("all/day2/a/{name}"), &content);
    }
    contest.write("all/day2/a/data/sample/1.ans", "0\n");
    let outcome = contest.judge(&["all"]);
    assert_eq!(
        outcome.gives("AC AC WA AC").column("problem")[1..3],
        ["all/day1/a/", "all/day2/a/"]
    );
}

#[test]
fn inside_a_package_no_path_is_needed() {
    let contest = Contest::new();
    contest.with_kattis("");
    let outcome = Outcome::of(contest.command(&["verify"]).current_dir(contest.path("sum")));
    outcome.exits(0).says("accepted/add.sh");
}

#[test]
fn a_path_that_is_no_package_is_named() {
    let contest = Contest::new();
    contest.case("loose/1", "", "").write("a.tar", "text");
    contest.run(&["verify", "loose"]).exits(2).says("loose is not a problem package");
    contest.run(&["verify", "a.tar"]).exits(2).says("neither a folder nor a zip");
    contest.run(&["verify", "gone.zip"]).exits(2).says("cannot read gone.zip");
}

#[test]
fn a_problem_of_the_workspace_comes_before_a_folder_of_its_name() {
    let contest = Contest::new();
    contest.with_kattis("").write("judge.toml", "").write("problems/sum/problem.toml", "");
    contest.case("testdata/sum/own", "1 1\n", "2\n");
    assert_eq!(contest.attempt(SUM).column("case"), ["own"]);
    assert_eq!(contest.judge(&["sum/"]).column("case"), ["sample/1", "secret/1"]);
}

#[test]
fn other_cases_are_judged_by_the_rules_of_the_package() {
    let contest = Contest::new();
    contest.with_kattis("validator_flags: float_tolerance 0.01").case("more/1", "1 1\n", "2.001\n");
    contest.judge(&["sum", "--tests", "more"]).gives("AC");
}

#[test]
fn run_and_verify_write_nothing_into_a_package() {
    let contest = Contest::new();
    contest
        .with_kattis("validation: custom")
        .write("sum/output_validators/check/build", "cp text run")
        .write("sum/output_validators/check/text", "cmp -s - \"$2\" && exit 42; exit 43")
        .write("sum/submissions/accepted/litter.sh", format!("echo > litter; {SUM}"));
    let before = contest.contents("sum");
    contest.run(&["verify", "sum"]).exits(0);
    contest.attempt(SUM).gives("AC AC");
    assert_eq!(contest.contents("sum"), before);
}

#[test]
fn a_task_of_another_system_is_refused_by_its_name() {
    for (files, system) in [
        (&["task.yaml"][..], "CMS"),
        (&["init.yml"], "DMOJ"),
        (&["config.yml", "prog/abc.cpp"], "Sinol"),
        (&["spec.cpp"], "tcframe"),
    ] {
        let contest = Contest::workspace();
        contest.write("task/1.in", "1").write("task/1.out", "1");
        files
            .iter()
            .for_each(|file| _ = contest.write(format!("task/{file}"), "<tcframe/spec.hpp>"));
        for command in ["verify", "import"] {
            contest.run(&[command, "task/"]).exits(2).says(&format!("is a {system} task"));
        }
    }
}
