//! `init` and `new`.

use std::fs;
use std::path::Path;

use crate::fixture::{Contest, Outcome};

#[test]
fn a_new_problem_in_a_new_workspace_is_judged_from_any_folder() {
    let contest = Contest::workspace();
    contest.run(&[]).exits(2).says("judge new");
    contest.run(&["new", "1甲"]).exits(0);
    contest.run(&[]).exits(2).says("`1甲` has no cases");
    contest.case("testdata/1甲/1", "7\n", "7\n");
    Outcome::of(contest.command(&[]).current_dir(contest.path("solutions/src")))
        .exits(0)
        .says("1 case passed");
}

#[test]
fn init_ships_the_whole_library_of_this_repository() {
    let contest = Contest::workspace();
    // `.ci/lint` holds this equal to `solutions/src`, which the owner of a clone is free to extend.
    let ours = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates/library");
    let files: Vec<_> = fs::read_dir(ours)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    assert!(files.len() > 1);
    for file in files {
        let shipped = contest.read(Path::new("solutions/src").join(file.file_name().unwrap()));
        assert!(shipped == fs::read_to_string(&file).unwrap(), "{}", file.display());
    }
}

#[test]
fn init_writes_nothing_if_one_file_is_in_the_way() {
    let contest = Contest::new();
    contest.write("solutions/src/lib.rs", "mine");
    contest.run(&["init", "."]).exits(2).says("solutions/src/lib.rs already exists");
    assert_eq!(contest.read("solutions/src/lib.rs"), "mine");
    assert!(!contest.path("Cargo.toml").exists());
}

#[test]
fn new_keeps_an_existing_solution_and_existing_settings() {
    let contest = Contest::workspace();
    contest.solution("a", "mine").write("problems/b/problem.toml", "title = 'mine'");
    contest.run(&["new", "a"]).exits(2).says("a.rs already exists");
    contest.run(&["new", "b"]).exits(0);
    assert_eq!(contest.read("solutions/src/bin/a.rs"), "mine");
    assert_eq!(contest.read("problems/b/problem.toml"), "title = 'mine'");
}

#[test]
fn an_id_that_cargo_or_a_file_system_would_refuse_is_refused() {
    let contest = Contest::workspace();
    contest.run(&["new", "a-b"]).exits(0);
    let long = "x".repeat(300);
    for id in [
        "", "build", "deps", "judge", "a b", "a.b", "a+b", "../a", "-a", "CON", "A-B", "a_b", &long,
    ] {
        contest.run(&["new", "--", id]).exits(2).says("help:");
    }
    assert_eq!(fs::read_dir(contest.path("solutions/src/bin")).unwrap().count(), 1);
    assert_eq!(fs::read_dir(contest.path("problems")).unwrap().count(), 1);
}

#[test]
fn new_copies_the_template_that_the_workspace_names() {
    let contest = Contest::workspace();
    contest.write("judge.toml", "template = 'mine.rs'").write("mine.rs", "fn main() {}\n");
    contest.run(&["new", "a"]).exits(0);
    assert_eq!(contest.read("solutions/src/bin/a.rs"), "fn main() {}\n");
}
