//! `new --with`, and `brute.*` as the reference.

use crate::fixture::{Contest, installed};

/// Deletes the line that makes a skeleton fail.
fn finish(contest: &Contest, file: &str) {
    let text = contest.read(file);
    let kept = text.split_inclusive('\n').filter(|line| !line.contains("Delete when written"));
    contest.write(file, kept.collect::<String>());
}

fn skeletons_pass_nothing_until_finished(contest: &Contest, language: &str, extension: &str) {
    let with = "brute,generator,validator,checker";
    contest.run(&["new", "a", "--lang", language, "--with", with]).exits(0);
    contest.case("testdata/a/1", "7\n", "7\n");
    contest.judge(&["a"]).exits(2).gives("JE").says("still the skeleton");
    finish(contest, &format!("problems/a/checker.{extension}"));
    contest.judge(&["a"]).exits(0).gives("AC");
    contest.judge(&["a", "--command", "echo 6"]).gives("WA");

    let stress = ["stress", "a", "--iterations", "3"];
    contest.run(&stress).exits(2).says("brute force is still the skeleton");
    finish(contest, &format!("problems/a/brute.{extension}"));
    contest.run(&stress).exits(0).says(&format!("problems/a/brute.{extension}"));
    contest.case("testdata/a/2", "101\n", "101\n").run(&["verify", "a"]).exits(1).says("validator");

    contest.run(&["new", "b", "--lang", language, "--with", "interactor"]).exits(0);
    contest.write("testdata/b/1.in", "7\n");
    contest.judge(&["b", "--command", "head -1"]).exits(2).gives("JE");
    finish(contest, &format!("problems/b/interactor.{extension}"));
    contest.judge(&["b", "--command", "head -1"]).exits(0).gives("AC");
    contest.judge(&["b", "--command", "echo 6"]).gives("WA");
}

#[test]
fn rust_skeletons_pass_nothing_until_finished() {
    skeletons_pass_nothing_until_finished(&Contest::workspace(), "rust", "rs");
}

#[test]
fn rust_skeletons_need_no_library_in_an_adopted_package() {
    let contest = Contest::new();
    contest.write("Cargo.toml", "[package]\nname = 'mine'\nedition = '2021'");
    contest.run(&["init"]).exits(0);
    skeletons_pass_nothing_until_finished(&contest, "rust", "rs");
}

#[test]
fn cpp_skeletons_pass_nothing_until_finished() {
    if installed("c++") {
        skeletons_pass_nothing_until_finished(&Contest::workspace(), "cpp", "cpp");
    }
}

#[test]
fn python_skeletons_pass_nothing_until_finished() {
    if installed("python3") {
        skeletons_pass_nothing_until_finished(&Contest::workspace(), "python", "py");
    }
}

#[test]
fn a_problem_that_exists_gains_only_the_tools_that_it_lacks_in_its_own_language() {
    let contest = Contest::workspace();
    contest.write("solutions/src/bin/a.py", "mine").write("problems/a/checker.c", "mine");
    contest.run(&["new", "a", "--with", "checker,brute,brute"]).exits(0).says("Kept");
    assert_eq!(contest.files("problems/a"), ["brute.py", "checker.c"]);
    assert_eq!(contest.files("solutions/src/bin"), ["a.py"]);
    assert_eq!(contest.read("problems/a/checker.c"), "mine");
}
