//! A problem's own solution in any language: `--lang`, templates, and the choice among files.

use crate::fixture::{Contest, Outcome, installed};

const SEVEN: &str = "#include <stdio.h>\nint main() { puts(\"7\"); }\n";

#[test]
fn each_built_in_template_runs_under_a_title_that_tries_to_leave_its_comment() {
    let languages = [
        ("rust", "cargo"),
        ("c", "cc"),
        ("cpp", "c++"),
        ("python", "python3"),
        ("java", "javac"),
        ("go", "go"),
        ("javascript", "node"),
        ("csharp", "mcs"),
    ];
    let contest = Contest::workspace();
    for (language, _) in languages.into_iter().filter(|(_, program)| installed(program)) {
        let title = r#"title = "Decoding: 迷 */ \\u000a oops\n\u202e oops \\""#;
        contest.write(format!("problems/{language}/problem.toml"), title);
        contest.run(&["new", language, "--lang", language]).exits(0);
        contest.case(&format!("testdata/{language}/1"), "7\n", "7\n");
        contest.judge(&[language]).exits(0).gives("AC");
    }
}

#[test]
fn a_workspace_with_no_rust_solution_needs_no_cargo() {
    let contest = Contest::new();
    contest.run(&["init", ".", "--lang", "c"]).exits(0);
    contest.run(&["new", "a"]).exits(0).says("solutions/src/bin/a.c");
    contest.case("testdata/a/1", "7\n", "7\n");
    let path = std::env::var_os("PATH").unwrap();
    let tools = contest.path("tools");
    std::fs::create_dir(&tools).unwrap();
    for name in ["cc", "as", "ld"] {
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(name));
        std::os::unix::fs::symlink(places.find(|it| it.exists()).unwrap(), tools.join(name))
            .unwrap();
    }
    for command in ["run", "verify"] {
        Outcome::of(contest.command(&[command]).env("PATH", &tools)).exits(0);
    }
}

#[test]
fn a_template_of_ones_own_is_filled_in_only_in_comments() {
    let contest = Contest::workspace();
    contest
        .write("judge.toml", "language = 'c'\ntemplate = 'mine.rs'\ntemplates.c = 'mine.c'")
        .write("mine.c", "/* {id}: {title}, {url} */\nint a[] = {id};\n")
        .write("mine.rs", "println!(\"{id}\");\n")
        .write("problems/a/problem.toml", "title = 'Sum'\nurl = 'https://example.com/a'");
    contest.run(&["new", "a"]).exits(0);
    contest.run(&["new", "a", "--lang", "rust"]).exits(0);
    let filled = "/* a: Sum, https://example.com/a */\nint a[] = {id};\n";
    assert_eq!(contest.read("solutions/src/bin/a.c"), filled);
    assert_eq!(contest.read("solutions/src/bin/a.rs"), contest.read("mine.rs"));
}

#[test]
fn an_unknown_language_is_refused_before_anything_is_written() {
    let contest = Contest::new();
    contest.run(&["init", ".", "--lang", "c++"]).exits(2).says("did you mean `cpp`?");
    assert!(contest.files(".").is_empty());
    contest.write("judge.toml", "");
    contest.run(&["new", "a", "--lang", "pyton"]).exits(2).says("`python`");
    contest.write("judge.toml", "language = 'cobol'");
    contest.run(&["new", "a"]).exits(2).says("judge.toml: there is no language `cobol`");
}

#[test]
fn the_rust_file_is_the_problems_own_unless_it_is_untouched_or_another_is_named() {
    let contest = Contest::workspace();
    contest.run(&["new", "a"]).exits(0);
    contest.case("testdata/a/1", "1\n", "7\n").write("solutions/src/bin/a.c", SEVEN);
    contest.judge(&["a"]).gives("AC");
    contest.solution("a", "fn main() {}");
    contest.judge(&["a"]).gives("WA");
    contest.write("problems/a/problem.toml", "solution = 'a.c'");
    contest.judge(&["a"]).gives("AC");
    contest.write("problems/a/problem.toml", "solution = 'a.py'");
    contest.run(&["a"]).exits(2).says("problem.toml: there is no solution `a.py`");
}

#[test]
fn headers_and_build_products_are_no_problems() {
    let contest = Contest::workspace();
    for name in ["a.out", "a.o", "Main.class", "debug.h", "lib.hpp", "a", "a.exe"] {
        contest.write(format!("solutions/src/bin/{name}"), "");
    }
    contest.case("testdata/b/1", "1\n", "7\n").write("solutions/src/bin/b.c", SEVEN);
    contest.run(&[]).exits(0).never_says("warning");
}

#[test]
fn a_problem_with_only_an_accepted_submission_runs_and_verifies() {
    let contest = Contest::workspace();
    contest.case("testdata/a/1", "1\n", "7\n").write("problems/a/submissions/accepted/a.c", SEVEN);
    contest.judge(&["a"]).exits(0).gives("AC");
    contest.judge(&["verify", "a"]).exits(0).gives("AC");
}
