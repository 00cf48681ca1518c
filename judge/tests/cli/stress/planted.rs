//! Plants bugs in this repository's problems, and prints the table of `docs/stress.md`:
//!
//! ```sh
//! cargo test -p judge --test cli planted -- --ignored --nocapture
//! ```

use std::fs;
use std::path::{Path, PathBuf};

use super::run_printed;
use crate::fixture::{Contest, Outcome};

const PROBLEMS: [&str; 4] = ["chessman", "circuit-wiring", "hdu-1010", "hdu-2128"];

/// Beside the filed wrong answers: a problem, a name, and one edit to its real solution.
const EDITS: [[&str; 4]; 7] = [
    ["chessman", "rejects_the_largest", "4..=100", "4..=99"],
    ["circuit-wiring", "stops_one_early", "pos == target", "pos.distance(target) == 1"],
    ["circuit-wiring", "one_digit_columns", "numerals[pos.col]", "numerals[pos.col][..1]"],
    ["hdu-1010", "gives_up", "unwrap_or_else(|| sweep.has_walk(maze))", "unwrap_or(false)"],
    ["hdu-1010", "one_spare_cell", ">= (maze.moves - 1) / 2", ">= maze.moves / 2"],
    ["hdu-1010", "short_reach", "maze.free, maze.moves - 1)", "maze.free, maze.moves / 2)"],
    ["hdu-1010", "corners_are_dead_ends", " | ((right | left) & (down | up))", ""],
];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A copy of the problems, so that no find is saved in the repository.
fn copy_of_the_problems() -> Contest {
    let contest = Contest::workspace();
    let copy =
        Outcome::of(contest.program("cp").arg("-R").arg(repository().join("problems")).arg("."));
    copy.exits(0);
    contest
}

/// The problem's real solution as one file, with its modules filled in.
fn solution(id: &str) -> String {
    let folder = repository().join("solutions/src/bin").join(id);
    if !folder.is_dir() {
        return fs::read_to_string(folder.with_extension("rs")).unwrap();
    }
    let read = |name: &str| fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
    let fill_in = |line: &str| match line.strip_prefix("mod ").and_then(|l| l.strip_suffix(';')) {
        Some(name) => format!("mod {name} {{\n{}}}\n", read(name)),
        None => format!("{line}\n"),
    };
    read("main").lines().map(fill_in).collect()
}

/// The problem's real solution with one edit.
fn edited([id, name, right, wrong]: [&str; 4]) -> String {
    let source = solution(id);
    assert_eq!(source.matches(right).count(), 1, "{name} no longer applies");
    source.replace(right, wrong)
}

/// Each bug's name and file.
fn plant(contest: &Contest, id: &str) -> Vec<(String, PathBuf)> {
    let folder = contest.path(format!("problems/{id}/submissions/wrong_answer"));
    for edit in EDITS.into_iter().filter(|edit| edit[0] == id) {
        fs::write(folder.join(format!("{}.rs", edit[1])), edited(edit)).unwrap();
    }
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let name = |file: &Path| file.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut bugs: Vec<_> = files.map(|file| (name(&file), file)).collect();
    bugs.sort();
    bugs
}

/// Finds the bug, checks that `run` fails on the saved case, and removes that case.
/// `None` if every seed passes.
fn find(contest: &Contest, id: &str, bug: &Path, flags: &[&str]) -> Option<(Outcome, String)> {
    let args = ["stress", id, "--solution", bug.to_str().unwrap()];
    let bounds = ["--iterations", "10000", "--shrink-time", "600s"];
    let found = contest.run(&[&args, &bounds, flags].concat());
    if found.stdout.starts_with("10000 iterations passed") {
        return None;
    }
    let verdict = between(found.exits(1), "", " ");
    run_printed(contest, &found, "rerun").exits(1).says(&format!("{verdict} stress-"));
    let input = contest.read(between(&found, "Saved ", " and"));
    fs::remove_dir_all(contest.path("testdata").join(id)).unwrap();
    Some((found, input))
}

fn between<'a>(outcome: &'a Outcome, before: &str, after: &str) -> &'a str {
    outcome.stdout.split_once(before).unwrap().1.split_once(after).unwrap().0
}

#[test]
fn the_shortcut_of_hdu_2128_ends_as_one_small_maze() {
    let contest = copy_of_the_problems();
    let bug = contest.path("problems/hdu-2128/submissions/wrong_answer/shortcut.rs");
    let (_, input) = find(&contest, "hdu-2128", &bug, &[]).unwrap();
    let lines: Vec<&str> = input.lines().collect();
    assert_eq!(input.matches('S').count(), 1, "{input}");
    assert!(lines[1..lines.len() - 1].concat().len() <= 20, "{input}");
}

#[test]
fn each_edit_still_applies_to_its_solution() {
    EDITS.into_iter().for_each(|edit| _ = edited(edit));
}

#[test]
#[ignore = "it builds twenty bugs, and hunts each three times"]
fn every_planted_bug_is_found() {
    let contest = copy_of_the_problems();
    println!(
        "| Problem | Bug | Verdict | Iterations | Found in | Before | After | Shrunk in | As text alone |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|--:|");
    let mut missed = Vec::new();
    for id in PROBLEMS {
        // The same inputs, from a generator that does not reveal its choices.
        let seeded = "Rng::new(std::env::args().nth(1).unwrap().parse().unwrap())";
        let generator = contest.read(format!("problems/{id}/generator.rs"));
        contest.write("opaque.rs", generator.replace("Rng::from_args()", seeded));
        for (name, bug) in plant(&contest, id) {
            let Some((found, input)) = find(&contest, id, &bug, &["-j2"]) else {
                println!("| {id} | `{name}` | not found | | | | | | |");
                missed.push(name);
                continue;
            };
            let iterations = between(&found, ", after ", " ");
            let (crowded, same) = find(&contest, id, &bug, &["-j7"]).unwrap();
            assert_eq!((between(&crowded, ", after ", " "), &same), (iterations, &input), "{name}");
            let (opaque, as_text) = find(&contest, id, &bug, &["--generator=opaque.rs"]).unwrap();
            opaque.never_says("choices");
            let cells = [
                between(&found, "", " "),
                iterations,
                between(&found, " in ", "\n"),
                between(&found, "Shrunk from ", " to "),
                &format!("{} B", input.len()),
                between(&found, "Shrunk from ", "\n").rsplit(" in ").next().unwrap(),
                &format!("{} B", as_text.len()),
            ];
            println!("| {id} | `{name}` | {} |", cells.join(" | "));
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}

/// One search is luck, so this starts from many seeds.
#[test]
#[ignore = "it hunts one bug 21 times"]
fn the_shortcut_is_found_from_any_seed() {
    let contest = copy_of_the_problems();
    let bug = contest.path("problems/hdu-2128/submissions/wrong_answer/shortcut.rs");
    let mut columns = [const { Vec::new() }; 3];
    for first in (1..=21).map(|round| round * 1000) {
        let (found, input) =
            find(&contest, "hdu-2128", &bug, &[&format!("--seed={first}")]).unwrap();
        columns[0].push(between(&found, ", after ", " ").parse().unwrap());
        columns[1].push(between(&found, "Shrunk from ", " B").parse().unwrap());
        columns[2].push(input.len());
    }
    for (name, mut all) in ["Iterations", "Bytes before", "Bytes after"].into_iter().zip(columns) {
        all.sort();
        println!("{name}: least {}, median {}, most {}", all[0], all[10], all[20]);
    }
}

/// `circuit-wiring` has no spec.
#[test]
#[ignore = "it builds and hunts fourteen bugs"]
fn the_specs_alone_find_the_planted_bugs() {
    let contest = copy_of_the_problems();
    println!(
        "| Problem | Bug | Verdict | Iterations | Before | After |\n|---|---|---|--:|--:|--:|"
    );
    let mut missed = Vec::new();
    let has_spec = |id: &&str| contest.path(format!("problems/{id}/input.spec")).exists();
    for id in PROBLEMS.into_iter().filter(has_spec) {
        for tool in ["generator", "validator"] {
            fs::remove_file(contest.path(format!("problems/{id}/{tool}.rs"))).unwrap();
        }
        for (name, bug) in plant(&contest, id) {
            let Some((found, input)) = find(&contest, id, &bug, &[]) else {
                println!("| {id} | `{name}` | not found | | | |");
                missed.push(name);
                continue;
            };
            let cells = [("", " "), (", after ", " "), ("Shrunk from ", " to ")];
            let cells =
                cells.map(|(before, after)| between(found.says("by the spec"), before, after));
            println!("| {id} | `{name}` | {} | {} B |", cells.join(" | "), input.len());
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}
