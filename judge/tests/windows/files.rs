//! Line ends, paths, names, and files that are open.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use crate::fixture::{Contest, Outcome};
use crate::player::{PLAYER, TESTS};

/// A workspace with the problem `a`, which has no cases.
fn workspace() -> Contest {
    let contest = Contest::workspace();
    contest.run(&["new", "a", "--lang", "c"]).exits(0);
    contest
}

#[test]
fn crlf_in_the_input_the_answer_or_the_output_changes_no_verdict() {
    let (contest, lines) = (Contest::with_player(), ("a".repeat(2000) + " b\n\n").repeat(500));
    let converted = lines.replace('\n', "\r\n");
    contest.case("my tests/1", &lines, &lines).case("my tests/2", &converted, &converted);
    contest.case("my tests/3", format!("\u{feff}{converted}"), &lines);
    contest.case("my tests/4", &converted, converted.replace('b', "b "));
    contest.play("echo", &["--compare", "exact"]).gives("AC AC AC WA");
}

#[test]
fn named_files_need_no_link_and_may_be_in_text_mode() {
    let flags = ["--input-file", "in.txt", "--output-file", "out.txt", "--compare", "exact"];
    Contest::with_player().play("files", &flags).gives("AC");
}

#[test]
fn a_validator_and_a_spec_get_lf() {
    let contest = workspace();
    contest.write("problems/a/input.spec", "1..9 1..9\r\n").case(
        "testdata/a/1",
        "1 2\r\n",
        "3\r\n",
    );
    contest.run(&["spec", "a"]).exits(0);
    contest.cast("validator.exe").write("new.txt", "1 2\r\n");
    contest.run(&["add", "a", "--input", "new.txt", "--validator", "validator.exe"]).exits(0);
}

#[test]
fn generated_cases_are_saved_with_lf() {
    let contest = workspace();
    contest.cast("generator.exe").cast("sum.exe");
    let tools = ["--generator", "generator.exe", "--reference", "sum.exe"];
    contest.run(&[&["gen", "a", "--count", "1"], &tools[..]].concat()).exits(0);
    assert_eq!(contest.pair("testdata/a/gen-1"), ["1 2\n", "3\n"]);
}

#[test]
fn the_rerun_line_is_quoted_for_windows_and_cases_are_named_with_slashes() {
    let contest = Contest::with_player();
    contest.case("my tests/edge/2", "2 2\n", "5\n").cast("my programs/sum.exe");
    let program = contest.path("my programs").join("sum");
    let command = format!("\"{}\"", program.display());
    let outcome = contest.run(&["--tests", TESTS, "--time-limit", "20s", "--command", &command]);
    outcome.exits(1).says(r#"--tests "my tests"#).says("--case edge/2").never_says(r"\\?\");
    outcome.says(&format!("--command \"\"{command}\"\""));
}

#[test]
fn a_name_that_windows_keeps_is_refused() {
    let contest = workspace();
    contest.write("new.txt", "1 2\n").cast(PLAYER);
    contest.run(&["new", "aux"]).exits(2).says("Windows keeps that name");
    for (name, cause) in [("edge/Con", "Windows keeps that name"), ("a:b", "holds none of")] {
        contest.run(&["add", "a", "--input", "new.txt", "--name", name]).exits(2).says(cause);
    }
    contest.play("sum", &["--output-file", "nul.txt"]).exits(2).says("Windows keeps that name");
}

#[test]
fn a_case_that_another_program_holds_gets_the_remedy() {
    let contest = Contest::with_player();
    let _held =
        File::options().read(true).share_mode(0).open(contest.path("my tests/1.in")).unwrap();
    contest.play("sum", &[]).gives("JE").says("close the program that has it open");
}

#[test]
fn a_build_is_kept_in_the_local_application_data_and_used_again() {
    let contest = Contest::with_player();
    contest.cast("bin/py.exe").write("a.py", "");
    let entries = || {
        let mut judge =
            contest.command(&["--tests", TESTS, "--solution", "a.py", "--time-limit=20s"]);
        judge.env("PATH", contest.path("bin")).env("LOCALAPPDATA", contest.path("local"));
        Outcome::of(judge.env_remove("XDG_CACHE_HOME")).exits(0);
        contest.path("local/judge/entries").read_dir().unwrap().count()
    };
    assert_eq!([entries(), entries()], [1, 1]);
}
